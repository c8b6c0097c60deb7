import pytest

from benchmarks.journals import write_workspace
from tests.audit.support import SMALL, copy_of, folder_of


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    """Two sealed runs of 6 matches. Never change it."""
    return write_workspace(tmp_path_factory.mktemp("original"), 12, run_size=6, **SMALL)


@pytest.fixture
def workspace(original, tmp_path):
    return copy_of(original, tmp_path / "wörk space")


@pytest.fixture
def folder(workspace):
    return folder_of(workspace)


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
