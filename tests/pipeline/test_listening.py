from dataclasses import replace
from itertools import combinations

import pytest
from sounds import RATE_HZ, chatter, film, heard

from semsync_plugin.catalog import contents, database, events, files
from semsync_plugin.media.content import Content
from semsync_plugin.media.metadata import Metadata
from semsync_plugin.pipeline import scan
from semsync_plugin.pipeline.job import Job
from semsync_plugin.pipeline.listening import overlaps
from semsync_plugin.pipeline.settings import Settings
from semsync_plugin.pipeline.workers import Workers

TALK = chatter(0, 20)


@pytest.fixture
def job(tmp_path):
    db, workers = database.connect(tmp_path / "catalog.db"), Workers("cpu", None)
    yield Job(db, events.add(db, tmp_path / "Party"), Settings(), workers, lambda *_: None)
    workers.close()
    db.close()


def add(job, name, samples=None):
    path = film(job.event.path / name, {} if samples is None else {0: samples})
    with database.writing(job.db):
        contents.add(job.db, Content(name, name, 64, 48, Metadata()))
        files.put(job.db, job.event, name, scan.stamp_at(path), name, None)
    return next(entry for entry in files.entries(job.db, job.event) if entry.path == name)


def test_overlaps_follow_the_pairs_direction_and_nothing_is_computed_twice(job):
    a, b = add(job, "a.mp4", heard(TALK, 1, 0, 14)), add(job, "b.mov", heard(TALK, 2, 4.321, 20))
    other, unasked = add(job, "c.mp4", heard(chatter(1, 8), 3)), add(job, "d.mp4")
    pairs = [(a, b), (b, a), (a, other)]
    forth, back = overlaps(job, pairs)
    assert (forth.first, forth.second, forth.live, forth.copy) == (a, b, True, False)
    assert forth.lag_s == -back.lag_s == pytest.approx(4.321, abs=0.005)
    assert unasked.sha256 not in {row["sha256"] for row in job.db["sounds"].rows}

    for entry in (a, b, other):
        (job.event.path / entry.path).unlink()
    changes = job.db.conn.total_changes
    assert overlaps(job, pairs) == [forth, back]
    assert job.db.conn.total_changes == changes
    assert overlaps(job, [(b, other)]) == []
    assert job.complete

    with database.writing(job.db):
        files.remove(job.db, [b.id])
        job.db.execute("DELETE FROM pictures WHERE id = ?", [b.picture_id])
    assert (job.db["sounds"].count, job.db["sound_matches"].count) == (2, 1)


def test_a_trimmed_and_re_encoded_clip_is_a_copy(job):
    samples = heard(TALK, 1, 0, 12)
    (found,) = overlaps(job, [(add(job, "a.mp4", samples), add(job, "b.mp4", samples[3 * RATE_HZ :]))])
    assert (found.copy, found.live, found.lag_s) == (True, False, pytest.approx(3, abs=0.005))


def test_mute_silent_and_damaged_clips_give_nothing_and_are_not_tried_again(job):
    entries = [add(job, "a.mp4", heard(TALK, 1, 0, 6)), add(job, "b.mp4"), add(job, "c.mp4", heard(TALK, 1, 0, 6) * 0)]
    damaged = add(job, "d.mp4", heard(TALK, 2, 0, 6))
    (path := job.event.path / damaged.path).write_bytes(path.read_bytes()[:5000])
    assert overlaps(job, list(combinations([*entries, replace(damaged, stamp=scan.stamp_at(path))], 2))) == []
    assert job.complete
    assert job.db["sounds"].count_where("data IS NULL") == 3


def test_a_file_that_changed_leaves_the_run_incomplete_and_stores_nothing(job):
    a, b = add(job, "a.mp4", heard(TALK, 1, 0, 6)), add(job, "b.mp4", heard(TALK, 2, 0, 6))
    film(job.event.path / b.path, {0: heard(TALK, 2, 1, 9)})
    assert overlaps(job, [(a, b)]) == []
    assert not job.complete
    assert (job.db["sounds"].count, job.db["sound_matches"].count) == (1, 0)
