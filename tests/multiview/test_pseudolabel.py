"""`panoplan pseudolabel`, on datasets that are written here from each format's own formulas."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from datasets.folders import photo, write
from PIL import Image

import panoplan
from benchmarks.labels import L_ROOM, Case
from panoplan.formats.mvl import encode_phi_coords, read_phi_coords
from panoplan.geometry.lines import turned_lines
from panoplan.geometry.pose import heading_of
from panoplan.geometry.rotation import about, about_z, quaternion_of
from panoplan.metrics.visible import visible_overlap

SEEN, TRUTH = Case(L_ROOM, 0.015, count=8).draw(0)
NAMES = [f"Demo_0_room0_{index}" for index in range(8)]
TO_OPTICAL = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])


def save(path, latitudes):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode_phi_coords(latitudes))


def optical(view, tilt):
    x, y = TRUTH.positions[view]
    return [x, 0.0, y], quaternion_of(TO_OPTICAL @ about_z(TRUTH.headings[view]) @ tilt @ TO_OPTICAL.T).tolist()


def write_mvl(root, tilt=None, unit=1, cam_h=1.5):
    tilt = np.eye(3) if tilt is None else tilt
    for view, name in enumerate(NAMES):
        position, quaternion = optical(view, tilt)
        pose = {"translation": [unit * value for value in position], "quaternion": quaternion}
        write(root / f"geometry_info/{name}.json", pose | ({"cam_h": cam_h} if cam_h else {}))
        save(root / f"labels/phi_coords/{name}.npz", turned_lines(TRUTH.latitudes[view], tilt.T, 1024))
        save(root.parent / f"estimates/{name}.npz", turned_lines(SEEN.latitudes[view], tilt.T, 1024))
    write(root / "scene_list__testing_set.json", {"Demo_0_room0": [f"{name}.jpg" for name in NAMES]})


def mean_iou(folder, names=NAMES, tilt=None):
    labels = (read_phi_coords(Path(folder) / f"{name}.npz") for name in names)
    level = (turned_lines(label, np.eye(3) if tilt is None else tilt, 1024) for label in labels)
    return np.mean([visible_overlap(*pair).iou_3d for pair in zip(level, TRUTH.latitudes, strict=True)])


@pytest.mark.parametrize(
    "how",
    [{}, {"tilt": about((1, 2, 0), 0.15)}, {"unit": 0.3, "cam_h": None}, {"unit": 4, "cam_h": 1}],
    ids=["level", "tilted", "odometry", "odometry at height 1"],
)
def test_an_mvl_dataset_is_labelled_in_each_photos_own_frame(run, how):
    write_mvl(Path("data/hm3d_mvl"), **how)
    status, table, _ = run("pseudolabel", "data", "--estimates", "data/estimates", "-o", "out")
    assert status == 0
    assert mean_iou("data/estimates", tilt=how.get("tilt")) < 0.94 < 0.955 < mean_iou("out", tilt=how.get("tilt"))
    scores = json.loads(Path("out/pseudolabels.json").read_text())["scores"]
    assert scores["labels"]["iou_3d"] == pytest.approx(mean_iou("out", tilt=how.get("tilt")), abs=0.003)
    assert f"{100 * scores['labels']['iou_2d']:.1f}" in table


def test_it_needs_no_torch_and_draws_every_method(tmp_path):
    write_mvl(tmp_path / "data")
    call = "panoplan.pseudolabel('data', 'out', estimates='estimates', recipe='released-code', cycles=3, pictures=True)"
    script = f"import sys, panoplan; sys.modules['torch'] = sys.modules['matplotlib'] = None; {call}"
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert mean_iou(tmp_path / "out") > 0.93
    with Image.open(tmp_path / "out/pictures/Demo_0_room0.png") as picture:
        assert picture.width == 4 * 520


def test_bad_frames_are_reported_and_the_rest_are_done(run):
    write_mvl(Path("data"))
    Path(f"estimates/{NAMES[0]}.npz").write_text("damaged")
    Path(f"estimates/{NAMES[1]}.npz").unlink()
    write(Path(f"data/geometry_info/{NAMES[2]}.json"), {"translation": [0, 0]})
    write(Path("data/scene_list__testing_set.json"), {"a": [*NAMES[:7], "../../escape"], "b": NAMES[7:]})
    status, _, messages = run("pseudolabel", "data", "--estimates", "estimates", "-o", "out")
    assert (status, sorted(path.stem for path in Path("out").glob("*.npz"))) == (1, NAMES[3:])
    assert all(cause in messages for cause in ("damaged", "No such file", "not an MVL pose", "not a frame's name"))
    assert f"{NAMES[7]}: no other view" in messages


def test_only_earlier_pseudo_labels_are_replaced(run):
    write_mvl(Path("data"))
    for out, status in (("out", 0), ("out", 0), ("estimates", 2), ("data/labels/phi_coords", 2)):
        assert run("pseudolabel", "data", "--estimates", "estimates", "-o", out)[0] == status
    assert mean_iou("data/labels/phi_coords") == pytest.approx(1)


def test_processes_share_the_rooms(run, monkeypatch):
    write_mvl(Path("data"))
    write(Path("data/scene_list__testing_set.json"), {"a": NAMES[:5], "b": NAMES[5:]})
    monkeypatch.setenv("WORLD_SIZE", "2")
    for rank, names in (("1", NAMES[5:]), ("0", NAMES)):
        monkeypatch.setenv("RANK", rank)
        run("pseudolabel", "data", "--estimates", "estimates", "-o", "out")
        assert sorted(path.stem for path in Path("out").glob("*.npz")) == names


def test_zind_in_both_of_its_forms(tmp_path):
    panoramas, unit = {}, 3.5
    for view, (at, heading) in enumerate(zip(TRUTH.positions, TRUTH.headings, strict=True)):
        place = {"translation": [-at[0] / unit, at[1] / unit], "rotation": -np.degrees(heading), "scale": 1.5 / unit}
        cos, sin = np.cos(np.radians(place["rotation"])), np.sin(np.radians(place["rotation"]))
        on_plan = np.array(L_ROOM) * (-1, 1) / unit
        vertices = (on_plan - place["translation"]) @ np.array([[cos, -sin], [sin, cos]]) / place["scale"]
        heights = {"camera_height": 1, "ceiling_height": 1.8}
        record = {"image_path": f"panos/pano_{view}.jpg", "layout_visible": {"vertices": vertices.tolist()}}
        panoramas[f"pano_{view}"] = record | heights | {"floor_plan_transformation": place}
        write(tmp_path / f"mvl/geometry_info/0001_pano_{view}.json", place | heights)
        save(tmp_path / f"estimates/0001_pano_{view}.npz", SEEN.latitudes[view])
    write(tmp_path / "raw/0001/zind_data.json", {"merger": {"floor_01": {"complete_room_01": {"part": panoramas}}}})
    for form in ("mvl", "raw"):
        result = panoplan.pseudolabel(tmp_path / form, tmp_path / "out", estimates=tmp_path / "estimates")
        assert mean_iou(tmp_path / "out", [f"0001_pano_{view}" for view in range(8)]) > 0.96
    assert result.scores["labels"].iou_3d > 0.96


def test_a_folder_with_tum_poses_is_sorted_into_rooms_and_storeys(tmp_path):
    lines = []
    for number, (across, up) in enumerate([(0, 0), (20, 0), (0, 2.9)]):
        for view in range(8):
            (x, _, z), quaternion = optical(view, np.eye(3))
            photo(tmp_path / f"photos/home/{number}{view}.png", 16)
            save(tmp_path / f"estimates/home/{number}{view}.npz", SEEN.latitudes[view])
            lines.append(" ".join(map(str, [f"{number}{view}", x + across, -up, z, *quaternion])))
    write(tmp_path / "photos/home/Poses.txt", "\n".join(lines))
    result = panoplan.pseudolabel(tmp_path / "photos", tmp_path / "out", estimates=tmp_path / "estimates")
    assert len(result.entropy) == 3
    assert all(mean_iou(tmp_path / "out/home", [f"{number}{view}" for view in range(8)]) > 0.955 for number in range(3))


def test_photos_with_no_poses_are_placed_first(tmp_path):
    photos = panoplan.render_rooms(tmp_path / "data", rooms=1, views=3, seed=5, shape="box")
    (tmp_path / "photos").mkdir()
    for path in (*photos, panoplan.DEMO_PHOTO):
        (tmp_path / "photos" / path.name).write_bytes(path.read_bytes())
    result = panoplan.pseudolabel(tmp_path / "photos", tmp_path / "out")
    assert (list(result.remarks), len(result.files)) == (["hotel-room"], 4)
    for path in photos:
        label, true = (np.load(tmp_path / folder / f"{path.stem}.npz") for folder in ("out", "data/labels/phi_coords"))
        assert visible_overlap(-label["phi_coords"], -true["phi_coords"]).iou_2d > 0.88
        assert np.median(label["votes"]) == 3


def test_a_room_with_one_photo_is_labelled_by_the_plan_of_its_home(tmp_path):
    result = panoplan.pseudolabel(panoplan.DEMO_HOME, tmp_path)
    plan = panoplan.fuse(panoplan.DEMO_HOME)
    lone = [room for room in plan.rooms if len(room.cameras) == 1 and room.placement != "loose"]
    assert lone
    for room in lone:
        camera = room.cameras[0]
        label, layout = np.load(tmp_path / f"{camera.photo.stem}.npz"), room.layout
        around = replace(layout, floor=layout.floor - camera.position[:2], camera_height=camera.position[2])
        planned = around.turned(-heading_of(camera.photo_to_plan)).boundary(1024).latitudes
        assert visible_overlap(-label["phi_coords"], planned).iou_2d > 0.95
        assert (label["votes"].max(), camera.photo.stem in result.remarks) == (2, False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--cycles", 3], "only the recipe"),
        (["--recipe", "released-code", "--cycles", -1], "0 to 100"),
        ([], "no such"),
    ],
)
def test_wrong_usage_exits_with_2(run, arguments, cause):
    status, _, messages = run("pseudolabel", "data", "-o", "out", *arguments)
    assert (status, cause in messages) == (2, True)


def test_evaluate_scores_boundaries_and_a_missing_one_scores_zero(run):
    write_mvl(Path("data"))
    status, output, _ = run("evaluate", "estimates", "data", "--json")
    assert (status, json.loads(output)["iou_3d"]) == (0, pytest.approx(mean_iou("estimates")))
    Path(f"data/labels/phi_coords/{NAMES[0]}.npz").rename("only.npz")
    Path(f"estimates/{NAMES[1]}.npz").unlink()
    save(Path(f"estimates/{NAMES[2]}.npz"), TRUTH.latitudes[2])
    status, output, messages = run("evaluate", "estimates", "data", "--json")
    assert (status, json.loads(output)["count"], "scores zero" in messages) == (1, 7, True)
    assert 0.75 < json.loads(output)["iou_3d"] < 6 / 7
