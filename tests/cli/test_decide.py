import json
from dataclasses import replace
from datetime import datetime

import pytest
from click.testing import CliRunner
from retakes import retake, shots_of
from support import offsets

from semsync_plugin import Catalog, SemsyncError, parse_offset, parse_time
from semsync_plugin.cli import main


def test_deciding_listing_and_taking_back(catalog, party, folder):
    def run(*arguments, status=0):
        done = CliRunner().invoke(main, [*map(str, arguments), "--catalog", str(catalog.path)], catch_exceptions=False)
        assert done.exit_code == status, done.output
        return done.output

    shots = shots_of(party, "traveller")
    retake(shots[0], folder / "traveller" / shots[0].path.name, shots[0].true_time)  # it names no camera
    undated = retake(shots[1], folder / "latecomer" / "scan.jpg")
    (folder / "traveller" / shots[1].path.name).unlink()
    catalog.sync(folder)
    assert 'could be "traveller/' in run("decide", "lock", "traveller", status=1)
    assert catalog.find_gallery("traveller/unnamed") != catalog.find_gallery("traveller/canon")
    first, *_, last = catalog.query("contributor:latecomer", "placed_by:clock")
    said = run("decide", "offset", "photographer/d750", "-12m30s")
    assert "NIKON D750 is 12 min 30 s fast." in said and "next sync" in said
    assert offsets(catalog)["photographer"] == -750
    assert f"{first.time:%Y-%m-%d %H:%M}:00" in run("decide", "taken", first.path, f"{first.time:%H:%M}")
    assert "contradicts decision" in run("decide", "taken", last.path.name, "14", "June", "9am", status=1)
    run("decide", "rename", "#2", "First", "dance")
    assert '"First dance" and' in run("decide", "merge", "dance", "#3", "--event", "party")
    assert '"guest/Apple iPhone 15"' in run("decide", "lock", "gest", status=1)
    assert "could be" in run("decide", "rename", "Saturday", "x", status=1)
    listed = json.loads(run("decisions", "--json"))
    assert [decision["kind"] for decision in listed] == ["offset", "taken", "rename", "merge"]
    assert listed[1]["text"] in run("take-back", listed[1]["id"])
    assert listed[1]["text"] not in run("decisions") and listed[2]["text"] in run("decisions", "Party")
    assert "scan.jpg alone is placed at 2025-06-14 15:02" in run("decide", "taken", undated, "15:02")


def test_offsets_as_typed():
    forms = {
        5400: ("+1h30m", "1h30", "1.5 hours", "1,5h", "+1:30", "90 MIN slow", " 1 hour and 30 minutes "),
        -750: ("-12m30s", "−0:12:30", "12 min 30 s fast", "- 750s"),
        183600: ("2 days, 3h",),
        0: ("0", "-0"),
    }
    assert {text: parse_offset(text) for own in forms.values() for text in own} == {
        text: seconds for seconds, own in forms.items() for text in own
    }
    for text in ("", "90", "1h-30m", "-5 min fast", "1,500s", "5ms", "1:75", "soon", "1" * 1000 + "s"):
        with pytest.raises(SemsyncError):
            parse_offset(text)


def test_what_a_time_leaves_out_must_be_clear(party):
    with Catalog(party.catalog) as catalog:
        (event,), file = catalog.events(), catalog.query()[0]
    lost, trip = replace(file, time=datetime(2000, 1, 1)), replace(event, end=datetime(2025, 6, 20))
    for text in ("15:02", "3:02pm", "14 June 15:02", "2025-06-14T15:02"):
        assert parse_time(text, lost, event) == parse_time(text, file, trip) == datetime(2025, 6, 14, 15, 2)
    assert parse_time("0:30", replace(file, time=datetime(2025, 6, 16, 23)), trip) == datetime(2025, 6, 17, 0, 30)
    for text, cause in (("15:02", "no day"), ("14 June 2025", "no time of day"), ("3/4/2025 15:02", "could be")):
        with pytest.raises(SemsyncError, match=cause):
            parse_time(text, lost, trip)
