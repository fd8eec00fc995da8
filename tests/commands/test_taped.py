"""`panoplan evaluate` against a spreadsheet of taped lengths."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import layout_of, room_of

from panoplan import FormatError
from panoplan.formats.room_json import encode_room
from panoplan.formats.taped import decode_taped
from panoplan.plan.uncertainty import Ranges
from panoplan.runtime.atomic import write_atomic

CLEAN = "photo,wall,ceiling_height,camera_height,area\nflat/hall.jpg,0=5.0,2.5,1.6,25\nflat/hall,1=5,,,\nbed.2,,,2,\n"
RANGES = Ranges((18, 22), (17, 19), (2.7, 2.9), (1.6, 1.6), ((4.5, 5.5), (3.5, 4.5)) * 2)


@pytest.fixture
def checked(run):
    """Both rooms are 5 by 4 m and 2.8 m high, with the camera at 1.6 m."""
    guessed = Ranges(**vars(RANGES) | {"camera_height": (1.4, 2.1)})
    rooms = {"flat/hall": room_of(layout_of(), ranges=RANGES)}
    rooms["bed.2"] = room_of(layout_of(), ranges=guessed, scale_from="estimated")
    for name, room in rooms.items():
        write_atomic(Path(f"out/{name}.json"), encode_room(room, Path("a.json")))

    def check(text, *options):
        Path("taped.csv").write_text(text, encoding="utf-8")
        return run("evaluate", "out", "taped.csv", *options)

    return check


def test_bias_error_and_coverage_are_reported_by_kind_without_the_length_that_set_the_scale(checked):
    status, output, _ = checked(CLEAN, "--json")
    result = json.loads(output)
    rows = {(row.pop("of"), row.pop("scale_from")): list(row.values()) for row in result["summary"]}
    assert (status, result["count"], [one["of"] for one in result["given"]]) == (0, 5, ["camera_height"])
    assert rows == {
        ("area", "camera_height"): pytest.approx([1, -0.2, 0.2, 5, 0, 0.16]),
        ("camera_height", "estimated"): pytest.approx([1, -0.2, 0.2, 0.4, 1, 0.35]),
        ("ceiling_height", "camera_height"): pytest.approx([1, 0.12, 0.12, 0.3, 0, 0.08]),
        ("wall", "camera_height"): pytest.approx([2, -0.1, 0.1, 0.5, 0.5, 0.2]),
    }
    assert "Wall camera height 2 -10.0% 10.0% 0.50 m 50% 20%" in " ".join(checked(CLEAN)[1].split())


@pytest.mark.parametrize(("row", "cause"), [("bed.3,0=5", "no prediction"), ("hall,4=5", "walls are 0 to 3")])
def test_a_figure_with_nothing_to_compare_is_reported_and_the_rest_are_done(checked, row, cause):
    status, output, messages = checked(f"photo,wall\n{row}\nbed.2.JPG,0=5\n", "--json")
    assert (status, json.loads(output)["count"]) == (1, 1)
    assert "line 2" in messages
    assert cause in messages


@pytest.mark.parametrize(
    ("heading", "cell", "area"),
    [
        ("Floor area (m²)", "12,5", 12.5),
        ("area", "12 m2", 12),
        ("Area (sq. ft)", "100", 9.290304),
        ("area_sqft", "12 sqm", 12),
        ("area", "100 square feet", 9.290304),
    ],
)
def test_areas_take_their_unit_from_the_cell_or_else_the_heading(heading, cell, area):
    assert decode_taped(f"photo;{heading}\na;{cell}")[0].taped == pytest.approx(area)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,12\n", "wall or area"),
        ("photo,area\n", "no figures"),
        ("photo,area\n,12\n", "line 2 must name"),
        ("photo,area\na,3 acres\n", "line 2: '3 acres' is not an area"),
        ("photo,area\na,0\n", "outside"),
        ("photo,wall\na,4.1\n", "INDEX=LENGTH"),
    ],
)
def test_an_unclear_file_is_refused(checked, text, cause):
    status, _, messages = checked(text)
    assert status == 2
    assert cause in messages


@given(st.integers(0, len(CLEAN)), st.text('01.,;"\n\r\0=/ m²', max_size=5))
def test_a_damaged_file_is_refused_or_gives_sane_figures(place, damage):
    with suppress(FormatError):
        assert all(0.1 <= one.taped <= 1e4 for one in decode_taped(CLEAN[:place] + damage + CLEAN[place + 1 :]))
