import csv
import json
import sys
from datetime import date
from types import ModuleType

import pytest


@pytest.fixture
def task(load_task):
    return load_task("seat-billing-replay")


@pytest.fixture
def issued(task, monkeypatch):
    for name in ("money", "account", "replay"):
        module = ModuleType(name)
        monkeypatch.setitem(sys.modules, name, module)
        exec(task.artifacts[name], module.__dict__)

    def run(settings=(), goodwill=18700, **launch_terms):
        catalog = json.loads(task.artifacts["catalog"]) | dict(settings)
        inbox = task.artifacts["inbox"].replace("credit,,18700", f"credit,,{goodwill}")
        catalog["coupons"]["LAUNCH25"].update(launch_terms)
        return module.replay(catalog, csv.DictReader(inbox.splitlines()), date(2025, 5, 30)).invoices

    return run


def joined(values):
    return ", ".join(map(str, values))


def test_reference_states_what_the_code_issues(task, issued):
    invoices = issued()
    numbered = list(enumerate(invoices, 1))
    usage = [
        f"#{n} {text.split()[1]} units for {cents}"
        for n, invoice in numbered
        for text, cents in invoice["lines"]
        if text.startswith("usage")
    ]

    def miss(goodwill):
        return abs(issued(goodwill=goodwill)[4]["charged"] - 8900)

    # A cent of credit moves the charge by at most a cent, apart from one jump, so only near misses need a close look.
    near = [start for start in range(0, 40_000, 50) if min(miss(start), miss(start + 49)) < 50]
    answers = [
        joined(invoice["day"] for invoice in invoices),
        "Subtotal {subtotal}, discount {discount}, tax {tax}, charged {charged}".format(**invoices[1]),
        joined(f"#{n} {invoice['discount']}" for n, invoice in numbered if invoice["discount"]),
        f"Lines {joined(cents for _, cents in invoices[2]['lines'])}; charged {invoices[2]['charged']}",
        joined(usage),
        joined(invoice["lines"][-1][0].removeprefix("subscription ") for invoice in invoices[-3:]),
        joined(invoice["charged"] for invoice in invoices[-3:]),
        joined(invoice["charged"] for invoice in issued(minimum=4000)),
        joined(invoice["charged"] for invoice in issued({"utc_offset_hours": 0})),
        joined(cents for start in near for cents in range(start, start + 50) if not miss(cents)),
    ]
    for number, answer in enumerate(answers, 1):
        assert f"{number}. {answer}." in task.resolution
