from collections import defaultdict
from itertools import combinations
from random import Random

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from traced import assert_labelled_exactly

import panoplan
from panoplan.formats.datasets import read_dataset
from panoplan.formats.plan_json import decode_plan
from panoplan.formats.poses import read_poses
from panoplan.formats.reading import read_json
from panoplan.geometry.rotation import about_z
from panoplan.render.homes import Wishes, stage_home
from panoplan.render.listings import survey_listing
from panoplan.render.samples import draw_view
from panoplan.render.scene import Category
from panoplan.render.tracer.trace import trace_maps
from panoplan.render.views import survey_home


def holes_of(room):
    """Each opening, and its line on the plan."""
    ring = shapely.LinearRing(room.floor)
    starts = np.cumsum([0, *room.layout_from((0, 0, 1)).wall_lengths])
    for hole in room.openings:
        yield hole, shapely.LineString([ring.interpolate(starts[hole.wall] + x) for x in (hole.start, hole.end)])


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.integers(1, 3))
def test_rooms_lie_a_wall_apart_and_their_doors_face_each_other(seed, storeys):
    home = stage_home(Random(seed), Wishes(storeys))
    for one, other in combinations(home.rooms, 2):
        wall = (
            home.thickness / 2 + one.site.facade if "outdoors" in (one.site.kind, other.site.kind) else home.thickness
        )
        assert (
            one.storey != other.storey or one.site.floor.distance(other.site.floor) > min(wall, home.thickness) - 1e-6
        )

    faces = defaultdict(list)
    for room in home.rooms:
        holes = list(holes_of(room))
        assert all(a.distance(b) > 0.04 for (_, a), (_, b) in combinations(holes, 2))
        for hole, line in holes:
            faces[hole.id].append((hole, line))
    assert all(hole.kind == "window" or hole.leads_to == "outside" for hole, _ in faces.pop(""))
    assert len(faces) == len(home.ways)
    for (front, line), (back, other_line) in faces.values():
        assert line.hausdorff_distance(other_line) < 0.45
        assert (front.kind, front.top, front.mechanism) == (back.kind, back.top, back.mechanism)
        assert {front.hinge, back.hinge} in ({None}, {"start", "end"})
        assert {front.swing, back.swing} in ({None}, {"in", "out"})

    reached = {i for i, room in enumerate(home.rooms) if any(each.kind == "stairs" for each in room.site.fixtures)} or {
        0
    }
    for _ in home.rooms:
        reached |= {room for way in home.ways if reached & set(way.rooms) for room in way.rooms}
    assert all(i in reached or room.site.kind == "storage" for i, room in enumerate(home.rooms))


def test_an_open_leaf_stands_at_its_labelled_hinge_and_can_be_shut():
    home, checked = stage_home(Random(0), Wishes(shut_share=0)), 0
    for way in home.ways:
        hole, door = way.doorway.hole, way.doorway.door
        if not (door and hole.opening.hinge and 1.3 < door.opened < 1.9):
            continue
        y = 0.4 if hole.opening.swing == "in" else -hole.depth - 0.4
        category, depth = trace_maps(hole.at.scene, hole.at.point(0, y, 1.5), about_z(hole.at.heading), 64)
        column = 48 if hole.opening.hinge == "end" else 16
        assert (category[16, column], depth[16, column] < 0.65) == (Category.DOOR_LEAF, True)
        looking_in = hole.at.point(0, 0.15, 1.5), about_z(hole.at.heading + np.pi), 64
        opened, shut = (
            trace_maps(scene, *looking_in)[1][16, 32] for scene in (hole.at.scene, home.with_door_shut(way))
        )
        assert shut < hole.depth + 0.16 < opened
        checked += 1
    assert checked >= 2


def test_the_labels_of_samples_are_what_their_rays_meet():
    views = [draw_view(f"test-{i}", width=192) for i in range(24)]
    for view in views:
        assert_labelled_exactly(view)
        assert view.maps.depth.min() > 0.1
    assert len({view.room.kind for view in views}) >= 6
    assert sum(view.room.ceiling.sloped for view in views) >= 3
    assert len({fixture.kind for view in views for fixture in view.room.fixtures}) >= 9
    assert (draw_view("test-0", width=192).pixels == views[0].pixels).all()


@pytest.mark.parametrize("home", range(6))
def test_stairs_climb_in_their_direction_to_a_well_in_the_floor_above(home):
    survey = survey_listing(0, home, storeys=2)
    rooms = survey.rooms + survey.unsurveyed
    (up, below), (down, above) = (
        next((each, room) for room in rooms for each in room.site.fixtures if each.leads == way)
        for way in ("up", "down")
    )
    assert (below.storey, above.storey) == (0, 1)
    assert shapely.Polygon(up.outline).buffer(0.01).contains(shapely.Polygon(down.outline))
    for room, stairs, reach, sign in (below, up, 0.95, 1), (above, down, -0.95, -1):
        x, y = room.site.stair_ends[0] + reach * np.array([np.cos(stairs.direction), np.sin(stairs.direction)])
        category, depth = trace_maps(room.scene, (x, y, room.elevation + 1), np.eye(3), 256)
        assert category[-1, 0] == Category.STAIRS
        assert 0 <= sign * (1.01 - depth[-1, 0]) < 0.45


def test_a_listing_has_a_photo_or_two_in_each_room_from_one_tripod():
    for home in range(6):
        survey = survey_listing(0, home)
        plan = survey.plan()
        assert {"bedroom", "bathroom", "living"} <= {room.kind for room in plan.rooms}
        assert (
            len({camera.position[2] for room in plan.rooms if room.kind != "bathroom" for camera in room.cameras}) == 1
        )
        for room in plan.rooms:
            assert 1 <= len(room.cameras) <= max(2, room.area / 10, room.perimeter / 8, len(room.uses))
            spots = shapely.points([camera.position[:2] for camera in room.cameras])
            assert shapely.Polygon(room.floor).buffer(-0.3).contains(spots).all()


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


def test_a_listing_of_two_storeys_has_a_folder_for_each_and_maps(run, tmp_path):
    assert run("render", "-o", "out", "--homes", 1, "--listing", "--storeys", 2, "--maps", "--width", 128)[0] == 0
    (home,) = (tmp_path / "out").iterdir()
    plan = decode_plan(read_json(home / "plan.json"), home / "plan.json")
    poses = read_poses(home / "poses.csv", sorted(home.glob("*/*.jpg"))).rows
    assert 2.5 < plan.storeys[1].elevation < 3.3
    for camera in plan.cameras:
        room, photo = plan.rooms[camera.room], camera.photo
        assert photo.parent.name == f"floor-{room.storey + 1}"
        lens = np.add(camera.position, (0, 0, plan.storeys[room.storey].elevation))
        assert poses[photo].pose.position == pytest.approx(lens, abs=1e-4)
        alone = panoplan.load(photo.parent / "rooms" / f"{photo.stem}.json")
        assert (alone.kind, len(alone.fixtures), alone.photo) == (room.kind, len(room.fixtures), photo)
        assert np.load(photo.parent / "maps" / f"{photo.stem}.npz")["category"].shape == (64, 128)


@pytest.mark.parametrize(
    "options",
    [
        ["--doorways"],
        ["--listing"],
        ["--homes", 1, "--style", "workshop"],
        ["--homes", 1, "--listing", "--views", 2],
        ["--homes", 1, "--storeys", 0],
        ["--furniture", "nowhere"],
        ["--test-rooms", 11],
    ],
)
def test_options_that_do_not_go_together_are_refused(run, tmp_path, options):
    assert run("render", "-o", "out", *options)[0] == 2
    assert not (tmp_path / "out").exists()
