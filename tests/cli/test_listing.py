import csv
import io
import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from catalogs import generate
from click.testing import CliRunner
from support import COMMAND

from semsync_plugin import Catalog
from semsync_plugin.cli import main


@pytest.fixture
def made(tmp_path):
    generate(tmp_path / "default.db", files=400, events=2, rare=0.05)
    with Catalog() as catalog:
        yield catalog


def run(*arguments, status=0):
    done = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def change(catalog, sql, *values):
    with closing(sqlite3.connect(catalog.path)) as db, db:
        db.execute(sql, values)


def sheet(*arguments):
    data = run(*arguments, "--csv").stdout_bytes
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("command", ["query", "events", "subevents", "clocks"])
def test_every_format_holds_the_same_rows(made, command):
    objects = json.loads(run(command, "--json").stdout)
    assert len(objects) == len(getattr(made, command)()) > 0
    assert sheet(command) == [
        {
            key: value if isinstance(value, str) else "" if value is None else json.dumps(value)
            for key, value in o.items()
        }
        for o in objects
    ]
    assert len(run(command).stdout.splitlines()) > len(objects)


@pytest.mark.parametrize(
    ("name", "cell"),
    [("=1+1", "'=1+1"), ("@x", "'@x"), (" -2", "' -2"), ("\t+3", "'\t+3"), ("a;=1", "a;'=1"), ('Zoë, "Z"', 'Zoë, "Z"')],
)
def test_a_spreadsheet_takes_no_name_for_a_formula(made, name, cell):
    change(made, "UPDATE galleries SET contributor = ? WHERE contributor = 'anna'", name)
    assert cell in {row["contributor"] for row in sheet("query")}


def test_paths_for_piping(made):
    assert run("query", "kind:raw", "--paths").stdout.splitlines() == [str(f.path) for f in made.query("kind:raw")]
    assert run("query", "contributor:nobody", "--paths").output == ""
    change(made, "UPDATE files SET path = ? WHERE id = 1", "two\nlines.jpg")
    assert run("query", "id:1", "--null").stdout_bytes == b"/uploads/Event 1/two\nlines.jpg\0"
    assert "Use --null" in run("query", "id:1", "--paths", status=1).stderr


def test_negation_is_no_option_and_a_misspelt_option_is_no_term(made):
    expected = "".join(f"{file.path}\n" for file in made.query() if file.contributor != "guest0")
    assert run("query", "-contributor:guest0", "--paths").stdout == expected
    assert run("query", "--paths", "not", "contributor:guest0").stdout == expected
    assert "No such option" in run("query", "--jsno", status=2).stderr
    assert "Choose one" in run("query", "--json", "--csv", status=2).stderr


def test_an_event_is_named_in_any_case_or_by_its_folder(made):
    for name in ("Event 2", "EVENT 2", "/uploads/Event 2", "/uploads/x/../Event 2/"):
        assert {row["event"] for row in sheet("clocks", name)} == {"Event 2"}
    for name in ("Event", "Event \udcff"):
        assert 'Its events: "Event 1", "Event 2".' in run("clocks", name, status=1).stderr


def test_connections_line_up(made):
    change(made, "INSERT INTO connections VALUES (1, 2, 12.5, 1000, 90), (1, 3, 0.5, 7, 3)")
    assert run("connections").stdout.splitlines()[1:] == [
        "Gallery          With                  Magnitude  Matches      Spread",
        "anna/NIKON D750  Zoë/Apple iPhone 15      12.500     1000  1 min 30 s",
        "anna/NIKON D750  O'Brien/Canon EOS R6      0.500        7         3 s",
    ]


def test_a_mistake_is_underlined(made):
    lines = run("query", "name:写真", "time:2025..06/07/2025", status=1).stderr.splitlines()
    assert lines[1:] == ["  name:写真 time:2025..06/07/2025", " " * 23 + "^" * 10]


def test_the_table_claims_no_more_than_is_known(made):
    day, look = (run("query", f"placed_by:{way}").stdout.splitlines()[1] for way in ("day", "look"))
    assert day[10:].startswith(" (day only)")
    assert look[16:].startswith(" (by look)")


def test_a_photo_is_named_by_its_album_link_and_namesakes_are_listed(made, tmp_path):
    first, second = (made.query(f"event:Event {n}", "placed_by:clock")[9] for n in (1, 2))
    change(made, "UPDATE files SET path = 'anna/twin.jpg' WHERE id IN (?, ?)", first.id, second.id)
    assert f"(id {second.id})" in run("query", "around:twin.jpg", status=1).stderr
    (tmp_path / "000100 anna.jpg").symlink_to("/uploads/Event 1/anna/twin.jpg")
    expected = made.query(f"around:{first.id},2h")
    assert made.query(f"around:{tmp_path}/000100 anna.jpg,2h") == expected != []
    assert made.query("around:twin.jpg,2h", "event:Event 1") == expected
    assert made.query("around:Event 1/anna/twin.jpg,2h") == expected


@pytest.mark.parametrize("flags", [[], ["--csv"]])
def test_a_closed_pipe_is_no_traceback(made, flags):
    with subprocess.Popen([*COMMAND, "query", *flags], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_listing_loads_no_library_for_pictures(made):
    script = """import sys
sys.modules["numpy"] = None  # sqlite-utils takes it if it can; nothing here may need it
from semsync_plugin.cli import main
for line in ("query near:48.858,2.294", "query --csv", "events", "subevents", "clocks", "connections", "status"):
    main(line.split(), standalone_mode=False)
    assert not line.startswith("query") or "rich.console" not in sys.modules
print(*sys.modules)"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()[-1].split()
    assert not {"torch", "cv2", "PIL", "av", "scipy", "sklearn", "huggingface_hub"} & set(loaded)


def test_a_name_that_is_nobodys_gets_a_hint_and_no_error(made):
    done = run("query", "contributor:ana")
    assert done.stdout == "" and 'Did you mean "anna"?' in done.stderr
    assert 'no camera "zzz"' in run("query", "camera:zzz").stderr
    assert run("query", "contributor:anna", "time:1901").stderr == "Nothing found.\n"
