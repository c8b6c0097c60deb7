"""When to try a call again, when to blame the model, and when to stop the run."""

import random
from dataclasses import dataclass

from bridgebench.gateway.faults import Fault, Kind

DEFAULT_PATIENCE = 60.0
"""Seconds that a call spends waiting between attempts before the run stops."""

_WAITS = 7
_WITNESSES = 3
_DEADLINES = 2
_FALTERING = 4
_LONGEST_RETRY_AFTER = 300


@dataclass
class Retries:
    """One call's failures so far."""

    patience: float
    may_queue: bool
    failures: int = 0
    deadlines: int = 0
    witnesses: int = 0
    """How many failures in a row were followed by the model's answering another request."""

    def record(self, fault: Fault, *, others_succeeded: bool) -> None:
        """Count a failure. A rate limit that lets other calls through is a queue, not an outage."""
        if not (others_succeeded and fault.kind in (Kind.BUSY, Kind.CROWDED) and self.failures >= _WAITS - 2):
            self.failures += 1
        self.deadlines += fault.kind is Kind.DEADLINE

    @property
    def falters(self) -> bool:
        """Whether the fault has outlasted the usual hiccup."""
        return self.failures >= _FALTERING

    @property
    def goes_alone(self) -> bool:
        """Whether the next attempt should have the server to itself."""
        return self.may_queue and self.deadlines > 0

    def needs_witness(self, fault: Fault) -> bool:
        """Whether it is time to find out if the model answers other requests."""
        if fault.kind is Kind.DEADLINE:
            return self.deadlines >= _DEADLINES
        return fault.kind is Kind.BROKEN and self.failures > _WAITS + 1 - _WITNESSES

    def is_models_fault(self, fault: Fault, *, answers_others: bool) -> bool:
        """Weigh what the witness showed."""
        self.witnesses = self.witnesses + 1 if answers_others else 0
        return self.witnesses >= (1 if fault.kind is Kind.DEADLINE else _WITNESSES)

    def wait(self, fault: Fault) -> float | None:
        """Seconds until the next attempt, or None to give up. The waits double, and add up to the patience."""
        hopeless = fault.kind is Kind.FATAL or fault.retry_after > max(self.patience, _LONGEST_RETRY_AFTER)
        if hopeless or self.failures > _WAITS or self.deadlines > _DEADLINES:
            return None
        backoff: float = self.patience / 2 ** (_WAITS + 1 - self.failures)
        return max(fault.retry_after, backoff * random.uniform(0.8, 1.2))
