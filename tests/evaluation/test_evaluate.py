import json

import pytest
from click.testing import CliRunner

from semsync_plugin import SemsyncError
from semsync_plugin.cli.evaluate import evaluate


@pytest.fixture
def run(party, tmp_path):
    def run(lines, *options):
        (tmp_path / "truth.csv").write_text("\n".join(["path,offset_s,subevent", *lines]))
        arguments = ["Party", str(tmp_path / "truth.csv"), "--catalog", str(party.catalog), *options]
        return CliRunner().invoke(evaluate, arguments, catch_exceptions=False).stdout

    return run


def planted(party, shift_s=0, **errors_s):
    cameras = {shot.camera for shot in party.shots}
    return [f"{c.contributor},{c.offset_s + shift_s + errors_s.get(c.contributor, 0)}," for c in cameras]


def test_scores_offsets_against_the_reference_whatever_the_truths_own_zero(party, run):
    scored = json.loads(run(planted(party, shift_s=7200, traveller=3600), "--json"))
    errors_s = {gallery["contributor"]: gallery["error_s"] for gallery in scored["galleries"]}
    assert errors_s == pytest.approx({"traveller": -3600, "photographer": 0, "latecomer": 0}, abs=30)
    assert scored["offsets"] == pytest.approx(
        {"galleries": 3, "synchronised": 2, "precision": 2 / 3, "accuracy": 1}, abs=0.02
    )
    assert scored["subevents"] is None


def test_scores_subevents_on_the_labelled_photos_alone(party, run):
    first, last = (
        [shot.path.relative_to(party.folder) for shot in party.shots[part]] for part in (slice(2), slice(-2, None))
    )
    shown = run([f"{path},,all one" for path in first + last])
    assert shown == "Sub-events: precision 1.000, recall 0.333, F1 0.500, Rand 0.333, Jaccard 0.333 (4 photos)\n"


def test_shows_precision_beside_accuracy(party, run):
    shown = run(planted(party))
    assert shown.startswith("Offsets: precision 1.000, accuracy 0.9")
    assert "traveller's Canon" in shown


@pytest.mark.parametrize(
    ("lines", "message"), [(["traveller,5,"], r"no offset for the reference \(guest's"), (["guest,0,"], "alone")]
)
def test_offsets_need_the_reference_and_one_more(run, lines, message):
    with pytest.raises(SemsyncError, match=message):
        run(lines)
