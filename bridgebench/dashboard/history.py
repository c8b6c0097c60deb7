"""Filters and pages an arena's audited matches. The filters have the names that the site's links use."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from bridgebench.arena.summary import MatchSummary
from bridgebench.site.views import MatchEntry
from bridgebench.stats.battles import is_battle

PAGE_SIZE = 50
FILTERS = ("model", "opponent", "task", "cluster", "run", "outcome", "split")


class HistoryPage(NamedTuple):
    """One page of the `total` matches that fit, newest first."""

    entries: list[MatchEntry]
    number: int
    pages: int
    total: int


def history_page(matches: Sequence[MatchSummary], filters: Mapping[str, str], number: int) -> HistoryPage:
    """The page with this number, or the nearest one."""
    model = filters.get("model")
    tests: dict[str, Callable[[MatchSummary, str], bool]] = {
        "model": lambda match, wanted: wanted in (match.a.model, match.b.model),
        "opponent": lambda match, wanted: wanted != model and wanted in (match.a.model, match.b.model),
        "task": lambda match, wanted: match.task_id == wanted,
        "cluster": lambda match, wanted: match.cluster == wanted,
        "run": lambda match, wanted: match.run_id == wanted,
        "outcome": lambda match, wanted: _has_outcome(match, wanted, model),
        "split": lambda match, _: {match.a.model, match.b.model} <= {vote.winner for vote in match.votes},
    }
    for name, wanted in filters.items():
        fits = tests[name]
        matches = [match for match in matches if fits(match, wanted)]
    pages = max(1, math.ceil(len(matches) / PAGE_SIZE))
    number = min(max(number, 1), pages)
    end = len(matches) - (number - 1) * PAGE_SIZE
    shown = reversed(matches[max(0, end - PAGE_SIZE) : end])
    return HistoryPage([MatchEntry.of(match) for match in shown], number, pages, len(matches))


def _has_outcome(match: MatchSummary, outcome: str, model: str | None) -> bool:
    if not match.ranked:
        return outcome == "exhibition"
    if outcome in ("won", "lost"):
        return match.winner is not None and (model is None or (match.winner == model) == (outcome == "won"))
    return is_battle(match) if outcome == "decided" else match.outcome == outcome
