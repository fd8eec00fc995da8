import json
from pathlib import Path

import numpy as np
import pytest
from datasets.folders import matterport_label, write
from made_up import BOX, WING, layout_of, room_of

from panoplan.formats.horizonnet import encode_horizonnet
from panoplan.formats.label_cor import encode_label_cor
from panoplan.formats.room_json import encode_room
from panoplan.geometry.corners import Corners
from panoplan.geometry.rotation import about_z
from panoplan.runtime.atomic import write_atomic


def label(name, layout):
    corners = Corners.of(layout, np.eye(3))
    write_atomic(Path(name), encode_label_cor(corners) if name.endswith("txt") else encode_horizonnet(corners))


def scored(run, *arguments):
    status, output, messages = run("evaluate", *(arguments or ("guess", "truth")), "--json")
    return status, json.loads(output), messages


def test_every_format_scores_one_against_the_same_room_whatever_its_scale_and_frame(run):
    layout = layout_of().turned(0.4)
    for name in "abc":
        label(f"truth/valid/label_cor/{name}.txt", layout)
    label("guess/label_cor/a.txt", layout)
    label("guess/horizonnet/valid/B.json", layout)
    room = room_of(layout_of().scaled(0.7), photo_to_room=about_z(-0.4))
    write_atomic(Path("guess/valid/img/c.json"), encode_room(room, Path("c.json")))
    status, result, _ = scored(run)
    assert (status, result["count"]) == (0, 3)
    assert (result["iou_2d"], result["iou_3d"]) == pytest.approx((1, 1), abs=1e-4)
    assert "100.00%" in run("evaluate", "guess", "truth")[1]


@pytest.mark.parametrize(
    ("file", "split"), [("label/{}.json", "split/test.txt"), ("label_data/{}_label.json", "mp3d_test.txt")]
)
def test_matterport_labels_and_lgt_nets_predictions_are_scored(run, file, split):
    for name in "h_a", "h_b", "h_c":
        write(Path("truth", file.format(name)), matterport_label((3, 0, 4, 1, 2, 5)))
    write(Path("truth", split), "h a\nh b\n")
    write(Path("guess/h_a_pred.json"), matterport_label(y=1.6))
    write(Path("guess/h_a_vp.txt"), "0 0 1")
    label("guess/image/h_b.json", layout_of(WING))
    status, result, _ = scored(run, "guess", Path("truth", split))
    assert (status, result["count"], result["iou_3d"]) == (0, 2, pytest.approx(1, abs=1e-4))
    _, result, _ = scored(run)
    assert (result["count"], len(result["failed"]), result["bad_labels"]) == (3, 1, [])


def test_panoannotators_label_is_that_of_its_folders_photo(run):
    for room in "hall", "bed":
        write(Path(f"truth/{room}/label.json"), matterport_label())
        label(f"guess/{room}/color.json", layout_of(WING))
    status, result, _ = scored(run)
    assert (status, result["count"], result["iou_3d"]) == (0, 2, pytest.approx(1, abs=1e-4))


def test_two_files_are_compared_whatever_their_names(run):
    label("inner.json", layout_of([(-2, -1.5), (2, -1.5), (2, 2.5), (-2, 2.5)], ceiling_height=3))
    label("outer.txt", layout_of(ceiling_height=2.5))
    assert scored(run, "inner.json", "outer.txt")[1]["iou_3d"] == pytest.approx(40 / 58, abs=1e-4)


def test_a_corner_that_crosses_the_seam_costs_next_to_nothing(run):
    diamond = layout_of([(0, -2), (2, 0), (0, 2), (-2, 0)])
    label("guess/a.txt", diamond.turned(np.radians(0.1)))
    label("truth/a.txt", diamond.turned(np.radians(-0.1)))
    assert scored(run)[1]["iou_3d"] > 0.995


def test_a_missing_or_broken_prediction_scores_zero_and_is_reported(run):
    for name in ("truth/a.txt", "truth/b.txt", "truth/c.txt", "truth/d.txt", "guess/a.txt", "guess/spare.txt"):
        label(name, layout_of())
    write_atomic(Path("guess/c.json"), "{")
    label("guess/d.txt", layout_of([BOX[i] for i in (0, 2, 1, 3)]))
    status, result, messages = scored(run)
    assert (status, result["count"], len(result["failed"])) == (1, 4, 3)
    assert result["iou_3d"] == pytest.approx(0.25)
    assert "b.txt: there is no prediction" in messages
    assert "c.json: not valid JSON" in messages


def test_a_label_that_crosses_itself_is_reported_and_counted(run):
    for name in ("truth/a.txt", "guess/a.txt", "guess/b.txt"):
        label(name, layout_of())
    label("truth/b.txt", layout_of([BOX[i] for i in (0, 2, 1, 3)]))
    status, result, messages = scored(run)
    assert (status, result["count"], len(result["bad_labels"])) == (1, 1, 1)
    assert "b.txt: its outline crosses itself" in messages


def test_a_label_with_the_camera_outside_is_flagged(run):
    label("guess/a.txt", layout_of())
    label("truth/a.txt", layout_of([(1, 1), (4, 1), (4, 3), (1, 3)]))
    _, result, messages = scored(run)
    assert len(result["flagged"]) == 1
    assert "a.txt: the camera is outside" in messages


def test_one_homes_prediction_is_never_scored_against_anothers_label(run):
    for name in ("truth/flat/hall.txt", "truth/loft/hall.txt", "guess/flat/hall.txt"):
        label(name, layout_of())
    assert [score["iou_2d"] for score in scored(run)[1]["scores"]] == pytest.approx([1, 0])
    label("other/barn/hall.txt", layout_of())
    label("one/loft/hall.txt", layout_of())
    assert scored(run, "other", "one")[1]["iou_2d"] == 0
    label("loose/hall.txt", layout_of())
    assert "several files share its name" in scored(run, "loose", "truth")[2]


def test_a_folder_that_is_not_there_is_wrong_usage(run):
    status, _, messages = run("evaluate", "guess", "truth")
    assert (status, "guess: no such file" in messages) == (2, True)


def room_file(name, floor=BOX, factor=1, **fields):
    sizes = {
        "floor": (factor * np.array(floor)).tolist(),
        "camera_height": 1.6 * factor,
        "ceiling_height": 2.8 * factor,
    }
    write_atomic(Path(name), json.dumps({"format": "panoplan.room/1"} | sizes | fields))


@pytest.mark.parametrize("floor", [WING[::-1], [*WING, WING[0]], [WING[0], *WING[::-1]]])
def test_a_room_file_may_run_clockwise_or_close_its_ring(run, floor):
    room_file("odd.json", floor, scale_from="wall")
    room_file("plain.json", WING, scale_from="wall")
    for pair in (("odd.json", "plain.json"), ("plain.json", "odd.json")):
        status, result, _ = scored(run, *pair)
        assert (status, list(result["by_corners"])) == (0, ["6"])
        assert (result["iou_3d"], result["wall_length_error_m"]) == pytest.approx((1, 0))


def test_errors_are_given_in_metres_only_where_the_truth_has_a_true_scale(run):
    room_file("guess/a.json", layout_of().turned(np.pi / 2).floor, 1.1, photo_to_room=about_z(np.pi / 2).tolist())
    room_file("truth/a.json", scale_from="camera_height")
    result = scored(run)[1]
    assert (result["area_error"], result["area_error_m2"]) == pytest.approx((0, 4.2))
    assert result["wall_length_error_m"] == pytest.approx(0.45)
    room_file("truth/missed.json", scale_from="camera_height")
    assert scored(run)[1]["area_error_m2"] == pytest.approx((4.2 + 20) / 2)
    room_file("truth/a.json", scale_from="estimated")
    assert scored(run)[1]["area_error_m2"] is None


def test_the_table_has_a_column_for_each_corner_count(run):
    for name, floor in {"truth/a": BOX, "truth/b": WING, "guess/a": BOX, "guess/b": BOX}.items():
        room_file(f"{name}.json", floor)
    rows = {line[:22].strip(): line[22:].split() for line in run("evaluate", "guess", "truth")[1].splitlines()}
    assert rows["True corners"] == ["All", "4", "6"]
    assert rows["2D IoU"] == ["70.16%", "100.00%", "40.32%"]
    assert rows["Wall length error"] == ["0.00%", "0.00%", "-"]
    assert "Area error, m²" not in rows


def test_the_cuboid_benchmarks_follow_a_sloping_ceiling(run):
    square = [(-2, -2), (2, -2), (2, 2), (-2, 2)]
    sloped = Corners(np.column_stack([square, [1, 1, 1.8, 1.8]]), np.column_stack([square, [-1.6] * 4]))
    write_atomic(Path("truth/a.txt"), encode_label_cor(sloped))
    label("guess/a.txt", layout_of(square, ceiling_height=3))
    assert scored(run)[1]["iou_3d"] == pytest.approx(1, abs=1e-4)
    assert scored(run, "guess", "truth", "--cuboid")[1]["iou_3d"] == pytest.approx(2.9 / 3.1, abs=1e-4)
