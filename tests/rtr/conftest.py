import pytest

from tests.support.room import Room


@pytest.fixture
def room(tmp_path, gateway, bb):
    """An empty workspace with a data set of five windows, served by `gateway`."""
    return Room(tmp_path, gateway, bb)
