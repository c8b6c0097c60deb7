"""The files under `journals/` in a built site."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from bridgebench.audit.result import JournalAudit
from bridgebench.errors import CheckFailed
from bridgebench.journal import parts
from bridgebench.journal.canonical import sha256_hex
from bridgebench.journal.merkle import leaf_hash


class PublishedFile(NamedTuple):
    """One file of a site. If `fingerprint` is the same as in the last build, so are the bytes: skip `read`."""

    path: str
    fingerprint: str
    read: Callable[[], bytes]


def published_files(audits: Sequence[JournalAudit]) -> Iterator[PublishedFile]:
    """All that an audit by URL needs of these accepted journals, in an order that is safe to write them in."""
    for audit in audits:
        yield from _journal_files(audit)
    yield _ready(parts.SITE_INDEX, parts.format_site_index(audit.category for audit in audits))


def _journal_files(audit: JournalAudit) -> Iterator[PublishedFile]:
    folder = f"journals/{audit.category}"
    pieces = parts.split_into_parts(audit.leaves, [length for _, length in audit.spans])
    first = 0
    for part in pieces:
        yield PublishedFile(f"{folder}/{part.path}", part.root, partial(_read_part, audit, first, first + part.lines))
        first += part.lines
    for place, path in sorted(audit.files.items()):
        yield PublishedFile(f"{folder}/{place}", place, path.read_bytes)
    yield _ready(f"{folder}/{parts.tree_path(audit.root.hex())}", parts.format_tree(pieces))
    if audit.verifier:
        yield _ready(f"{folder}/key.pub", f"{audit.verifier}\n".encode())
    index = parts.Index(audit.sealed, audit.root.hex(), sorted(audit.files))
    yield _ready(f"{folder}/{parts.INDEX}", parts.format_index(index))
    if audit.checkpoint:
        yield _ready(f"{folder}/checkpoint", audit.checkpoint)


def _ready(path: str, data: bytes) -> PublishedFile:
    return PublishedFile(path, sha256_hex(data), lambda: data)


def _read_part(audit: JournalAudit, first: int, end: int) -> bytes:
    lines = []
    with audit.folder.lines.open("rb") as file:
        for offset, length in audit.spans[first:end]:
            file.seek(offset)
            lines.append(file.read(length))
    if list(map(leaf_hash, lines)) != audit.leaves[first:end]:
        raise CheckFailed(f"{audit.folder.lines} was changed after its audit.")
    return b"\n".join([*lines, b""])
