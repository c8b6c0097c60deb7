"""Expand Larder's generated names from its tables and the shop's configuration."""

import re

import pytest


@pytest.fixture(scope="module")
def task(load_task):
    return load_task("larder-cache-adoption")


def answer(task, number):
    return " ".join(re.split(r"^\d+\. ", task.resolution, flags=re.M)[number].split())


def atoms(text):
    return set(re.findall(r":(\w+)", text))


def redis_capabilities(task, env):
    settings = {}
    for name in ("config", env):
        file = task.artifacts["shop-app"].split(f"# config/{name}.exs")[1].split("\n\n")[0]
        settings.update(re.findall(r'(mode|server): [:"]([\w.]+)', file))
    source = task.artifacts["larder-adapters"]
    capabilities = atoms(re.search(r"def capabilities do\n +(\[.*\])", source)[1])
    if settings["mode"] != re.search(r"@mode == :(\w+), do: \[\], else: \[:pipeline\]", source)[1]:
        capabilities.add("pipeline")
    needed = re.search(r'">= (\S+)"\), do: \[:getdel\]', source)[1]
    if [*map(int, settings["server"].split("."))] >= [*map(int, needed.split("."))]:
        capabilities.add("getdel")
    return capabilities


def functions(task, capabilities):
    names = set()
    for op, arity, needs, traits in re.findall(r"\{:(\w+), (\d), :(\w+), (\[.*\])\}", task.artifacts["larder-core"]):
        if needs in capabilities:
            variants = {"opts": f"{op}/{int(arity) + 1}", "bang": f"{op}!/{arity}"}
            if "pipeline" in capabilities:
                variants["many"] = f"{op}_many/1"
            names |= {f"{op}/{arity}", *(name for trait, name in variants.items() if trait in atoms(traits))}
    return names


def test_generated_functions(task):
    rates = functions(task, redis_capabilities(task, "prod"))
    assert "put_many/1" in functions(task, redis_capabilities(task, "dev")) - rates
    assert {"put/3", "put!/2"} <= rates
    assert "put!/3" not in rates
    assert answer(task, 2).split(".")[0] in rates
    ets = atoms(re.search(r"def capabilities, do: (.*)", task.artifacts["larder-adapters"])[1])
    assert not any(name.startswith("touch") for name in functions(task, ets))
    assert all(answer(task, number).startswith("There is none") for number in (1, 3, 5))


def test_exception_and_events(task):
    reason = re.search(r"\[:timeout.*\{:error, :(\w+)\}", task.artifacts["larder-adapters"])[1]
    assert reason in atoms(re.search(r"@reasons (.*)", task.artifacts["larder-runtime"])[1])
    assert answer(task, 4).startswith(f"Larder.{reason.title()}Error")
    source = "".join(task.artifacts[f"larder-{name}"] for name in ("core", "runtime", "adapters"))
    assert re.findall(r":telemetry\.(\w+)", source) == ["span"]
    assert not re.search("evict|:miss|grace|loader|jitter", source)
    assert answer(task, 7).startswith("There is none")
    assert "there is none in 2.3.1" in answer(task, 8)


def test_names_and_settings(task):
    runtime = task.artifacts["larder-runtime"]
    module = re.search(r"defmodule Shop\.(\w+)", task.artifacts["shop-app"])[1]
    name = re.sub(r"(?<=.)(?=[A-Z][a-z])", "_", module).lower()
    assert answer(task, 6).startswith(f"[:larder, :{name}, :stop]")
    tunable = re.findall(r"(\w+): :", re.search(r"@tunable (.*)", runtime)[1])
    assert not any("ttl" in key for key in tunable)
    (timeout,) = (key for key in tunable if "timeout" in key)
    assert f"larder_{name}_{timeout}".upper() in answer(task, 9)
    unit = int(re.search(r"config\.spread, (\d+)", runtime)[1])
    assert answer(task, 8).startswith(f"spread: {3_000 * unit // 60_000}.")


def test_smoke_run(task):
    app = task.artifacts["shop-app"]
    caches = dict(re.findall(r"defmodule (\S+) do\n +use Larder(.*)", app))
    stores, events = {}, []
    for module, function, args in re.findall(r"^    ([\w.]+)\.([\w!]+)\((.*)\)$", app, re.M):
        module = module if module in caches else re.search(rf"alias (\S+\.{module})", app)[1]
        url = re.search(r'url: "(.*?)"', caches[module])
        store = stores.setdefault(url[1] if url else module, set())
        op, _, many = function.rstrip("!").partition("_")
        keys = re.findall(r'"([a-z])"', args)
        missed = not many and op in ("fetch", "take") and keys[0] not in store
        if op in ("take", "delete") or "ttl_ms: 0" in args:
            store.difference_update(keys)
        elif op == "put":
            store.update(keys)
        name = re.sub(r"(?<=.)(?=[A-Z][a-z])", "_", module.split(".")[-1]).lower()
        events.append(f"{name}/{many or op}/{'not_found' if missed else 'ok'}")
        if missed and function.endswith("!"):
            break
    assert f"outcome: {', '.join(events)}. Then {function} raises" in answer(task, 10)
