"""What a plan's matches should cost, and the most that they can."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import NamedTuple

from bridgebench.arena.prompts import MAX_JUDGED_ANSWER_CHARACTERS, VERDICT_SCHEMA
from bridgebench.arena.schedule import Pairing
from bridgebench.arena.summary import MatchSummary
from bridgebench.gateway.request import CHARACTERS_PER_TOKEN, Prompt, Target
from bridgebench.run.plan import Plan

ASSUMED_ANSWER_TOKENS = 5000
"""Reasoning included, for a model that has not played here yet."""
ASSUMED_VERDICT_TOKENS = 1500
_USUAL_ANSWER_BYTES = 6000


class Quote(NamedTuple):
    """USD for some calls."""

    expected: float
    worst: float


class Tariff:
    """Prices the calls of a plan's matches."""

    def __init__(self, plan: Plan, targets: Mapping[str, Target], history: Iterable[MatchSummary] = ()) -> None:
        self._targets = targets
        self._judges = [targets[judge.id] for judge in plan.manifest.judges]
        wording = plan.wording
        self._question_bytes, self._judging_bytes = {}, {}
        for task_id, playable in plan.tasks.items():
            judging = wording.judge_text(playable.task, playable.reference, "", "")
            self._question_bytes[task_id] = Prompt(wording.competitor_system, wording.task_text(playable.task)).size
            self._judging_bytes[task_id] = Prompt(wording.judge_system, judging, VERDICT_SCHEMA).size
        written = defaultdict(list)
        for match in history:
            for side in (match.a, match.b):
                if side.output_tokens:
                    written[side.model].append(side.output_tokens)
        self._usual_tokens = {model: fmean(tokens) for model, tokens in written.items()}

    def answer(self, model: str, task_id: str) -> Quote:
        """One answer. Its expected length is the model's mean in this journal."""
        target, size = self._targets[model], self._question_bytes[task_id]
        return Quote(
            expected_cost(target, size, self._usual_tokens.get(model, ASSUMED_ANSWER_TOKENS)), target.worst_case(size)
        )

    def votes(self, pairing: Pairing) -> Quote:
        """A match's three votes. At worst both answers fill their caps, and so does each verdict."""
        size = self._judging_bytes[pairing.task_id]
        caps = (self._targets[model].request.max_tokens * CHARACTERS_PER_TOKEN for model in pairing[:2])
        longest = size + sum(min(int(cap), MAX_JUDGED_ANSWER_CHARACTERS) for cap in caps)
        expected = sum(
            expected_cost(judge, size + 2 * _USUAL_ANSWER_BYTES, ASSUMED_VERDICT_TOKENS) for judge in self._judges
        )
        return Quote(expected, sum(judge.worst_case(longest) for judge in self._judges))

    def vote_reservations(self, task_id: str) -> list[float]:
        """What each judge's call will reserve, for answers of the usual length."""
        return [judge.worst_case(self._judging_bytes[task_id] + 2 * _USUAL_ANSWER_BYTES) for judge in self._judges]


def expected_cost(target: Target, prompt_bytes: int, output_tokens: float) -> float:
    """One call at the usual price."""
    return target.rates.cost(prompt_bytes / CHARACTERS_PER_TOKEN, min(output_tokens, target.request.max_tokens))
