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
    assert all(answer(task, number).startswith("There is none") for number in (3, 5))


def test_exception_and_events(task):
    reason = re.search(r"\[:timeout.*\{:error, :(\w+)\}", task.artifacts["larder-adapters"])[1]
    assert reason in atoms(re.search(r"@reasons (.*)", task.artifacts["larder-runtime"])[1])
    assert answer(task, 4).startswith(f"Larder.{reason.title()}Error")
    source = "".join(task.artifacts[f"larder-{name}"] for name in ("core", "runtime", "adapters"))
    assert re.findall(r":telemetry\.(\w+)", source) == ["span"]
    assert not re.search("evict|:miss|grace|loader|jitter", source)
    assert "no event either" in answer(task, 5)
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


def on_redis(task):
    caches = re.findall(r"defmodule (\S+) do\n +use Larder(.*)", task.artifacts["shop-app"])
    return {module: "adapter: Larder.Redis" in options for module, options in caches}


def count_arguments(text):
    """Trailing keyword pairs are one argument."""
    parts = [part for part in text.split(", ") if part]
    positional = sum(": " not in part for part in parts)
    return positional + (positional < len(parts))


def undefined_calls(task):
    ets = atoms(re.search(r"def capabilities, do: (.*)", task.artifacts["larder-adapters"])[1])
    exported = {
        module: functions(task, redis_capabilities(task, "prod") if redis else ets)
        for module, redis in on_redis(task).items()
    }
    undefined = []
    for file in task.artifacts["shop-app"].split("# lib/shop/"):
        aliases = {"Shop": "Shop"}
        for module, name in re.findall(r"^alias ([\w.]+)(?:, as: (\w+))?$", file, re.M):
            aliases[name or module.split(".")[-1]] = module
        for names in re.findall(r"^alias Shop\.\{(.*)\}", file, re.M):
            aliases |= {name: f"Shop.{name}" for name in names.split(", ")}
        for label, call in re.findall(r"^(C\d\d)  (.*)", file, re.M):
            if match := re.search(r"&([\w.]+)\.([\w!]+)/(\d)", call):
                arity = match[3]
            elif match := re.match(r"apply\((\w+), :([\w!]+), \[(.*)\]\)", call):
                arity = count_arguments(match[3])
            else:
                match = re.search(r"([\w.]+)\.([\w!]+)\(([^()]*)\)$", call)
                arity = count_arguments(match[3]) + ("|>" in call)
            first, *rest = match[1].split(".")
            module = ".".join([aliases[first], *rest])
            if f"{match[2]}/{arity}" not in exported[module]:
                undefined.append(f"{label} ({module.removeprefix('Shop.')}.{match[2]}/{arity})")
    return ", ".join(undefined)


def effective_variables(task):
    redis_source, ets_source = task.artifacts["larder-adapters"].split("defmodule Larder.Ets")
    tunable = re.findall(r"(\w+): :", re.search(r"@tunable (.*)", task.artifacts["larder-runtime"])[1])
    used = {}
    for module, redis in on_redis(task).items():
        name = re.sub(r"(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])", "_", module.split(".")[-1])
        for key in tunable:
            if f"config.{key}" in (redis_source if redis else ets_source):
                used[f"larder_{name}_{key}".upper()] = module
    proposed = re.findall(r"^(V\d\d)  (\S+)", task.artifacts["shop-app"], re.M)
    return ", ".join(f"{label} ({used[name]})" for label, name in proposed if name in used)


def test_calls_and_variables(task):
    assert answer(task, 1).startswith(f"{undefined_calls(task)}.")
    assert answer(task, 7).startswith(f"{effective_variables(task)}.")
