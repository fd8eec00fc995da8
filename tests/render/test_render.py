from random import Random

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from traced import assert_labelled_exactly

import panoplan
from panoplan.formats import mvl
from panoplan.formats.datasets import read_dataset
from panoplan.formats.reading import read_json
from panoplan.geometry.layout import Layout, signed_area
from panoplan.geometry.sphere import column_longitudes, direction_of
from panoplan.render import rooms
from panoplan.render.shapes import SHARES, draw_floor
from panoplan.render.views import survey_room


@given(st.integers(0, 10**6), st.sampled_from(list(SHARES)))
def test_floors_are_simple_counter_clockwise_and_of_their_shape(seed, shape):
    floor = draw_floor(Random(seed), shape)
    assert shapely.Polygon(floor).is_valid
    assert signed_area(floor) > 0
    counts = {"box": [4], "L": [6], "T": [8], "U": [8], "partitioned": [8, 12], "winged": [6, 8]}
    assert len(floor) in counts.get(shape, [len(floor)])
    assert (np.abs(Layout(floor, 1, 2).edges).min(1) > 1e-6).any() == (shape == "slanted")


@settings(max_examples=40)
@given(st.integers(0, 10**6))
def test_cameras_stand_in_the_room_and_openings_fit_their_walls(seed):
    room = rooms.stage_room(Random(seed))
    layout = room.layout_from(room.draw_eye(Random(seed)))
    assert layout.cast(column_longitudes(64))[0].min() >= rooms.WALL_CLEARANCE
    for opening in layout.openings:
        assert 0 < opening.start < opening.end < layout.wall_lengths[opening.wall]
        assert 0 <= opening.bottom < opening.top < layout.ceiling_height


@pytest.mark.parametrize("shape", SHARES)
def test_labels_lie_on_the_surfaces_that_are_traced(shape):
    survey = survey_room(0, list(SHARES).index(shape), 1, shape)
    assert_labelled_exactly(survey.photograph(survey.stations[0], 32, maps=128))


def test_the_dataset_repeats_from_its_seed_and_its_labels_agree(run, tmp_path):
    assert run("render", "-o", "a", "--rooms", 2, "--views", 2, "--width", 128, "--shape", "l")[0] == 0
    (again,) = panoplan.render_rooms(tmp_path / "b", rooms=1, width=128, shape="L")
    (other,) = panoplan.render_rooms(tmp_path / "b", rooms=1, width=128, shape="L", seed=1)
    photos = sorted((tmp_path / "a" / "img").iterdir())
    assert photos[0].read_bytes() == again.read_bytes() != other.read_bytes()
    assert [Image.open(photo).size for photo in photos] == [(128, 64)] * 4
    assert panoplan.evaluate("a/label_cor", "a/rooms").iou_3d > 0.9999

    labels = [panoplan.load(f"a/rooms/{photo.stem}.json") for photo in photos[:2]]
    views = [dict(np.load(f"a/views/{photo.stem}.npz")) for photo in photos[:2]]
    assert labels[0].floor + views[0]["position"][:2] == pytest.approx(
        labels[1].floor + views[1]["position"][:2], abs=1e-6
    )
    in_photo = Layout(labels[0].floor @ views[0]["photo_to_room"][:2, :2], views[0]["position"][2], 3)
    assert views[0]["floor_latitude"] == pytest.approx(in_photo.boundary(128).floor_latitude, abs=1e-6)


def test_the_mvl_files_put_every_view_on_the_same_walls_and_are_not_taken_for_labels(run, tmp_path):
    options = "--views", 2, "--width", 128, "--shape", "partitioned", "--style", "workshop", "--one-height"
    assert run("render", "-o", "a", "--rooms", 2, "--test-rooms", 1, *options)[0] == 0
    assert run("render", "-o", "a", "--rooms", 1, "--seed", 1, *options)[0] == 0
    root = tmp_path / "a"
    training, testing = (read_json(root / f"scene_list__{name}_set.json") for name in ("training", "testing"))
    assert list(training) == ["s0_room00000", "s1_room00000"]
    assert testing == {"s0_room00001": ["s0_room00001_000", "s0_room00001_001"]}

    walls = shapely.LinearRing(survey_room(0, 1, 1, "partitioned", "workshop").rooms[0].floor)
    for frame in testing["s0_room00001"]:
        camera = mvl.decode_geometry(read_json(root / "geometry_info" / f"{frame}.json"))
        floor_line = mvl.read_phi_coords(root / "labels" / "phi_coords" / f"{frame}.npz")[1]
        rays = direction_of(column_longitudes(1024), floor_line) @ camera.pose.photo_to_world.T
        feet = camera.pose.position + rays * camera.camera_height / -rays[:, 2:]
        assert shapely.distance(walls, shapely.points(feet[:, :2])).max() < 1e-3

    dataset = read_dataset(root)
    assert (sum(example.label is not None for example in dataset.examples), len(dataset.problems)) == (6, 0)
    assert run("evaluate", "a", "a")[0] == 0


def test_a_damaged_scene_list_is_kept_and_nothing_is_rendered(run, tmp_path):
    (tmp_path / "scene_list__testing_set.json").write_text("[1]")
    status, _, error = run("render", "-o", ".", "--rooms", 1)
    assert (status, "scene_list__testing_set.json" in error) == (1, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["[1]"]


@pytest.mark.parametrize("shape", ["partitioned", "winged"])
def test_a_survey_sees_nearly_all_of_a_room_that_one_view_cannot(shape):
    shares = []
    for room in range(5):
        survey = survey_room(0, room, 6, shape, one_height=True)
        assert survey.stations[:2] == survey_room(0, room, 2, shape, one_height=True).stations
        assert len({station.eye[2] for station in survey.stations}) == 1
        longitudes, seen = column_longitudes(720), []
        for station in survey.stations:
            ranges = survey.rooms[0].layout_from(station.eye).cast(longitudes)[0]
            seen.append(shapely.Polygon(ranges[:, None] * direction_of(longitudes, 0.0)[:, :2] + station.eye[:2]))
        area = signed_area(survey.rooms[0].floor)
        shares.append((np.mean(shapely.area(seen)) / area, shapely.union_all(seen).area / area))
    alone, together = np.mean(shares, 0)
    assert alone < 0.75
    assert together > 0.97


def test_the_workshop_is_drawn_only_when_asked_for(monkeypatch):
    fitted = []
    monkeypatch.setattr(rooms, "fit_out_workshop", fitted.append)
    for seed in range(30):
        rooms.stage_room(Random(seed))
    assert not fitted
    rooms.stage_room(Random(0), style="workshop")
    assert len(fitted) == 1
