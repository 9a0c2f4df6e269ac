"""Previews and originals."""

import io
import os
import stat

import serving
import stills
from PIL import Image, ImageCms

from semsync_plugin.web import rendering
from semsync_plugin.web.cache import PreviewCache


def test_previews_are_private_bare_jpegs_of_any_format(client, review):
    for name in ("second.jpg", "turned.heic", "sensor.dng", "open.webm", "old.wmv"):
        answer = client.get(f"/media/{review.query(f'name:{name}')[0].id}/small")
        image = Image.open(io.BytesIO(answer.content))
        assert (answer.headers["content-type"], image.format, dict(image.getexif())) == ("image/jpeg", "JPEG", {})
        assert 300 < max(image.size) <= 400
    cache = review.path.with_name(f"{review.path.name}.thumbnails")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (cache, *cache.iterdir())] == [0o700] + [0o600] * 5


def test_a_preview_is_upright_and_keeps_its_colour_profile(tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.new("RGB", (800, 400)).save(tmp_path / "a.jpg", exif=stills.exif(orientation=6), icc_profile=profile)
    image = Image.open(io.BytesIO(rendering.jpeg(tmp_path / "a.jpg", 0, 400)))
    assert (image.size, image.info["icc_profile"]) == ((200, 400), profile)


def test_videos_come_in_ranges_and_originals_only_as_downloads(client, review):
    (clip,), (photo,) = review.query("name:open.webm"), review.query("name:onerror")
    part = client.get(f"/media/{clip.id}/video", headers={"Range": "bytes=10-99"})
    assert (part.status_code, part.headers["content-type"]) == (206, "video/webm")
    assert part.content == clip.path.read_bytes()[10:100]
    original = client.get(f"/media/{photo.id}/original")
    assert original.content == photo.path.read_bytes()
    assert original.headers["content-type"] == "application/octet-stream"
    assert original.headers["content-disposition"].startswith("attachment")
    assert "not a video" in client.get(f"/media/{photo.id}/video").text
    for path in ("media/99999/small", f"media/{10**30}/small", f"media/{photo.id}/huge", "static/..%2Fapp.py"):
        assert client.get(path).status_code == 404, path


def test_a_file_that_has_gone_or_changed_costs_only_its_own_tile(folder, catalog):
    catalog.sync(folder)
    gone, replaced, linked, touched = catalog.query("limit:4")
    gone.path.unlink()
    replaced.path.write_bytes(b"<html>".ljust(replaced.path.stat().st_size))
    linked.path.unlink()
    linked.path.symlink_to(catalog.path)
    os.utime(touched.path)
    with serving.served(catalog.path) as client:
        for what in ("small", "original"):
            answers = [client.get(f"/media/{file.id}/{what}") for file in (gone, replaced, linked, touched)]
            assert [answer.status_code for answer in answers] == [409, 409, 409, 200]
            assert "no longer in its folder" in answers[0].text
            assert "has changed" in answers[1].text


def test_a_file_that_crashes_its_decoder_costs_only_its_own_tile(client, review, monkeypatch):
    monkeypatch.setattr(rendering, "jpeg", serving.crashing_jpeg)
    bad, good = (client.get(f"/media/{review.query(f'name:{name}')[0].id}/small") for name in ("second", "third"))
    assert "crashed its decoder" in bad.json()["error"]
    assert good.status_code == 200


def test_the_cache_keeps_to_its_bound_and_to_the_catalog(tmp_path):
    cache, data = PreviewCache(tmp_path, max_bytes=3000), bytes(998) + b"\xff\xd9"
    for age, name in enumerate("abc"):
        cache.put(name, 400, data)
        os.utime(tmp_path / f"{name}-400", (age, age))
    assert cache.get("a", 400) == data
    cache.put("d", 400, data)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a-400", "d-400"]
    cache.trim({"d"})
    assert (cache.get("a", 400), cache.get("d", 400)) == (None, data)
