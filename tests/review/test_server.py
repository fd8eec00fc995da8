"""What the server gives and takes, and what it refuses."""

import errno
import io
import json
import shutil
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import typer
from PIL import Image
from review.homes import add_plan, by_id, home
from review.painted import EAST, NORTH, add_room, rewrite
from typer.testing import CliRunner

import panoplan
from panoplan.cli.review import review
from panoplan.formats.datasets.read import read_dataset
from panoplan.formats.reading import sha256_of
from panoplan.fusion.settling import placed as with_placement
from panoplan.geometry.pose import heading_of
from panoplan.geometry.similarity import Similarity
from panoplan.plan.plan import Plan
from panoplan.render.views import survey_room
from panoplan.review import folder, guard, server
from panoplan.review.exports import Exports


def change_of(opened, room=0, **fields):
    """Of one room, as the page makes it."""
    drawn = opened["sketch"]["rooms"][room]
    fields = ({"status": "draft"} if drawn["status"] == "measured" else {}) | fields
    edits = [{"room": drawn["id"], "field": name, "before": drawn[name], "after": fields[name]} for name in fields]
    return {"id": uuid.uuid4().hex, "base": opened["version"], "unit": opened["sketch"]["unit"], "edits": edits}


def change(client, file, opened=None, **fields):
    return client.post(file, json=change_of(opened or client.get(file).json(), **fields))


def undo(client, file, made):
    edits = [edit | {"before": edit["after"], "after": edit["before"]} for edit in made["edits"]]
    return client.post(file, json=made | {"id": uuid.uuid4().hex, "undoes": made["id"], "edits": edits})


def photo_of(client, file):
    return client.get(f"{file}/photos/{next(iter(client.get(file).json()['photos']))}")


def test_the_list_puts_the_most_doubtful_first_and_says_what_it_passed_over(out, connect):
    add_room(out, "done", doubt=0.9, corrected=True)
    add_room(out, "older")
    shutil.copy(Path(__file__).parents[1] / "samples" / "plan-1.json", out / "plan.json")
    (out / "cut.json").write_text((out / "hall.json").read_text()[:200])
    (out / "other.json").write_text("[1, 2]")
    client, rooms = connect(out)
    assert list(rooms) == ["plan", "kitchen", "older", "upstairs/bed", "hall", "done"]
    assert [note.split()[0] for note in client.get("/api/files").json()["notes"]] == ["cut.json"]


def test_only_the_servers_own_page_is_answered_on_any_route(out, connect, monkeypatch):
    client, rooms = connect(out)
    before, body = sorted(out.rglob("*")), change_of(client.get(rooms["hall"]).json(), name="changed")
    routes = [route for route in client.app._app.routes if route.path.startswith("/api/")]
    wrong = [("Authorization", "", 401), ("Authorization", "Bearer x", 401), ("Host", "elsewhere.test", 403)]
    for header, value, status in [*wrong, ("Origin", "http://127.0.0.1:1", 403), ("Origin", "null", 403)]:
        for route in routes:
            path = route.path_format.format(**dict.fromkeys(route.param_convertors, "0"))
            assert client.request(min(route.methods), path, json=body, headers={header: value}).status_code == status
    monkeypatch.setattr(guard, "MAX_PHOTO_BYTES", 6_000_000)
    assert client.post(rooms["hall"], content=b" " * 5_000_000).status_code == 413
    assert client.put("/api/uploads/a.jpg", content=b" " * 7_000_000).status_code == 413
    del client.headers["Origin"]
    assert (client.post(rooms["hall"], json=body).status_code, client.get(rooms["hall"]).status_code) == (403, 200)
    assert (sorted(out.rglob("*")), panoplan.load(out / "hall.json").name) == (before, "")
    page = client.get("/", headers={"Authorization": ""})
    assert (page.status_code, "default-src 'none'" in page.headers["Content-Security-Policy"]) == (200, True)


def test_an_upload_stays_in_the_folder_and_replaces_nothing(tmp_path, connect):
    client, _ = connect(tmp_path / "out")

    def upload(name, content=b"one"):
        return client.put(f"/api/uploads/{name}", content=content)

    names = [upload(*each).json()["name"] for each in (["a.JPG"], ["a.JPG"], ["a.JPG", b"two"], ["..%5c.b.jpg"])]
    assert names == ["a.JPG", "a.JPG", "a-2.JPG", "_.b.jpg"]
    assert [upload(name).status_code for name in ("..%2fc.jpg", "plan.json", ".jpg")] == [404, 422, 422]
    assert {path.parent for path in tmp_path.rglob("*.[jJ][pP][gG]")} == {tmp_path / "out" / "photos"}
    (photo, *_) = client.get("/api/album").json()["storeys"][0]["photos"]
    assert client.get(f"/api/album/{photo['id']}").status_code == 422
    order = {"storeys": [{"name": "", "photos": [str(panoplan.DEMO_PHOTO)]}], "units": "metres"}
    assert client.post("/api/plans", json=order).status_code == 404

    (tmp_path / "out" / "photos").rename(tmp_path / "private")
    (tmp_path / "out" / "photos").symlink_to(tmp_path / "private")
    assert (upload("d.jpg").status_code, client.get("/api/album").json()["storeys"][0]["photos"]) == (422, [])


def test_nothing_is_served_by_its_path_or_through_a_link(out, connect, tmp_path):
    (out / "linked.json").symlink_to(add_room(tmp_path / "private", "study"))
    (out / "folder").symlink_to(tmp_path / "private")
    client, rooms = connect(out)
    assert len(rooms) == 3
    for path in (
        "/hall.json",
        "/api/files/hall",
        "/api/files/..%2fhall.json/album",
        "/page/..%2fapp.py",
        "/viewer/%2e%2e/model.onnx",
    ):
        assert client.get(path).status_code == 404
    (out / "hall.json").unlink()
    (out / "hall.json").symlink_to(tmp_path / "private" / "study.json")
    assert client.get(rooms["hall"]).status_code == 404


def test_a_room_cannot_name_another_file_as_its_photo(out, connect, tmp_path):
    private = Path(shutil.copy(panoplan.DEMO_PHOTO, tmp_path / "private.jpg"))
    (out / "link.jpg").symlink_to(private)
    (out / "notes.txt").write_text("a password")
    client, rooms = connect(out)
    for fields in ({"photo": str(private)}, {"made_by": None}, {"photo": "link.jpg"}, {"photo": "notes.txt"}):
        rewrite(out / "hall.json", **fields)
        answer = photo_of(client, rooms["hall"])
        assert (answer.status_code, "password" in answer.text) == (422, False)
        assert client.get(f"{rooms['hall']}/download/jpg/metres").status_code == 422


def test_moved_photos_are_found(out, connect, tmp_path):
    moved = (tmp_path / "photos").rename(tmp_path / "moved")
    client, rooms = connect(out)
    assert "--photos" in photo_of(client, rooms["hall"]).json()["error"]
    client, rooms = connect(out, moved)
    pixels = np.array(Image.open(io.BytesIO(photo_of(client, rooms["hall"]).content)))
    corner = round(((np.arctan2(3, 2.5) + 0.5) / (2 * np.pi) + 0.5) * 512)
    assert pixels[128, [corner - 10, corner + 10]] == pytest.approx(np.array([NORTH, EAST]), abs=12)


def test_only_an_accepted_room_is_a_label_and_undoing_restores_the_file(out, connect):
    rewrite(out / "kitchen.json", corrected=True)
    client, rooms = connect(out)
    before, made = (out / "hall.json").read_text(), []
    for fields, labels in (({"ceiling_height": 3.0}, ["kitchen"]), ({"status": "accepted"}, ["hall", "kitchen"])):
        made.append(change_of(client.get(rooms["hall"]).json(), **fields))
        assert client.post(rooms["hall"], json=made[-1]).status_code == 200
        assert panoplan.load(out / "hall.json").corrected
        assert [example.id for example in read_dataset(out).labelled] == labels
    for each in reversed(made):
        undo(client, rooms["hall"], each)
    client.post(rooms["hall"], json=made[0])  # as a tab that never heard the answer sends it again
    assert (out / "hall.json").read_text() == before


def test_what_was_changed_elsewhere_is_not_accepted_unseen(out, connect):
    client, rooms = connect(out)
    opened = client.get(rooms["hall"]).json()
    change(client, rooms["hall"], ceiling_height=3.0)
    assert "look at it again" in change(client, rooms["hall"], opened, status="accepted").json()["error"]
    change(client, rooms["hall"], status="accepted")
    change(client, rooms["hall"], opened, name="Lobby")
    assert not panoplan.load(out / "hall.json").draft
    change(client, rooms["hall"], opened, kind="hall")
    assert panoplan.load(out / "hall.json").draft


def test_a_deleted_room_comes_back_with_its_photo_after_other_changes(tmp_path, connect):
    client, files = connect(add_plan(tmp_path / "out").parent)
    opened = client.get(files["plan"]).json()
    edit = {"room": "bed", "field": None, "before": opened["sketch"]["rooms"][2], "after": None, "at": 2}
    client.post(files["plan"], json=(made := change_of(opened) | {"edits": [edit]}))
    change(client, files["plan"], tapes=[{"of": "wall", "metres": 5.5, "wall": "w0", "until": "w1"}])
    assert undo(client, files["plan"], made).status_code == 200
    plan = panoplan.load(tmp_path / "out" / "plan.json")
    assert (plan.rooms[2].photo.name, plan.rooms[2].walls[0].length, plan.removed) == (
        "bed.png",
        pytest.approx(5.5),
        (),
    )


def test_a_plans_storeys_list_its_photos_and_one_that_is_lost_stops_it_being_made_again(tmp_path, connect):
    client, files = connect(add_plan(tmp_path / "out", replace(home(), title="Elm Road")).parent)
    (tmp_path / "photos" / "bed.png").unlink()
    (storey,) = client.get(f"{files['plan']}/album").json()["storeys"]
    order = {"storeys": [storey | {"photos": [photo["id"] for photo in storey["photos"]]}], "units": "metres"}
    assert (len(storey["photos"]), client.get("/api/files").json()["files"][0]["name"]) == (6, "Elm Road")
    assert "bed.png has moved" in client.post("/api/plans", json=order).json()["error"]
    assert "bed" in by_id(panoplan.load(tmp_path / "out" / "plan.json"))


@pytest.mark.parametrize(
    ("floor", "cause"),
    [
        ([(1, -2), (6, -2), (6, 3), (1, 3)], "camera is outside"),
        ([(-9, -5), (9, -5), (-2, 9), (2, 9)], "crosses itself"),
        ([(-3, 3), (3, 3), (3, -3), (-3, -3)], "counter-clockwise"),
        ([(-0.5, -1), (0.5, -1), (0.5, 3), (-0.5, 3)], "does not fit"),
        ([(1e12, 0)] * 4, "Expected"),
    ],
)
def test_an_invalid_room_is_refused(out, connect, floor, cause):
    client, rooms = connect(out)
    before, walls = (out / "hall.json").read_text(), client.get(rooms["hall"]).json()["sketch"]["rooms"][0]["walls"]
    answer = change(client, rooms["hall"], walls=[wall | {"corner": at} for wall, at in zip(walls, floor, strict=True)])
    assert (answer.status_code, cause in answer.json()["error"], (out / "hall.json").read_text()) == (422, True, before)


def test_of_servers_that_save_at_once_one_wins_and_the_rest_are_set_aside(out, connect):
    clients = {name: connect(out)[0] for name in "abcd"}
    later, rooms = connect(out)
    opened = later.get(rooms["hall"]).json()
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda name: change(clients[name], rooms["hall"], opened, name=name).status_code, clients)
    assert sorted(answers) == [200, 409, 409, 409]
    now = later.get(rooms["hall"]).json()
    aside = [each["change"] for each in now["aside"]]
    assert sorted([now["sketch"]["rooms"][0]["name"], *(each["edits"][-1]["after"] for each in aside)]) == list(clients)
    later.delete(f"{rooms['hall']}/aside/{aside[0]['id']}")
    assert len(later.get(rooms["hall"]).json()["aside"]) == 2


def test_a_failed_save_can_be_sent_again_and_so_can_one_that_worked(out, connect, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    client, rooms = connect(out)
    opened = client.get(rooms["hall"]).json()
    with monkeypatch.context() as patch:
        patch.setattr(folder, "write_atomic", full)
        assert "No space" in change(client, rooms["hall"], opened, name="Hall").json()["error"]
    assert [change(client, rooms["hall"], opened, name="Hall").status_code for _ in range(2)] == [200, 200]
    assert panoplan.load(out / "hall.json").name == "Hall"


def test_exports_follow_their_room_in_their_own_units_and_other_files_are_left_alone(out, connect, tmp_path):
    room, names = (
        panoplan.load(out / "upstairs/bed.json"),
        ("bed.svg", "bed.walls.jpg", "../label_cor/upstairs/bed.txt"),
    )
    own = [room.export(out / "upstairs" / name, units="feet") for name in names]
    before = [path.read_bytes() for path in own]
    (out / "upstairs/bed.html").write_text("my own notes")
    client, rooms = connect(out)
    bed, exports = rooms["upstairs/bed"], client.served.exports
    change(client, bed, ceiling_height=3.048, status="accepted")
    (problem,) = exports.finish()
    assert (problem.startswith("bed.html may have been edited"), client.get(bed).json()["units"]) == (True, "feet")
    assert all(path.read_bytes() != content for path, content in zip(own, before, strict=True))
    assert ("10' 0" in own[0].read_text(), (out / "upstairs/bed.html").read_text()) == (True, "my own notes")
    assert "3.05 m" in client.get(f"{bed}/download/svg/metres").text

    room.photo.rename(tmp_path / "away.png")
    change(client, bed, name="Bedroom")
    (problem,) = exports.finish()
    assert ("bed.walls.jpg.outdated" in problem, own[1].exists(), "Bedroom" in own[0].read_text()) == (
        True,
        False,
        True,
    )
    (tmp_path / "away.png").rename(room.photo)
    client.get(bed)
    assert (exports.finish(), own[1].exists(), list(out.rglob("*.outdated"))) == ([], True, [])


def test_the_command_catches_up_after_a_crash_and_says_that_photos_moved(out, connect, monkeypatch, tmp_path):
    plan = panoplan.load(out / "hall.json").export(out / "hall.svg")
    with monkeypatch.context() as patch:
        patch.setattr(Exports, "renew_soon", lambda *_: None)
        client, rooms = connect(out)
        change(client, rooms["hall"], name="Lobby")
    assert "Lobby" not in plan.read_text()
    (tmp_path / "photos" / "kitchen.png").unlink()

    pages = []
    monkeypatch.setattr(server.webbrowser, "open", pages.append)
    monkeypatch.setattr(server.Review, "wait", lambda self: pages.append(next(out.glob(".review-*/*")).read_text()))
    monkeypatch.setattr("signal.signal", lambda *_: None)
    app = typer.Typer()
    app.command()(review)
    ran = CliRunner().invoke(app, [str(out)])
    assert (ran.exit_code, "photos of 1 room have moved" in ran.stderr, "Lobby" in plan.read_text()) == (0, True, True)
    link = ran.stdout.strip()
    assert link.startswith("http://127.0.0.1:")
    assert {(page.startswith("file:"), link in page) for page in pages} == {(True, False), (False, True)}
    assert not list(out.glob(".review-*"))


def test_a_wrong_folder_or_a_taken_port_is_refused(out, serve, tmp_path):
    with pytest.raises(panoplan.UsageError, match="not a folder"):
        serve(out / "hall.json")
    with pytest.raises(panoplan.UsageError, match="not a folder"):
        serve(out, tmp_path / "missing")
    with pytest.raises(panoplan.UsageError, match="cannot be used"):
        serve(out, port=serve(out).port)


def test_measure_correct_train_and_measure_again(run, connect):
    Path("photos").mkdir()
    for turn in range(4):
        Image.fromarray(np.roll(Image.open(panoplan.DEMO_PHOTO), 200 * turn, 1)).save(f"photos/{turn}.jpg")
    assert run("measure", "photos", "-o", "out", "--format", "json")[0] == 0
    client, rooms = connect("out")
    untouched, *changed = rooms
    for name, status in zip(changed, ["draft", "accepted", "accepted"], strict=True):
        higher = client.get(rooms[name]).json()["sketch"]["rooms"][0]["ceiling_height"] + 0.05
        assert change(client, rooms[name], status=status, ceiling_height=higher).status_code == 200
    corrections = {name: Path(f"out/{name}.json").read_text() for name in changed}

    assert run("train", "--labelled", "out", "-o", "mine", "--steps", 1, "--batch", 1)[0] == 0
    photos = json.loads(Path("mine/report.json").read_text())["photos"]
    assert photos["labelled"] + photos["validation"] == 2

    assert run("measure", "photos", "-o", "out", "--format", "json", "--model", "mine")[0] == 0
    assert {name: Path(f"out/{name}.json").read_text() for name in changed} == corrections
    assert panoplan.load(f"out/{untouched}.json").made_by.model_sha256 == sha256_of(Path("mine/model.onnx"))


def test_a_loose_photo_is_matched_again_against_the_rooms_as_a_person_placed_them(tmp_path, connect):
    survey, photos = survey_room(3, 2, 2, "box"), [tmp_path / "0.png", tmp_path / "1.png"]
    for station, photo in zip(survey.stations, photos, strict=True):
        Image.fromarray(survey.photograph(station, 672).pixels).save(photo)
    (whole,) = panoplan.fuse(photos, cache=tmp_path / "out").moved(Similarity(1, (7, -3))).rooms
    placed, loose = (replace(whole, id="", cameras=(camera,)) for camera in whole.cameras)
    Plan((placed, with_placement(loose.moved(Similarity(2, (9, 9))), "loose"))).export(tmp_path / "out" / "plan.json")
    client, files = connect(tmp_path / "out")
    ((spot, *_),) = client.post(f"{files['plan']}/spots/0").json()["spots"].values()
    assert spot["position"] == pytest.approx(whole.cameras[1].position[:2], abs=0.2)
    assert spot["heading"] == pytest.approx(heading_of(whole.cameras[1].photo_to_plan), abs=0.05)
