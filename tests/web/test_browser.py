"""The page in real Chromium."""

import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import serving
from PIL import Image
from playwright.sync_api import expect

from semsync_plugin import ClockStatus
from semsync_plugin.evaluation import simulator


def at(catalog, *parts):
    return "#/" + "/".join(map(str, ("event", catalog.events()[0].id, *parts)))


def clock(catalog, contributor):
    return next(clock for clock in catalog.clocks() if clock.contributor == contributor)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def test_pinning_a_pair_moves_the_lane_and_regroups_the_albums(page, review):
    (stray,), (known,) = review.query("name:onerror"), review.query("contributor:guest", "limit:1")
    albums = len(review.subevents())
    assert stray.clock_status is ClockStatus.UNSYNCED
    page.goto(at(review))
    expect(page.locator(".album:not([data-key=album-none])")).to_have_count(albums)
    page.get_by_role("link", name="Timeline", exact=True).click()
    lane = page.locator(f"[data-camera='{clock(review, serving.PERSON).id}']")
    expect(lane).to_contain_text("3 files, 3 days later")

    button(page, "Match two photos").click()
    page.locator(f"[data-file='{known.id}']").click()
    lane.locator(".edge").click()
    page.locator(f"[data-file='{stray.id}']").click()
    button(page, "Show everything").click()
    button(page, "Same moment").click()

    button(page.locator(".toast", has_text="same moment"), "Dismiss").click()
    expect(lane).to_contain_text("Set by you")
    first, second = (page.locator(f"[data-file='{file.id}']").bounding_box() for file in (known, stray))
    assert first["x"] == second["x"]
    button(page, "Before").click()
    expect(lane).to_contain_text("3 days later")
    page.get_by_role("link", name="Albums").click()
    expect(page.locator(".album:not([data-key=album-none])")).to_have_count(albums - 1)
    page.locator(".album").first.click()
    expect(page.locator(f"[data-key=file-{stray.id}]")).to_be_visible()

    page.get_by_role("link", name="Decisions").click()
    button(page.locator(".decisions"), "Take back").click()
    expect(page.locator(".toast")).to_contain_text("Taken back")
    expect(page.get_by_text("Nothing decided by hand")).to_be_visible()
    assert review.query("name:onerror")[0].time == stray.time


def test_markup_in_names_is_shown_as_text(page, review):
    (file,) = review.query("name:onerror")
    label = f"{serving.PERSON}'s Acme {serving.MODEL}"
    for view in ("timeline", "cameras", f"camera/{clock(review, serving.PERSON).id}", f"album/{file.subevent}"):
        page.goto(at(review, view))
        expect(page.locator("main")).to_contain_text(serving.PERSON)
    button(page, "Rename").click()
    page.get_by_label("Name", exact=True).fill("<i>Tea & cake</i>")
    page.keyboard.press("Enter")
    expect(page.locator("main h2")).to_have_text("<i>Tea & cake</i>")
    page.locator(".tile").first.click()
    expect(page.locator(".viewer h2")).to_have_text(serving.NAME)
    expect(page.locator(".viewer")).to_contain_text(label)
    expect(page.locator("body :is(script, b, i, [onerror], [onclick])")).to_have_count(0)


def test_a_doubted_camera_is_corrected_in_two_clicks(page, review, party, folder):
    """Its two photos ask for offsets that are 5 hours apart."""
    shutil.rmtree(folder / "latecomer")
    own = [shot for shot in party.shots if shot.camera.contributor == "latecomer"]
    for shot, hours in ((own[0], 5), (own[-1], 10)):
        recorded = shot.true_time - timedelta(hours=hours)
        simulator.save(Image.open(shot.path), folder / "latecomer" / shot.path.name, shot.camera, recorded)
    review.forget(review.events()[0].path)
    review.sync(folder)
    assert clock(review, "latecomer").clock_status in (ClockStatus.LIKELY, ClockStatus.UNSYNCED)
    page.goto(at(review))
    page.get_by_role("link", name="Check 1 camera").click()
    expect(page.locator(".plot .curve")).to_be_attached()
    button(page, "Yes, same moment").first.click()
    expect(page.locator(".figures")).to_contain_text("Set by you")
    assert round(clock(review, "latecomer").offset_s / 3600, 1) in (5, 10)


def test_a_camera_shows_its_evidence_and_takes_each_decision(page, review):
    page.goto(at(review, "cameras"))
    expect(page.locator(".graph .node")).to_have_count(len(review.clocks()))
    expect(page.locator(".graph .edge")).to_have_count(len(review.connections()))
    page.get_by_role("link", name="traveller's Canon PowerShot G7 X", exact=True).click()
    expect(page.locator(".figures")).to_contain_text("9 h 43 min slow")
    expect(page.locator(".pair").first.locator("img")).to_have_count(2)
    decided = page.locator(".decisions li")
    for name in ("Reject", "Confirm", "Lock"):
        button(page, name).first.click()
        expect(page.locator(".toast")).to_contain_text("Take back")
        assert review.decisions()[-1].kind == name.lower()

    button(page, "Set offset…").click()
    for typed, refusal in (("soon", "is not an offset"), ("2 h fast", "lock")):
        page.get_by_label("The clock is").fill(typed)
        page.keyboard.press("Enter")
        expect(page.locator(".sheet .problem")).to_contain_text(refusal, ignore_case=True)
        expect(page.get_by_label("The clock is")).to_have_value(typed)
    page.keyboard.press("Escape")
    button(decided.first, "Take back").click()
    expect(button(page, "Lock")).to_be_visible()


def test_albums_are_split_and_merged_and_a_time_is_set(page, review):
    first = review.subevents()[0]
    page.goto(at(review, "album", first.id))
    page.locator(".tile").nth(5).click()
    button(page, "Start a new album here").click()
    expect(page.locator(".toast")).to_contain_text("Take back")
    assert review.subevents()[0].files == 5

    page.goto(at(review, "album", (second := review.subevents()[2]).id))
    button(page, "Merge").click()
    button(page.locator(".sheet"), "Merge").click()
    expect(page.locator(".sheet")).to_have_count(0)
    assert review.subevents()[2].files > second.files
    expect(page.locator(".grid .tile")).to_have_count(review.subevents()[2].files)

    page.goto(at(review, f"albums?file={review.query('name:onerror')[0].id}"))
    button(page, "Taken at…").click()
    page.get_by_label("Local time").fill("14 June 2025, 3:02pm")
    page.keyboard.press("Enter")
    expect(page.locator(".viewer .when")).to_have_text("14 Jun 2025, 15:02:00")


def test_the_keyboard_alone_is_enough(page, review):
    press, viewer = page.keyboard.press, page.locator(".viewer h2")
    files, own = review.query(), review.query("contributor:guest")
    page.goto("")
    expect(page.locator(".card")).to_have_count(1)
    press("Tab")
    press("Enter")
    page.locator(".album").first.press("Enter")
    page.locator(".tile").first.press("ArrowRight")
    press("Enter")
    expect(viewer).to_have_text(files[1].path.name)
    press("ArrowRight")
    expect(viewer).to_have_text(files[2].path.name)
    expect(page.locator(".viewer .when")).to_have_text(f"14 Jun 2025, {files[2].time:%H:%M:%S}")
    press("Escape")
    expect(page.locator(f"[data-key=file-{files[2].id}]")).to_be_focused()

    press("2")
    expect(page.locator(".stage")).to_be_focused()
    for key in ("ArrowRight", "+", "+", "ArrowRight", "m"):
        press(key)
    expect(page.locator(".cursor")).to_have_attribute("data-file", str(own[1].id))
    expect(page.locator(".tray")).to_contain_text("guest")
    press("Escape")
    press("b")
    expect(button(page, "Before")).to_have_attribute("aria-pressed", "true")

    press("/")
    page.keyboard.type("kind:vidoe\n")
    expect(page.locator("mark")).to_have_text("vidoe")
    page.get_by_role("searchbox").fill("guest")
    press("Enter")
    page.get_by_role("link", name="a person").press("Enter")
    expect(page.locator(".tile")).to_have_count(len(own))


def test_the_viewer_shows_raw_and_video_or_says_why_not(page, review):
    for name in ("turned.heic", "sensor.dng"):
        page.goto(at(review, f"albums?file={review.query(f'name:{name}')[0].id}"))
        expect(page.get_by_alt_text(name)).not_to_have_js_property("naturalWidth", 0)
    page.goto(at(review, f"albums?file={review.query('name:open.webm')[0].id}"))
    expect(page.locator("video")).to_have_js_property("videoWidth", 320)
    page.goto(at(review, f"albums?file={review.query('name:old.wmv')[0].id}"))
    expect(page.get_by_role("alert")).to_contain_text("cannot play")


def test_the_page_follows_what_another_connection_commits(page, review, folder):
    review.forget(review.events()[0].path)
    page.goto("")
    expect(page.get_by_text("No events yet")).to_be_visible()
    late = [shutil.move(folder / name, folder.parent) for name in ("latecomer", "traveller", "photographer")]
    review.sync(folder)
    page.locator(".card").click()
    page.get_by_role("link", name="Timeline", exact=True).click()
    expect(page.locator(".lane")).to_have_count(1)
    for each in late:
        shutil.move(each, folder)
    review.sync(folder)
    expect(page.locator(".lane")).to_have_count(4)
    expect(page.locator(f"[data-file='{review.query('contributor:latecomer')[0].id}']")).to_be_visible()


def test_a_crowd_of_cameras_is_drawn_with_its_strongest_connections(page, review):
    with closing(sqlite3.connect(review.path)) as db, db:
        db.executemany(
            "INSERT INTO galleries (event_id, contributor, make, model, serial) VALUES (?, ?, '', '', '')",
            [(review.events()[0].id, f"guest {number}") for number in range(12)],
        )
        db.execute(
            """INSERT OR REPLACE INTO connections SELECT a.id, b.id, 1.0 / (a.id * 100 + b.id), 1, 1
            FROM galleries a JOIN galleries b ON a.id < b.id"""
        )
    cameras = len(review.clocks())
    page.goto(at(review, "cameras"))
    expect(page.locator(".graph .edge")).to_have_count(3 + 3 * (cameras - 3))  # all lead to the first three
    page.locator("summary", has_text="connections").click()
    expect(page.locator("details tbody tr")).to_have_count(cameras * (cameras - 1) // 2)


def test_the_timeline_opens_on_the_bulk_of_the_files(page):
    page.goto("")
    bulk = "async (times) => (await import('./static/js/timeline/window.js')).bulk(times)"
    day, years = list(range(40)), 10**8
    assert page.evaluate(bulk, [-years, *day, years]) == [0, 39]
    assert page.evaluate(bulk, [*day, 86400]) == [0, 86400]
    assert page.evaluate(bulk, [*day, *range(years, years + 9)]) == [0, years + 8]


def test_no_view_is_wider_than_a_phone(page, review):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    views = {"albums": ".album", "timeline": ".track .tile", "cameras": ".graph", "decisions": ".empty"}
    views |= {f"album/{review.subevents()[0].id}": ".grid", f"camera/{clock(review, 'traveller').id}": ".plot svg"}
    for view, drawn in views.items():
        page.goto(at(review, view))
        expect(page.locator(drawn).first).to_be_attached()
        assert page.evaluate("document.documentElement.scrollWidth") == 360, view
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 20, 20)")
    button(page, "Switch between light and dark").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(248, 248, 247)")


def test_another_site_can_neither_embed_a_photo_nor_frame_the_page(browser, client, review, tmp_path):
    (site := tmp_path / "site").mkdir()
    photo = f"{client.url}media/{review.query()[0].id}/small"
    (site / "index.html").write_text(
        f'<img src="{photo}"><iframe src="{client.url}"></iframe><a href="{client.url}">Go</a>'
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as other:
        Thread(target=other.serve_forever, daemon=True).start()
        with browser.new_context() as context:
            page = context.new_page()
            page.goto(photo)
            page.goto(f"http://127.0.0.1:{other.server_port}/")
            assert page.locator("img").evaluate("image => image.complete && image.naturalWidth") == 0
            assert page.frames[1].locator(".top").count() == 0
            page.get_by_text("Go").click()
            expect(page.locator(".card")).to_have_count(1)
        other.shutdown()
