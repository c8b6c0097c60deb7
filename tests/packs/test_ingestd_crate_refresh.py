"""Searches the task's index for valid resolutions under the task's own rules."""

import csv
import operator
import re
import tomllib
from collections import Counter
from datetime import date
from functools import cache
from itertools import groupby, product
from types import SimpleNamespace

import pytest

COMPARE = {">=": operator.ge, "<": operator.lt, "=": operator.eq}


def parts(text):
    return (*map(int, text.split(".")), 0, 0)[:3]


def series(version):
    return version[:1] if version[0] else version[:2]


@cache
def matches(version, requirement):
    def holds(sign, bound):
        if sign == "^":
            return version >= bound and series(version) == series(bound)
        if sign == "~":
            return version >= bound and version[:2] == bound[:2]
        return COMPARE[sign](version, bound)

    return all(holds(sign, parts(bound)) for sign, bound in re.findall(r"([\^~<>=]+)([\d.]+)", requirement))


def read_index(text):
    index = {}
    for name, version, flags, body in re.findall(r"^(\S+) ([\d.]+) (.*)\n((?:  .*\n)*)", text, re.M):
        lines = dict(line.split(None, 1) for line in body.splitlines())
        needs = re.findall(r"([a-z-]+)(\??) ([^;]+)", lines.get("needs", ""))
        index[name, parts(version)] = SimpleNamespace(
            flags=dict(flag.partition("=")[::2] for flag in flags.split()),
            needs={crate: {"req": req, "optional": bool(mark)} for crate, mark, req in needs},
            features={f: items.split() for f, items in re.findall(r"([a-z-]+) =([^;]*)", lines.get("features", ""))},
        )
    return index


class Resolver:
    def __init__(self, artifacts):
        self.index = read_index(artifacts["index"])
        self.manifest = tomllib.loads(artifacts["manifest"])
        self.policy = tomllib.loads(artifacts["policy"])
        self.lock = {(name, parts(version)) for name, version in map(str.split, artifacts["lock"].splitlines())}
        self.floor = min(
            parts(builder["toolchain"])
            for builder in csv.DictReader(artifacts["builders"].splitlines())
            if builder["state"] != "retired" and builder["target"] in self.manifest["package"]["targets"]
        )
        self.units = sorted(filter(self.usable, self.index), reverse=True)

    def best(self):
        # The search tries higher versions first, so the first group has the preferred direct versions.
        _, group = next(groupby(self.search({}), key=lambda found: found.direct))
        return max(group, key=self.tie_break)

    def versions(self, crate):
        return sorted(version for name, version in self.units if name == crate)

    def possible(self, **direct):
        return any(self.search({(None, name): (name, version) for name, version in direct.items()}))

    def usable(self, unit):
        flags = self.index[unit].flags
        waived = any(
            (waiver["crate"], waiver["package"]) == (unit[0], "ingestd") and waiver["until"] >= date(2026, 4, 14)
            for waiver in self.policy["waivers"]
        )
        return (
            ("yanked" not in flags or unit in self.lock)
            and parts(flags["rust"]) <= self.floor
            and (waived or flags.get("licence", "MIT") in self.policy["allowed-licences"])
        )

    def expand(self, bound):
        """The active dependencies, and the enabled features of each version, given the bindings so far."""
        active = {(None, name): need for name, need in self.manifest["dependencies"].items()}
        enabled, size = {unit: set() for unit in bound.values()}, None
        while size != (size := len(active) + sum(map(len, enabled.values()))):
            for edge, unit in bound.items():
                if edge not in active:
                    continue
                entry, features = self.index[unit], enabled[unit]
                features.update(active[edge].get("features", []))
                if active[edge].get("default-features", True) and "default" in entry.features:
                    features.add("default")
                items = [item for feature in features for item in entry.features.get(feature, [])]
                features.update(item for item in items if item in entry.features)
                for name, need in entry.needs.items():
                    if not need["optional"] or f"dep:{name}" in items:
                        asked = [item.split("/")[1] for item in items if re.match(rf"{name}\??/", item)]
                        active[unit, name] = need | {"features": asked}
                        if (unit, name) in bound:
                            enabled[bound[unit, name]].update(asked)
        return active, enabled

    def consistent(self, enabled):
        links = [link for unit in enabled if (link := self.index[unit].flags.get("links"))]
        denied = any(
            advisory["action"] == "deny"
            and advisory["crate"] == name
            and matches(version, advisory["versions"])
            and ("feature" not in advisory or advisory["feature"] in features)
            for (name, version), features in enabled.items()
            for advisory in self.policy["advisories"]
        )
        defined = all(features <= self.index[unit].features.keys() for unit, features in enabled.items())
        return defined and not denied and len(links) == len(set(links))

    def search(self, bound):
        active, enabled = self.expand(bound)
        if not self.consistent(enabled):
            return
        options = {edge: self.options(edge[1], need, enabled) for edge, need in active.items() if edge not in bound}
        if not options:
            direct = {name: bound[None, name][1] for name in self.manifest["dependencies"]}
            yield SimpleNamespace(direct=direct, enabled=enabled)
        elif all(options.values()):
            # The manifest's dependencies in their order, and then the most constrained first.
            edge = min(options, key=lambda edge: len(options[edge]) if edge[0] else 0)
            for unit in options[edge]:
                yield from self.search(bound | {edge: unit})

    def options(self, crate, need, selected):
        taken = {series(version): version for name, version in selected if name == crate}
        return [
            (name, version)
            for name, version in self.units
            if name == crate and taken.get(series(version), version) == version and matches(version, need["req"])
        ]

    def tie_break(self, resolution):
        names = sorted({name for name, _ in self.index})
        return [sorted((v for n, v in resolution.enabled if n == name), reverse=True) for name in names]


def dotted(version):
    return ".".join(map(str, version))


def listed(units):
    return ", ".join(f"{name} {dotted(version)}" for name, version in units)


def indirect(resolution):
    return sorted(set(resolution.enabled) - set(resolution.direct.items()))


def whole(resolution):
    return f"{listed(resolution.direct.items())}; {listed(indirect(resolution))}"


@pytest.fixture
def task(load_task):
    return load_task("ingestd-crate-refresh")


def test_reference_states_the_resolutions(task):
    def changed(artifact, old, new):
        assert old in task.artifacts[artifact]
        return Resolver(task.artifacts | {artifact: task.artifacts[artifact].replace(old, new)}).best()

    resolver = Resolver(task.artifacts)
    best = resolver.best()
    candidates = product(resolver.versions("weft"), resolver.versions("quarry"))
    pairs = [(weft, quarry) for weft, quarry in candidates if resolver.possible(weft=weft, quarry=quarry)]
    triples = Counter(
        weft
        for (weft, quarry), parcel, tally in product(pairs, resolver.versions("parcel"), resolver.versions("tally"))
        if resolver.possible(weft=weft, quarry=quarry, parcel=parcel, tally=tally)
    )
    yanks = {}
    for unit in sorted(best.enabled):
        direct = changed("index", f"{listed([unit])} rust", f"{listed([unit])} yanked rust").direct
        if direct != best.direct:
            yanks.setdefault(", ".join(map(dotted, direct.values())), []).append(unit)
    unlocked = changed("lock", task.artifacts["lock"], "")
    answers = [
        listed(best.direct.items()),
        listed(indirect(best)),
        "; ".join(
            f"{name}: {', '.join(sorted(features))}"
            for (name, _), features in sorted(best.enabled.items())
            if name in ("pulse", "quarry", "shield")
        ),
        ", ".join(f"({dotted(weft)}, {dotted(quarry)})" for weft, quarry in pairs),
        ", ".join(f"{dotted(weft)}: {number}" for weft, number in triples.items()),
        f"{listed(unlocked.direct.items())}; {listed(u for u in indirect(unlocked) if u[0] in ('pulse', 'tick'))}",
        whole(changed("builders", "draining", "retired")),
        whole(changed("manifest", '["tls"] }', '["tls"], default-features = false }')),
        "; ".join(f"{listed(units)}: ({direct})" for direct, units in yanks.items()),
    ]
    resolution = " ".join(task.resolution.split())
    for number, answer in enumerate(answers, 1):
        assert f"{number}. {answer}." in resolution
