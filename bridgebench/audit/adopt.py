"""Seals a journal that never had a checkpoint, after a clean audit."""

from bridgebench.audit.journal import accepted
from bridgebench.audit.result import JournalAudit
from bridgebench.errors import CheckFailed, InputError
from bridgebench.files.atomic import write_atomic
from bridgebench.journal.folder import JournalFolder
from bridgebench.journal.lock import hold_journal
from bridgebench.journal.writer import JournalWriter
from bridgebench.workspace import Workspace


def has_seal(workspace: Workspace, name: str) -> bool:
    """Whether a journal has any part of a seal."""
    return JournalFolder(workspace.journal_folder(name)).has_seal()


def adopt(workspace: Workspace, name: str) -> JournalAudit:
    """Seal a journal, keep with it the played tasks that the workspace has, and give its audit as sealed."""
    if workspace.simulated:
        raise InputError("This workspace is for simulated runs, which never share a key with real ones.")
    with hold_journal(workspace, name):
        if has_seal(workspace, name):
            raise CheckFailed(f"The {name} journal was sealed before.", "If its checkpoint is lost, restore it.")
        audit = accepted(workspace, name)
        # With its seal deleted, an adopted journal would look like upstream's again, so this workspace keeps a trace.
        trace = workspace.state_path(f"journals/{name}/adopted")
        run_ids = {match.run_id.encode(errors="replace") for match in audit.matches}
        if trace.exists() and run_ids & set(trace.read_bytes().split(b"\n")):
            raise CheckFailed(
                f"The {name} journal was sealed before, and its checkpoint and key.pub have been removed.",
                f"Restore them. To seal it afresh, which earlier readers will see as a rewrite, delete {trace}.",
            )
        for place, path in audit.files.items():
            if path != audit.folder.path / place:
                write_atomic(audit.folder.path / place, path.read_bytes())
        JournalWriter.adopt(workspace, name)
        write_atomic(trace, b"\n".join(sorted(run_ids)))
    return accepted(workspace, name, summaries=False)
