"""What a sheet shows, whatever its format."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import OPENINGS, WING, layout_of, layouts, room_of
from made_up_plans import SAMPLE_PLAN, as_room, box_room, fitting, flat, house

import panoplan
from panoplan.drawing.building import walls_of
from panoplan.drawing.marks import Dimension, Stroke, Text, bounds_of
from panoplan.drawing.options import Options
from panoplan.drawing.paper import lay_out
from panoplan.drawing.sheet import Draft, draw_sheet
from panoplan.drawing.typeface import width_of, wrapped
from panoplan.drawing.words import figure
from panoplan.geometry.layout import Opening
from panoplan.geometry.similarity import Similarity
from panoplan.plan.contents import FIXTURE_KINDS, Use
from panoplan.plan.fabric import fabric_of
from panoplan.plan.plan import Plan, Storey

NAMES = ["Hauswirtschaftsraum", "客厅和餐厅" * 9, "A very long name, " * 30, "Ванная комната", "W" * 300]


def sheet_of(subject, **options):
    return draw_sheet(Draft.of(Plan.of(subject), Options(**options)))


def words_of(sheet):
    return [mark.text for mark in sheet.marks if isinstance(mark, Text)]


def strokes_on(sheet, layer):
    return [mark for mark in sheet.drawing if isinstance(mark, Stroke) and mark.pen.layer == layer]


def assert_is_tidy(sheet):
    texts = [mark for mark in sheet.marks if isinstance(mark, Text)]
    shapes = [text.shape for text in texts]
    touching = shapely.STRtree(shapes).query(shapes, "intersects").T
    assert not [(texts[first].text, texts[second].text) for first, second in touching if first < second]
    walls = shapely.union_all([stroke.shape for stroke in strokes_on(sheet, "wall")])
    assert not [text.text for text, shape in zip(texts, shapes, strict=True) if shape.intersects(walls)]
    assert shapely.box(*sheet.bounds.ravel()).contains(shapely.box(*bounds_of(sheet.marks).ravel()))


def test_a_home_is_listed_for_a_client_and_keeps_the_marks_of_what_is_unsure():
    plan = replace(house(), warnings=("Take another photo.",))
    sheet = sheet_of(plan, date="Spring 2031")
    words = words_of(sheet)
    assert {
        "Living room (open plan)",
        "6.00 × 5.00 m",
        "Kitchen",
        "Ground floor",
        "Floor 2",
        "N",
        "Spring 2031",
    } <= set(words)
    assert {"Place of room guessed", "Not placed: 4.0 m²", "Not surveyed", "The room may end here"} <= set(words)
    assert {"Headroom under 1.5 m", "UP", "DN", "Storage  1.90 × 0.30 m"} <= set(words)
    assert {"40.0 m²", "24.0 m²", "64.0 m²", "59.5 m²", "15.0 m²", "8.0 m²"} <= set(words)
    assert not any(isinstance(mark, Dimension) for mark in sheet.drawing)
    assert "Take another photo." not in words
    assert "Take another photo." in words_of(sheet_of(plan, style="survey"))


def test_a_survey_adds_cameras_and_every_wall_and_opening():
    plan = panoplan.load(SAMPLE_PLAN)
    listing, survey = sheet_of(plan), sheet_of(plan, style="survey")
    assert [len(strokes_on(sheet, "camera")) for sheet in (listing, survey)] == [0, 2 * 5]
    assert any("Some rooms may be missing" in text for text in words_of(listing))
    words = [text.removeprefix("Walls ") for text in words_of(survey)]
    assert any("1 of 6 photos could not be placed" in text for text in words)
    lengths = [wall.length for room in plan.rooms for wall in room.walls]
    assert {f"{number}: {length:.2f} m" for number, length in enumerate(lengths)} <= set(words)
    assert {"10.20 m", "D5", "W3", "O1"} <= set(words)
    assert len(strokes_on(survey, "door")) == 5


@pytest.mark.parametrize("style", ["listing", "survey"])
@pytest.mark.parametrize(("units", "turn"), [("metres", 0), ("feet", 0), ("metres", 0.5)])
def test_no_text_covers_other_text_or_a_wall_or_leaves_the_sheet(style, units, turn):
    plan = house().moved(Similarity(turn))
    rooms = (
        replace(r, name=name, scale_from="estimated") for r, name in zip(plan.rooms, [*NAMES, "", ""], strict=True)
    )
    plan = replace(plan, rooms=tuple(rooms), title=NAMES[2], storeys=(replace(plan.storeys[0], name=NAMES[4]),) * 2)
    draft = Draft.of(plan, Options(units, style=style))
    for sheet in draw_sheet(draft), *lay_out(draft).sheets:
        assert_is_tidy(sheet)


@settings(max_examples=15)
@given(layouts())
def test_dimensions_are_true_and_cover_nothing(layout):
    sheet = sheet_of(as_room(layout))
    dimensions = [mark for mark in sheet.drawing if isinstance(mark, Dimension)]
    assert len(dimensions) >= len(layout.floor) - 2
    for dimension in dimensions:
        wall, length, _ = dimension.figure.text.split()
        assert dimension.ends[0] == pytest.approx(layout.floor[int(wall[:-1])])
        assert float(length) == pytest.approx(np.linalg.norm(np.diff(dimension.line, axis=0)), abs=0.0051)
    assert_is_tidy(sheet)


@given(st.text("aW -客\u0301\n\x07\udcff", max_size=200), st.floats(3, 40))
def test_wrapped_lines_fit(text, width):
    assert all(width_of(line) <= width and line.isprintable() for line in wrapped(text, width, max_lines=3))


@pytest.mark.parametrize("gap", [0, 0.03, 0.15, 0.4])
def test_the_wall_between_two_rooms_fills_the_gap_and_has_one_door(gap):
    here = box_room(0, 0, 5, 4, replace(OPENINGS[0], wall=1))
    there = box_room(5 + gap, 0, 9, 4, replace(OPENINGS[0], wall=3, start=2.7, end=3.6))
    fabric = fabric_of([here, there])
    across = shapely.union_all([slab.footprint for slab in fabric.slabs]) & shapely.LineString([(1, 3), (6, 3)])
    assert across.length == pytest.approx(max(gap, 0.05), abs=0.031 * (gap == 0.03) + 1e-6)
    assert [aperture.walls for aperture in fabric.apertures] == [((0, 1), (1, 3))]
    assert len(fabric_of([here, replace(there, storey=1)]).apertures) == 2
    drawn = shapely.union_all([stroke.shape for stroke in strokes_on(sheet_of(Plan((here, there))), "wall")])
    crossings = [(drawn & shapely.LineString([(1, y), (6, y)])).length for y in (3, 0.8)]
    assert crossings == pytest.approx([max(gap, 0.08), 0], abs=1e-6)


@pytest.mark.parametrize(
    ("details", "reach"),
    [
        ({}, None),
        ({"swing": "in"}, None),
        ({"hinge": "start"}, None),
        ({"hinge": "start", "swing": "in"}, (1, 0.9)),
        ({"hinge": "end", "swing": "out"}, (1.9, -1.02)),
    ],
)
def test_a_swing_is_drawn_only_where_it_is_known(details, reach):
    sheet = sheet_of(box_room(0, 0, 5, 4, Opening("door", 0, 1, 1.9, 0, 2, **details)))
    arcs = [stroke for stroke in strokes_on(sheet, "door") if len(stroke.points) > 4]
    assert [tuple(arc.points[-1].round(6)) for arc in arcs] == [reach] * bool(reach)
    assert ("Door, swing not known" in words_of(sheet)) == (reach is None)


def test_a_swing_that_only_the_second_room_knows_goes_into_that_room():
    (arc,) = (stroke for stroke in strokes_on(sheet_of(house()), "door") if len(stroke.points) > 4)
    assert arc.points[-1] == pytest.approx((6.9, 0.2))


@pytest.mark.parametrize("kind", FIXTURE_KINDS)
def test_a_symbol_stays_within_its_fixture(kind):
    room = box_room(0, 0, 5, 4, fixtures=(fitting(kind, 1, 0, 2.4, 0.7),)).moved(Similarity(0.4))
    strokes = strokes_on(sheet_of(room), "stairs" if kind == "stairs" else "fixture")
    drawn = shapely.union_all([stroke.shape for stroke in strokes])
    assert drawn.area > 0.1
    assert shapely.Polygon(room.fixtures[0].outline).buffer(1e-3).contains(drawn)


def test_a_use_outside_its_room_and_a_space_of_no_area_are_left_out():
    plan = house()
    living = replace(plan.rooms[0], uses=(Use("dining", (40, 0)),))
    plan = Plan((living, plan.rooms[1]), storeys=(Storey(unsurveyed=(((0, 7), (1, 7), (2, 7)),)),))
    assert {"6.00 × 5.00 m", "Dining", "Not surveyed"} & set(words_of(sheet_of(plan))) == {"6.00 × 5.00 m"}


def test_an_estimated_scale_is_marked_on_every_length():
    room = as_room(layout_of(), scale_from="estimated")
    room = replace(room, ranges=replace(room.ranges, area=(20 / 1.1, 22)))
    for style in "listing", "survey":
        words = words_of(sheet_of(room, style=style))
        lengths = [text for text in words if text.endswith((" m", " m²"))]
        assert len(lengths) >= 7
        assert all("~" in text for text in lengths)
        assert any("estimated" in text for text in words)
        assert "right within 10%" in " ".join(words)


def test_unseen_walls_are_marked_and_an_uneven_ceiling_is_stated():
    sheet = sheet_of(as_room(layout_of(WING), seen=(True, True, False, False, True, True), flat_ceiling=False))
    walls = shapely.union_all([stroke.shape for stroke in strokes_on(sheet, "wall")])
    assert [walls.contains(shapely.Point(at)) for at in ((0, 1.06), (4, 4.06), (2.94, 3))] == [True, False, False]
    assert [len(stroke.points) for stroke in strokes_on(sheet, "unseen") if stroke.pen.dashes] == [3]
    assert {"Ceiling, not flat", "Wall out of view, inferred", "7.00 × 5.50 m max"} <= set(words_of(sheet))


def test_feet_are_given_to_the_nearest_inch():
    room = as_room(layout_of())
    assert [figure(room, metres, "m", "feet") for metres in (3.657, 0.02)] == ["12' 0\"", "0' 1\""]
    words = words_of(sheet_of(room, units="feet"))
    assert {"0: 16' 5\"", "215 sq ft", "16' 5\" × 13' 1\""} <= set(words)
    assert not any(text.endswith((" m", "m²")) for text in words)


def test_long_notes_go_on_to_further_sheets():
    plan = replace(flat("客厅" * 200), warnings=tuple(f"Remark {n}." for n in range(90)))
    sheets = lay_out(Draft.of(plan, Options(style="survey"))).sheets
    assert len(sheets) > 2
    assert sum(text.startswith("Remark") for sheet in sheets for text in words_of(sheet)) == 90
    for sheet in sheets:
        assert_is_tidy(sheet)


def test_the_walls_beside_a_balcony_are_areas_alone_however_the_plan_is_turned():
    home = room_of(layout_of(), None)
    balcony = room_of(layout_of([(-2, 2.8), (1, 2.8), (1, 4), (-2, 4)]), None, kind="outdoors")
    for turn in np.linspace(0, 1.5, 150):
        rooms = [room.moved(Similarity(turn, (0.1, 0.3))) for room in (home, balcony)]
        assert walls_of(rooms, (), alone=False).solid.geom_type in ("Polygon", "MultiPolygon")
