import json

import pytest
from made_up_plans import SAMPLE_PLAN

import panoplan
from panoplan.runtime.atomic import write_atomic

CAMERA = {"photo": "a.jpg", "position": [0, 0, 1.5], "photo_to_plan": [[1, 0, 0], [0, 1, 0], [0, 0, 1]], "room": 0}


def test_a_plan_saved_elsewhere_is_the_same_plan_of_the_same_photos(tmp_path):
    plan = panoplan.load(SAMPLE_PLAN)
    again = panoplan.load(plan.export(tmp_path / "deep" / "home.json"))
    assert (again.area, again.unplaced) == (pytest.approx(62.98), plan.unplaced)
    assert [room.walls for room in again.rooms] == [room.walls for room in plan.rooms]
    assert [(camera.photo, camera.room) for camera in again.cameras] == [(c.photo, c.room) for c in plan.cameras]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "panoplan.plan/3"}, "upgrade panoplan"),
        ({"rooms": []}, "rooms"),
        ({"rooms": [{"floor": [[0, 0], [0, 1], [1, 0]], "camera_height": 1, "ceiling_height": 2}]}, "0: .*clockwise"),
        ({"cameras": [CAMERA | {"room": 5}]}, "camera 0 is in room 5"),
        ({"cameras": [CAMERA | {"photo_to_plan": [[0, 0, 0]] * 3}]}, "not a rotation"),
        ({"cameras": [CAMERA | {"photo": "a\0"}]}, "not a photo's path"),
    ],
)
def test_a_broken_plan_is_refused_by_name_with_the_cause(tmp_path, change, cause):
    with pytest.raises(panoplan.FormatError, match=f"plan.json: .*{cause}"):
        panoplan.load(write_atomic(tmp_path / "plan.json", json.dumps(json.loads(SAMPLE_PLAN.read_text()) | change)))
