import json
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image
from publishing import eventually

from semsync_plugin import Catalog, Immich, Outputs, SemsyncError, State
from semsync_plugin.catalog import database, events
from semsync_plugin.cli import main
from semsync_plugin.hosts.immich import keys, server

HOOKS = """
from semsync_plugin import hookimpl

def say(options, *words):
    with open(options["log"], "a") as log:
        print(*words, file=log)

@hookimpl
def files_ingested(photos, options): say(options, "files", len(photos))
@hookimpl
def clocks_changed(event, options): say(options, "clocks", len(event.clocks))
@hookimpl
def subevents_changed(event, options): say(options, "albums", event.albums[0].name)
@hookimpl
def publish(event, options): say(options, "publish", event.name)
"""


def test_the_guide(shared, monkeypatch):
    def semsync(*arguments):
        done = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.output

    keys.default_file().parent.mkdir(parents=True)
    shared.keys_file.rename(keys.default_file())
    monkeypatch.setenv("SEMSYNC_CATALOG", str(shared.catalog.path))
    recorded = shared.times()
    assert "photographer, aunt" in semsync("immich", "check")
    said = semsync("immich", "sync", "party")
    assert "add --write" in said and said.count("photographer's key is missing") == 2
    assert said.count("Would update") == len(shared.assets("traveller", "latecomer"))
    assert shared.server.take_writes() == []
    assert "5 created" in semsync("immich", "sync", "Party", "--write")
    shared.assert_done()
    assert "Nothing was changed" in semsync("immich", "sync", "Party", "--write")
    assert len(json.loads(semsync("clocks", "Party", "--json"))) == 4
    (file, *_) = json.loads(semsync("query", "event:Party", "contributor:traveller", "--json"))
    assert file["path"] == f"immich:{shared.album.id}/traveller/{shared.assets('traveller')[0].name}"
    assert semsync("status").count("key is missing") == 2 * len(shared.assets("photographer"))
    assert "5 removed" in semsync("immich", "undo", "Party")
    assert shared.times() == recorded and "Nothing to undo" in semsync("undo")
    semsync("forget", "Party")
    assert json.loads(semsync("query", "--json")) == []


def test_the_page_names_every_command_and_option():
    page = (Path(__file__).parents[2] / "docs" / "immich.md").read_text(encoding="utf-8")
    commands = main.commands["immich"].commands
    shared = {option.name for name in ("sync", "undo") for option in main.commands[name].params}
    own = [p for command in commands.values() for p in command.params if p.name not in shared]
    words = [f"immich {name}" for name in commands] + [o for p in own for o in p.opts + p.secondary_opts if "--" in o]
    assert [word for word in words if word not in page] == []
    assert [
        right
        for right in server.READ + server.ORIGINALS + server.RETIME + server.ADD + server.KEEP
        if f"`{right}`" not in page
    ] == []


def test_hooks_fire_as_for_folders(shared, tmp_path):
    (tmp_path / "hooks").mkdir()
    (tmp_path / "hooks" / "log.py").write_text(HOOKS)
    outputs = Outputs(hooks=tmp_path / "hooks", plugins={"log": {"log": (log := tmp_path / "log")}})
    for _ in range(2):
        shared.sync(outputs=outputs)
    name = shared.ours()[0].name.removeprefix("Party: ")
    assert log.read_text().splitlines() == [f"files {len(shared.truth)}", "clocks 4", f"albums {name}", "publish Party"]
    shared.ours()[0].name = "Arrival"
    shared.sync(outputs=outputs)
    assert log.read_text().splitlines()[4:] == ["albums Arrival", "publish Party"]
    with pytest.raises(SemsyncError, match="need the originals"):
        shared.sync(outputs=Outputs(sidecars=True))


def test_pictures_and_a_new_solution_need_no_server(shared):
    db, catalog = database.connect(shared.catalog.path), shared.catalog
    assert Image.open(catalog.local_file(catalog.query()[0].id)).format == "JPEG"
    events.decide(db, events.find(db, "Party"), "reference", "photographer")
    db.execute("DELETE FROM matches")
    db.execute("DELETE FROM features WHERE extractor LIKE 'sift%'")
    db.conn.commit()
    db.close()
    assert catalog.solve("Party").extracted
    assert [clock.contributor for clock in catalog.clocks() if clock.clock_status == "reference"] == ["photographer"]
    assert not catalog.solve("Party").solved and shared.server.calls == []


def test_a_folder_with_the_same_photos_is_an_event_of_its_own(shared, folder):
    (report,) = shared.catalog.sync(folder)
    assert report.event == "Party (uploads)" and len(shared.catalog.query()) == 2 * len(shared.truth)
    assert shared.catalog.local_file(shared.catalog.query(f"event:{report.event}")[0].id).is_relative_to(folder)


def test_the_watcher_follows_the_album_through_an_outage(shared):
    immich, stop, reports = shared.server, threading.Event(), []
    immich.remove(shared.album, late := shared.assets("traveller")[3])

    def watch():
        with Catalog(shared.catalog.path) as own:
            host = Immich(["Party"], write=True, keys_file=shared.keys_file)
            own.watch_host(host, every_s=3600, report=reports.append, stop=stop)

    (thread := threading.Thread(target=watch)).start()
    try:
        eventually(lambda: reports)
        with pytest.raises(SemsyncError, match="Stop it first"):
            shared.catalog.undo()
        immich.fail("GET /server/version", "drop", times=1000)
        assert shared.catalog.wake()
        eventually(lambda: State.OFFLINE in {notice.state for notice in shared.catalog.status()})
        immich.add(shared.album, late)
        immich.faults.clear()
        shared.catalog.wake()
        eventually(lambda: len(reports) > 1)
    finally:
        stop.set()
        thread.join()
    shared.assert_done()
    assert State.OFFLINE not in {notice.state for notice in shared.catalog.status()}
