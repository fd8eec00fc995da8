import shutil

import numpy as np
import pytest
from datasets.folders import is_wing, label_cor, pair, photo, result, write
from made_up import BOX, OPENINGS, WING, layout_of

from panoplan.errors import FormatError
from panoplan.formats.datasets import read_dataset
from panoplan.formats.label_cor import encode_label_cor
from panoplan.geometry.corners import Corners
from panoplan.geometry.rotation import about, about_z


def test_plain_photos_have_their_top_subfolder_as_home(tmp_path):
    for name in ("oak/up/a.jpg", "oak/a.jpg", "oak/a.png", "test/a.jpg", "pano_1.jpg", ".hidden/a.jpg"):
        photo(tmp_path / name)
    write(tmp_path / "oak/notes.json", {"camera": "Theta"})
    dataset = read_dataset(tmp_path)
    homes = {"oak/up/a": "oak", "oak/a.jpg": "oak", "oak/a.png": "oak", "test/a": "test", "pano_1": ""}
    assert {e.id: e.home for e in dataset.examples} == homes
    assert {(e.split, e.label, e.aligned) for e in dataset.examples} == {(None, None, False)}
    assert (dataset.format, dataset.problems) == ("photos", ())
    assert dataset.passed_over == {"not a photo": 1, "hidden or system": 1}


@pytest.mark.parametrize("given", [".", "img", "label_cor"])
def test_a_pair_is_read_at_each_photos_own_size(tmp_path, given):
    pair(tmp_path, "oak/a.1", width=2048)
    pair(tmp_path, "elm/a.1", WING[::-1], width=512)
    photo(tmp_path / "img/b.png")
    dataset = read_dataset(tmp_path / given)
    assert (dataset.format, dataset.problems, dataset.passed_over) == ("label_cor", (), {})
    assert [(e.id, e.home) for e in dataset.labelled] == [("elm/a.1", "elm"), ("oak/a.1", "oak")]
    for label in (e.label for e in dataset.labelled):
        assert is_wing(label)
        assert (label.photo_to_level, label.camera_height, label.openings) == (None, None, None)


def shifted(text):
    points = np.array(text.split(), float).reshape(-1, 2)
    points[3, 0] += 12
    return "\n".join(f"{x} {y}" for x, y in points)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (label_cor([BOX[i] for i in (0, 2, 1, 3)]), "corner 1 to corner 2 meets the wall from corner 3 to corner 4"),
        (label_cor([(1, 1), (4, 1), (4, 3), (1, 3)]), "the camera is outside the room"),
        (label_cor([(-0.001, -1), (4, -1), (4, 3), (-0.001, 3)]), "camera is on the wall from corner 4 to corner 1"),
        (label_cor([*BOX, BOX[0]]), "corner 5 to corner 1 has no length"),
        (shifted(label_cor(BOX)), "corner 2 has its floor point 12 px beside"),
        ("", "it has 0 points"),
    ],
    ids=["crossed", "outside", "on a wall", "repeated", "leaning", "empty"],
)
def test_a_bad_label_is_reported_and_its_photo_kept(tmp_path, text, cause):
    pair(tmp_path, "bad")
    pair(tmp_path, "good")
    file = write(tmp_path / "label_cor/bad.txt", text)
    dataset = read_dataset(tmp_path)
    assert [(e.id, bool(e.label)) for e in dataset.examples] == [("bad", False), ("good", True)]
    assert [(p.file, cause in p.cause) for p in dataset.problems] == [(file, True)]
    unread = read_dataset(tmp_path, labels=False)
    assert (len(unread.examples), unread.labelled, unread.problems) == (2, (), ())


def test_a_label_that_does_not_fit_its_photo_is_reported(tmp_path):
    photo(pair(tmp_path, "a"), 2048)
    photo(pair(tmp_path, "b"), 1024, 256)
    pair(tmp_path, "c").unlink()
    pair(tmp_path, "d").write_text("cut short")
    photo(pair(tmp_path, "e").with_suffix(".jpg"))
    causes = ["multiply them by 2", "1024 x 256", "no photo", "cannot be read", "e.jpg and e.png"]
    for problem, cause in zip(read_dataset(tmp_path).problems, causes, strict=True):
        assert cause in problem.cause


def test_nothing_usable_is_refused(tmp_path):
    file = write(tmp_path / "notes.txt", "")
    for given, cause in ((tmp_path, "no photos"), (tmp_path / "gone", "no such folder"), (file, "a file")):
        with pytest.raises(FormatError, match=cause):
            read_dataset(given)


def test_only_corrected_rooms_are_labels_and_only_given_scales_are_known(tmp_path):
    tilt, layout = about((1, 2, 0), 0.3) @ about_z(1), layout_of(WING, openings=OPENINGS)
    photos = {name: photo(tmp_path / f"photos/{name}.jpg") for name in "abc"}
    result(tmp_path / "out/oak/a.json", photos["a"], layout, corrected=True, photo_to_room=tilt)
    result(tmp_path / "out/oak/b.json", photos["b"], corrected=True, scale_from="estimated")
    result(tmp_path / "out/oak/c.json", photos["c"])
    photo(tmp_path / "out/oak/a.walls.jpg")
    write(tmp_path / "out/label_cor/oak/c.txt", label_cor())
    dataset = read_dataset(tmp_path / "out")
    a, b, c = dataset.examples
    assert (dataset.format, dataset.passed_over["room not corrected by a person"]) == ("results", 1)
    assert (a.id, a.home, a.photo, a.aligned) == ("oak/a", "oak", photos["a"], False)
    assert (a.label.camera_height, b.label.camera_height, c.label) == (1.6, None, None)
    assert is_wing(a.label)
    door = a.label.layout(about_z(2) @ tilt).scaled(1.6).openings[0]
    assert (door.kind, door.wall, door.start, door.top) == ("door", 0, pytest.approx(0.4), pytest.approx(2.03))
    assert [bool(e.label) for e in read_dataset(tmp_path).examples] == [True, True, False]


def test_moved_photos_are_found_by_content(tmp_path):
    for home in ("elm", "oak"):
        result(tmp_path / f"out/{home}/hall.json", photo(tmp_path / f"photos/{home}/hall.jpg"), corrected=True)
    moved = shutil.move(tmp_path / "photos", tmp_path / "moved")
    with pytest.raises(FormatError, match=r"has moved.*--photos"):
        read_dataset(tmp_path / "out")
    photo(tmp_path / "photos/elm/hall.jpg", 512)
    found = read_dataset(tmp_path / "out", moved).labelled
    assert [e.photo for e in found] == [moved / "elm/hall.jpg", moved / "oak/hall.jpg"]


def test_a_room_that_was_cut_short_is_reported(tmp_path):
    result(tmp_path / "a.json", photo(tmp_path / "a.jpg"), corrected=True)
    write(tmp_path / "a.json", (tmp_path / "a.json").read_text()[:200])
    assert "not valid JSON" in read_dataset(tmp_path).problems[0].cause


@pytest.mark.parametrize("given", [".", "img"])
def test_an_exported_guess_is_not_a_label(tmp_path, given):
    room = result(tmp_path / "guess.json", pair(tmp_path, "guess"))
    write(tmp_path / "label_cor/guess.txt", encode_label_cor(Corners.of(room.layout, np.eye(3))))
    result(tmp_path / "drawn.json", pair(tmp_path, "drawn"), layout_of(BOX))
    assert [e.id for e in read_dataset(tmp_path / given).labelled] == ["drawn"]


@pytest.mark.parametrize("given", [".", "img"])
def test_rendered_rooms_are_exact(tmp_path, given):
    for name in ("s0_room00000_000", "s0_room00000_001"):
        small, layout = photo(pair(tmp_path, name), 256), layout_of(WING, openings=OPENINGS)
        result(tmp_path / f"rooms/{name}.json", small, layout, made_by=None, photo_to_room=about_z(1))
    dataset = read_dataset(tmp_path / given)
    assert (dataset.format, dataset.problems, len(dataset.examples)) == ("rendered", (), 2)
    for e in dataset.examples:
        assert (e.home, e.aligned, e.label.camera_height, len(e.label.openings)) == ("s0_room00000", True, 1.6, 3)
        assert is_wing(e.label)
    assert not read_dataset(tmp_path / given, labels=False).labelled
