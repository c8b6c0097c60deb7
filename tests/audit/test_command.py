import json
import subprocess
import sys
from pathlib import Path

import pytest

from bridgebench.audit import audit_journal, scan
from bridgebench.audit.findings import CHECK_OF_CODE
from tests.audit.support import ARENA


def test_a_workspace_a_folder_and_a_file_audit_alike(workspace, folder, bb):
    reports = [bb("audit", path, "--json").stdout for path in (workspace.root, folder.path, folder.lines)]
    assert reports == [bb("-C", workspace.root, "audit", "--category", ARENA, "--json").stdout] * 3
    report = json.loads(reports[0])
    assert report["ok"] and report["journals"][0]["matches"] == 12


def test_the_report_says_what_is_proved_and_what_failed(workspace, folder, bb):
    assert "No audit can prove" in bb("audit", workspace.root).stdout
    folder.lines.write_bytes(folder.lines.read_bytes().replace(b'"seed":"', b'"\\u001b[2J":1,"seed":"', 1))
    report = bb("audit", workspace.root, status=1).stdout
    assert "line 1: error [schema]" in report
    assert "\x1b" not in report and "Proved" not in report


def test_no_journal_is_bad_input_but_an_empty_one_is_valid(tmp_path, bb):
    assert "no file or folder" in bb("audit", "nowhere", status=2).stderr
    assert "no journal" in bb("audit", status=2).stderr
    (tmp_path / "journal.jsonl").touch()
    assert "Unsealed" in bb("audit").stdout
    assert "not a verifier key" in bb("audit", "--key", "nonsense", status=2).stderr


def test_the_manual_explains_every_code():
    manual = (Path(__file__).parents[2] / "docs/audit.md").read_text("utf-8")
    assert [code for code in CHECK_OF_CODE if f"`{code}`" not in manual] == []


@pytest.mark.parametrize("executable", [sys.executable, "no-such-python"])
def test_chunks_and_workers_do_not_change_the_result(folder, monkeypatch, executable):
    whole = audit_journal(folder)
    monkeypatch.setattr(scan, "CHUNK_BYTES", whole.spans[1][0] // 2)
    monkeypatch.setattr(scan, "BYTES_PER_PROCESS", 1000)
    monkeypatch.setattr(sys, "executable", executable)
    assert audit_journal(folder) == whole


def test_workers_do_not_run_the_callers_script_again(folder, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import pathlib, sys\n"
        "from bridgebench.audit import audit_journal, scan\n"
        "scan.BYTES_PER_PROCESS = 1000\n"
        "print(audit_journal(pathlib.Path(sys.argv[1])).size)\n",
        encoding="utf-8",
    )
    assert subprocess.run([sys.executable, script, folder.path], capture_output=True, check=True).stdout.split() == [
        b"12"
    ]


def test_a_small_journal_starts_no_process(folder, monkeypatch):
    monkeypatch.delattr(subprocess, "Popen")
    assert audit_journal(folder).ok
