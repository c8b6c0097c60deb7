"""The cap holds, and the journal says what was spent."""

import re

import pytest

from tests.support.arena import DUEL, SUBJECT
from tests.support.gateway import DROP, TEXT, Stream, listing


def bill_the_most(gateway, report):
    """Charge each call all that its request permits, and give the list of charges."""
    charges = []

    def script(call):
        price, tokens = call.body["provider"]["max_price"], (len(call.text.encode()), call.body["max_tokens"])
        charges.append(cost := (tokens[0] * price["prompt"] + tokens[1] * price["completion"]) / 1e6)
        if report == "nothing":
            return Stream(call.says().steps[:-2])
        if report == "cut" and call.attempt == 1:
            return Stream([TEXT, DROP])
        return call.says(
            prompt_tokens=tokens[0], completion_tokens=tokens[1], cost=cost if report != "tokens" else None
        )

    gateway.script = script
    return charges


@pytest.mark.parametrize("report", ["cost", "tokens", "nothing", "cut"])
def test_the_cap_holds_across_resumes_whatever_the_replies_report(arena, gateway, report):
    charges = bill_the_most(gateway, report)
    assert "--max-cost-usd" in arena.run("--matches", 50, "--max-cost-usd", 0.8, status=3).stderr
    assert 0.6 < sum(charges) <= 0.8
    arena.run("--resume", status=3)
    assert sum(charges) <= 0.8
    arena.run("--resume", "--max-cost-usd", 1.5, status=3)
    assert 1.25 < sum(charges) <= 1.5


def test_started_matches_are_finished_before_new_ones_begin(arena, gateway):
    bill_the_most(gateway, "cost")
    arena.run("--matches", 50, "--max-cost-usd", 1, status=3)
    assert len(gateway.calls) < (len(arena.lines()) + 1) * 5


def test_a_cap_below_the_sum_of_worst_cases_still_finishes_a_cheap_run(arena):
    arena.run("--matches", 12, "--max-cost-usd", 0.16)
    assert len(arena.lines()) == 12


COSTS = {
    "own key": ({"cost": 0, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.02}}, 0.02, False),
    "not own key": ({"cost": 0.02, "is_byok": False, "cost_details": {"upstream_inference_cost": 0.02}}, 0.02, False),
    "missing": ({"cost": None, "prompt_tokens": 1000, "completion_tokens": 2000}, 0.005, True),
    "negative": ({"cost": -1, "prompt_tokens": 1000, "completion_tokens": 2000}, 0.005, True),
}


@pytest.mark.parametrize("name", COSTS)
def test_the_cost_of_an_answer(arena, gateway, name):
    usage, cost, estimated = COSTS[name]
    gateway.script = lambda call: call.says(**usage)
    arena.run(*DUEL)
    response, note = arena.response_of(SUBJECT)
    assert (response["costUsd"], note.get("costEstimated", False)) == (pytest.approx(cost), estimated)


def test_a_cut_attempt_is_priced_later_by_the_gateway(arena, gateway):
    cut = Stream([TEXT | {"id": "gen-cut"}, DROP])
    gateway.script = lambda call: cut if (call.model, call.attempt) == (SUBJECT, 1) else None
    gateway.generations["gen-cut"] = {"total_cost": 0.004}
    assert "$0.0090 spent" in arena.run(*DUEL).stdout
    assert arena.response_of(SUBJECT)[1]["failedAttemptsCostUsd"] == 0.004


def test_a_model_of_unknown_price_is_refused_until_it_is_given(arena, gateway):
    gateway.catalogue.append(listing(SUBJECT, pricing={"prompt": "-1", "completion": "-1"}))
    assert "no known price" in arena.run(*DUEL, status=2).stderr
    assert gateway.calls == []
    arena.bb("models", "add", SUBJECT, "--price", 4, 8)
    arena.run(*DUEL)
    (call,) = (call for call in gateway.calls if call.model == SUBJECT)
    assert call.body["provider"]["max_price"] == {"prompt": 5, "completion": 10}


def test_a_dry_run_shows_the_schedule_and_cost_with_no_key_call_or_file(arena, gateway):
    del arena.env["OPENROUTER_API_KEY"]
    shown = arena.run("--matches", 4, "--dry-run").stdout
    expected, worst = (float(re.search(rf"{name} cost: +\$([\d.]+)", shown)[1]) for name in ("Expected", "Worst"))
    assert 0 < expected < worst
    assert gateway.calls == []
    assert sorted(path.name for path in arena.root.iterdir()) == ["data", "tasks"]

    arena.env |= gateway.env
    charges = bill_the_most(gateway, "cost")
    arena.run("--matches", 4)
    assert sum(charges) <= worst
    assert [row.split()[1:4] for row in shown.splitlines()[1:5]] == arena.pairings()
