"""List every way of restoring the task's lost values, and run its SQL on each."""

import re
import sqlite3
from collections import Counter
from contextlib import closing
from functools import cache
from itertools import combinations, product
from types import SimpleNamespace

import pytest


def arm_choices(db, records):
    rows = db.execute("SELECT DISTINCT * FROM exposures ORDER BY hour").fetchall()
    served = Counter()
    for shard, control, treatment in re.findall(r"^(\d) +(\d) +(\d)$", records, flags=re.M):
        served[int(shard), "control"], served[int(shard), "treatment"] = int(control), int(treatment)
    for arms in product(*([arm] if arm else ["control", "treatment"] for *_, arm in rows)):
        latest, sticky = {}, True
        for (_, account, hour, _, _), arm in zip(rows, arms, strict=True):
            sticky &= hour < 24 or latest.get(account, arm) == arm
            latest[account] = arm
        if sticky and Counter((row[3], arm) for row, arm in zip(rows, arms, strict=True)) == served:
            yield {row[0]: arm for row, arm in zip(rows, arms, strict=True)}


def owner_choices(db, records):
    rows = db.execute("SELECT * FROM orders ORDER BY hour").fetchall()
    buyers = int(re.search(r"at least one order +(\d+)", records)[1])
    in_session = "SELECT account FROM sessions WHERE opened <= ?1 AND ?1 < closed AND account = COALESCE(?2, account)"
    for owners in product(*([name for (name,) in db.execute(in_session, (row[2], row[1]))] for row in rows)):
        latest, allowed = {}, True
        for (_, _, hour, _, coupon), owner in zip(rows, owners, strict=True):
            allowed &= owner not in latest or (not coupon and hour - latest[owner] >= 7)
            latest[owner] = hour
        if allowed and len(latest) == buyers:
            yield {row[0]: owner for row, owner in zip(rows, owners, strict=True)}


def measure(db, artifacts, arms, owners, refunded):
    db.executemany("UPDATE exposures SET arm = ?2 WHERE event = ?1", arms.items())
    db.executemany("UPDATE orders SET account = ?2 WHERE id = ?1", owners.items())
    db.execute("UPDATE refunds SET order_id = ? WHERE id = 'r2'", (refunded,))
    _, accounts, converters, revenue = zip(*db.execute(artifacts["metric-query"]), strict=True)
    gross = dict(db.execute("SELECT account, SUM(amount) FROM orders GROUP BY account"))
    (tile,) = db.execute(artifacts["wallboard"]).fetchone()
    db.rollback()
    difference, lead = revenue[1] - revenue[0], converters[1] - converters[0]
    decision = "ship" if difference >= 100 and lead > 0 else "stop" if difference < -40 or lead <= -2 else "extend"
    facts = arms | owners | gross | {"r2": refunded}
    return SimpleNamespace(
        facts=facts,
        accounts=accounts,
        converters=converters,
        revenue=revenue,
        tile=tile,
        d=difference,
        decision=decision,
    )


def all_histories(artifacts):
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(artifacts["warehouse"])
        refundable = db.execute(
            "SELECT o.id FROM orders o, refunds r"
            " WHERE r.id = 'r2' AND o.amount = r.amount AND r.hour - o.hour BETWEEN 1 AND 24"
        )
        records = artifacts["outside-records"]
        choices = product(arm_choices(db, records), owner_choices(db, records), [order for (order,) in refundable])
        candidates = [measure(db, artifacts, *choice) for choice in choices]
    return [history for history in candidates if f"It displayed: {history.tile}\n" in artifacts["wallboard"]]


@pytest.fixture(scope="module")
def task(load_task):
    return load_task("checkout-pilot-readout")


@pytest.fixture(scope="module")
def histories(task):
    return all_histories(task.artifacts)


def answer(task, number):
    return " ".join(re.split(r"^\d+\. ", task.resolution, flags=re.M)[number].split())


def braces(values):
    return "{" + ", ".join(map(str, sorted(set(values)))) + "}"


def test_lost_values(task, histories):
    for account, event in [("a05", "e05"), ("a06", "e06"), ("a10", "e10")]:
        assert f"{account} {braces(h.facts[event] for h in histories)}" in answer(task, 1)
    for order in ("o12", "o13", "o14", "o15"):
        assert f"{order} {braces(h.facts[order] for h in histories)}" in answer(task, 2)
    assert braces(h.facts["r2"] for h in histories) in answer(task, 3)


def test_metrics(task, histories):
    assert braces(h.accounts for h in histories) in answer(task, 1)
    assert braces(h.converters for h in histories) in answer(task, 4)
    assert f"Least {min(h.d for h in histories)}, greatest {max(h.d for h in histories)}." in answer(task, 5)
    assert braces(h.decision for h in histories) in answer(task, 6)
    assert braces(h.revenue[0] for h in histories) in answer(task, 7)


def look_ups(task):
    rows = re.findall(r"(K\d) .*\b([aer]\d+)\b.* charge (\d+)", task.artifacts["decision-memo"])
    return {name: subject for name, subject, _ in rows}, {name: int(charge) for name, _, charge in rows}


def test_look_ups(task, histories):
    subjects, charges = look_ups(task)

    def settles(names):
        decisions = {}
        return all(
            decisions.setdefault(tuple(h.facts.get(subjects[name]) for name in names), h.decision) == h.decision
            for h in histories
        )

    working = [names for size in range(len(subjects) + 1) for names in combinations(subjects, size) if settles(names)]
    smallest = [braces(names) for names in working if len(names) == len(working[0])]
    assert answer(task, 8).startswith(f"Fewest: only {' and '.join(smallest)}.")
    totals = {braces(names): sum(charges[name] for name in names) for names in working}
    least = min(totals.values())
    cheapest = [names for names, total in totals.items() if total == least]
    assert f"Cheapest: only {' and '.join(cheapest)}, at {least}." in answer(task, 8)


def test_look_ups_in_turn(task, histories):
    subjects, charges = look_ups(task)

    @cache
    def worst_cases(possible):
        """Map each informative look-up to the least worst-case charge of a plan that starts with it."""
        if len({histories[index].decision for index in possible}) == 1:
            return {None: 0}
        plans = {}
        for name, subject in subjects.items():
            groups = {}
            for index in possible:
                groups.setdefault(histories[index].facts.get(subject), []).append(index)
            if len(groups) > 1:
                plans[name] = charges[name] + max(min(worst_cases(tuple(group)).values()) for group in groups.values())
        return plans

    plans = worst_cases(tuple(range(len(histories))))
    least = min(plans.values())
    first = braces(name for name, total in plans.items() if total == least)
    assert answer(task, 9).startswith(f"{least}, starting with any of {first}."), plans


def test_one_more_buyer(task):
    records = re.sub(r"(at least one order +)\d+", r"\g<1>14", task.artifacts["outside-records"])
    histories = all_histories(task.artifacts | {"outside-records": records})
    assert answer(task, 10).startswith(f"{len(histories)} histories; D in {braces(h.d for h in histories)}.")
