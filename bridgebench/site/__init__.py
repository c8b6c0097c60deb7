"""The static site and its JSON API, derived from journals that passed the audit."""

from collections.abc import Iterator
from contextlib import contextmanager

from bridgebench.workers import workers
from bridgebench.workspace import Workspace

_BYTES_A_PROCESS = 16 * 1024 * 1024


@contextmanager
def building(workspace: Workspace) -> Iterator[None]:
    """Within this block the audits and the pages share their workers, which do their imports while we do ours."""
    size = sum(path.stat().st_size for path in workspace.root.glob("journals/*/journal.jsonl"))
    with workers() as crew:
        crew.hire(size // _BYTES_A_PROCESS, preload=f"{__name__}.matches")
        yield
