"""Selects the jobs by the task's rules, and then prices and times every placement."""

import csv
import re
from datetime import date
from itertools import pairwise, permutations, product
from math import ceil
from types import SimpleNamespace

import pytest
import yaml


def is_input(path, patterns):
    verdict = False
    for pattern in patterns:
        regex = re.escape(pattern.lstrip("!")).replace(r"\*\*", ".*").replace(r"\*", "[^/]*")
        if re.fullmatch(regex, path):
            verdict = not pattern.startswith("!")
    return verdict


def configured(artifacts, labels):
    jobs = yaml.safe_load(artifacts["pipeline"])
    facts = {"event": ["merge-queue"], "base": ["main"], "label": labels}
    for block in yaml.safe_load(artifacts["overrides"]):
        if all(value in facts[key] for key, value in block["when"].items()):
            for name, changes in block["set"].items():
                for key, value in changes.items():
                    (jobs[name]["size"] if key in jobs[name]["size"] else jobs[name])[key] = value
    return jobs


class Planner:
    def __init__(self, artifacts, labels):
        self.jobs = configured(artifacts, labels)  # listed in dependency order
        self.pools = {row["pool"]: row for row in csv.DictReader(artifacts["pools"].splitlines())}
        self.delay, self.fee = map(
            int, re.search(r"takes (\d+) minutes and costs\s+(\d+)", artifacts["planner"]).groups()
        )
        lifetime = dict(zip(("dedicated", "shared"), re.findall(r"for (\d+)\s+days", artifacts["policy"]), strict=True))
        self.shared_cap = int(re.search(r"more than (\d+) minutes", artifacts["policy"])[1])
        paths = " ".join(re.findall(r"^[AMDR]\d* +(.*)", artifacts["change"], re.M)).split()

        self.dirty, self.protected, self.running, self.fetched = [], set(), [], []
        for name, job in self.jobs.items():
            if any(is_input(path, job["inputs"]) for path in paths) or set(self.uses(name)) & set(self.dirty):
                self.dirty.append(name)
        for name, job in reversed(self.jobs.items()):
            if "secrets" in job or any(name in self.uses(user) for user in self.protected):
                self.protected.add(name)
        cached = {
            entry["job"]
            for entry in csv.DictReader(artifacts["cache"].splitlines())
            if self.trusts(entry["job"], pool := self.pools[entry["built_on"]])
            and (date(2026, 5, 12) - date.fromisoformat(entry["built"])).days <= int(lifetime[pool["tenancy"]])
        }
        for name, job in reversed(self.jobs.items()):
            used = any(name in self.uses(user) for user in self.running)
            if (name in self.dirty and (used or job.get("gate"))) or (used and name not in cached):
                self.running.insert(0, name)
            elif used:
                self.fetched.insert(0, name)

    def uses(self, name):
        return self.jobs[name].get("uses", [])

    def trusts(self, name, pool):
        return name not in self.protected or pool["tenancy"] == "dedicated"

    def minutes(self, name, pool):
        size = self.jobs[name]["size"]
        return int(pool["boot"]) + size["fixed"] + ceil(size["work"] / int(pool["speed"]))

    def allowed(self, name):
        job = self.jobs[name]
        return [
            pool["pool"]
            for pool in self.pools.values()
            if self.trusts(name, pool)
            and (pool["tenancy"] == "dedicated" or self.minutes(name, pool) <= self.shared_cap)
            and int(pool["memory"]) >= job["size"]["memory"]
            and set(job.get("requires", [])) <= set(pool["capabilities"].split())
        ]

    def plans(self):
        locked = [name for name in self.running if "lock" in self.jobs[name]]
        for pools, order in product(product(*map(self.allowed, self.running)), permutations(locked)):
            yield self.plan(dict(zip(self.running, pools, strict=True)), order)

    def plan(self, placement, order):
        previous = {later: earlier for earlier, later in pairwise(order)}
        cost, start, end = 0, {}, {}
        for name in [name for name in self.running if name not in order] + list(order):
            job, pool = self.jobs[name], self.pools[placement[name]]
            ready = [end.get(other, 0) for other in [*job.get("after", []), previous.get(name)]]
            for used in self.uses(name):
                site = self.pools[placement[used]]["site"] if used in placement else "cloud"
                moved = self.jobs[used]["size"]["output"] if site != pool["site"] else 0
                ready.append(end.get(used, 0) + moved * self.delay)
                cost += moved * self.fee
            minutes = self.minutes(name, pool)
            cost += minutes * int(pool["rate"])
            start[name] = max(ready)
            end[name] = start[name] + minutes
        return SimpleNamespace(placement=placement, cost=cost, finish=max(end.values()), start=start, end=end)


def choose(plans, limit):
    best, second, *_ = sorted((plan for plan in plans if plan.finish <= limit), key=lambda p: (p.cost, p.finish))
    assert (best.cost, best.finish) != (second.cost, second.finish)
    return best


def placed(pairs):
    return ", ".join(f"{name} {pool}" for name, pool in pairs)


@pytest.fixture
def task(load_task):
    return load_task("merge-queue-plan")


def test_reference_states_the_optimal_plans(task):
    planner = Planner(task.artifacts, ["chore"])
    plans = list(planner.plans())
    limit, hotfix_limit, *_ = map(int, re.findall(r"(\d+) minutes", task.artifacts["policy"]))
    chosen = choose(plans, limit)
    hotfix = choose(Planner(task.artifacts, ["chore", "hotfix"]).plans(), hotfix_limit)
    moved = [pair for pair in hotfix.placement.items() if pair not in chosen.placement.items()]
    answers = [
        ", ".join(planner.dirty),
        f"Run: {', '.join(planner.running)}. Fetched: {', '.join(planner.fetched)}",
        placed((name, "/".join(planner.allowed(name))) for name in planner.running),
        "{} cents, minute {}".format(*min((plan.cost, plan.finish) for plan in plans)),
        f"Minute {min(plan.finish for plan in plans)}",
        f"{placed(chosen.placement.items())}; {chosen.cost} cents, minute {chosen.finish}",
        f"e2e starts at {chosen.start['e2e']} and upgrade at {chosen.start['upgrade']}",
        f"{hotfix.cost} cents, minute {hotfix.finish}; {placed(moved)}",
    ]
    resolution = " ".join(task.resolution.split())
    for number, answer in enumerate(answers, 1):
        assert f"{number}. {answer}." in resolution


def test_either_lock_order_reaches_the_earliest_finish(task):
    plans = list(Planner(task.artifacts, ["chore"]).plans())
    earliest = min(plan.finish for plan in plans)
    starts = {(plan.start["e2e"], plan.start["upgrade"]) for plan in plans if plan.finish == earliest}
    assert starts == {(49, 26), (26, 36)}
    assert "e2e 26-36, upgrade 36-59" in task.resolution
