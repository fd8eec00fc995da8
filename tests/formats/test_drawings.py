from dataclasses import replace
from itertools import combinations

import ezdxf
import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from made_up import OPENINGS, WING, layout_of, layouts
from made_up_plans import SAMPLE_PLAN, as_room, flat
from pypdf import PdfReader

import panoplan
from panoplan.drawing.marks import Dimension, Stroke, Text, bounds_of, plain
from panoplan.drawing.paper import lay_out
from panoplan.drawing.plan import draw_plan
from panoplan.drawing.words import figure
from panoplan.formats import pdf_text
from panoplan.plan.fabric import fabric_of


def words_of(drawing):
    return [mark.text for mark in plain(drawing.marks, drawing.letter) if isinstance(mark, Text)]


def assert_no_text_collides(drawing):
    marks = list(plain(drawing.marks, drawing.letter))
    texts = [shapely.Polygon(m.outline(drawing.letter)) for m in marks if isinstance(m, Text) and m.text]
    walls = [shapely.Polygon(m.points, m.holes) for m in marks if isinstance(m, Stroke) and m.pen.layer == "wall"]
    assert not any(a.intersects(b) for a, b in combinations(texts, 2))
    assert not any(text.intersects(wall) for text in texts for wall in walls)


def test_a_plan_shows_its_rooms_and_cameras_and_each_door_once():
    drawing = draw_plan(panoplan.load(SAMPLE_PLAN))
    words, layers = words_of(drawing), [mark.pen.layer for mark in drawing.plan if isinstance(mark, Stroke)]
    assert {"Living room", "Room 2", "10.5 m²", "7.50 m", "1.40 m", "10.20 m"} <= set(words)
    assert any("1 of 6 photos could not be placed" in text for text in words)
    assert (layers.count("door"), layers.count("camera")) == (2 * 5, 2 * 5)  # each is two strokes
    assert_no_text_collides(drawing)


@settings(max_examples=15)
@given(layouts())
def test_dimensions_are_true_and_cover_nothing(layout):
    drawing = draw_plan(as_room(layout))
    dimensions = [mark for mark in drawing.plan if isinstance(mark, Dimension)]
    assert len(dimensions) >= len(layout.floor) - 2
    for dimension in dimensions:
        wall, length, _ = dimension.figure.text.split()
        assert dimension.ends[0] == pytest.approx(layout.floor[int(wall[:-1])])
        assert float(length) == pytest.approx(np.linalg.norm(np.diff(dimension.line, axis=0)), abs=0.0051)
    assert_no_text_collides(drawing)


@pytest.mark.parametrize("gap", [0, 0.03, 0.15, 0.4])
def test_the_wall_between_two_rooms_fills_the_gap_and_has_one_door(gap):
    here = layout_of(openings=(replace(OPENINGS[0], wall=1),))
    there = replace(
        here, floor=here.floor + np.array([5 + gap, 0]), openings=(replace(OPENINGS[0], wall=3, start=2.6, end=3.5),)
    )
    fabric = fabric_of([as_room(here), as_room(there)])
    across = shapely.union_all([slab.footprint for slab in fabric.slabs]) & shapely.LineString([(0, 1), (6, 1)])
    assert across.length == pytest.approx(max(gap, 0.05), abs=0.031 * (gap == 0.03) + 1e-6)
    assert [aperture.walls for aperture in fabric.apertures] == [((0, 1), (1, 3))]


def test_feet_are_given_to_the_nearest_inch():
    room = as_room(layout_of())
    assert [figure(room, metres, "m", "feet") for metres in (3.657, 0.02)] == ["12' 0\"", "0' 1\""]
    words = words_of(draw_plan(room, "feet"))
    assert {"0: 16' 5\"", "Area 215 sq ft"} <= set(words)
    assert not any(text.endswith((" m", "m²")) for text in words)


@pytest.mark.parametrize(("units", "scale", "paper"), [("metres", 50, (595, 842)), ("feet", 32, (612, 792))])
def test_a_pdf_is_at_the_scale_that_it_states(tmp_path, units, scale, paper):
    (page,) = PdfReader(as_room(layout_of()).export(tmp_path / "a.pdf", units=units), strict=True).pages
    floor = [operands for operands, operator in page.get_contents().operations if operator in (b"m", b"l")][:4]
    assert f"Scale 1:{scale} " in page.extract_text()
    assert np.ptp(np.array(floor, float), axis=0) * 0.0254 / 72 * scale == pytest.approx((5, 4), abs=1e-3)
    assert sorted([page.mediabox.width, page.mediabox.height]) == pytest.approx(paper, abs=1)


def test_long_notes_go_on_to_further_sheets_and_nothing_leaves_the_paper():
    sheets = lay_out(replace(flat("客厅" * 200), warnings=tuple(f"Remark {n}." for n in range(90))), "metres")
    parts = [placed for page in sheets.pages for placed in page]
    assert len(sheets.pages) > 1
    assert sum(getattr(mark, "text", "").startswith("Remark") for placed in parts for mark in placed.marks) == 90
    for placed in parts:
        low, high = bounds_of(placed.marks, sheets.letter) + placed.shift
        assert (low > 0).all()
        assert (high < sheets.size).all()


def test_names_in_any_script_stay_in_a_pdf(tmp_path):
    text = PdfReader(flat("Küche (1) \\", "客厅", "Кухня").export(tmp_path / "a.pdf")).pages[0].extract_text()
    assert "Küche (1) \\" in text
    assert "客厅" in text
    assert "Кухня" in text or "[U+041A]" in text  # by whether this system has a font for it
    assert pdf_text.runs_of("a\U00010300", bold=False)[1] == ("Helvetica", "[U+10300]")


def test_a_dxf_holds_the_floor_in_the_room_frame_and_real_dimensions(tmp_path):
    layout = layout_of(WING, openings=OPENINGS[:2]).turned(0.3)
    document = ezdxf.readfile(as_room(layout).export(tmp_path / "a.dxf"))
    space, audit = document.modelspace(), document.audit()
    (floor,) = space.query('LWPOLYLINE[layer=="FLOOR"]')
    assert (audit.errors, audit.fixes, document.units, floor.closed) == ([], [], ezdxf.units.M, True)
    assert np.array(floor.get_points("xy")) == pytest.approx(layout.floor)
    assert sorted(d.get_measurement() for d in space.query("DIMENSION")) == pytest.approx(sorted(layout.wall_lengths))
    shown = [part.text for d in space.query("DIMENSION") for part in d.virtual_entities() if part.dxftype() == "MTEXT"]
    assert "7.00 m" in shown
    figures = [figure for block in document.blocks for figure in block.query("MTEXT")]
    assert not any(figure.dxf.hasattr("rotation") for figure in figures)
    assert {round(figure.get_rotation() % 90, 1) for figure in figures} == {17.2}
    assert {"WALL", "DOOR", "WINDOW"} <= {entity.dxf.layer for entity in space}


def test_names_stay_text_in_a_dxf(tmp_path):
    names = ["50%%d %%u", "a\\Pb \\U+0041", "x^J y^", "客厅"]
    texts = ezdxf.readfile(flat(*names, "0\nEOF").export(tmp_path / "a.dxf")).modelspace().query("TEXT")
    assert {*names, "0 EOF"} <= {text.plain_text().replace("\u200b", "") for text in texts}
