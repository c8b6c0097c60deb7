import shutil

import pytest

from benchmarks.journals import append_matches
from bridgebench.audit import accepted
from bridgebench.audit.follow import Follower
from bridgebench.errors import CheckFailed
from tests.audit.support import ARENA, SMALL, folder_of


def test_following_gives_what_a_fresh_audit_gives(workspace, original, folder):
    follower = Follower(workspace, ARENA)
    first = follower.accepted()
    for matches in (0, 1, 5):
        append_matches(workspace, matches, **SMALL)
        assert follower.accepted() == accepted(workspace, ARENA)
    assert len(first.matches) == first.size == 12
    shutil.rmtree(folder.path)
    shutil.copytree(folder_of(original).path, folder.path)
    assert follower.accepted() == first


def test_new_lines_are_audited(workspace, folder):
    follower = Follower(workspace, ARENA)
    follower.accepted()
    append_matches(workspace, 1, **SMALL)
    folder.lines.write_bytes(b"findings".join(folder.lines.read_bytes().rsplit(b"Findings", 1)))
    with pytest.raises(CheckFailed, match="seal-mismatch"):
        follower.accepted()
