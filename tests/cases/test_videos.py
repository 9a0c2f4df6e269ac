import shutil
from datetime import timedelta, timezone

import clips
import numpy as np
import pytest
from PIL import Image
from retakes import by_path, errors_s, retake, shots_of
from support import offsets, statuses

from semsync_plugin import Settings

NIKON = ("NIKON CORPORATION", "NIKON D750")


def film(shot, path, tags, **more):
    return clips.write(path, [Image.open(shot.path)], each_s=more.pop("each_s", 5), fps=1, tags=tags, **more)


def stamp(time):
    return {"creation_time": f"{time:%Y-%m-%dT%H:%M:%S}Z"}


@pytest.mark.parametrize("method", ["auto", "jrs", "mrf"])
def test_key_frames_set_a_camcorders_clock_in_every_method(catalog, party, tmp_path, method):
    event, count = tmp_path / "Film", 10 if method == "auto" else 3
    for shot in shots_of(party, "guest")[:count]:
        retake(shot, event / "guest" / shot.path.name, shot.true_time, ("Apple", "iPhone 15"))
    guests = [shot.true_time for shot in shots_of(party, "guest")[:count]]
    for shot in shots_of(party, "photographer"):
        if any(abs(shot.true_time - time).total_seconds() < 25 for time in guests):
            film(shot, event / "filmer" / f"{shot.path.stem}.mp4", stamp(shot.true_time - timedelta(days=4000)))
    catalog.sync(event, settings=Settings(method=method))
    assert offsets(catalog)["filmer"] == pytest.approx(4000 * 86400, abs=30)


def test_an_android_video_in_utc_is_shown_in_local_time(catalog, party, tmp_path):
    east, event = timezone(timedelta(hours=2)), tmp_path / "Film"
    for shot in shots_of(party, "guest")[:3]:
        retake(shot, event / "anna" / shot.path.name, shot.true_time.replace(tzinfo=east), ("Google", "Pixel 8"))
    shot = shots_of(party, "latecomer")[0]
    ended = shot.true_time - timedelta(hours=2, seconds=-5)
    video = film(shot, event / "anna" / "clip.mp4", clips.android(stamp(ended)["creation_time"]))
    catalog.sync(event)
    file = by_path(catalog)[video]
    assert (file.time.utcoffset(), file.clock_status) == (timedelta(hours=2), "trusted")
    assert errors_s(catalog, {video: shot.true_time})[0] <= 5


@pytest.mark.parametrize("shown_by", ["a camera's tag", "another video", "a phone's tag"])
def test_a_video_in_utc_that_shares_no_scene_goes_by_the_zone_that_others_show(catalog, party, event, shown_by):
    def blank(path, ended, android):
        tags = clips.android(stamp(ended)["creation_time"]) if android else stamp(ended)
        return clips.write(event / path, [Image.linear_gradient("L").convert("RGB").rotate(7 * len(path))], tags=tags)

    east, shots = timezone(timedelta(hours=2)), shots_of(party, "guest")
    for shot in shots:
        time = shot.true_time.replace(tzinfo=east if shown_by == "a phone's tag" else None)
        retake(shot, event / "anna" / shot.path.name, time, ("samsung", "SM-G900F"))
    for shot in shots_of(party, "traveller")[:3] if shown_by == "a camera's tag" else []:
        retake(shot, event / "ben" / shot.path.name, shot.true_time.replace(tzinfo=east), NIKON)
    for shot in shots_of(party, "photographer")[:12:2] if shown_by == "another video" else []:
        ended = stamp(shot.true_time - timedelta(hours=2, seconds=-1))["creation_time"]
        film(shot, event / "ben" / f"{shot.path.stem}.mp4", clips.android(ended), each_s=1)
    time = shots[1].true_time + timedelta(minutes=2)
    video = blank("carl/clip.mp4", time - timedelta(hours=2), android=shown_by != "a phone's tag")
    # A camera's file name, or a time among the others', suggests local time.
    local = {blank("dan/P6140001.MOV", early := time - timedelta(hours=2), False): early}
    local[blank("eve/clip.mp4", time, False)] = time
    catalog.sync(event)
    assert (statuses(catalog)["carl"], errors_s(catalog, {video: time})[0] <= 1) == ("likely", True)
    assert errors_s(catalog, local) == [0, 0]


@pytest.mark.parametrize("behind_h", [0, 2])
def test_a_cameras_counter_tells_which_zone_its_videos_are_in(catalog, party, folder, behind_h):
    shutil.rmtree(folder / "photographer")
    truth, fast = {}, timedelta(minutes=75)
    for number, shot in enumerate(shots_of(party, "photographer")):
        path = folder / "photographer" / f"DSC_{number:04}.JPG"
        if number == 2:
            truth[film(shot, path.with_suffix(".MOV"), stamp(shot.true_time + fast - timedelta(hours=behind_h)))] = (
                shot.true_time
            )
        else:
            truth[retake(shot, path, shot.true_time + fast, NIKON)] = shot.true_time
    catalog.sync(folder)
    assert max(errors_s(catalog, truth)) < 20


def test_sound_sets_a_clock_to_the_second_though_the_cameras_face_apart(catalog, party, tmp_path):
    rng, rate, event = np.random.default_rng(0), 16000, tmp_path / "Film"
    loudness = np.repeat(rng.random(280) ** 4, rng.integers(800, 4000, 280))[: 35 * rate]
    room = 0.3 * loudness * rng.normal(size=len(loudness))
    start, (first, *_), (*_, second) = party.shots[0].true_time, shots_of(party, "guest"), shots_of(party, "latecomer")
    echoes = rng.normal(0, 0.08, (2, 800)) * np.exp(-np.arange(800) / 200) + (np.arange(800) == 0)
    heard = [np.convolve(room, echo)[at * rate : (at + 25) * rate] / 2 for at, echo in zip((0, 9), echoes, strict=True)]
    heard += rng.normal(0, 0.01, (2, 25 * rate))
    film(
        first,
        event / "anna" / "a.mov",
        clips.apple(f"{start:%Y-%m-%dT%H:%M:%S}+0200"),
        each_s=25,
        sound=heard[0],
        rate=rate,
    )
    film(
        second,
        event / "ben" / "b.mp4",
        stamp(start + timedelta(seconds=9 - 4321)),
        each_s=25,
        sound=heard[1],
        rate=rate,
    )
    catalog.sync(event)
    assert (statuses(catalog)["ben"], offsets(catalog)["ben"]) == ("synced", pytest.approx(4321, abs=0.15))
