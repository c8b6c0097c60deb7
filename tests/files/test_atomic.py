"""Replacing a file where, as on Windows, a reader can stand in the way."""

from pathlib import Path

import pytest

from bridgebench.files import atomic


@pytest.fixture
def held_for(monkeypatch):
    def hold(tries):
        refusals, replace = iter(range(1, tries + 1)), Path.replace

        def refusing(draft, path):
            if next(refusals, None):
                raise PermissionError
            return replace(draft, path)

        monkeypatch.setattr(Path, "replace", refusing)
        monkeypatch.setattr(atomic, "_PAUSES_FOR_READERS", (0, 0))

    return hold


def test_a_passing_reader_is_waited_for(tmp_path, held_for):
    held_for(2)
    atomic.write_atomic(tmp_path / "checkpoint", b"new")
    assert (tmp_path / "checkpoint").read_bytes() == b"new"


def test_a_lasting_refusal_leaves_the_old_file_and_no_draft(tmp_path, held_for):
    (tmp_path / "checkpoint").write_bytes(b"old")
    held_for(3)
    with pytest.raises(PermissionError):
        atomic.write_atomic(tmp_path / "checkpoint", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
