import pytest


@pytest.fixture
def synced(catalog, folder):
    catalog.sync(folder)
    return catalog
