from itertools import combinations
from random import Random

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from panoplan.formats.datasets import read_dataset
from panoplan.formats.plan_json import decode_plan
from panoplan.formats.poses import read_poses
from panoplan.formats.reading import read_json
from panoplan.render.homes import stage_home
from panoplan.render.tracer.hierarchy import build_hierarchy, first_hit
from panoplan.render.views import survey_home


def holes_of(room):
    """Each opening, and its line on the plan."""
    ring = shapely.LinearRing(room.floor)
    starts = np.cumsum([0, *room.layout_from((0, 0, 1)).wall_lengths])
    for hole in room.openings:
        yield hole, shapely.LineString([ring.interpolate(starts[hole.wall] + x) for x in (hole.start, hole.end)])


@settings(max_examples=12)
@given(st.integers(0, 10**6))
def test_rooms_lie_a_wall_apart_and_all_are_joined_by_facing_doors(seed):
    home = stage_home(Random(seed))
    floors = [shapely.Polygon(room.floor) for room in home.rooms]
    assert 5 <= len(floors) <= 8
    assert all(a.distance(b) > home.thickness - 1e-6 for a, b in combinations(floors, 2))

    holes = [(i, *hole) for i, room in enumerate(home.rooms) for hole in holes_of(room)]
    for i, hole, line in holes:
        inner = any(j != i and floor.distance(line.centroid) < home.thickness + 0.01 for j, floor in enumerate(floors))
        facing = [other for j, other, at in holes if j != i and line.hausdorff_distance(at) < home.thickness + 1e-6]
        assert [(other.kind, other.top) for other in facing] == [(hole.kind, hole.top)] * inner
        assert not (inner and hole.kind == "window")
        assert sum(line.distance(at) < 1e-6 for j, _, at in holes if j == i) == 1

    reached = {0}
    for _ in floors:
        reached |= {room for doorway in home.doorways if reached & set(doorway.rooms) for room in doorway.rooms}
    assert len(reached) == len(floors)


@pytest.mark.parametrize("seed", range(3))
def test_one_sees_through_every_open_doorway(seed):
    home = stage_home(Random(seed))
    scene = home.rooms[0].scene
    solids = np.column_stack([scene.solids, np.zeros(len(scene.solids))])
    nodes = build_hierarchy(solids)
    for doorway in home.doorways:
        eye, beyond = doorway.place.point(0, 0.3, 1.4), doorway.place.point(0, -0.7, 1.4)
        assert first_hit(nodes, solids, eye, tuple(np.subtract(beyond, eye)), 0.6 + home.thickness, False)[1] == -1


def test_every_camera_stands_in_its_own_room():
    survey = survey_home(0, 0, views=2, doorways=True, one_height=True, rooms=5)
    plan = survey.plan()
    assert sum(station.in_doorway for station in survey.stations) == len(plan.cameras) - 10 >= 4
    assert len({camera.position[2] for camera in plan.cameras}) == 1
    for camera in plan.cameras:
        assert shapely.contains_xy(shapely.Polygon(plan.rooms[camera.room].floor), *camera.position[:2])


def test_a_homes_files_agree(run, tmp_path):
    assert run("render", "-o", "out", "--homes", 1, "--doorways", "--width", 128)[0] == 0
    (home,) = (tmp_path / "out").iterdir()
    plan, photos = decode_plan(read_json(home / "plan.json"), home / "plan.json"), sorted(home.glob("*.jpg"))
    poses = read_poses(home / "poses.csv", photos).rows
    assert sorted(camera.photo for camera in plan.cameras) == photos
    for camera in plan.cameras:
        assert poses[camera.photo].pose.position == pytest.approx(camera.position, abs=1e-4)
        assert poses[camera.photo].pose.photo_to_world == pytest.approx(camera.photo_to_plan, abs=1e-4)
    dataset = read_dataset(tmp_path / "out")
    assert not dataset.problems
    assert sum(example.label is not None for example in dataset.examples) == len(plan.rooms)
    assert run("evaluate", "out", "out")[0] == 0


@pytest.mark.parametrize("options", [["--doorways"], ["--homes", 1, "--style", "workshop"], ["--test-rooms", 11]])
def test_options_that_do_not_go_together_are_refused(run, tmp_path, options):
    assert run("render", "-o", "out", *options)[0] == 2
    assert not (tmp_path / "out").exists()
