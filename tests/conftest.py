"""One simulated event is made and synchronised once. Tests copy it and its catalog, and so pay for no features."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from semsync_plugin import Catalog
from semsync_plugin.evaluation import simulator


@dataclass(frozen=True)
class Party:
    folder: Path
    shots: list[simulator.Shot]
    catalog: Path


@pytest.fixture(autouse=True)
def no_user_catalog(tmp_path, monkeypatch):
    monkeypatch.setenv("SEMSYNC_CATALOG", str(tmp_path / "default.db"))


@pytest.fixture(scope="session")
def party(tmp_path_factory):
    """The demo event and its catalog. Read them only."""
    home = tmp_path_factory.mktemp("party")
    shots = simulator.simulate(home / "Party")
    with Catalog(home / "catalog.db") as catalog:
        catalog.sync(home / "Party")
    return Party(home / "Party", shots, home / "catalog.db")


@pytest.fixture
def folder(party, tmp_path):
    """A copy of the demo event to change."""
    return shutil.copytree(party.folder, tmp_path / "uploads" / "Party")


@pytest.fixture
def catalog(party, tmp_path):
    """A catalog with no events that already holds the demo pictures' features."""
    with Catalog(shutil.copy(party.catalog, tmp_path / "catalog.db")) as copy:
        copy.forget(party.folder)
        yield copy
