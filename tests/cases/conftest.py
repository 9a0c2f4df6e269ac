import pytest


@pytest.fixture
def event(tmp_path):
    """An empty event."""
    (tmp_path / "Trip").mkdir()
    return tmp_path / "Trip"
