"""Decisions about videos, and under the MRF method."""

from dataclasses import replace
from datetime import timedelta

import clips
from by_hand import clock_of, moved_s
from PIL import Image
from retakes import retake, shots_of

from semsync_plugin import SameMoment, SetOffset, Settings, Split, TakenAt
from semsync_plugin.evaluation import simulator


def test_a_video_counts_by_its_start_and_moves_its_camera(catalog, party, tmp_path):
    event = tmp_path / "Film"
    for shot in shots_of(party, "guest")[:3]:
        retake(shot, event / "guest" / shot.path.name, shot.true_time, ("Apple", "iPhone 15"))
    for minute, shot in enumerate(shots_of(party, "latecomer")[-2:]):
        tags = {"creation_time": f"2019-03-01T10:0{minute}:00Z"}
        clips.write(event / "filmer" / f"{minute}.mp4", [Image.open(shot.path)], each_s=4, fps=1, tags=tags)
    catalog.sync(event)
    photos, (first, second) = catalog.query("contributor:guest"), catalog.query("kind:video")
    time, minute = photos[1].time, timedelta(minutes=1)
    for choice in (TakenAt(second.id, time), SameMoment(photos[1].id, second.id)):
        decision = catalog.decide(choice)
        videos = catalog.query("kind:video")
        assert [(video.time, video.clock_status) for video in videos] == [(time - minute, "manual"), (time, "manual")]
        assert moved_s(photos, catalog.query()) == 0
        catalog.take_back(decision.id)
    catalog.decide(SetOffset(clock_of(catalog, "filmer").id, 90))
    catalog.decide(Split(second.id))
    videos = catalog.query("kind:video")
    assert videos[0].time == first.recorded_time + 1.5 * minute and videos[0].subevent != videos[1].subevent


def test_the_mrf_method_follows_a_time_and_a_pair(catalog, tmp_path):
    cameras = [replace(camera, parts=None) for camera in simulator.DEMO_CAMERAS[:2]]
    simulator.simulate(tmp_path / "Fair", cameras, parts=2, moments=1)
    catalog.sync(tmp_path / "Fair", settings=Settings(method="mrf"))
    before, own, other = catalog.query(), catalog.query("not contributor:guest"), catalog.query("contributor:guest")
    for choice in (SameMoment(own[0].id, other[-1].id), TakenAt(own[0].id, other[-1].time)):
        decision = catalog.decide(choice)
        (file,) = catalog.query(f"id:{own[0].id}")
        assert (file.time, file.clock_status) == (other[-1].time, "manual")
        catalog.take_back(decision.id)
        assert moved_s(before, catalog.query()) == 0
