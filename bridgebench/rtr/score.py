"""The score: one pure function, which the report and the audit both call."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bridgebench.rtr.dataset import Window
from bridgebench.rtr.entries import Sheet
from bridgebench.rtr.votes import tally


class Score(NamedTuple):
    """One question's points, window by window."""

    points: list[bool]
    """For every window: three or four votes name a quadrant with the top count."""
    plurality_points: list[bool]
    """By upstream's rule, for the windows with a valid vote: the leading vote is `dominant`."""
    asked: int

    @property
    def partial(self) -> bool:
        """Whether a window is still to be asked."""
        return self.asked < len(self.points)

    @property
    def value(self) -> float:
        """Points over all windows, times 100."""
        return 100 * sum(self.points) / len(self.points)

    @property
    def plurality_value(self) -> float:
        """Upstream's score. It is 0 if no call was valid."""
        return 100 * sum(self.plurality_points) / max(1, len(self.plurality_points))


def score(windows: Sequence[Window], sheets: Mapping[int, Sheet]) -> Score:
    """Score one model's sheets for one question, by day."""
    points, plurality_points = [], []
    for window in windows:
        counted = tally(sheets[window.day].votes if window.day in sheets else ())
        points.append(counted.answer in window.tops)
        if counted.valid:
            plurality_points.append(counted.leader == window.dominant)
    return Score(points, plurality_points, len(sheets))


def rank(value: float, values: Sequence[float]) -> int:
    """The place of a score among the complete ones. Equal scores share a place."""
    return 1 + sum(other > value for other in values)
