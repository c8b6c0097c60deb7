"""The wheel carries all that an empty folder needs, and no hidden reference."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_works_in_an_empty_folder(tmp_path, gateway):
    source, installed, empty = tmp_path / "source", tmp_path / "installed", tmp_path / "empty"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "public.*", "journals", "dist"))
    (source / "tasks/reasoning/private").mkdir(exist_ok=True)
    (source / "tasks/reasoning/private/secret.yaml").write_text("hidden")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=source, check=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if "/private/" in name]
        wheel.extractall(installed)
    files = set(installed.rglob("*"))

    empty.mkdir()
    env = os.environ | gateway.env | {"PYTHONPATH": str(installed), "PYTHONDONTWRITEBYTECODE": "1"}
    where = [sys.executable, "-c", "from bridgebench.workspace import BUNDLED; print(BUNDLED)"]
    assert Path(subprocess.check_output(where, cwd=empty, env=env, text=True).strip()).is_relative_to(installed)
    for command in ("run --matches 2", "audit", "site build", "init", "site build"):
        subprocess.run([sys.executable, "-m", "bridgebench", *command.split()], cwd=empty, env=env, check=True)
    assert (empty / "public/reasoning/index.html").is_file()
    assert "https://bridgebench.ai" not in (empty / "public/index.html").read_text(encoding="utf-8")
    assert set(installed.rglob("*")) == files
