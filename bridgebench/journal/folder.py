"""The files of one journal."""

from dataclasses import dataclass
from pathlib import Path

MAX_LINE_BYTES = 16 * 1024 * 1024


@dataclass(frozen=True)
class JournalFolder:
    """Paths within `journals/<arena>/`."""

    path: Path

    @property
    def lines(self) -> Path:
        """The journal itself: one JSON object a line."""
        return self.path / "journal.jsonl"

    @property
    def checkpoint(self) -> Path:
        """The signed note over the lines."""
        return self.path / "checkpoint"

    @property
    def public_key(self) -> Path:
        """The verifier key."""
        return self.path / "key.pub"

    def manifest(self, run_id: str) -> Path:
        """A run's manifest. Check the id's form before it becomes a file name."""
        return self.path / "runs" / f"{run_id}.json"

    def task(self, public_hash: str) -> Path:
        """A public task as it was played."""
        return self.path / "tasks" / f"{public_hash}.yaml"

    def reference(self, private_hash: str) -> Path:
        """A reference as the judges saw it. It is here only if it was open, or once its task is retired."""
        return self.path / "references" / f"{private_hash}.yaml"
