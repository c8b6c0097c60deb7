import json
import shutil

import pytest

from benchmarks.journals import append_matches
from bridgebench.audit import accepted, audit_journal
from bridgebench.errors import CheckFailed
from bridgebench.journal.lock import hold_journal
from bridgebench.journal.note import Signer
from tests.audit.support import ARENA, SMALL, errors_of, read_lines, write_lines

STRANGER = Signer("stranger", bytes(32)).verifier


def keep_lines(count):
    return lambda data: b"".join(data.splitlines(keepends=True)[:count])


def test_a_sealed_journal_passes_with_its_own_key_only(folder):
    audit = audit_journal(folder)
    assert (audit.findings, audit.sealed, audit.size) == ([], True, 12)
    assert audit.checkpoint == folder.checkpoint.read_bytes()
    assert errors_of(folder, key=audit.verifier) == []
    assert errors_of(folder, key=STRANGER) == [(None, "seal-key")]


def test_summaries_place_each_line(folder):
    audit = audit_journal(folder)
    for summary in audit.matches:
        assert json.loads(audit.line(summary.line))["matchId"] == summary.match_id


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (lambda data: data.replace(b"## Findings", b"## findings", 1), (None, "seal-mismatch")),
        (lambda data: data.replace(b'":', b'": ', 1), (None, "seal-mismatch")),
        (keep_lines(11), (None, "seal-short")),
        (keep_lines(6), (None, "seal-short")),
        (keep_lines(0), (None, "seal-short")),
        (lambda data: data[:-1], (12, "seal-mismatch")),
        (lambda data: data.replace(b"\n", b"\n\n", 1), (2, "seal-mismatch")),
        (lambda data: data + b"\n", (13, "seal-overrun")),
        (lambda data: data + keep_lines(1)(data), (13, "seal-overrun")),
        (lambda data: data + b'{"torn', (13, "seal-overrun")),
        (lambda data: data.replace(b"\n", b"\r\n"), (None, "crlf")),
    ],
)
def test_edits_that_no_replay_can_see_break_the_seal(folder, edit, expected):
    folder.lines.write_bytes(edit(folder.lines.read_bytes()))
    assert errors_of(folder) == [expected]


@pytest.mark.parametrize(
    ("names", "code"),
    [
        (["journal.jsonl"], "journal-missing"),
        (["checkpoint"], "seal-missing"),
        (["checkpoint", "key.pub"], "seal-missing"),
        (["key.pub"], "seal-key"),
    ],
)
def test_missing_files_are_errors(folder, names, code):
    for name in names:
        (folder.path / name).unlink()
    assert errors_of(folder) == [(None, code)]


def test_a_checkpoint_cannot_be_edited_or_moved_to_another_arena(folder):
    assert (None, "seal-origin") in errors_of(folder, category="reasoning")
    folder.checkpoint.write_bytes(folder.checkpoint.read_bytes().replace(b"\n12\n", b"\n11\n"))
    assert errors_of(folder) == [(None, "seal-invalid")]


def test_a_checkout_with_crlf_is_named_as_the_only_cause(folder):
    for path in folder.path.rglob("*"):
        if path.is_file():
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    errors = audit_journal(folder).errors
    assert {finding.code for finding in errors} == {"crlf"}
    assert len(errors) <= 4


def test_during_a_run_the_sealed_part_is_checked(workspace, folder, bb):
    earlier = folder.checkpoint.read_bytes()
    append_matches(workspace, 2, **SMALL)
    folder.checkpoint.write_bytes(earlier)
    with hold_journal(workspace, ARENA):
        report = bb("audit", cwd=workspace.root).stdout
    assert "only the sealed part (12 lines)" in report
    assert "has played 0 of 2" in report
    assert errors_of(folder) == [(13, "seal-overrun")]


def test_nothing_is_derived_from_a_journal_that_fails(workspace, folder):
    write_lines(folder, read_lines(folder)[:-1])
    audit = audit_journal(folder)
    assert (audit.matches, audit.ratings) == ([], {})
    with pytest.raises(CheckFailed, match="seal-short"):
        accepted(workspace, ARENA)


@pytest.fixture
def upstream(shared, tmp_path):
    """A workspace with one of upstream's journals, and upstream's tasks."""

    def copy(case):
        category = json.loads((shared / "upstream/journals" / case / "expected.json").read_bytes())["category"]
        shutil.copytree(shared / "upstream/tasks", tmp_path / "tasks")
        return shutil.copytree(shared / "upstream/journals" / case, tmp_path / "journals" / category)

    return copy


@pytest.mark.parametrize("case", ["v02-legacy", "v03-default", "v06-reformatted"])
def test_bb_seal_adopts_upstreams_journal_once(upstream, bb, case):
    journal = upstream(case)
    before = json.loads(bb("audit", "--json").stdout)["journals"][0]
    assert "Sealed" in bb("seal").stdout
    after = json.loads(bb("audit", "--json").stdout)["journals"][0]
    assert (before["sealed"], after["sealed"], after["ratings"]) == (False, True, before["ratings"])
    assert "sealed before" in bb("seal", status=1).stderr
    for name in ("checkpoint", "key.pub"):
        (journal / name).unlink()
        assert "sealed before" in bb("seal", status=1).stderr


def test_bb_seal_keeps_the_played_tasks(upstream, bb):
    journal = upstream("v03-default")
    bb("seal")
    played = {json.loads(line)["task"]["publicHash"] for line in (journal / "journal.jsonl").read_bytes().splitlines()}
    assert {path.stem for path in journal.glob("tasks/*")} == played


def test_bb_seal_refuses_a_journal_that_fails(upstream, bb):
    journal = upstream("v03-bad-match-dropped")
    assert "schedule-index" in bb("seal", status=1).stderr
    assert not (journal / "checkpoint").exists()


def test_bb_seal_does_not_reseal_our_own_journal(workspace, folder, bb):
    folder.checkpoint.unlink()
    folder.public_key.unlink()
    assert "it was sealed" in bb("seal", cwd=workspace.root, status=1).stderr
    assert "no journal" in bb("seal", status=2).stderr
