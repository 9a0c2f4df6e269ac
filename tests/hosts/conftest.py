import pytest


@pytest.fixture
def albums(tmp_path):
    return tmp_path / "albums"
