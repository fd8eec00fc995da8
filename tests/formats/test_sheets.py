"""A sheet as SVG, PDF, PNG and DXF, and the options that it takes."""

import datetime
import os
from pathlib import Path
from xml.etree import ElementTree

import ezdxf
import numpy as np
import pytest
from made_up import OPENINGS, WING, layout_of, room_of
from made_up_plans import as_room, flat, house
from PIL import Image
from pypdf import PdfReader

import panoplan
from panoplan.drawing.options import Options
from panoplan.drawing.words import date_text
from panoplan.formats import pdf_text
from panoplan.geometry.layout import signed_area
from panoplan.photo.find import find_photos
from panoplan.results.result import Result

TEAL = 0, 128, 128


@pytest.fixture
def logo(tmp_path):
    Image.new("RGB", (2000, 800), TEAL).save(tmp_path / "logo.png")
    return tmp_path / "logo.png"


def svg_of(subject, folder, **options):
    return ElementTree.parse(subject.export(folder / "a.svg", **options)).getroot()


def texts(svg):
    return [element.text for element in svg.findall("{*}text")]


def points(svg, layer):
    marks = svg.findall(f"*[@class='{layer}']")
    return [np.array([point.split(",") for point in mark.get("points").split()], float) for mark in marks]


def test_a_rooms_svg_numbers_its_walls_and_is_not_mirrored(tmp_path):
    svg = svg_of(room_of(layout_of(openings=OPENINGS)), tmp_path)
    assert {"0: 5.00 m", "1: 4.00 m", "2: 5.00 m", "3: 4.00 m", "20.0 m²", date_text(None)} <= set(texts(svg))
    (floor,) = points(svg, "floor")
    assert signed_area(floor * (1, -1)) > 0  # the page's y runs down
    assert points(svg, "window")[0][:, 0].min() == pytest.approx(floor[:, 0].max(), abs=1)
    assert points(svg, "door")[0][:, 1].min() > floor[:, 1].max()


def test_names_and_titles_stay_text_in_an_svg(tmp_path):
    svg = svg_of(room_of(layout_of(), Path('<script>&"\x07\udcff.jpg')), tmp_path, title="</title><script>")
    assert {'<script>&"??', "</title><script>"} <= set(texts(svg))
    assert not svg.findall(".//{*}script")


@pytest.mark.parametrize(("units", "scale", "paper"), [("metres", 50, (595, 842)), ("feet", 32, (612, 792))])
def test_a_pdf_is_at_the_scale_that_it_states(tmp_path, units, scale, paper):
    (page,) = PdfReader(as_room(layout_of()).export(tmp_path / "a.pdf", units=units), strict=True).pages
    floor = [operands for operands, operator in page.get_contents().operations if operator in (b"m", b"l")][:4]
    assert f"Scale 1:{scale} " in page.extract_text()
    assert np.ptp(np.array(floor, float), axis=0) * 0.0254 / 72 * scale == pytest.approx((5, 4), abs=1e-3)
    assert sorted([page.mediabox.width, page.mediabox.height]) == pytest.approx(paper, abs=1)


def test_a_pdf_has_a_page_for_each_storey_with_the_title_and_logo(tmp_path, logo):
    pages = PdfReader(house().export(tmp_path / "a.pdf", title="7 Elm Row", logo=logo, date="May 2031")).pages
    words = [page.extract_text() for page in pages]
    assert [("Bathroom" in text, "Bedroom" in text) for text in words] == [(True, False), (False, True)]
    assert all(each in text for text in words for each in ("7 Elm Row", "May 2031", "64.0 m²", "Scale 1:"))
    assert [len(page.images) for page in pages] == [1, 1]


def test_names_in_any_script_stay_in_a_pdf(tmp_path):
    text = PdfReader(flat("Küche (1) \\", "客厅", "Кухня").export(tmp_path / "a.pdf")).pages[0].extract_text()
    assert all(name in text for name in ("Küche (1) \\", "客厅", "Кухня"))
    assert [run for _, run in pdf_text.runs_of("a\U00010300", bold=False)] == ["a", "[U+10300]"]


def test_a_png_shows_all_storeys_and_comes_with_one_of_each(tmp_path, logo):
    house().export(tmp_path / "out" / "a.png", logo=logo)
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["a.png", "a.storey-1.png", "a.storey-2.png"]
    assert find_photos([tmp_path]).passed_over == {"made by panoplan": 3}
    bathroom, bedroom = (0xE4, 0xEF, 0xF4), (0xF6, 0xEC, 0xE6)
    for name, shown in ("a.png", [True, True, True]), ("a.storey-2.png", [True, False, True]):
        picture = Image.open(tmp_path / "out" / name)
        counts = {colour: count for count, colour in picture.getcolors(2**20)}
        assert picture.width > 2000
        assert [counts.get(colour, 0) > 10_000 for colour in (TEAL, bathroom, bedroom)] == shown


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


def test_a_dxf_has_the_storeys_apart_and_a_layout_that_shows_each(tmp_path, logo):
    document = ezdxf.readfile(house().export(tmp_path / "a.dxf", logo=logo))
    space, audit = document.modelspace(), document.audit()
    assert (audit.errors, audit.fixes) == ([], [])
    assert {"GUESSED", "LOOSE", "UNSURVEYED", "HEADROOM", "FIXTURE", "STAIRS"} <= {entity.dxf.layer for entity in space}
    assert {image.dxf.filename for image in document.objects.query("IMAGEDEF")} == {"a.dxf.logo.png"}
    assert (tmp_path / "a.dxf.logo.png").exists()
    floors = [np.mean(floor.get_points("xy"), 0) for floor in space.query('LWPOLYLINE[layer=="FLOOR"]')]
    assert floors[0] == pytest.approx((3, 2.5))
    for name, shown in ("Sheet 1", [True] * 6 + [False]), ("Sheet 2", [False] * 6 + [True]):
        left, bottom, right, top = document.layout(name).viewports()[-1].get_modelspace_limits()
        assert [left < x < right and bottom < y < top for x, y in floors] == shown


def test_names_stay_text_in_a_dxf(tmp_path):
    names = ["50%%d %%u", "a\\Pb \\U+0041", "x^J y^", "客厅"]
    texts = ezdxf.readfile(flat(*names, "0\nEOF").export(tmp_path / "a.dxf")).modelspace().query("TEXT")
    assert {*names, "0 EOF"} <= {text.plain_text().replace("\u200b", "") for text in texts}


def test_a_sheet_is_made_again_with_its_logo_after_the_file_has_gone_and_follows_a_new_one(run, logo):
    flat().export("out/plan.json")
    command = "export", "out/plan.json", "-o", "out"
    assert run(*command, "--format", "svg", "--logo", logo, "--title", "7 Elm Row", "--date", "")[0] == 0
    first = ElementTree.parse("out/plan.svg").find("{*}image").get("href")
    logo.unlink()
    assert run(*command, "--wall", "0=5.2")[0] == 0
    svg = ElementTree.parse("out/plan.svg").getroot()
    assert (svg.find("{*}image").get("href"), "7 Elm Row" in texts(svg)) == (first, True)
    assert date_text(None) not in texts(svg)
    Image.new("RGB", (90, 90), "red").save(logo)
    run(*command, "--format", "svg", "--logo", logo)
    assert ElementTree.parse("out/plan.svg").find("{*}image").get("href") != first


def test_a_sheet_that_was_exported_on_an_earlier_day_is_known_for_panoplans_own(tmp_path):
    then, plan = datetime.datetime(2020, 5, 4, 12), flat()
    plan.export(tmp_path / "a.json")
    os.utime(plan.export(tmp_path / "a.svg", date="4 May 2020"), (then.timestamp(),) * 2)
    (result := Result.at(tmp_path / "a.json")).adopt()
    assert result.record.of("svg").options == Options()
    assert result.owners(plan, "svg") == {"own"}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"logo": "missing.png"}, "No such file"),
        ({"logo": __file__}, "give a PNG"),
        ({"style": "fancy"}, "listing, survey"),
        ({"title": "x" * 201}, "200 characters"),
    ],
)
def test_bad_options_are_refused(tmp_path, options, words):
    with pytest.raises(panoplan.UsageError, match=words):
        flat().export(tmp_path / "a.svg", **options)


@pytest.mark.parametrize(("mode", "grey", "name"), [("I;16", 0x8080, "a.png"), ("CMYK", (0, 0, 0, 127), "a.jpg")])
def test_a_logo_from_a_designer_keeps_its_colour(tmp_path, mode, grey, name):
    Image.new(mode, (40, 20), grey).save(tmp_path / name)
    (tmp_path / "kept.png").write_bytes(Options.of(logo=tmp_path / name).logo)
    assert Image.open(tmp_path / "kept.png").getpixel((9, 9)) == pytest.approx((128, 128, 128, 255), abs=2)
