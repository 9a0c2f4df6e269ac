import fuzzing
import pytest

ATTEMPTS = {"exif": 150, "retiming": 1000, "containers": 1000, "photos": 200, "xmp": 300, "video": 150}
ATTEMPTS |= {"names": 1000, "listings": 500, "takeout": 1000, "truth": 300, "settings": 300}


@pytest.fixture(scope="module")
def targets(tmp_path_factory):
    return fuzzing.targets(tmp_path_factory.mktemp("fuzz"))


@pytest.mark.parametrize("name", ATTEMPTS)
def test_damaged_input_is_read_or_refused(targets, name):
    parse, samples = targets[name]
    parse(samples[0])
    faults = {seed: error for seed in range(ATTEMPTS[name]) if (error := fuzzing.attempt(targets[name], seed)[1])}
    assert not faults


def test_a_crash_and_a_hang_are_noticed(targets, monkeypatch):
    assert set(targets) == set(ATTEMPTS)
    monkeypatch.setattr(fuzzing, "HANG_S", 0.02)
    assert isinstance(fuzzing.attempt((lambda data: data[99999], [b"a"]), 0)[1], IndexError)
    assert "no result" in str(fuzzing.attempt((lambda data: any(0 for _ in iter(int, 1)), [b"a"]), 0)[1])
