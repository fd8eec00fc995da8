"""Running a batch again. The network runs once, and its answer stands for every photo."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import panoplan
from panoplan.api import batch
from panoplan.inference.model import load_model
from panoplan.results import changes
from panoplan.runtime import threads


@pytest.fixture(scope="module")
def remembered():
    model, outputs = load_model(), []

    def run(photo):
        outputs[:] = outputs or [model.run(photo)]
        return outputs[0]

    return replace(model, run=run)


@pytest.fixture(autouse=True)
def one_photo(monkeypatch, tmp_path, remembered):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        batch, "load_model", lambda path, *_: replace(remembered, sha256=str(path or remembered.sha256))
    )
    Path("in").mkdir()
    shutil.copy(panoplan.DEMO_PHOTO, "in/hall.jpg")


def measured(photos="in", formats="svg", **settings):
    (outcome,) = panoplan.measure_all(photos, "out", formats=formats, **settings)
    assert outcome.refusal is None
    return outcome


def written():
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in Path("out").glob("[!.]*")}


def change_photo():
    with Path("in/hall.jpg").open("ab") as file:
        file.write(b"\0")


def correct():
    room = panoplan.load("out/hall.json")
    replace(room, layout=room.layout.scaled(2), corrected=True).export("out/hall.json")
    return 4 * room.area


def test_a_finished_photo_is_listed_and_its_files_are_left_alone(run):
    _, table, _ = run("measure", "in", "-o", "out")
    before = written()
    status, again, messages = run("measure", "in", "-o", "out")
    assert (status, again, written(), "Skipped 1 photo" in messages) == (0, table, before, True)


@pytest.mark.parametrize("settings", [{"camera_height": 1.5}, {"shape": "box"}, {"effort": 2}, {"model": "mine"}])
def test_another_model_or_setting_measures_again_under_the_same_name(settings):
    outcomes = measured(), measured(**settings), measured(**settings)
    assert ([outcome.skipped for outcome in outcomes], len(written())) == ([False, False, True], 2)


def test_another_photo_or_version_measures_again(monkeypatch):
    measured()
    change_photo()
    assert not measured().skipped
    monkeypatch.setattr("panoplan.inference.measurer.__version__", "99")
    assert not measured().skipped


def test_files_that_are_missing_are_made_from_the_room():
    measured()
    before, outcome = written(), measured(formats="svg,obj")
    assert (outcome.skipped, set(outcome.files)) == (True, set(Path("out").glob("[!.]*")))
    assert before.items() < written().items()


def test_exports_that_a_crash_left_behind_their_room_are_made_again_whatever_is_asked_for(monkeypatch):
    measured(formats="svg,csv", units="feet")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(changes, "write_atomic", stopping_after_the_json)
        measured(formats="json", camera_height=1.8)
    assert "estimated" in Path("out/hall.csv").read_text()
    outcome = measured(formats="json", camera_height=1.8)
    assert (outcome.skipped, "estimated" in Path("out/hall.csv").read_text()) == (True, False)
    assert f"{outcome.room.area / 0.3048**2:.0f} sq ft" in Path("out/hall.svg").read_text("utf-8")


def stopping_after_the_json(path, content):
    if path.suffix != ".json":
        raise KeyboardInterrupt
    path.write_bytes(content)


@pytest.mark.parametrize("settings", [{}, {"shape": "manhattan"}, {"model": "mine"}])
def test_measuring_again_without_a_taped_length_keeps_it(settings):
    taped = round(1.05 * measured().room.walls[1].length, 2)
    measured(wall=(1, taped))
    outcome = measured(**settings)
    assert (outcome.files[0].name, outcome.skipped) == ("hall.json", not settings)
    assert (outcome.room.walls[1].length, outcome.room.scale_from) == (pytest.approx(taped), "wall")
    assert f"wall 1={taped:g}" in outcome.notes[0]
    assert [known.wall for known in measured(wall=(0, taped)).room.known_lengths] == [0]


@pytest.mark.parametrize(
    ("file", "old", "new"), [("json", '"name": "', '"name": "My '), ("svg", "</svg>", "<g/></svg>")]
)
def test_a_file_that_was_edited_is_told_by_its_content_and_kept(file, old, new):
    measured()
    path, state = Path(f"out/hall.{file}"), Path(f"out/hall.{file}").stat()
    path.write_text(edited := path.read_text("utf-8").replace(old, new, 1), "utf-8")
    os.utime(path, ns=(state.st_atime_ns, state.st_mtime_ns))
    assert measured().skipped
    assert (measured(camera_height=1.2).files[0].name, path.read_text("utf-8")) == ("hall-2.json", edited)


def test_a_taped_length_that_gives_way_to_another_is_named():
    depth = measured(wall=(0, 4.5)).room.walls[1].length
    assert measured(wall=(0, 4.4)).notes == ()
    assert "no longer has the earlier wall 0=4.4." in measured(wall=(1, depth)).notes[0]


def test_a_wall_counts_beside_a_row_of_the_scales():
    Path("scales.csv").write_text("photo,camera_height\nhall.jpg,1.3\n")
    length = round(1.02 * measured(scales="scales.csv").room.walls[0].length, 2)
    room = measured(scales="scales.csv", wall=(0, length)).room
    assert (room.camera_height, room.walls[0].length) == pytest.approx((1.3, length))


def test_drawings_follow_the_units():
    for units in "metres", "feet", "metres":
        measured(units=units)
        assert ("m²" in Path("out/hall.svg").read_text("utf-8")) == (units == "metres")


def test_a_users_file_in_the_way_is_spared_and_the_stand_in_counts_as_finished():
    measured(formats="json")
    Path("out/hall.svg").write_text("mine")
    first, second = measured(), measured()
    assert (first.skipped, second.skipped, second.files[0].name) == (False, True, "hall-2.json")
    assert Path("out/hall.svg").read_text() == "mine"


def test_a_corrected_room_is_kept_whatever_the_settings_and_wherever_its_photo_has_moved():
    measured()
    area, before = correct(), written()
    Path("in").rename("moved")
    outcome = measured("moved", "svg,jpg", camera_height=1.2)
    assert (outcome.skipped, outcome.room.area) == (True, pytest.approx(area))
    assert (written()["hall.json"], "hall.walls.jpg" in written()) == (before["hall.json"], True)
    assert f"{area:.1f} m²" in Path("out/hall.svg").read_text("utf-8")


def test_a_new_photo_in_a_corrected_ones_place_is_measured_beside_it():
    measured()
    area = correct()
    change_photo()
    assert (measured().files[0].name, panoplan.load("out/hall.json").area) == ("hall-2.json", pytest.approx(area))


def test_photos_that_want_one_file_get_the_names_that_they_would_in_turn(monkeypatch):
    monkeypatch.setattr(threads, "core_count", lambda: 2)
    Path("in/horizonnet").mkdir()
    shutil.copy(panoplan.DEMO_PHOTO, "in/horizonnet/hall.jpg")
    first, second = panoplan.measure_all("in", "out", formats="horizonnet")
    assert (first.files[1], second.files[0]) == (Path("out/horizonnet/hall.json"), Path("out/horizonnet/hall-2.json"))


def test_a_rank_outside_the_world_is_wrong_usage(run, monkeypatch):
    monkeypatch.setenv("RANK", "1")
    status, _, messages = run("measure", "in", "-o", "out")
    assert (status, "WORLD_SIZE" in messages) == (2, True)
