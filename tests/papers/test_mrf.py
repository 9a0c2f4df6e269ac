"""The MRF paper's potentials, inference and learning, against a worked case and against brute force."""

import math
from itertools import product

import numpy as np
import pytest

from semsync_plugin.clocks import mrf
from semsync_plugin.pipeline.method_options import MRF_WEIGHTS


def random_field(seed, photos=5, references=6):
    rng = np.random.default_rng(seed)
    reference_s, gallery_s = (np.sort(rng.uniform(0, 1000, count)) for count in (references, photos))
    return mrf.Field(reference_s, gallery_s + 5000, rng.uniform(0, [1, 1, 300], (photos, references, 3)))


def probabilities(field, weights, no_match):
    """By offset, the product of the potentials as the paper writes them; with `no_match`, over every set of states."""
    xs, ys = field.reference_s, field.gallery_s
    chains = {}
    for offset in (x - y for x in xs for y in ys):
        nearest = [min(range(len(xs)), key=lambda i: abs(xs[i] - y - offset)) for y in ys]
        chains[offset] = [[*field.distances[k, i], abs(xs[i] - ys[k] - offset)] for k, i in enumerate(nearest)]
    every = np.array(list(chains.values()))
    largest, largest_dt = every.max(axis=0), (every[:, 1:, 3] + every[:, :-1, 3]).max(axis=0)

    def joint(chain):
        phi = [math.exp(-sum(weights[t] * own[t] / largest[k, t] for t in range(3))) for k, own in enumerate(chain)]
        psi = [math.exp(-weights[3] * (chain[j][3] + chain[j + 1][3]) / largest_dt[j]) for j in range(len(ys) - 1)]
        return math.prod(phi + psi)

    states = list(product([True, False] if no_match else [True], repeat=len(ys)))
    by_chance = every.mean(axis=0)
    return {
        offset: max(joint([chain[k] if paired else by_chance[k] for k, paired in enumerate(own)]) for own in states)
        for offset, chain in chains.items()
    }


def test_costs_of_a_worked_case():
    distances = np.array([[[0.2, 0.5, 10], [0.8, 1.0, 40]], [[0.6, 0.4, 0], [0.3, 0.8, 0]]])
    field = mrf.Field(np.array([100.0, 200]), np.array([0.0, 80]), distances)
    offsets_s = mrf.candidates(field)
    assert offsets_s.tolist() == [20, 100, 120, 200]
    assert mrf.partners(field, offsets_s).tolist() == [[0, 0], [0, 1], [0, 1], [1, 1]]
    expected = [[1.25, 1, 0.25, 1], [0.75, 1.5, 0.25, 0.25], [0.75, 1.5, 0.25, 0.25], [1.5, 2, 1, 1]]
    assert mrf.costs(field, offsets_s) == pytest.approx(np.array(expected))
    assert mrf.align(field, MRF_WEIGHTS) == 100
    assert mrf.align(field, (0, 1, 0, 0)) == 20


@pytest.mark.parametrize("no_match", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_inference_agrees_with_brute_force(seed, no_match, monkeypatch):
    monkeypatch.setattr(mrf, "_PAIRINGS_AT_ONCE", 35)
    field = random_field(seed)
    expected = probabilities(field, MRF_WEIGHTS, no_match)
    offsets_s = mrf.candidates(field)
    found = dict(zip(offsets_s, np.exp(-mrf.energies(field, offsets_s, MRF_WEIGHTS, no_match)), strict=True))
    assert found == pytest.approx(expected, rel=1e-9, abs=0)
    assert mrf.align(field, MRF_WEIGHTS, no_match) == max(expected, key=expected.get)


def test_no_match_frees_a_gallery_that_only_partly_overlaps():
    reference_s, gallery_s = np.arange(10) * 100.0, np.arange(10) * 100.0
    distances = np.ones((10, 10, 3))
    distances[[0, 1, 2], [7, 8, 9], :2] = 0.7  # its first three photos show the reference's last three scenes
    field = mrf.Field(reference_s, gallery_s, distances)
    weights = (3.5, 1.5, 0, 2)
    assert mrf.align(field, weights) != 700
    assert mrf.align(field, weights, no_match=True) == 700


def test_unknown_places_favour_no_candidate():
    field = random_field(0)
    field.distances[:2, :, 2] = np.nan
    field.distances[:, 1:, 2] = np.nan
    assert mrf.costs(field, mrf.candidates(field))[:, 2] == pytest.approx(3)


def test_a_single_photo_goes_to_its_likest():
    field = mrf.Field(np.array([0.0, 50, 90]), np.array([1000.0]), np.array([[[1, 1, 0], [0.1, 0.1, 0], [1, 1, 0]]]))
    assert mrf.align(field, MRF_WEIGHTS) == -950


def test_too_many_candidates_leave_those_of_the_likest_pairs(monkeypatch):
    monkeypatch.setattr(mrf, "MAX_CANDIDATES", 2)
    field = random_field(0)
    field.distances[[1, 3], [4, 0], :2] = 0
    assert set(mrf.candidates(field)) == set(field.reference_s[[4, 0]] - field.gallery_s[[1, 3]])


def test_local_distance_falls_with_matches():
    assert [mrf.local_distance(matches) for matches in (0, 100, 900)] == [1, 0.5, 0.1]


def test_learning_finds_the_weights_that_made_the_data():
    rng, weights, examples = np.random.default_rng(0), np.array([1.0, 3.0, 0.0, 2.0]), []
    for costs in rng.uniform(0, 2, (600, 12, 4)):
        odds = np.exp(-costs @ weights)
        examples.append(mrf.Example(costs, rng.choice(12, p=odds / odds.sum())))
    assert mrf.learn(examples, MRF_WEIGHTS) == pytest.approx(weights, abs=0.3)


def test_learning_keeps_a_weight_that_the_data_cannot_judge_and_makes_none_negative():
    example = mrf.Example(np.array([[0.0, 5, 1, 0], [1, 0, 1, 0]]), true=0)
    colour, local, place, time = mrf.learn([example], MRF_WEIGHTS)
    assert MRF_WEIGHTS[0] < colour < 10
    assert (local, place, time) == pytest.approx((0, *MRF_WEIGHTS[2:]))
