"""What the page asks of the server."""

from semsync_plugin.web.deciding import MAX_BODY_BYTES


def test_a_search_gives_the_apis_files_in_its_order_or_points_at_the_mistake(client, review):
    text = "contributor:guest or kind:video sort:-name"
    found, answer = review.search(text), client.get("/api/search", params={"q": text, "n": 5}).json()
    assert (answer["count"], [row[0] for row in answer["files"]]) == (len(found), [file.id for file in found[:5]])
    assert 'Did you mean "guest"?' in client.get("/api/search", params={"q": "contributor:gest"}).json()["advice"]
    mistaken = client.get("/api/search", params={"q": "name:🎂 time:06/07/2025 kind:raw"})
    assert (mistaken.status_code, mistaken.json()["parts"]) == (400, ["name:🎂 time:", "06/07/2025", " kind:raw"])


def test_a_reference_and_an_offset_are_decided_and_a_lock_ends_the_asking(client, review):
    clocks = {clock.contributor: clock for clock in review.clocks()}
    doubts = client.get("/api/events").json()["events"][0]["doubts"]
    for said in (
        {"kind": "lock", "gallery": next(clock.id for name, clock in clocks.items() if "eve" in name)},
        {"kind": "reference", "gallery": clocks["photographer"].id},
        {"kind": "offset", "gallery": clocks["traveller"].id, "offset_s": "9 h 50 min slow"},
    ):
        assert client.post("/api/decisions", json=said).json()["kind"] == said["kind"]
    offsets = {clock.contributor: clock.offset_s for clock in review.clocks()}
    assert (offsets["photographer"], offsets["traveller"]) == (0, 35400)
    assert client.get("/api/events").json()["events"][0]["doubts"] == doubts - 1


def test_a_bad_decision_gets_its_cause_and_changes_nothing(client, review):
    file, album = review.query()[0].id, review.subevents()[0].id
    bad = [[], {}, {"kind": ["same"]}, {"kind": "same", "a": file}, {"kind": "same", "a": file, "b": file}]
    bad += [{"kind": "split", "file": value} for value in (True, "1", 1.5, 10**30, 99999)]
    bad += [{"kind": "taken", "file": number, "time": "teatime"} for number in (file, 99999)]
    bad += [{"kind": "rename", "subevent": album, "name": name} for name in (" ", "x" * 1000, None)]
    for said in bad:
        answer = client.post("/api/decisions", json=said)
        assert (answer.status_code, bool(answer.json()["error"])) == (400, True), said
    for body, status in ((b"{", 400), (b"\xff", 400), (b"[" * 50_000, 400), (b" " * (MAX_BODY_BYTES + 1), 413)):
        answer = client.post("/api/decisions", content=body, headers={"Content-Type": "application/json"})
        assert answer.status_code == status
    assert client.delete("/api/decisions/99999").status_code == client.get("/api/galleries/99999").status_code == 400
    assert client.get("/api/events/99999").status_code == 404
    assert review.decisions() == []


def test_files_with_no_time_of_day_are_no_camera_to_check(client, review):
    cameras = client.get(f"/api/events/{review.events()[0].id}").json()["cameras"]
    undated = {file.contributor for file in review.query("time_source:")}
    assert {own["contributor"] for own in cameras if own["clockless"]} == undated == {"formats"}
    assert not any(own["doubted"] for own in cameras if own["clockless"])
    assert not any("semsync" in own["verdict"] for own in cameras)
