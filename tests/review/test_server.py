"""What the server gives and takes, and what it refuses."""

import errno
import io
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import typer
from PIL import Image
from review.painted import EAST, NORTH, add_room, rewrite
from typer.testing import CliRunner

import panoplan
from panoplan.cli.review import review
from panoplan.formats.datasets.read import read_dataset
from panoplan.formats.reading import sha256_of
from panoplan.review import results, server
from panoplan.review.exports import Exports


def change(client, room, opened=None, **fields):
    opened = opened or client.get(room).json()
    return client.put(
        room, json={"version": opened["version"], "sketch": opened["sketch"] | {"status": "draft"} | fields}
    )


def test_the_list_puts_the_most_doubtful_first_and_says_what_it_passed_over(out, connect):
    add_room(out, "done", doubt=0.9, corrected=True)
    add_room(out, "older")
    shutil.copy(Path(__file__).parents[1] / "samples" / "plan-1.json", out / "plan.json")
    (out / "cut.json").write_text((out / "hall.json").read_text()[:200])
    (out / "other.json").write_text("[1, 2]")
    client, rooms = connect(out)
    assert list(rooms) == ["kitchen", "older", "upstairs/bed", "hall", "done"]
    assert sorted(note.split()[0] for note in client.get("/api/rooms").json()["notes"]) == ["cut.json", "plan.json"]


def test_only_the_servers_own_page_is_answered(out, connect):
    client, rooms = connect(out)
    room, before = rooms["hall"], (out / "hall.json").read_text()
    opened = client.get(room).json()
    body = {"version": opened["version"], "sketch": opened["sketch"] | {"name": "changed"}}
    wrong = [("Authorization", "", 401), ("Authorization", "Bearer x", 401), ("Host", "elsewhere.test", 403)]
    for header, value, status in [*wrong, ("Origin", "http://127.0.0.1:1", 403), ("Origin", "null", 403)]:
        assert client.put(room, json=body, headers={header: value}).status_code == status
        assert {client.get(path, headers={header: value}).status_code for path in ("/api/rooms", f"{room}/photo")} == {
            status
        }
    assert client.put(room, content=b" " * 5_000_000).status_code == 413
    del client.headers["Origin"]
    assert (client.put(room, json=body).status_code, client.get(room).status_code) == (403, 200)
    assert (out / "hall.json").read_text() == before
    page = client.get("/", headers={"Authorization": ""})
    assert (page.status_code, "default-src 'none'" in page.headers["Content-Security-Policy"]) == (200, True)


def test_nothing_is_served_by_its_path_or_through_a_link(out, connect, tmp_path):
    (out / "linked.json").symlink_to(add_room(tmp_path / "private", "study"))
    (out / "folder").symlink_to(tmp_path / "private")
    client, rooms = connect(out)
    assert len(rooms) == 3
    for path in (
        "/hall.json",
        "/api/rooms/hall",
        "/api/rooms/..%2fhall.json/photo",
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
        answer = client.get(f"{rooms['hall']}/photo")
        assert (answer.status_code, "password" in answer.text) == (422, False)


def test_moved_photos_are_found_and_turned_into_the_room_frame(out, connect, tmp_path):
    moved = (tmp_path / "photos").rename(tmp_path / "moved")
    client, rooms = connect(out)
    assert "--photos" in client.get(f"{rooms['hall']}/photo").json()["error"]
    client, rooms = connect(out, moved)
    pixels = np.array(Image.open(io.BytesIO(client.get(f"{rooms['hall']}/photo").content)))
    corner = round((np.arctan2(3, 2.5) / (2 * np.pi) + 0.5) * 2048)
    assert pixels[512, [corner - 20, corner + 20]] == pytest.approx(np.array([NORTH, EAST]), abs=12)


def test_only_an_accepted_room_is_a_label_and_undoing_restores_the_file(out, connect):
    rewrite(out / "kitchen.json", corrected=True)
    client, rooms = connect(out)
    before, opened = (out / "hall.json").read_text(), client.get(rooms["hall"]).json()
    for status, labels in (("draft", ["kitchen"]), ("accepted", ["hall", "kitchen"])):
        assert change(client, rooms["hall"], status=status, ceiling_height=3.0).json()["status"] == status
        assert panoplan.load(out / "hall.json").corrected
        assert [example.id for example in read_dataset(out).labelled] == labels
    change(client, rooms["hall"], **opened["sketch"])
    assert (out / "hall.json").read_text() == before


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
    before, walls = (out / "hall.json").read_text(), client.get(rooms["hall"]).json()["sketch"]["walls"]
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
    assert sorted(sketch["name"] for sketch in [now["sketch"], *now["aside"].values()]) == list(clients)
    later.delete(f"{rooms['hall']}/aside/{next(iter(now['aside']))}")
    assert len(later.get(rooms["hall"]).json()["aside"]) == 2


def test_a_failed_save_can_be_sent_again_and_so_can_one_that_worked(out, connect, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    client, rooms = connect(out)
    opened = client.get(rooms["hall"]).json()
    with monkeypatch.context() as patch:
        patch.setattr(results, "write_atomic", full)
        assert "No space" in change(client, rooms["hall"], opened, name="Hall").json()["error"]
    assert [change(client, rooms["hall"], opened, name="Hall").status_code for _ in range(2)] == [200, 200]
    assert panoplan.load(out / "hall.json").name == "Hall"


def test_exports_follow_their_room_and_other_files_are_left_alone(out, connect):
    room = panoplan.load(out / "upstairs/bed.json")
    own = [
        room.export(out / name, units="feet")
        for name in ("upstairs/bed.svg", "upstairs/bed.walls.jpg", "label_cor/upstairs/bed.txt")
    ]
    before = [path.read_bytes() for path in own]
    (out / "upstairs/bed.html").write_text("my own notes")
    client, rooms = connect(out)
    change(client, rooms["upstairs/bed"], ceiling_height=3.048)
    assert all(path.read_bytes() != content for path, content in zip(own, before, strict=True))
    assert ("10' 0" in own[0].read_text(), (out / "upstairs/bed.html").read_text()) == (True, "my own notes")

    room.photo.unlink()
    change(client, rooms["upstairs/bed"], name="Bedroom")
    (problem,) = client.post(f"{rooms['upstairs/bed']}/exports").json()["problems"]
    assert ("bed.walls.jpg.outdated" in problem, own[1].exists(), "Bedroom" in own[0].read_text()) == (
        True,
        False,
        True,
    )


def test_the_command_catches_up_after_a_crash_and_says_that_photos_moved(out, connect, monkeypatch, tmp_path):
    plan = panoplan.load(out / "hall.json").export(out / "hall.svg")
    with monkeypatch.context() as patch:
        patch.setattr(Exports, "renew", lambda *_: None)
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
    with pytest.raises(panoplan.FormatError, match="holds no rooms"):
        serve(tmp_path / "photos")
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
        higher = client.get(rooms[name]).json()["sketch"]["ceiling_height"] + 0.05
        assert change(client, rooms[name], status=status, ceiling_height=higher).status_code == 200
    corrections = {name: Path(f"out/{name}.json").read_text() for name in changed}

    assert run("train", "--labelled", "out", "-o", "mine", "--steps", 1, "--batch", 1)[0] == 0
    photos = json.loads(Path("mine/report.json").read_text())["photos"]
    assert photos["labelled"] + photos["validation"] == 2

    assert run("measure", "photos", "-o", "out", "--format", "json", "--model", "mine")[0] == 0
    assert {name: Path(f"out/{name}.json").read_text() for name in changed} == corrections
    assert panoplan.load(f"out/{untouched}.json").made_by.model_sha256 == sha256_of(Path("mine/model.onnx"))
