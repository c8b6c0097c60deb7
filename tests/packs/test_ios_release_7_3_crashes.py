"""Symbolicate the reports, and derive the counts and their bounds from the dashboard."""

import re
from datetime import datetime

import pytest


@pytest.fixture(scope="module")
def task(load_task):
    return load_task("ios-release-7-3-crashes")


def answer(task, number):
    return " ".join(re.split(r"^\d+\. ", task.resolution, flags=re.M)[number].split())


def report(task, letter):
    return task.artifacts["crash-reports"].split(f"Report {letter}\n")[1].split("\n\n")[0]


def symbolicate(task, letter, frame=0):
    text = report(task, letter)
    image, address = re.search(rf"^{frame} +(\w+) +(\w+)", text, re.M).groups()
    load, uuid = re.search(rf"^(0x\w+) +{image} +\S+ +(<\w+>)", text, re.M).groups()
    for symbols in task.artifacts["symbol-store"].split("\n\n"):
        if uuid in symbols:
            target = int(address, 16) - int(load, 16) + int(re.search(r"vmaddr (\w+)", symbols)[1], 16)
            ranges = map(str.split, symbols.splitlines()[1:])
            return next(place for start, end, *place in ranges if int(start, 16) <= target < int(end, 16))
    return None


def total(task, build, group, column):
    header, *rows = map(str.split, task.artifacts["crash-groups"].splitlines())
    return sum(int(row[header.index(column)]) for row in rows if row[1:3] == [build, group])


def published(task, when):
    """Map each config revision that existed at the given time to its percentage."""
    revisions = re.findall(r"^// (\d+) +(\S.*?)  +(\d+)$", task.artifacts["launch-code"], re.M)
    return {n: percent for n, at, percent in revisions if at == "bundled" or datetime.fromisoformat(f"{at}Z") <= when}


def sessions(task, build):
    return {os: int(n) for os, n in re.findall(rf"^{build} +(\w+ \w+) +(\d+)", task.artifacts["sessions"], re.M)}


def test_symbols(task):
    function, place = symbolicate(task, "A")
    assert f"{place}, in {function}" in answer(task, 2)
    line = task.artifacts["fare-summary"].splitlines()[int(place.split(":")[1])]
    assert line.count("!") == 2
    assert symbolicate(task, "B") is None
    assert symbolicate(task, "D") is None
    assert answer(task, 4).startswith(symbolicate(task, "C")[0])
    assert answer(task, 2).startswith("The missing value is not determinable")
    assert answer(task, 3).startswith("Not determinable")


@pytest.mark.parametrize(
    ("letter", "states", "verdict"),
    [("A", {False}, "off"), ("C", {False, True}, "not determinable"), ("D", {True}, "on")],
)
def test_flag(task, letter, states, verdict):
    text = report(task, letter)
    launched = datetime.strptime(re.search(r"Launched: (.{25})", text)[1], "%Y-%m-%d %H:%M:%S %z")
    percents = published(task, launched)
    bucket = int(re.search(r"Install: (\S+)", text)[1][-4:], 16) % 100
    earlier = "".join(
        other
        for other in task.artifacts["crash-reports"].split(f"Report {letter}\n")[0].split("\n\n")
        if re.search(r"Install: \S+", text)[0] in other
    )
    on_disk = max(re.findall(r"fetched rev=(\d+)", earlier), default=min(percents))
    possible = re.findall(r"activated rev=(\d+)", text) or [revision for revision in percents if revision >= on_disk]
    assert {bucket < int(percents[revision]) for revision in possible} == states
    assert f"{letter}: {verdict}. Its bucket is {bucket}" in answer(task, 5)


def test_distinct_installs(task):
    per_build = [total(task, build, "G2", "first_time") for build in ("8412", "8413")]
    table = task.artifacts["crash-groups"]
    by_build = sum(map(int, re.findall(r"^06-06 +\d+ +G2 +\d+ +(\d+)", table, re.M)))
    together = int(re.search(r"^G2((?: +\d+){5})$", table, re.M)[1].split()[3])
    updated = sum(map(int, re.findall(r"^G2 +06-\d+ +(\d+)", table, re.M)))
    assert f"between {sum(per_build) - updated} and {sum(per_build) - (by_build - together)}" in answer(task, 7)


def test_rates(task):
    reports = {os: int(n) for os, n in re.findall(r"(iOS \d+), (\d+) reports", task.artifacts["crash-groups"])}
    assert sum(reports.values()) == total(task, "8412", "G1", "reports")
    counted = sessions(task, "8412")
    least = 10_000 * reports["iOS 18"] / (counted["iOS 18"] + counted["not set"])
    most = 10_000 * reports["iOS 17"] / counted["iOS 17"]
    assert least > most
    assert f"at least {least:.1f}" in answer(task, 8)
    assert f"at most {most:.1f}" in answer(task, 8)

    assert symbolicate(task, "C", frame=1) is None
    ceiling = 10_000 * total(task, "8413", "U:Wayfare", "reports") / sum(sessions(task, "8413").values())
    assert f"between 0 and {ceiling:.1f}" in answer(task, 9)


def lab(task):
    """Replay the lab's launches: those with the flag on, and by build those whose end was counted as exit_oom."""
    text = task.artifacts["sessions"]
    buckets = {phone: int(suffix[-4:], 16) % 100 for phone, suffix in re.findall(r"(p\d) ([0-9A-F]{8})", text)}
    disk, markers, on, counted = {}, {}, [], {"8412": [], "8413": []}
    for line in re.findall(r"^L\d\d .*", text, re.M):
        launch, phone, started, build, config, end = (cell.strip() for cell in line.split("|"))
        if buckets[phone] < disk.get(phone, 0):
            on.append(launch)
        if config == "200":
            percents = published(task, datetime.strptime(f"2026-{started}", "%Y-%m-%d %H:%M %z"))
            disk[phone] = int(percents[max(percents)])
        if marker := markers.pop(phone, None):
            counted[marker[0]].append(marker[1])
        if end.startswith("fg") and end != "fg crash":
            markers[phone] = build, launch
    return ", ".join(on), " ".join(f"{b}: {len(ends)} ({', '.join(sorted(ends))})." for b, ends in counted.items())


def test_device_lab(task):
    on, counted = lab(task)
    assert answer(task, 1).startswith(f"{on}.")
    assert answer(task, 6).startswith(counted)
