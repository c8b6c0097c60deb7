"""Tests in this folder recompute each task's answers from its own artifacts and compare them with its reference."""

from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

TASKS = Path(__file__).parents[2] / "tasks"


@pytest.fixture(scope="session")
def load_task():
    def load(task_id):
        (path,) = TASKS.glob(f"*/public/{task_id}.yaml")
        public = yaml.load(path.read_bytes(), yaml.CBaseLoader)
        reference = yaml.load((path.parents[1] / "reference" / path.name).read_bytes(), yaml.CBaseLoader)
        return SimpleNamespace(
            prompt=public["prompt"],
            artifacts={artifact["id"]: artifact["content"] for artifact in public["artifacts"]},
            resolution=reference["expectedResolution"],
        )

    return load
