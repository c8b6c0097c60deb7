import shutil

import pytest

from bridgebench.audit import accepted, audit_journal
from bridgebench.workspace import BUNDLED
from tests.audit.support import ARENA, errors_of, read_lines


@pytest.fixture
def task(folder):
    return read_lines(folder)[0]["task"]


@pytest.fixture
def pack(workspace):
    return shutil.copytree(BUNDLED / "tasks" / ARENA, workspace.root / "tasks" / ARENA)


def add_to(path, text):
    path.write_bytes(path.read_bytes() + text.encode())


def test_kept_tasks_and_references_must_be_the_played_ones(folder, task):
    add_to(folder.reference(task["privateHash"]), "\n")
    assert errors_of(folder) == [(1, "reference-hash")]
    folder.task(task["publicHash"]).unlink()
    assert (1, "task-missing") in errors_of(folder)


def test_drift_is_a_warning_unless_the_version_was_raised(workspace, pack, task):
    public = pack / "public" / f"{task['id']}.yaml"
    add_to(public, "# edited\n")
    assert [finding[:3] for finding in accepted(workspace, ARENA).findings] == [(1, "task-drift", "warning")]
    public.write_bytes(public.read_bytes().replace(task["version"].encode(), b"9.0.0", 1))
    assert accepted(workspace, ARENA).findings == []


def test_an_absent_task_is_only_noted(workspace, pack, task):
    (pack / "public" / f"{task['id']}.yaml").unlink()
    audit = accepted(workspace, ARENA)
    assert (audit.findings, len(audit.notes)) == ([], 1)


def test_a_retired_reference_must_have_its_hash(workspace, folder, pack, task):
    add_to(pack / "reference" / f"{task['id']}.yaml", "# edited\n")
    assert audit_journal(folder, workspace=workspace).ok
    add_to(pack / "arena.yaml", f"retired: [{task['id']}]\n")
    assert errors_of(folder, workspace=workspace) == [(1, "reference-hash")]


def test_drift_is_seen_in_a_yml_file_too(workspace, pack, task):
    path = pack / f"public/{task['id']}.yaml"
    add_to(path.rename(path.with_suffix(".yml")), "# edited\n")
    assert [finding.code for finding in accepted(workspace, ARENA).findings] == ["task-drift"]
