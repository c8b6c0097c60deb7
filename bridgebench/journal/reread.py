"""Reads lines again after their audit."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from bridgebench.errors import CheckFailed
from bridgebench.journal.merkle import leaf_hash

Place = tuple[int, int, bytes]
"""A line's offset, length and leaf hash."""


def reread(path: Path, places: Iterable[Place]) -> Iterator[bytes]:
    """The lines at these places exactly as they were audited, whatever a run has added since."""
    with path.open("rb", buffering=0) as file:
        for offset, length, leaf in places:
            file.seek(offset)
            if leaf_hash(line := file.read(length)) != leaf:
                raise CheckFailed(f"{path} was changed after its audit.", "See what changed with: bb audit")
            yield line
