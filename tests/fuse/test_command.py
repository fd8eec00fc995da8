import json
from dataclasses import replace
from pathlib import Path

import pytest

import panoplan
from panoplan.api import fusing
from panoplan.formats.poses import encode_poses


def test_a_folder_becomes_a_plan_and_what_does_not_fit_is_named(run, room, other_room):
    room.save(Path("home"))
    other_room.save(Path("home/stray"), 1)
    Path("home/cut.jpg").write_bytes(b"\xff\xd8")
    status, table, messages = run("fuse", "home", "-o", "out", "--ceiling-height", room.truth.rooms[0].ceiling_height)
    saved, plan = json.loads(Path("out/plan.json").read_text()), panoplan.load("out/plan.json")
    assert (status, saved["format"], plan.scale_from) == (1, "panoplan.plan/2", "ceiling_height")
    assert [camera["photo"] for camera in saved["cameras"]] == [f"../home/{n}.jpg" for n in (0, 1, 2, 3, "stray/0")]
    assert [room.placement for room in plan.rooms] == ["matched", "loose"]
    assert [left["photo"] for left in saved["unplaced"]] == ["../home/cut.jpg", "../home/stray/0.jpg"]
    truth = room.truth.with_cameras(replace(c, photo=Path(f"home/{n}.jpg")) for n, c in enumerate(room.truth.cameras))
    scores = panoplan.evaluate_plan(plan, truth)
    assert (scores.iou_2d > 0.9, abs(scores.total_area_error) < 0.06, scores.coverage) == (True, True, 1), scores
    assert f"{plan.area:.1f} m²" in table
    assert f"{plan.area:.1f} m²" in Path("out/plan.svg").read_text(encoding="utf-8")
    assert "Placed 4 of 6 photos" in messages


def test_a_file_of_poses_gives_the_frame_and_the_heights(run, room):
    room.save(Path("home"), 2)
    rows = {f"{index}.jpg": (pose, pose.position[2]) for index, pose in enumerate(room.poses[:2])}
    Path("poses.csv").write_text(encode_poses(rows))
    assert run("fuse", "home", "--poses", "poses.csv", "-o", "out", "--format", "json")[0] == 0
    assert [path.name for path in Path("out").glob("[!.]*")] == ["plan.json"]
    for camera, pose in zip(panoplan.load("out/plan.json").cameras, room.poses, strict=False):
        assert camera.position == pytest.approx(pose.position, rel=0.05, abs=0.08)  # two photos set the scale
        assert camera.photo_to_plan == pytest.approx(pose.photo_to_world, abs=0.02)


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["empty"], 1, "no photos found"),
        (["broken"], 1, "none of the photos can be used"),
        (["broken", "--poses", "nowhere.csv"], 1, "nowhere.csv"),
        (["broken", "--format", "bmp"], 2, "no format 'bmp'"),
        (["broken", "--wall", "0=4", "--wall", "0=3"], 2, "cannot both be right"),
        (["broken", "-o", "broken/0.jpg"], 2, "is a file"),
        (["many"], 2, "at most 2"),
    ],
)
def test_bad_input_is_refused_with_its_cause(run, monkeypatch, arguments, status, words):
    monkeypatch.setattr(fusing, "MAX_PHOTOS", 2)
    for folder, count in {"empty": 0, "broken": 1, "many": 3}.items():
        Path(folder).mkdir()
        for index in range(count):
            Path(folder, f"{index}.jpg").write_bytes(b"x")
    found, _, messages = run("fuse", *arguments)
    assert (found, words in messages, Path("panoplan-out").exists()) == (status, True, False)
