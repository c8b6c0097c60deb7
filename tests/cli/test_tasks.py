import hashlib
import json
import subprocess

import pytest

from bridgebench.arena.pack import load_pack
from bridgebench.journal.lock import hold_journal
from bridgebench.workspace import BUNDLED, Workspace


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


@pytest.fixture
def played(bb, tmp_path):
    """An arena with one hidden reference, and a journal that records a run of it."""
    bb("tasks", "new", "first", "--category", "mine", "--prompt", "Why?", "--answer", "Because.")
    pack, journal = tmp_path / "tasks/mine", tmp_path / "journals/mine"
    request = {"maxTokens": 1, "temperature": 0, "reasoningEffort": "low", "excludeReasoning": True, "timeoutMs": 1}
    hashes = {"publicHash": sha256(pack / "public/first.yaml"), "privateHash": sha256(pack / "private/first.yaml")}
    manifest = {
        "version": "1.0.0", "methodologyVersion": "arena-v0.3.0", "engineVersion": "1", "category": "mine", "seed": "",
        "matches": 1, "promptPolicyHashes": {"competitor": "0" * 64, "judge": "0" * 64}, "judges": [],
        "competitors": [{"id": name, "canonicalSlug": name, "role": "competitor", "request": request} for name in "ab"],
        "tasks": [{"id": "first", "version": "1.0.0", **hashes}],
    }  # fmt: skip
    (journal / "runs").mkdir(parents=True)
    (journal / "runs/run-1.json").write_text(json.dumps(manifest), encoding="utf-8")
    (journal / "journal.jsonl").write_bytes(b'{"runId":"run-1"}\n')
    return pack


def test_a_new_task_is_valid_and_git_never_sees_its_reference(bb, tmp_path):
    (tmp_path / "café worker.py").write_bytes(b"\xef\xbb\xbfdef f():\r\n\tpass\r\n")
    (tmp_path / "ci.log").write_bytes(b"failed")
    bb("tasks", "new", "first", "café worker.py", "--file", "ci.log", "--category", "Mine")
    bb("tasks", "new", "second", "--category", "mine", "--open")
    assert "2 tasks; references: 1 hidden, 1 open" in bb("tasks", "validate", "--category", "mine").stdout
    task = load_pack(Workspace(tmp_path).for_simulation(), "mine").tasks[0].task
    assert [(item.id, item.type, item.content) for item in task.artifacts] == [
        ("cafe-worker", "code", "def f():\n\tpass\n"),
        ("ci", "log", "failed"),
    ]
    subprocess.run(["git", "init"], cwd=tmp_path, check=True, capture_output=True)
    seen = subprocess.run(["git", "status", "-suall"], cwd=tmp_path, check=True, capture_output=True).stdout
    assert b"reference/second.yaml" in seen
    assert b"private" not in seen


def test_validate_checks_one_file_of_any_kind(bb, tmp_path):
    pack = BUNDLED / "tasks/hallucination"
    files = [pack / "arena.yaml", pack / "public/payroll-run-4471.yaml", pack / "reference/payroll-run-4471.yaml"]
    assert bb("tasks", "validate", *(f"--file={path}" for path in files)).stdout.count("ok  ") == 3
    (tmp_path / "draft.yaml").write_bytes(files[1].read_bytes().replace(b"cluster: ", b"cluster: x"))
    assert "draft.yaml:4: the cluster 'x" in bb("tasks", "validate", "--file", "draft.yaml", status=1).stdout
    assert "nowhere.yaml" in bb("tasks", "validate", "--file", "nowhere.yaml", status=2).stderr


def test_retiring_reveals_the_played_reference(bb, tmp_path, played):
    hidden = played / "private/first.yaml"
    before = (played / "arena.yaml").read_bytes()
    bb("tasks", "retire", "first")
    assert (played / "arena.yaml").read_bytes() == before + b"retired:\n  - first\n"
    assert (played / "reference/first.yaml").read_bytes() == hidden.read_bytes()
    assert (tmp_path / f"journals/mine/references/{sha256(hidden)}.yaml").read_bytes() == hidden.read_bytes()
    assert "Wrote" not in bb("tasks", "retire", "first").stdout


def test_an_edited_reference_is_caught_and_not_revealed(bb, played):
    with (played / "private/first.yaml").open("ab") as file:
        file.write(b"# An afterthought.\n")
    assert "was edited after version 1.0.0" in bb("tasks", "validate", "--category", "mine", status=1).stdout
    assert "was edited" in bb("tasks", "retire", "first", status=2).stderr
    assert not (played / "reference").exists()


def test_retiring_waits_for_a_run_and_loses_no_file(bb, tmp_path, played):
    with hold_journal(Workspace(tmp_path), "mine"):
        assert "Another run" in bb("tasks", "retire", "first", status=2).stderr
    (played / "reference").mkdir()
    (played / "reference/first.yaml").write_bytes(b"my only copy")
    assert "would be lost" in bb("tasks", "retire", "first", status=2).stderr
    assert b"retired" not in (played / "arena.yaml").read_bytes()


def test_retiring_a_bundled_task_leaves_the_package_alone_and_the_arena_playable(bb, tmp_path):
    before = (BUNDLED / "tasks/hallucination/arena.yaml").read_bytes()
    assert "did you mean 'payroll-run-4471'" in bb("tasks", "retire", "payroll-run", status=2).stderr
    bb("tasks", "retire", "payroll-run-4471")
    assert (BUNDLED / "tasks/hallucination/arena.yaml").read_bytes() == before
    ids = [played.task.id for played in load_pack(Workspace(tmp_path), "hallucination").tasks]
    assert len(ids) == 11
    assert "payroll-run-4471" not in ids
