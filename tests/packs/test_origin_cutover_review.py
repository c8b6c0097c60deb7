"""List every course of events that the task's rules and records allow, in minutes since midnight."""

import re
from bisect import bisect_left
from collections import namedtuple
from itertools import product

import pytest
import yaml

Copy = namedtuple("Copy", "fetched expires new")
START, END = 7 * 60, 12 * 60


def minute(text):
    return int(text[:2]) * 60 + int(text[3:])


def clock(time):
    return f"{time // 60:02}:{time % 60:02}"


def braces(times):
    times = sorted(set(times))
    runs = zip([t for t in times if t - 1 not in times], [t for t in times if t + 1 not in times], strict=True)
    return "{" + ", ".join(clock(a) if a == b else f"{clock(a)} to {clock(b)}" for a, b in runs) + "}"


def held(copies, time):
    return next(copy for copy in reversed(copies) if copy.fetched <= time)


def last_old(copies):
    return [copy for copy in copies if not copy.new][-1]


class Cutover:
    def __init__(self, artifacts):
        self.settings = settings = yaml.safe_load(artifacts["settings"])
        log = artifacts["change-log"]
        self.zones = [
            {"time": minute(time), "serial": serial, "address": address, "ttl": int(ttl)}
            for time, serial, address, ttl in re.findall(r"(\S+) +publish serial=(\d+) address=(\S+) ttl=(\d+)", log)
        ]
        self.new_address = self.zones[-1]["address"]
        self.probes = {}
        for time, host, target, *results in map(str.split, artifacts["probe-log"].splitlines()[2:]):
            seen = dict(result.split("=") for result in results)
            self.probes.setdefault(target, []).append((minute(time) - settings["clock_offset"][host], seen))
        self.buckets = re.findall(r"(\S+) +(\S+) +shield +(\d+)", artifacts["origin-records"])
        queue_run, self.edge_purge, complete = (
            minute(re.search(rf"(\S+) +{line}", log)[1])
            for line in ("purge job=87: shield", "purge job=88 path", "status check")
        )
        runs = range(queue_run, complete + 1, settings["shield"]["queue_interval"])
        self.purges = [time for time in runs if time >= self.edge_purge]
        self.phases = [
            phase
            for phase in range(settings["ns2"]["poll_interval"])
            if all(self.ns2(phase, time)["serial"] == seen["serial"] for time, seen in self.probes["ns2"])
            and self.resolver("resolver-office", phase)
            and self.cdn(phase)
        ]

    def ns1(self, time):
        return [zone for zone in self.zones if zone["time"] <= time][-1]

    def ns2(self, phase, time):
        return self.ns1(time - (time - phase) % self.settings["ns2"]["poll_interval"])

    def fetches(self, name, phase, time):
        limits = self.settings["resolvers"][name]
        return {
            Copy(
                time, time + min(max(zone["ttl"], limits["floor"]), limits["cap"]), zone["address"] == self.new_address
            )
            for zone in (self.ns1(time), self.ns2(phase, time))
        }

    def agrees(self, name, copy):
        for time, seen in self.probes[name]:
            actual = {
                "address": self.new_address if copy.new else self.zones[0]["address"],
                "version": "v2" if copy.new else "v1",
                "remaining": str(copy.expires - time),
                "age": str(time - copy.fetched),
            }
            if copy.fetched <= time < copy.expires and not seen.items() <= actual.items():
                return False
        return True

    def resolver(self, name, phase):
        """Return every sequence of copies that a busy resolver can have held."""

        def onward(time):
            if time > END:
                return [()]
            copies = [copy for copy in self.fetches(name, phase, time) if self.agrees(name, copy)]
            return [(copy, *rest) for copy in copies for rest in onward(copy.expires)]

        return [copies for first in range(START - self.zones[0]["ttl"], START) for copies in onward(first)]

    def forwarder(self, resolver):
        ((probed, seen),) = self.probes["forwarder-branch"]
        time, copies = probed + int(seen["remaining"]), []
        assert time == held(resolver, probed).expires
        while time <= END:
            source = held(resolver, time)
            copies.append(
                Copy(time, max(source.expires, time + self.settings["forwarder-branch"]["floor"]), source.new)
            )
            time = copies[-1].expires
        return copies

    def shield(self, resolver, time, purges):
        lifetime, copies = min(self.settings["origins"]["s_maxage"], self.settings["shield"]["cap"]), []
        while time <= END:
            expires = min(end for end in (time + lifetime, *purges) if end > time)
            copies.append(Copy(time, expires, held(resolver, time).new))
            time = expires
        return copies

    def cdn(self, phase):
        """Return every (resolver-cdn's copies, purge minute, shield's copies) that agrees with the records."""
        found, firsts = [], range(START, START + self.settings["shield"]["cap"])
        for resolver, purge, first in product(self.resolver("resolver-cdn", phase), self.purges, firsts):
            shield = self.shield(resolver, first, [purge])
            if all(self.agrees("shield", copy) for copy in shield) and all(
                sum(copy.new and minute(low) <= copy.fetched <= minute(high) for copy in shield) == int(count)
                for low, high, count in self.buckets
            ):
                found.append((resolver, purge, shield))
        return found

    def edge_fetch(self, name, shield, time):
        source = held(shield, time)  # The edge cannot foresee a purge, so it uses the copy's full lifetime.
        expires = source.fetched + min(self.settings["origins"]["s_maxage"], self.settings["shield"]["cap"])
        return Copy(time, max(expires, time + self.settings["edges"][name]["floor"]), source.new)

    def edge_east(self, shield):
        copies = [self.edge_fetch("edge-east", shield, self.edge_purge)]
        while copies[-1].expires < END:
            copies.append(self.edge_fetch("edge-east", shield, copies[-1].expires))
        return copies


@pytest.fixture(scope="module")
def task(load_task):
    return load_task("origin-cutover-review")


@pytest.fixture(scope="module")
def cutover(task):
    return Cutover(task.artifacts)


@pytest.fixture(scope="module")
def histories(cutover):
    return [history for phase in cutover.phases for history in cutover.cdn(phase)]


def answer(task, number):
    return " ".join(re.split(r"^\d+\. ", task.resolution, flags=re.M)[number].split())


def test_name_service(task, cutover, histories):
    switches = [
        next(time for time in range(START, END) if cutover.ns2(phase, time)["address"] == cutover.new_address)
        for phase in cutover.phases
    ]
    office = [copies for phase in cutover.phases for copies in cutover.resolver("resolver-office", phase)]
    assert answer(task, 1).startswith(braces(switches))
    branch = [cutover.forwarder(copies) for copies in office]
    for name, runs in [("resolver-office", office), ("forwarder-branch", branch)]:
        assert f"{name} {braces(last_old(copies).expires - 1 for copies in runs)}" in answer(task, 2)
    assert answer(task, 3).startswith(braces(last_old(resolver).expires - 1 for resolver, _, _ in histories))


def test_shield(task, histories):
    assert f"Purge: {braces(purge for _, purge, _ in histories)}" in answer(task, 4)
    assert f"origin: {braces(last_old(shield).fetched for _, _, shield in histories)}" in answer(task, 4)


def test_edges(task, cutover, histories):
    certain = set(range(cutover.edge_purge, minute("11:00") + 1))  # The shield holds nothing but v1 before that.
    for _, _, shield in histories:
        assert not any(copy.new for copy in shield if copy.fetched <= cutover.edge_purge)
        copies = cutover.edge_east(shield)
        certain = {time for time in certain if held(copies, time).new}
    assert answer(task, 5).startswith(braces(certain))

    times = range(cutover.edge_purge, END)
    west = {cutover.edge_fetch("edge-west", shield, time) for _, _, shield in histories for time in times}
    served = max(copy.expires - 1 for copy in west if not copy.new)
    assert answer(task, 6).startswith(clock(served + cutover.settings["mobile_app"]["download_lifetime"] - 1))


def test_last_request(task, cutover, histories):
    copies = [
        copy
        for phase, time in product(cutover.phases, range(START, END))
        for copy in cutover.fetches("resolver-partner", phase, time)
    ]
    answered = max(copy.expires - 1 for copy in copies if not copy.new)
    latest = answered + sum(lifetime - 1 for lifetime in cutover.settings["importer"].values())
    assert latest > max(last_old(shield).fetched for _, _, shield in histories)
    assert answer(task, 7).startswith(f"{clock(latest)}, from the importer")


def test_instant_purge(task, cutover, histories):
    safe = [
        time
        for time in range(minute("10:20"), minute("10:45") + 1)
        if all(copy.new for resolver, _, _ in histories for copy in cutover.shield(resolver, time, []))
    ]
    assert answer(task, 8).startswith(braces(safe))


def test_leads(task):
    plan = Cutover(task.artifacts)
    original, lowered, moved = plan.zones
    change, interval = moved["time"], plan.settings["ns2"]["poll_interval"]

    def worst_case(name, lead):
        plan.zones = [original, lowered | {"time": change - lead}, moved]
        times = [*range(change - lead, change - lead + interval), *range(change, change + interval)]
        copies = (copy for phase, time in product(range(interval), times) for copy in plan.fetches(name, phase, time))
        return max(copy.expires for copy in copies if not copy.new)

    for name in plan.settings["resolvers"]:
        ideal = worst_case(name, 300)
        lead = bisect_left(range(300), True, key=lambda lead, name=name, ideal=ideal: worst_case(name, lead) <= ideal)
        assert f"{name} {lead}" in answer(task, 10)


def test_without_origin_records(task):
    cutover = Cutover(task.artifacts | {"origin-records": ""})
    runs = [cutover.edge_east(shield) for phase in cutover.phases for _, _, shield in cutover.cdn(phase)]
    sets = {braces(t for copy in run if not copy.new for t in range(copy.fetched, copy.expires)) for run in runs}
    assert answer(task, 9).startswith(f"{len(sets)} sets")
    assert set(re.findall(r"\{.*?\}", answer(task, 9))) == sets


def test_forwarder_lead(task):
    plan = Cutover(task.artifacts)
    original, lowered, moved = plan.zones
    change, floor = moved["time"], plan.settings["forwarder-branch"]["floor"]
    phases = range(plan.settings["ns2"]["poll_interval"])

    def worst_case(starts):
        """Follow the office and the forwarder from each pair of minutes in which they next fetch."""
        latest = 0
        for phase in phases:
            pending, visited = set(starts), set()
            while pending:
                time, due = state = pending.pop()
                visited.add(state)
                for copy in plan.fetches("resolver-office", phase, time):
                    expires = due
                    while expires < copy.expires:
                        expires = max(copy.expires, expires + floor)
                        latest = latest if copy.new else max(latest, expires)
                    if copy.expires < change + 60 and (copy.expires, expires) not in visited:
                        pending.add((copy.expires, expires))
        return latest

    def with_lead(lead):
        plan.zones = [original, lowered | {"time": change - lead}, moved]
        return worst_case({(time, time) for time in range(change - lead - 60, change - lead)})

    plan.zones = [original | {"ttl": lowered["ttl"]}, moved]
    ideal = worst_case({(time, time + wait) for time in range(change - 10, change) for wait in range(floor)})
    lead = next(lead for lead in range(1, 100) if with_lead(lead) <= ideal)
    assert f"forwarder-branch {lead}." in answer(task, 10)
