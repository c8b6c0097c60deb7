"""Derive the deployment's queues, headers, columns, metrics and options from the C# and the settings."""

import re
from collections import Counter, defaultdict

import pytest


@pytest.fixture(scope="module")
def task(load_task):
    return load_task("fulfilment-bus-runbook")


def answer(task, number):
    return " ".join(re.split(r"^\d+\. ", task.resolution, flags=re.M)[number].split())


def kebab(task, name):
    pattern = re.search(r'Regex\.Replace\(name, "(.*?)"', task.artifacts["topology-cs"])[1]
    return re.sub(pattern, r"-\1", name).lower()


def queue(task, consumer):
    prefix = re.search(r"Bus__Prefix=(\S+)", task.artifacts["host-config"])[1]
    return f"{prefix}.{kebab(task, consumer.replace('Consumer', ''))}"


def declaration(task, name):
    return re.search(rf"(?:^\[.*\n)*^.*class {name}\b.*", task.artifacts["consumers-cs"], re.M)[0]


def destination(task, consumer, attempt):
    own = declaration(task, consumer)
    policy = own if "[Retry" in own else declaration(task, own.split(" : ")[1])
    attempts, first, cap = map(int, re.findall(r": (\d+)", policy))
    if attempt < attempts:
        return f"{queue(task, consumer)}.wait.{min(first << (attempt - 1), cap)}s"
    return None if "[BestEffort]" in own else f"{queue(task, consumer)}.parked"


def test_queues(task):
    assert "Inherited = false)]\npublic sealed class BestEffort" in task.artifacts["topology-cs"]
    assert answer(task, 2).startswith(destination(task, "SendSMSReceiptConsumer", 3))
    assert destination(task, "SendEmailReceiptConsumer", 3) is None
    assert "public" not in declaration(task, "ReleaseStockConsumer")
    assert "For e-mail there is none" in answer(task, 2)
    assert answer(task, 4).startswith("There is none")


def test_headers(task):
    fault = task.artifacts["dispatcher-cs"].split("\n\n")[0]
    headers = [f"x-bus-{kebab(task, name)}" for name in re.findall(r"(\w+) (?:=>|\{ get)", fault)]
    (type_header,) = (header for header in headers if "type" in header)
    assert answer(task, 5).startswith(f"The type: {type_header}. The stack trace: there is none")
    assert not any("stack" in header for header in headers)


def test_inbox_columns(task):
    *migrations, history = task.artifacts["migrations"].split("\n\n")
    columns = set(re.findall(r"(\w+) = table\.Column", migrations[0]))
    for migration in migrations[1:]:
        if migration.split()[1] in history:
            changes = re.findall(
                r'(Add|Drop|Rename)Column.*name: "(\w+)", table: "inbox"(?:, newName: "(\w+)")?', migration
            )
            for action, name, new_name in changes:
                columns.discard(name)
                if action != "Drop":
                    columns.add(new_name or name)
    (finished,) = columns - {"message_id", "queue", "received_at"}
    assert f"its only other column is {finished}" in answer(task, 10)


def test_metrics(task):
    host = task.artifacts["host-config"]
    name = re.search(r'"bus.messages".*Name = "(.*?)"', host)[1].replace(".", "_")
    outcome = re.search(r'e\.Parks \? \("(\w+)"', task.artifacts["dispatcher-cs"])[1]
    main = queue(task, "ReserveStockConsumer")
    assert answer(task, 7).startswith(f'{name}_total{{bus_queue="{main}",outcome="{outcome}"}}')
    assert "tenant" not in re.search(r"TagKeys = .*", host)[0]
    assert "by tenant there is none" in answer(task, 7)


def test_setting_and_options(task):
    key = re.search(r'KeyName\("(\w+)"\)\]\s+public int MaxConcurrency', task.artifacts["topology-cs"])[1]
    assert answer(task, 9).startswith(f"Bus__Consumers__ReserveStockConsumer__{key}")
    replay = task.artifacts["busctl-help"].split("busctl replay")[1].split("\n\n")[0]
    assert not re.search(r"only messages.*TIME", replay)
    assert answer(task, 10).startswith("There is none")


def test_queues_of_the_checks(task):
    source = task.artifacts["consumers-cs"].split("// Checks.cs")[1].split("\n// ")[0]
    (exported,) = re.findall(r"^public static class.*?^}", source, re.M | re.S)
    policies, queues = {}, set()
    for attributes, name, base in re.findall(r"((?: +\[.*\n)*) +public .*class (\w+)\(.*\) : (\w+)", exported):
        policies[name] = [*map(int, re.findall(r": (\d+)", attributes))] or policies.get(base, [1, 0, 0])
        attempts, first, cap = policies[name]
        suffixes = ["", *(f".wait.{min(first << shift, cap)}s" for shift in range(attempts - 1))]
        if "BestEffort" not in attributes:
            suffixes.append(".parked")
        queues |= {queue(task, name) + suffix for suffix in suffixes}
    count, listed = answer(task, 3).split(". ")[0].split(" queues: ")
    assert (int(count), set(listed.split(", "))) == (len(queues), queues)


def test_header_values(task):
    source = task.artifacts["consumers-cs"].split("// Stock/")[1]
    assert re.search(r"await Task\.WhenAll.*\n +catch \(AggregateException", source)
    namespace = re.search(r"namespace (\S+);", source)[1]
    thrown = re.search(r"== 423\) throw new (\w+)", source)[1]
    outer = re.search(rf"class (\w+).*\n{{\n +public sealed class {thrown}", source)[1]
    attempts = int(re.search(r"attempts: (\d+)", declaration(task, "ReserveStockConsumer"))[1])
    step = int(re.search(r'"x-bus-attempt"\] = attempt \+ (\d)', task.artifacts["dispatcher-cs"])[1])
    assert answer(task, 8).startswith(f"{namespace}.{outer}+{thrown} and {attempts + step}.")


def policy(task, consumer):
    """A consumer's number of attempts, which is inherited, and whether it parks, which is not."""
    pattern = rf"((?:^ *\[.*\n)*)^.*class {consumer}\b.* : (\w+)"
    attributes, base = re.search(pattern, task.artifacts["consumers-cs"], re.M).groups()
    if own := re.search(r"attempts: (\d)", attributes):
        attempts = int(own[1])
    else:
        attempts = 1 if base == "IConsumer" else policy(task, base)[0]
    return attempts, "BestEffort" not in attributes


def drill(task):
    finished, parked, outcomes = set(), [], defaultdict(Counter)
    for line in re.findall(r"^D\d\d .*", task.artifacts["drill-plan"], re.M):
        step, message, name, header, throws = line.replace("|", "").split()
        attempts, parks = policy(task, f"{name}Consumer")
        first = 1 if header == "-" else int(header)
        for attempt in range(first, first + (0 if (message, name) in finished else int(throws))):
            if attempt >= attempts:
                outcomes[name]["exhausted" if parks else "dropped"] += 1
                parked += [step] * parks
                break
            outcomes[name]["retry"] += 1
        else:
            outcomes[name]["ok"] += 1
            finished.add((message, name))
    counts = (
        f"{queue(task, name)}: {', '.join(f'{outcome} {n}' for outcome, n in sorted(outcomes[name].items()))}."
        for name in ("ReserveStock", "EUVatId")
    )
    return ", ".join(parked), " ".join(counts)


def test_fault_drill(task):
    parked, counts = drill(task)
    assert answer(task, 1).startswith(f"{parked}.")
    assert answer(task, 6).startswith(counts)
