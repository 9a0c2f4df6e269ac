"""Both published methods from files to catalog."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from click.testing import CliRunner
from PIL import Image
from support import offsets, semsync, semsync_json, statuses

from semsync_plugin import Catalog, SemsyncError, Settings
from semsync_plugin.cli import main
from semsync_plugin.clocks import published
from semsync_plugin.clocks.status import ClockStatus, Estimate
from semsync_plugin.clocks.vouching import Clock, Vouch
from semsync_plugin.evaluation import simulator
from semsync_plugin.pipeline import method_options
from semsync_plugin.pipeline.method_options import MRF_FEATURES, MRF_WEIGHTS, MethodOptions

CAMERAS = [replace(camera, parts=None) for camera in simulator.DEMO_CAMERAS[:3]]
PLANTED = {camera.contributor: camera.offset_s for camera in CAMERAS}
both = pytest.mark.parametrize("method", ["jrs", "mrf"])


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A small event, and a catalog that has seen both methods. Read them only."""
    home = tmp_path_factory.mktemp("papers")
    simulator.simulate(home / "Fair", CAMERAS, parts=4, moments=2)
    with Catalog(home / "catalog.db") as catalog:
        for method in ("mrf", "jrs"):
            catalog.sync(home / "Fair", settings=Settings(method=method))
    return home


@pytest.fixture
def fair(home, tmp_path):
    return shutil.copytree(home / "Fair", tmp_path / "Fair")


@pytest.fixture
def warm(home, tmp_path):
    with Catalog(shutil.copy(home / "catalog.db", tmp_path / "warm.db")) as catalog:
        catalog.forget(home / "Fair")
        yield catalog


def outcome(catalog):
    groups = {}
    for file in catalog.query():
        groups.setdefault(file.subevent, []).append((file.path.name, file.time))
    links = {frozenset((c.a, c.b)): (round(c.magnitude, 9), c.matches) for c in catalog.connections()}
    return [replace(clock, id=0) for clock in catalog.clocks()], links, list(groups.values())


@both
def test_planted_offsets_come_back_as_likely_and_cost_no_work_twice(method, fair, warm):
    (report,) = warm.sync(fair, settings=Settings(method=method))
    assert offsets(warm) == pytest.approx(PLANTED, abs=60)
    assert statuses(warm) == {"guest": "reference", "traveller": "likely", "photographer": "likely"}
    assert len(warm.connections()) == {"jrs": 3, "mrf": 2}[method]
    assert (report.work.extracted, report.work.verified) == (0, 0)


def test_arrival_order_leaves_no_trace_and_each_pair_is_compared_once(fair, warm, tmp_path):
    sizes = [len(list(folder.iterdir())) for folder in fair.iterdir()]
    late = sorted(fair.glob("*/*"))[1::2] + list(fair.glob("guest/*"))
    aside = {path: path.rename(tmp_path / path.name) for path in set(late)}
    with Catalog(tmp_path / "stepwise.db") as stepwise:
        reports = stepwise.sync(fair, settings=Settings(method="jrs"))
        for path, away in aside.items():
            away.rename(path)
        for method in ("mrf", "jrs"):
            reports += stepwise.sync(fair, settings=Settings(method=method))
            warm.sync(fair, settings=Settings(method=method))
            assert outcome(stepwise) == outcome(warm)
    assert sum(report.work.verified for report in reports) == (sum(sizes) ** 2 - sum(n**2 for n in sizes)) // 2
    assert sum(report.work.extracted for report in reports) == 2 * sum(sizes)  # keypoints and appearance


def test_another_process_gives_the_same(fair, warm, home):
    semsync("sync", fair, "--method", "jrs", "--catalog", warm.path)
    first, second = (semsync_json("clocks", "--catalog", path) for path in (warm.path, home / "catalog.db"))
    assert [row | {"id": 0} for row in first] == [row | {"id": 0} for row in second]


@both
def test_reference_and_granularity_are_obeyed(method, fair, warm):
    warm.sync(fair, settings=Settings(method=method, reference="photographer"))
    assert offsets(warm)["guest"] == pytest.approx(-PLANTED["photographer"], abs=60)
    before = len(warm.subevents())
    warm.sync(fair, settings=Settings(method=method, granularity=3))
    assert len(warm.subevents()) > 2 * before


@both
def test_a_single_photo_is_its_own_reference(method, fair, warm):
    for path in sorted(fair.glob("*/*"))[1:]:
        path.unlink()
    warm.sync(fair, settings=Settings(method=method))
    assert (statuses(warm), len(warm.subevents()), warm.connections()) == ({"guest": "reference"}, 1, [])


def test_jrs_leaves_a_gallery_without_matches_as_recorded(fair, warm):
    camera = simulator.Camera("stranger", "Pentax", "K-5")
    simulator.save(Image.new("RGB", (64, 48), "grey"), fair / "stranger" / "wall.jpg", camera, simulator.START)
    warm.sync(fair, settings=Settings(method="jrs"))
    assert (statuses(warm)["stranger"], offsets(warm)["stranger"]) == ("unsynced", 0)


@both
def test_too_large_an_event_is_refused_before_it_is_read(method, fair, warm, monkeypatch):
    monkeypatch.setattr(method_options, "MAX_PHOTOS", 5)
    with pytest.raises(SemsyncError, match=f"--method {method} takes at most 5"):
        warm.sync(fair, settings=Settings(method=method))
    assert warm.query() == []


def test_agreeing_clocks_take_over_as_the_reference():
    solution = published.conclude([Clock(50), Clock(20), Clock(10), Clock(5)], {0: 0, 1: 3600, 2: 3610})
    assert (solution.reference, solution.anchored) == (1, True)
    assert [estimate.offset_s for estimate in solution.estimates] == [-3600, 0, 10, 0]


def test_a_persons_offset_stays_and_carries_the_others():
    clocks = [Clock(5).set_by_hand(100), Clock(9, Vouch.PHONE)]
    assert published.conclude(clocks, {0: 0, 1: -95}).estimates == [
        Estimate(ClockStatus.MANUAL, 100, 0),
        Estimate(ClockStatus.LIKELY, 5),
    ]


@pytest.mark.parametrize(
    "options",
    [
        {"seed": -1},
        {"mrf_weights": (1, 2, 3)},
        {"mrf_weights": (0, 0, 0, 0)},
        {"mrf_weights": (1, 1, -1, 1)},
        {"mrf_weights": (1, 1, np.nan, 1)},
        {"mrf_features": "sift"},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(SemsyncError, match="must"):
        MethodOptions(**options)


def command(catalog, *arguments):
    return CliRunner().invoke(main, [*map(str, arguments), "--catalog", str(catalog.path)], catch_exceptions=False)


def test_options_reach_the_method_from_the_command_line_and_the_settings_file(fair, warm, tmp_path):
    def after(*options):
        assert command(warm, "sync", fair, "--method", "mrf", "--granularity", 2, *options).exit_code == 0
        return outcome(warm)

    assert after("--mrf-weights", "0,0,1,0")[0] != after()[0]
    assert len({str(after("--mrf-features", name)[2]) for name in MRF_FEATURES}) > 1
    (tmp_path / "semsync.toml").write_text('seed = 3\nmrf-no-match = true\nmrf-weights = "1,1,1,9"')
    after("--config", tmp_path / "semsync.toml")
    same = Settings(method="mrf", method_options=MethodOptions(3, (1.0, 1.0, 1.0, 9.0), True))
    assert not warm.sync(fair, settings=same)[0].work.solved


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--mrf-no-match"], "need --method mrf"),
        (["--mrf-weights", "1;2"], "four numbers"),
        (["--gpu-sift"], "needs --method jrs or mrf"),
        (["--gpu-sift", "--method", "jrs", "--device", "cpu"], "needs CUDA"),
        pytest.param(
            ["--gpu-sift", "--method", "mrf"],
            "needs CUDA",
            marks=pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU"),
        ),
    ],
)
def test_misplaced_options_are_refused(options, message, fair, warm):
    done = command(warm, "sync", fair, *options)
    assert done.exit_code and message in done.stderr
    assert warm.query() == []


def test_learnt_weights_differ_from_the_published_and_recover_the_offsets(fair, warm, tmp_path):
    truth = tmp_path / "truth.csv"
    truth.write_text("path,offset_s\n" + "".join(f"{name},{offset_s}\n" for name, offset_s in PLANTED.items()))
    warm.sync(fair, settings=Settings(method="jrs"))
    before = outcome(warm)
    printed = command(warm, "learn-mrf", "Fair", truth).stdout.strip()
    assert outcome(warm) == before
    weights = tuple(map(float, printed.split(",")))
    assert weights != MRF_WEIGHTS and weights[2] == MRF_WEIGHTS[2]  # there is no GPS
    assert command(warm, "sync", fair, "--method", "mrf", "--mrf-weights", printed).exit_code == 0
    assert offsets(warm) == pytest.approx(PLANTED, abs=60)

    truth.write_text("path,offset_s\nguest,0\n")
    assert "nothing to learn from" in command(warm, "learn-mrf", "Fair", truth).stderr
