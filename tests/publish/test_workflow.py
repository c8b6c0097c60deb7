import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from bridgebench.authoring.scaffold import WORKFLOW
from tests.support.publishing import Maintainer, git


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_workflow_that_init_offers_passes_actionlint(tmp_path):
    assert WORKFLOW in Maintainer(tmp_path).bb("init")
    done = subprocess.run(["actionlint", WORKFLOW], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_its_commands_audit_and_publish_a_clone_that_has_no_key(maintainer, tmp_path):
    maintainer.bb("init")
    git(maintainer.root, "init")
    git(maintainer.root, "add", ".")
    git(maintainer.root, "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-m", "Play")
    git(tmp_path, "clone", "--bare", str(maintainer.root), "bench.git")
    git(tmp_path, "clone", "bench.git", "runner")
    text = (tmp_path / "runner" / WORKFLOW).read_text(encoding="utf-8")
    assert "secrets." not in text and not (tmp_path / "runner/.env").exists()
    scripts = [step.get("run", "") for job in yaml.safe_load(text)["jobs"].values() for step in job["steps"]]
    commands = [line for script in scripts for line in script.splitlines() if line.startswith("bb ")]
    env = {"GITHUB_SERVER_URL": tmp_path.as_uri(), "GITHUB_REPOSITORY": "bench", "BRANCH": "gh-pages"}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["bash", "-ec", "\n".join(commands)], cwd=tmp_path / "runner", env=os.environ | env, check=True)
    assert len(commands) == 2 and "journals/index.json" in git(tmp_path / "bench.git", "ls-tree", "-r", "gh-pages")
