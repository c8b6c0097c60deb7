"""Appending through crashes, strangers' bytes and the wrong key."""

from pathlib import Path

import pytest

from bridgebench.errors import CheckFailed, InputError
from bridgebench.journal.checkpoint import open_checkpoint
from bridgebench.journal.keys import KEY_VARIABLE
from bridgebench.journal.lock import JournalBusy, hold_journal, is_being_written
from bridgebench.journal.note import Signer, Verifier
from bridgebench.journal.writer import JournalWriter
from bridgebench.workspace import Workspace

SIGNER = Signer("operator", bytes(32))


class Crash(BaseException):
    pass


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path, {KEY_VARIABLE: SIGNER.private_text()})


@pytest.fixture
def writer(workspace):
    writer = JournalWriter.open(workspace, "arena")
    writer.append([b"one"])
    return writer


def sealed_size(folder):
    return open_checkpoint(folder.checkpoint.read_bytes(), Verifier.parse(folder.public_key.read_text())).size


def fail_before_sealing(writer, failure):
    def fail(_):
        raise failure

    writer._sign = fail
    with pytest.raises(type(failure)):
        writer.append([b"two", b"three"])


@pytest.mark.parametrize("kept", range(len(b"two\nthree\n") + 1))
def test_a_torn_append_is_finished_from_the_spool(workspace, writer, kept):
    fail_before_sealing(writer, Crash())
    writer.folder.lines.write_bytes(b"one\n" + b"two\nthree\n"[:kept])
    JournalWriter.open(workspace, "arena")
    assert writer.folder.lines.read_bytes() == b"one\ntwo\nthree\n"
    assert sealed_size(writer.folder) == 3


@pytest.mark.parametrize("tail", [b"forged\n", b"two\nthree\nfour\n"])
def test_a_tail_that_differs_from_the_spool_is_never_sealed(workspace, writer, tail):
    fail_before_sealing(writer, Crash())
    writer.folder.lines.write_bytes(b"one\n" + tail)
    with pytest.raises(CheckFailed, match="after line 1"):
        JournalWriter.open(workspace, "arena")
    assert sealed_size(writer.folder) == 1


def test_a_failed_write_leaves_the_journal_as_it_was(writer):
    fail_before_sealing(writer, OSError(28, "No space left on device"))
    assert writer.folder.lines.read_bytes() == b"one\n"


def test_an_edited_journal_is_not_continued(workspace, writer):
    writer.folder.lines.write_bytes(b"uno\n")
    with pytest.raises(CheckFailed, match="does not match"):
        JournalWriter.open(workspace, "arena")


def test_a_journal_that_lost_its_checkpoint_is_not_sealed_again(workspace, writer):
    writer.folder.checkpoint.unlink()
    with pytest.raises(CheckFailed, match="sealed before"):
        JournalWriter.open(workspace, "arena")


def test_another_key_is_refused(workspace, writer):
    other = Workspace(workspace.root, {KEY_VARIABLE: Signer("stranger", bytes([1] * 32)).private_text()})
    with pytest.raises(InputError, match="different signing key"):
        JournalWriter.open(other, "arena")


def test_one_writer_at_a_time(workspace):
    folder = workspace.journal_folder("arena")
    with hold_journal(workspace, "arena"), hold_journal(workspace, "other"):
        assert is_being_written(folder)
        with pytest.raises(JournalBusy), hold_journal(workspace, "arena"):
            pass
    assert not is_being_written(folder)


def test_adopting_closes_the_journal_before_it_is_replaced_as_windows_requires(workspace, monkeypatch):
    lines = workspace.journal_folder("arena") / "journal.jsonl"
    lines.parent.mkdir(parents=True)
    lines.write_bytes(b"one\n\ntwo")
    opened, real_open, real_replace = [], Path.open, Path.replace

    def tracked_open(path, *arguments, **options):
        opened.append(real_open(path, *arguments, **options))
        return opened[-1]

    def strict_replace(draft, path):
        assert all(file.closed for file in opened)
        return real_replace(draft, path)

    monkeypatch.setattr(Path, "open", tracked_open)
    monkeypatch.setattr(Path, "replace", strict_replace)
    assert JournalWriter.adopt(workspace, "arena").size == 2
    assert lines.read_bytes() == b"one\ntwo\n"
