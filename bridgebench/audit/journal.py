"""Audits one journal, from its bytes to its result."""

from importlib import import_module
from pathlib import Path

from bridgebench.audit.findings import CHECKS, Findings
from bridgebench.audit.replay import Context, Options, Replay, line_type
from bridgebench.audit.result import JournalAudit
from bridgebench.audit.scan import MAX_UNREADABLE, chunks_of
from bridgebench.audit.seal import CRLF_ADVICE, check_lines, open_seal
from bridgebench.audit.source import Source
from bridgebench.audit.workers import Scanner
from bridgebench.errors import CheckFailed, InputError
from bridgebench.journal.checkpoint import Checkpoint
from bridgebench.journal.folder import JournalFolder
from bridgebench.journal.merkle import Tree
from bridgebench.journal.note import Verifier
from bridgebench.workspace import Workspace

FINDINGS_IN_AN_ERROR = 5


def accepted(workspace: Workspace, name: str, *, summaries: bool = True) -> JournalAudit:
    """The audit of a workspace's journal, or an error: nothing is derived from a journal that fails."""
    folder = workspace.journal_folder(name)
    if not holds_journal(folder):
        raise InputError(f"There is no {name} journal in {workspace.root}.", "Play some matches with: bb run")
    return require_ok(audit_journal(folder, category=name, workspace=workspace, summaries=summaries))


def require_ok(audit: JournalAudit) -> JournalAudit:
    """The audit itself if it passed, or else an error with its first findings."""
    if errors := audit.errors:
        listed = "".join(f"\n  {finding}" for finding in errors[:FINDINGS_IN_AN_ERROR])
        raise CheckFailed(
            f"The {audit.category} journal fails its audit:{listed}",
            f"See the whole report with: bb audit --category {audit.category}",
        )
    return audit


def holds_journal(folder: Path) -> bool:
    """Whether a folder has any trace of a stored journal, so that a deleted one is noticed."""
    stored = JournalFolder(folder)
    return any(path.exists() for path in (stored.lines, stored.checkpoint, stored.public_key)) or any(
        folder.glob("runs/run-*.json")
    )


def audit_journal(
    path: Path | JournalFolder,
    *,
    category: str | None = None,
    key: Verifier | None = None,
    workspace: Workspace | None = None,
    summaries: bool = True,
    any_task_order: bool = False,
) -> JournalAudit:
    """Audit a journal's folder or file. Whatever is wrong with it becomes a finding, not an exception."""
    source = Source.stored(path.path if isinstance(path, JournalFolder) else path)
    return audit_source(source, Options(category, key, workspace, summaries, any_task_order), Findings())


def audit_source(source: Source, options: Options, findings: Findings) -> JournalAudit:
    """Audit a journal wherever its bytes are, adding to what was found in fetching them."""
    audit = JournalAudit(options.category or "", source.folder)
    checkpoint = open_seal(source, options.key, audit, findings)
    if source.segments is None:
        findings.error(None, "journal-missing", "journal.jsonl is missing, though the journal's other files are here.")
        audit.skipped.update(CHECKS)
    else:
        _replay(Context(source, options, audit, findings), checkpoint)
    audit.category = audit.category or source.folder.path.resolve().name
    return concluded(audit, findings)


def concluded(audit: JournalAudit, findings: Findings) -> JournalAudit:
    """The audit with its findings so far. If it fails, it keeps no result that anything could be derived from."""
    audit.findings = findings.listed()
    if not audit.ok:
        audit.matches, audit.ratings, audit.points, audit.records = [], {}, {}, []
    return audit


def _replay(context: Context, checkpoint: Checkpoint | None) -> None:
    audit, options = context.audit, context.options
    module = line_type(audit.category or context.source.folder.path.name)
    with Scanner(list(chunks_of(context.source.segments or [], module, options.summaries))) as scanner:
        replay: Replay = import_module(module).start(context)
        ending = _play_lines(context, scanner, replay, checkpoint.size if checkpoint else None)
    if ending is None:
        audit.skipped.update(CHECKS)
        return
    tree = Tree()
    for leaf in audit.leaves:
        tree.add(leaf)
    audit.root = tree.root()
    if checkpoint:
        _check_seal(context, checkpoint, ending)
    replay.finish()


def _play_lines(context: Context, scanner: Scanner, replay: Replay, sealed_size: int | None) -> str | None:
    """Play every line, or only the sealed ones. Gives the last line's ending, or None if the audit gave up."""
    audit, findings, leaderboard = context.audit, context.findings, context.options.leaderboard
    stated_size = leaderboard and leaderboard["journalSize"]
    if stated_size == 0:
        replay.check_leaderboard(leaderboard)
    last_ending, unreadable = "\n", 0
    for line, (offset, length, ending, leaf, facts, faults) in enumerate(scanner, 1):
        if line - 1 == sealed_size:
            break
        for fault in faults:
            findings.add(line, *fault)
        if not leaf:
            return None
        if facts is None and (unreadable := unreadable + 1) > MAX_UNREADABLE:
            findings.error(line, "gave-up", f"Over {MAX_UNREADABLE:,} lines are unreadable, so the audit stops here.")
            return None
        audit.leaves.append(leaf)
        audit.spans.append((offset, length))
        audit.length, last_ending = offset + length + bool(ending), ending
        replay.play(line, facts)
        if line == stated_size and not findings.errors:
            replay.check_leaderboard(leaderboard)
    return last_ending


def _check_seal(context: Context, checkpoint: Checkpoint, ending: str) -> None:
    source, audit, findings = context.source, context.audit, context.findings
    if ending == "\r\n" and audit.root != checkpoint.root:
        findings.error(None, "crlf", f"The journal's line ends were converted to CRLF, {CRLF_ADVICE}")
    elif check_lines(checkpoint, audit, findings, ends_in_newline=bool(ending)):
        overrun = sum(segment.length for segment in source.segments or []) > audit.length
        audit.live = source.is_being_written() or (overrun and source.seal_moved_on())
        if overrun and not audit.live:
            findings.error(
                audit.size + 1,
                "seal-overrun",
                "The journal goes on past its checkpoint. If a run was killed while writing, resuming it repairs this.",
            )
