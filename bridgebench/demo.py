"""The demo: simulated runs of every benchmark, through the code that real runs take."""

from collections.abc import Callable
from pathlib import Path

from bridgebench.audit import accepted
from bridgebench.errors import InputError
from bridgebench.run.arena import run_arena
from bridgebench.run.controls import Controls
from bridgebench.run.planning import RunOptions, new_plan
from bridgebench.stats.report import write_report
from bridgebench.workspace import Workspace

ARENAS = ("reasoning", "hallucination")
MATCHES = 140
"""Five for each pair of the eight simulated competitors."""
_NO_CAP = 1e6


def demo_workspace(current: Workspace, folder: Path | None) -> Workspace:
    """`folder`, set aside for simulation, or else `.bb/demo/`. No key or hidden reference is within its reach."""
    if folder is None:
        return Workspace(current.for_simulation().root)
    workspace = Workspace(folder.resolve())
    if not workspace.simulated and (workspace.journal_names() or any(workspace.state_path("runs").glob("*"))):
        raise InputError(f"{folder} holds real runs, and simulated ones never join them.", "Give --dir a new folder.")
    workspace.mark_simulated()
    return workspace


def simulate(workspace: Workspace, tell: Callable[[str], None]) -> None:
    """Play whatever the workspace still lacks of the demo's runs, and write their reports."""
    for category in ARENAS:
        plan = new_plan(workspace, RunOptions(category, MATCHES, "demo", _NO_CAP))
        if stop := run_arena(workspace, plan, Controls(), resume=True).stop:
            raise stop
        audit = accepted(workspace, category)
        write_report(workspace, audit)
        tell(f"{category}: {audit.size} simulated matches are sealed, and pass the audit.")
