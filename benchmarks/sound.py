"""Aligning clips by their sound, on clips cut from real recordings, beside audio-offset-finder.

    python benchmarks/sound.py RECORDINGS CLIPS [--pairs 30] [--seed 0] [--rival PYTHON]

RECORDINGS is laid out as docs/sound.md says. The clips are made in the folder CLIPS, which takes some minutes, and are
used again if they are there. PYTHON is an interpreter that has audio-offset-finder, with ffmpeg on the PATH.
"""

import argparse
import json
import subprocess
import time
from itertools import combinations
from pathlib import Path

import numpy as np
from sound_scenes import KINDS, RATE_HZ, Library, gain, record, write

from semsync_plugin.matching import sound_prints
from semsync_plugin.matching.sound_alignment import align
from semsync_plugin.media import sound

TOGETHER = (*KINDS, "party")  # two cameras at one time, sharing 10 s
SCENES = (*TOGETHER, "song again", "other verse", "excerpt", "copy")
UNRELATED = 200
CLOSE_S = 0.02
RIVAL_SURE = 10  # the score from which audio-offset-finder's manual trusts a result
RIVAL = """
import json, os, sys
from audio_offset_finder.audio_offset_finder import find_offset_between_files as find
pairs = json.load(sys.stdin)
find(*pairs[0])  # imports and compiling are not counted
before = sum(os.times()[:4])
found = [(float(own["time_offset"]), float(own["standard_score"])) for own in (find(*pair) for pair in pairs)]
print(json.dumps([found, sum(os.times()[:4]) - before]))
"""


def make(library: Library, rng: np.random.Generator, scene: str, stem: Path) -> dict:
    """Two clips of 10 to 40 s. In each, somebody whom the other does not hear talks 5 to 20 dB below the rest."""
    first_s, second_s = rng.uniform(15, 40, 2)
    lag_s = first_s - 10
    if scene == "song again":  # a long overlap gives more chances to pass for live
        first_s, second_s, lag_s = 90, 90, rng.uniform(0, 30)
    elif scene == "other verse":
        lag_s = first_s + rng.uniform(0, 30)
    elif scene == "excerpt":
        lag_s = rng.uniform(0, first_s - 12)
    elif rng.random() < 0.5:
        second_s, lag_s = 10, rng.uniform(0, first_s - 10)
    whole_s, decay_s = max(first_s, lag_s + second_s) + 0.1, rng.uniform(0.3, 1.2)
    used = []

    def source(kind: str, decibels: float = 0) -> np.ndarray:
        used.append(library.cut(rng, kind, whole_s, tuple(used)))
        return used[-1].samples * gain(decibels)

    shared = [source(scene if scene in KINDS else rng.choice(KINDS) if scene in ("copy", "excerpt") else "music")]
    if scene == "party":
        shared.append(source("speech", rng.uniform(-10, 10)))
    a = record(rng, [*shared, source("speech", -rng.uniform(5, 20))], 0, first_s, decay_s)
    if scene == "excerpt":  # both run on, but outside 10 s the second hears something else
        start = round(rng.uniform(lag_s, min(first_s, lag_s + second_s) - 10) * RATE_HZ)
        inside = slice(start, start + 10 * RATE_HZ)
        other = source("music")
        other[inside] = shared[0][inside]
        shared = [other]
    b = record(rng, [*shared, source("speech", -rng.uniform(5, 20))], lag_s, second_s, decay_s)
    paths = [stem.with_name(f"{stem.name}-{end}.mp4") for end in "ab"]
    write(paths[0], a, 48000, 128000)
    if scene == "copy":
        b = np.concatenate(list(sound.read(paths[0], RATE_HZ)))[round(lag_s * RATE_HZ) :][: round(second_s * RATE_HZ)]
    write(paths[1], b, 44100, int(rng.choice([48000, 96000])))
    return {"scene": scene, "lag_s": lag_s, "paths": list(map(str, paths)), "used": [cut.recording for cut in used]}


def print_of(path: str) -> bytes:
    return sound_prints.extract(sound.read(Path(path), sound_prints.RATE_HZ)).to_bytes()


def compare(a: bytes, b: bytes):
    return align(sound_prints.Print.from_bytes(a), sound_prints.Print.from_bytes(b))


def rival(python: str, pairs: list) -> tuple[np.ndarray, float]:
    """Its lag and score for each pair, and its CPU time with that of ffmpeg."""
    done = subprocess.run([python, "-c", RIVAL], input=json.dumps(pairs), stdout=subprocess.PIPE, text=True, check=True)
    found, cpu_s = json.loads(done.stdout)
    return np.array(found), cpu_s


def report(cases: list[dict], rng: np.random.Generator, python: str | None) -> None:
    print_of(cases[0]["paths"][0])
    cpu_s = rival_cpu_s = 0.0
    print(
        f"{'':12} pairs  within 20 ms  wrong  worst right  live  copy | rival: within 20 ms, and sure; wrong and sure"
    )
    for scene in SCENES:
        own, before = [case for case in cases if case["scene"] == scene], time.process_time()
        for case in own:
            case["prints"] = [print_of(path) for path in case["paths"]]
            case["found"] = compare(*case["prints"])
        spent_s, found = time.process_time() - before, [case["found"] for case in own if case["found"]]
        errors = np.abs([case["found"].lag_s - case["lag_s"] for case in own if case["found"]])
        right = errors[errors <= CLOSE_S]
        line = f"{scene:12} {len(own):5} {len(right):13} {len(errors) - len(right):6} {right.max(initial=0):12.3f}"
        line += f" {sum(one.live for one in found):5} {sum(one.copy for one in found):5}"
        if python and scene in TOGETHER:
            theirs, their_s = rival(python, [case["paths"] for case in own])
            close, sure = np.abs(theirs[:, 0] - [case["lag_s"] for case in own]) <= CLOSE_S, theirs[:, 1] > RIVAL_SURE
            line += f" | {close.sum():19} {(close & sure).sum():9} {(~close & sure).sum():15}"
            cpu_s, rival_cpu_s = cpu_s + spent_s, rival_cpu_s + their_s
        print(line, flush=True)

    together = [case for case in cases if case["scene"] in TOGETHER]
    apart = [(a, b) for a, b in combinations(together, 2) if not set(a["used"]) & set(b["used"])]
    apart = [apart[number] for number in rng.permutation(len(apart))]
    false = [compare(a["prints"][0], b["prints"][1]) for a, b in apart]
    for some in (false[:UNRELATED], false):
        print(f"unrelated: {sum(map(bool, some))} of {len(some)} aligned, {sum(f.live for f in some if f)} as live")
    if python:
        theirs, _ = rival(python, [(a["paths"][0], b["paths"][1]) for a, b in apart[:UNRELATED]])
        print(f"rival: sure of {(theirs[:, 1] > RIVAL_SURE).sum()} of the first {len(theirs)}")
        print(
            f"CPU a pair, decoding included: {cpu_s / len(together):.3f} s, rival {rival_cpu_s / len(together):.3f} s"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recordings", type=Path)
    parser.add_argument("clips", type=Path)
    parser.add_argument("--pairs", type=int, default=30, help="of each scene")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rival", metavar="PYTHON")
    options = parser.parse_args()
    library, cases = Library(options.recordings), []
    options.clips.mkdir(parents=True, exist_ok=True)
    for kind, scene in enumerate(SCENES):
        for number in range(options.pairs):
            stem = options.clips.resolve() / f"{options.recordings.resolve().name}-{options.seed}-{scene}-{number}"
            if not (truth := stem.with_name(f"{stem.name}.json")).exists():
                rng = np.random.default_rng([options.seed, kind, number])
                truth.write_text(json.dumps(make(library, rng, scene, stem)))
            cases.append(json.loads(truth.read_text()))
    report(cases, np.random.default_rng(options.seed), options.rival)


if __name__ == "__main__":
    main()
