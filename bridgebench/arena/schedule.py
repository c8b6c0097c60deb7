"""The seeded, exposure-balanced schedule, equal to upstream's for the same seed and orders.

A candidate is a pair of models with a task. Sets of candidates are the bits of one integer, in listing order, so a
step costs a few integer operations however many candidates there are.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from bridgebench.errors import InputError
from bridgebench.journal.canonical import sha256_hex

MAX_CANDIDATES = 1_000_000
_UINT32 = 0xFFFFFFFF


class Pairing(NamedTuple):
    """One entry of a schedule."""

    model_a: str
    model_b: str
    task_id: str


def schedule(
    category: str, seed: str, models: Sequence[str], tasks: Sequence[str], focus: str | None = None
) -> Iterator[Pairing]:
    """The endless schedule; a run plays the start of it. With `focus`, only that model's pairs are candidates."""
    balance = Balance(models, tasks, focus)
    random = draws(category, seed)
    while True:
        kept = balance.kept()
        candidate = nth_candidate(kept, int(next(random) * kept.bit_count()))
        balance.mark(candidate)
        left, right, task = balance.describe(candidate)
        yield Pairing(left, right, task) if next(random) < 0.5 else Pairing(right, left, task)


def draws(category: str, seed: str) -> Iterator[float]:
    """Mulberry32, seeded from the arena and the run's seed."""
    state = int(sha256_hex(f"{category}|{seed}")[:8], 16)
    while True:
        state = (state + 0x6D2B79F5) & _UINT32
        mixed = ((state ^ (state >> 15)) * (state | 1)) & _UINT32
        mixed ^= (mixed + (mixed ^ (mixed >> 7)) * (mixed | 61)) & _UINT32
        yield (mixed ^ (mixed >> 14)) / 2**32


def nth_candidate(candidates: int, rank: int) -> int:
    """The number of a set's member that has `rank` members before it."""
    start = 0
    while rank:
        half = candidates.bit_length() // 2
        lower = candidates & ((1 << half) - 1)
        if rank < (below := lower.bit_count()):
            candidates = lower
        else:
            candidates, rank, start = candidates >> half, rank - below, start + half
    return start + (candidates & -candidates).bit_length() - 1


class Balance:
    """How often each model, task and pair has played, and so which candidates may come next."""

    def __init__(self, models: Sequence[str], tasks: Sequence[str], focus: str | None = None) -> None:
        total = len(models) * (len(models) - 1) // 2 * len(tasks)
        if not 0 < total <= MAX_CANDIDATES:
            raise InputError(
                f"{len(models)} models and {len(tasks)} tasks make {total:,} possible matches; "
                f"a run needs 1 to {MAX_CANDIDATES:,}."
            )
        self._tasks = tasks
        self._pairs = list(combinations(models, 2))
        self._first_pair = (1 << len(tasks)) - 1
        everything = (1 << total) - 1
        self._first_task = everything // self._first_pair
        self._as_left, self._as_right = dict.fromkeys(models, 0), dict.fromkeys(models, 0)
        for number, (left, right) in enumerate(self._pairs):
            self._as_left[left] |= self._first_pair << number * len(tasks)
            self._as_right[right] |= self._first_pair << number * len(tasks)
        self._allowed = everything if focus is None else self._as_left[focus] | self._as_right[focus]
        self._unused = self._allowed
        self._by_left, self._by_right, self._by_task, self._by_pair = (_Tiers(everything) for _ in range(4))

    def kept(self) -> int:
        """The unused candidates with the least (busier model's count, both models' count, task's, pair's)."""
        return self._by_pair.least(self._by_task.least(self._of_idlest_models()))

    def mark(self, candidate: int) -> None:
        """Count a candidate as played."""
        pair, task = divmod(candidate, len(self._tasks))
        self._unused = (self._unused ^ (1 << candidate)) or self._allowed
        for model in self._pairs[pair]:
            self._by_left.promote(model, self._as_left[model])
            self._by_right.promote(model, self._as_right[model])
        self._by_task.promote(task, self._first_task << task)
        self._by_pair.promote(pair, self._first_pair << pair * len(self._tasks))

    def describe(self, candidate: int) -> tuple[str, str, str]:
        """A candidate's earlier model, later model and task. Its number is `pair * len(tasks) + task`."""
        pair, task = divmod(candidate, len(self._tasks))
        return *self._pairs[pair], self._tasks[task]

    def _of_idlest_models(self) -> int:
        lefts, rights = self._by_left.members, self._by_right.members
        counts = sorted(lefts.keys() | rights.keys())
        for position, busier in enumerate(counts):
            left, right = lefts.get(busier, 0) & self._unused, rights.get(busier, 0) & self._unused
            for idler in counts[: position + 1]:
                if found := left & rights.get(idler, 0) | right & lefts.get(idler, 0):
                    return found
        raise AssertionError("some candidate is always unused")


class _Tiers:
    """All candidates, grouped by how often one of their parts (say, the task) has played."""

    def __init__(self, everything: int) -> None:
        self.members = {0: everything}
        self._counts: dict[str | int, int] = {}

    def promote(self, part: str | int, its_candidates: int) -> None:
        count = self._counts.get(part, 0)
        self._counts[part] = count + 1
        if its_candidates:
            if remaining := self.members.pop(count) ^ its_candidates:
                self.members[count] = remaining
            self.members[count + 1] = self.members.get(count + 1, 0) | its_candidates

    def least(self, candidates: int) -> int:
        for count in sorted(self.members):
            if found := candidates & self.members[count]:
                return found
        raise AssertionError("every candidate is in some tier")
