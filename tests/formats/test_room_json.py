import json
from pathlib import Path

import pytest
from hypothesis import given
from made_up import BOX, OPENINGS, layout_of, layouts, room_of

import panoplan
from panoplan.formats.plan_json import encode_plan
from panoplan.formats.room_json import decode_room, encode_room
from panoplan.geometry.rotation import about
from panoplan.plan.plan import Plan
from panoplan.runtime.atomic import write_atomic

SAMPLES = Path(__file__).parents[1] / "samples"


@given(layouts())
def test_writing_then_reading_gives_the_same_room(layout):
    room, path = room_of(layout, photo_to_room=about((1, 2, 3), 0.4)), Path("out/kitchen.json")
    again = decode_room(json.loads(encode_room(room, path)), path)
    assert again.floor == pytest.approx(room.floor, abs=1e-7)
    assert again.photo_to_room == pytest.approx(room.photo_to_room, abs=1e-7)
    assert again.photo == Path("kitchen.jpg").resolve()


def part_like(written, stored):
    """Without the fields that have been added since `stored` was."""
    if isinstance(stored, dict):
        return {key: part_like(written[key], value) for key, value in stored.items()}
    return [part_like(*pair) for pair in zip(written, stored, strict=True)] if isinstance(stored, list) else written


@pytest.mark.parametrize("name", ["room-1", "room-1-taped", "plan-1", "plan-1-taped"])
def test_a_stored_file_of_format_1_opens_whole(name):
    path, encode = SAMPLES / f"{name}.json", encode_room if "room" in name else encode_plan
    stored = json.loads(path.read_text())
    assert figures_in(part_like(json.loads(encode(panoplan.load(path), path)), stored)) == pytest.approx(
        figures_in(stored), abs=2e-7
    )


def figures_in(content):
    parts = content.items() if isinstance(content, dict) else content
    return (
        [leaf for part in parts for leaf in figures_in(part)] if isinstance(content, dict | list | tuple) else [content]
    )


@pytest.mark.parametrize(("name", "known"), [("room-1-taped", "wall 1=3.3"), ("plan-1-taped", "ceiling_height=2.8")])
def test_a_file_of_format_1_keeps_its_known_length_when_it_is_given_another(name, known):
    saved = panoplan.load(SAMPLES / f"{name}.json")
    (before,) = Plan.of(saved).rooms
    (after,) = Plan.of(panoplan.rescale(saved, wall=(0, round(1.02 * before.walls[0].length, 2)))).rooms
    assert (str(after.known_lengths[0]), len(after.known_lengths), after.warnings) == (known, 2, ())
    assert after.ranges.variances[0] < before.ranges.variances[0]


def test_the_file_holds_the_documented_fields(tmp_path):
    room = room_of(layout_of(openings=OPENINGS), tmp_path / "photos" / "küche [1,\n2].jpg")
    saved = json.loads(encode_room(room, tmp_path / "out" / "kitchen.json"))
    assert (saved["format"], saved["photo"]) == ("panoplan.room/1", "../photos/küche [1,\n2].jpg")
    assert (saved["area"], saved["camera_height"], saved["ceiling_height"]) == (20, 1.6, 2.8)
    door = {"kind": "door", "start": 0.4, "end": 1.3, "bottom": 0.0, "top": 2.03}
    assert saved["walls"][0] == {"id": "w0", "length": 5, "length_range": [5, 5], "seen": True, "openings": [door]}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "panoplan.room/3"}, "upgrade panoplan"),
        ({"format": None}, "not a panoplan room"),
        ({"floor": [BOX[i] for i in (0, 2, 1, 3)]}, "crosses itself"),
        ({"floor": BOX[::-1]}, "clockwise"),
        ({"floor": [*BOX, BOX[0]]}, "no length"),
        ({"floor": [[0, 0], [1, 0], [float("nan"), 1]]}, r"floor\[2\]"),
        ({"camera_height": "tall"}, "camera_height"),
        ({"ceiling_height": 1}, "not above the camera"),
        ({"photo_to_room": [[-1, 0, 0], [0, 1, 0], [0, 0, 1]]}, "not a rotation"),
        ({"walls": [{}]}, "4 corners but 1 walls"),
    ],
)
def test_a_broken_room_is_refused_by_name_with_the_cause(tmp_path, change, cause):
    least = {"format": "panoplan.room/1", "floor": BOX, "camera_height": 1.6, "ceiling_height": 2.8}
    assert panoplan.load(write_atomic(tmp_path / "room.json", json.dumps(least))).area == 20
    with pytest.raises(panoplan.FormatError, match=f"room.json: .*{cause}"):
        panoplan.load(write_atomic(tmp_path / "room.json", json.dumps(least | change)))


def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    path = write_atomic(tmp_path / "room.json", "old")
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        write_atomic(path, "new")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("room.json", "old")]
