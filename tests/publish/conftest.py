import shutil

import pytest

from benchmarks.journals import write_workspace
from tests.support.publishing import LINE_BYTES, Maintainer


@pytest.fixture(scope="session")
def _first_publish(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    write_workspace(folder / "work", 6, models=3, line_bytes=LINE_BYTES)
    Maintainer(folder / "work").publish(folder / "www")
    return folder


@pytest.fixture
def maintainer(_first_publish, tmp_path):
    """A workspace with six sealed matches."""
    return Maintainer(shutil.copytree(_first_publish / "work", tmp_path / "mon répertoire"))


@pytest.fixture
def www(_first_publish, tmp_path):
    """A folder to which those six were published."""
    return shutil.copytree(_first_publish / "www", tmp_path / "site publié")
