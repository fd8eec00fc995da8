import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import BOX, WING, layout_of, layouts

from panoplan import FormatError
from panoplan.formats.horizonnet import decode_horizonnet, encode_horizonnet
from panoplan.formats.label_cor import decode_label_cor, encode_label_cor, to_pixels
from panoplan.geometry.corners import Corners
from panoplan.metrics.iou import overlap

LEVEL = np.eye(3)


def text_of(floor=BOX):
    return encode_label_cor(Corners.of(layout_of(floor), LEVEL))


def match(text, floor=BOX, width=1024):
    return overlap(decode_label_cor(text, width).layout(1.6, LEVEL), layout_of(floor)).iou_3d


def test_corners_fall_on_the_pixels_that_horizonnet_gives_them():
    corners = Corners.of(layout_of([(-2, -2), (2.5, -2), (2.5, 1.5), (-2, 1.5)]), LEVEL)
    expected = [
        (127.500, 190.107, 339.400),
        (360.374, 182.566, 348.284),
        (679.425, 191.864, 337.300),
        (877.466, 197.056, 331.031),
    ]
    assert to_pixels(corners).reshape(-1, 4)[:, [0, 1, 3]] == pytest.approx(np.array(expected), abs=1e-3)
    result = json.loads(encode_horizonnet(corners))
    assert result["uv"][0] == pytest.approx([127.5 / 1024, 190.107 / 512], abs=1e-5)
    assert result["z1"] == pytest.approx(-50 * 1.6 / 1.2)


@given(layouts())
def test_writing_then_reading_gives_the_same_room(layout):
    corners = Corners.of(layout, LEVEL)
    for again in decode_label_cor(encode_label_cor(corners)), decode_horizonnet(json.loads(encode_horizonnet(corners))):
        assert overlap(again.layout(layout.camera_height, LEVEL), layout).iou_3d > 0.9999


@pytest.mark.parametrize("start", range(6))
@pytest.mark.parametrize("winding", [1, -1])
def test_columns_that_step_backwards_keep_their_order_from_any_start_either_way_round(start, winding):
    pairs = np.array(text_of(WING).splitlines()).reshape(-1, 2)
    assert (np.diff([float(top.split()[0]) for top, _ in pairs]) < 0).any()
    assert match("\n".join(np.roll(pairs, start, 0)[::winding].ravel()), WING) > 0.9999


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n\r\n"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace(" ", ","),
        lambda text: text.replace(" ", ", "),
        lambda text: text.replace(" ", ";").replace(".", ","),
        lambda text: text.replace("\n", " 1\n"),
        lambda text: f"Kitchen corners\nx y\n{text}# checked\n",
    ],
)
def test_labels_as_people_save_them(saved):
    assert match(saved(text_of())) > 0.9999


def test_a_corner_on_the_seam_may_have_an_end_on_each_side():
    floor = [(0, -2), (2, 0), (0, 2), (-2, 0)]
    points = to_pixels(Corners.of(layout_of(floor), LEVEL))
    on_seam = np.flatnonzero(np.abs(points[:, 0] - 511.5) > 511)
    points[on_seam, 0] = -0.5, 1023.5
    assert match("\n".join(f"{x} {y}" for x, y in points), floor) > 0.9999


def test_a_floor_point_beside_its_ceiling_point_names_the_corner_and_the_remedy():
    points = to_pixels(Corners.of(layout_of(), LEVEL))
    points[3, 0] += 12
    with pytest.raises(FormatError, match=r"corner 2 .* 12 px beside .* one column"):
        decode_label_cor("\n".join(f"{x} {y}" for x, y in points))


def test_a_label_of_a_larger_picture_needs_its_width():
    text = "\n".join(f"{x} {y}" for x, y in to_pixels(Corners.of(layout_of(), LEVEL)) * 2 + 0.5)
    with pytest.raises(FormatError, match="width"):
        decode_label_cor(text)
    assert match(text, width=2048) > 0.9999


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "0 points"), ("1 2\n3 400\n", "2 points"), ("1 2\nnan 400\n", "line 2"), ("1 2\n1 400\n" * 5000, "limit")],
)
def test_broken_labels_name_the_cause(text, cause):
    with pytest.raises(FormatError, match=cause):
        decode_label_cor(text)


@given(st.integers(0, 150), st.text("0123456789.,;-e \n#x", max_size=6))
def test_a_damaged_label_is_refused_or_gives_finite_corners(place, damage):
    text = text_of()
    with suppress(FormatError):
        assert np.isfinite(decode_label_cor(text[:place] + damage + text[place + 2 :]).layout(1.6, LEVEL).floor).all()
