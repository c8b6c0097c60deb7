"""Reads a journal's lines again after its audit."""

from collections.abc import Iterable, Iterator

from bridgebench.audit import JournalAudit
from bridgebench.errors import CheckFailed
from bridgebench.journal.merkle import leaf_hash


def audited_lines(audit: JournalAudit, indexes: Iterable[int]) -> Iterator[bytes]:
    """The lines at these places, from 0, exactly as they were audited, whatever a run has added since."""
    with audit.folder.lines.open("rb", buffering=0) as file:
        for index in indexes:
            offset, length = audit.spans[index]
            file.seek(offset)
            if leaf_hash(line := file.read(length)) != audit.leaves[index]:
                raise CheckFailed(f"{audit.folder.lines} was changed after its audit.")
            yield line
