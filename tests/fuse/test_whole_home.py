"""A rendered home of seven rooms with one photo in each, through the shipped network."""

import numpy as np
import pytest
from PIL import Image

import panoplan
from panoplan.formats.poses import encode_poses
from panoplan.fusion.faces import Faces
from panoplan.render.listings import survey_listing


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    survey, folder = survey_listing(3, 10), tmp_path_factory.mktemp("home")
    for station in survey.stations:
        Image.fromarray(survey.photograph(station, 1024).pixels).save(folder / f"{station.name}.jpg", quality=92)
    rows = {f"{at.name}.jpg": (at.pose, at.eye[2]) for at in survey.stations}
    (folder / "poses.csv").write_text(encode_poses(rows))
    return folder, survey.plan(folder)


def test_with_poses_it_is_the_true_building(home):
    folder, truth = home
    plan = panoplan.fuse(folder, poses=folder / "poses.csv")
    scores = panoplan.evaluate_plan(plan, truth)
    assert (scores.placed_rightly, scores.rooms_found) == (7, 7)
    assert scores.iou_2d > 0.93
    assert scores.size_error < 0.015
    assert scores.coverage > 0.7
    assert scores.range_width < 0.2
    assert scores.openings_f1 > 0.8
    found, true = (Faces([room.floor for room in each.rooms]).backing.gap for each in (plan, truth))
    assert np.median(found) == pytest.approx(np.median(true), abs=0.04)


def test_without_poses_every_room_is_drawn_and_none_is_surely_in_the_wrong_place(home):
    folder, truth = home
    plan = panoplan.fuse(folder, camera_height=float(np.median([each.position[2] for each in truth.cameras])))
    scores = panoplan.evaluate_plan(plan, truth)
    assert (len({camera.room for camera in plan.cameras}), scores.sure_but_wrong) == (7, 0)
    assert plan.area + plan.loose_area == pytest.approx(truth.area, rel=0.05)
    assert scores.placed_rightly >= 4
    assert scores.room_iou_2d > 0.9
