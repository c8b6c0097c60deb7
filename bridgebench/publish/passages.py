"""Finds, in what is about to be published, the passages of hidden references that scrubbing would have removed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bridgebench.arena.packcheck import CheckedFile
from bridgebench.arena.packfolder import PRIVATE_DIR, PackFolder, named_file, yaml_files
from bridgebench.arena.records import Match
from bridgebench.arena.scrub import Scrubber
from bridgebench.arena.summary import MatchSummary
from bridgebench.arena.tasks import Arena, Reference, Task
from bridgebench.audit import JournalAudit
from bridgebench.audit.jsontext import parse_json
from bridgebench.errors import CheckFailed
from bridgebench.journal.canonical import sha256_hex
from bridgebench.publish.lines import audited_lines
from bridgebench.stats.wording import counted
from bridgebench.workspace import Workspace


@dataclass(frozen=True)
class _Hidden:
    task: Task
    reference: Reference
    private_hash: str
    scrubber: Scrubber


class PassageCheck:
    """The hidden references that are at hand, of tasks that are not retired."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        folders = [PackFolder(workspace, name) for name in workspace.arena_names()]
        self._hidden = {(folder.name, one.task.id): one for folder in folders for one in _hidden_in(folder)}

    def __bool__(self) -> bool:
        return bool(self._hidden)

    def require_clean_text(self, place: str, text: str, public: Sequence[str] = ()) -> None:
        """Refuse a text that quotes any hidden reference, in words that none of the `public` texts has."""
        for hidden in self._hidden.values():
            if hidden.scrubber.holds(text, public):
                raise CheckFailed(
                    f"{place} quotes the hidden reference of {hidden.task.id}.",
                    f"Nothing was sent. Reword it, or reveal the reference with: bb tasks retire {hidden.task.id}",
                )

    def require_clean_journal(self, audit: JournalAudit) -> str | None:
        """Refuse a journal whose votes quote a hidden reference. Gives a warning if some could not be checked."""
        played: dict[tuple[str, str, str, str], list[MatchSummary]] = defaultdict(list)
        for match in audit.matches:
            if match.private_hash:
                played[match.task_id, match.task_version, match.public_hash, match.private_hash].append(match)
        unchecked: list[MatchSummary] = []
        for (task_id, version, public_hash, private_hash), matches in played.items():
            hidden = self._hidden.get((audit.category, task_id))
            if audit.reference_file(private_hash):
                if hidden and hidden.private_hash == private_hash and not self._is_open(audit, task_id, private_hash):
                    raise _leak(f"journals/{audit.category}/references/{private_hash}.yaml is", task_id)
            elif hidden and hidden.reference.version == version:
                path = audit.task_file(public_hash)
                task = (path and CheckedFile(path, Task).value) or hidden.task
                _check_votes(audit, matches, Scrubber(hidden.reference, task))
            elif not self._is_open(audit, task_id, private_hash):
                unchecked += matches
        if not unchecked:
            return None
        return (
            f"Not checked: whether {counted(len(unchecked), 'match')} in {audit.category} quote a hidden"
            f" reference. Those of {counted(len({match.task_id for match in unchecked}), 'task')} are not at hand"
            f" ({PRIVATE_DIR} says where they are)."
        )

    def _is_open(self, audit: JournalAudit, task_id: str, private_hash: str) -> bool:
        paths = (
            named_file(source / "tasks" / audit.category / "reference", task_id) for source in self._workspace.sources
        )
        return any(path and sha256_hex(path.read_bytes()) == private_hash for path in paths)


def _hidden_in(folder: PackFolder) -> Iterator[_Hidden]:
    found: dict[Path, Path] = {}
    for path in yaml_files(folder.public):
        if (reference_file := folder.reference(path.stem)) and reference_file.hidden:
            found[path] = reference_file.path
    arena = CheckedFile(folder.arena_file, Arena).value if found and folder.arena_file else None
    for public, private in found.items():
        if arena is None or public.stem not in arena.retired:
            task, reference = CheckedFile(public, Task).value, CheckedFile(private, Reference)
            if task and reference.value:
                yield _Hidden(task, reference.value, sha256_hex(reference.data), Scrubber(reference.value, task))


def _check_votes(audit: JournalAudit, matches: list[MatchSummary], scrubber: Scrubber) -> None:
    for summary, line in zip(matches, audited_lines(audit, (match.line - 1 for match in matches)), strict=True):
        match = Match.model_validate(parse_json(line))
        responses = match.competitors.response_a, match.competitors.response_b
        answers = [response.content for response in responses if response.success is True]
        for vote in match.panel.votes if match.panel else []:
            if scrubber.leaks(vote, answers):
                place = f"In line {summary.line} of the {audit.category} journal, the vote of {vote.judge_model_id}"
                raise _leak(f"{place} quotes", summary.task_id)


def _leak(what: str, task_id: str) -> CheckFailed:
    return CheckFailed(
        f"{what} the hidden reference of {task_id}.",
        f"Nothing was sent. A journal cannot be edited; to publish it, reveal the reference: bb tasks retire {task_id}",
    )
