import json

import pytest

from bridgebench.api import BridgeBenchError, audit, rate_battles, read_matches


def test_the_functions_agree_with_the_command_line(arena):
    arena.run("--matches", 12)
    (journal,) = audit(arena.root, key=(arena.journal.parent / "key.pub").read_text())
    assert journal.ratings == json.loads(arena.bb("audit", "--json").stdout)["journals"][0]["ratings"]

    matches = list(read_matches(arena.journal))
    battles = [(match.competitors.model_a, match.competitors.model_b, match.winner_model_id) for match in matches]
    rated = rate_battles(battles, [match.task.id for match in matches])
    shown = json.loads(arena.bb("rate", arena.journal, "--json").stdout)["models"]
    assert [(each.model, each.rating, each.low) for each in rated] == [
        (each["model"], each["rating"], each["low"]) for each in shown
    ]


def test_no_match_is_read_from_a_journal_that_fails(arena):
    arena.run("--matches", 1)
    arena.journal.write_bytes(arena.journal.read_bytes().replace(b"The answer", b"An answer"))
    assert not audit(arena.journal)[0].ok
    with pytest.raises(BridgeBenchError, match="fails its audit"):
        read_matches(arena.journal)


def test_a_tie_is_half_a_win_and_an_unknown_winner_is_refused():
    assert [each.rating for each in rate_battles([("a", "b", None)] * 2)] == [1000, 1000]
    with pytest.raises(BridgeBenchError, match="Battle 2"):
        rate_battles([("a", "b", "a"), ("a", "b", "c")])
