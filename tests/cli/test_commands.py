import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from support import semsync, semsync_json

from semsync_plugin import wording
from semsync_plugin.matching import model


def test_the_demo_shows_planted_beside_found_and_leaves_the_users_catalog_alone(tmp_path):
    lines = semsync("demo", tmp_path / "demo").stdout.splitlines()
    assert any("traveller's Canon PowerShot G7 X is 9 h 43 min slow, ±" in line for line in lines)
    assert any(line.count("9 h 43 min slow") == 2 for line in lines)
    assert not Path(os.environ["SEMSYNC_CATALOG"]).exists()
    assert len(semsync_json("clocks", "--catalog", tmp_path / "demo" / "demo.db")) == 4


def test_json_has_the_promised_fields_under_any_time_zone(party):
    catalog = "--catalog", party.catalog
    files = semsync_json("query", *catalog, env=os.environ | {"TZ": "Pacific/Chatham"})
    assert files == semsync_json("query", env=os.environ | {"TZ": "UTC", "SEMSYNC_CATALOG": str(party.catalog)})
    assert {"path", "event", "contributor", "camera", "recorded_time", "time", "clock_status", "subevent"} <= set(
        files[0]
    )
    assert {file["path"] for file in files} == {str(shot.path) for shot in party.shots}
    clock = semsync_json("clocks", "Party", *catalog)[0]
    assert {"event", "contributor", "camera", "files", "offset_s", "uncertainty_s", "clock_status"} <= set(clock)
    assert {"a", "b", "magnitude", "matches"} <= set(semsync_json("connections", party.folder, *catalog)[0])
    assert semsync_json("query", "contributor:nobody", *catalog) == []


def test_results_go_to_stdout_warnings_to_stderr_and_names_stay_text(catalog, folder):
    (folder / "guest").rename(folder / "[red]:smile:[x\x1b[2J")
    (folder / "broken.jpg").write_bytes(b"oops")
    done = semsync("sync", "--each", folder.parent, "--catalog", catalog.path)
    assert f"{folder / 'broken.jpg'}: not a picture" in done.stderr
    assert "broken" not in done.stdout
    for shown in (done, *(semsync(verb, "--catalog", catalog.path) for verb in ("clocks", "connections", "query"))):
        assert "[red]:smile:[x\\x1b[2J" in shown.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sync", "no such folder"], "There is no folder no such folder"),
        (["sync", ".", "--granularity", "nan"], "granularity must lie between"),
        (["query"], "There is no catalog"),
        pytest.param(
            ["sync", ".", "--device", "cuda"],
            "no usable GPU",
            marks=pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU"),
        ),
    ],
)
def test_bad_input_gets_a_clear_error(tmp_path, arguments, message):
    done = semsync(*arguments, check=False, cwd=tmp_path)
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_without_network_or_model_the_message_says_what_to_do_and_that_works(party, tmp_path):
    event = shutil.copytree(party.folder / "latecomer", tmp_path / "Walk")
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")}
    refused = semsync("sync", event, check=False, env=offline)
    assert refused.returncode == 1
    assert "--model FOLDER" in refused.stderr
    assert "lacks config.json" in semsync("sync", event, "--model", tmp_path, check=False, env=offline).stderr
    assert "is the reference" in semsync("sync", event, "--model", model.locate(None), env=offline).stdout


def test_runs_with_no_work_do_not_import_torch(catalog, folder):
    catalog.sync(folder)
    script = "import sys, semsync_plugin as s; s.Catalog(sys.argv[1]).sync(sys.argv[2]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, catalog.path, folder], text=True).split()
    assert not {"torch", "cv2", "huggingface_hub"} & set(loaded)


@pytest.mark.parametrize(
    ("offset_s", "words"),
    [
        (0.2, "right"),
        (-45, "45 s fast"),
        (34983, "9 h 43 min slow"),
        (3599.8, "1 h slow"),
        (-143250, "1 day 15 h 48 min fast"),
    ],
)
def test_offsets_in_words(offset_s, words):
    assert wording.clock_error(offset_s) == words
