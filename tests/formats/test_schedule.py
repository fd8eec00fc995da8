import csv
from dataclasses import astuple, replace

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import OPENINGS, layout_of
from made_up_plans import as_room, box_room, flat, house

from panoplan.cli.tables import print_plan
from panoplan.geometry.layout import Opening
from panoplan.geometry.similarity import Similarity
from panoplan.plan.plan import Plan
from panoplan.plan.quantities import open_area, size_of
from panoplan.plan.totals import Totals, area_margin, totals_of

OPEN_AREA = 0.9 * 2.03 + 1.5 * 1.2 + 2 * 2.3
NET = 35.51  # of the ground floor
HOSTILE = "=1+1", "\t@SUM(A1)", "a;-2+3", 'Küche, "old"'


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@settings(max_examples=10)
@given(st.floats(-3, 3), st.floats(-50, 50))
def test_totals_keep_apart_what_is_not_living_space_however_the_plan_lies(turn, shift):
    (ground, upper), whole = totals_of(house().moved(Similarity(turn, (shift, 1))))
    assert astuple(ground) == pytest.approx(astuple(Totals(40, NET, 1.9**2, 0, 15, 8, 4)), abs=1e-3)
    assert astuple(upper) == pytest.approx(astuple(Totals(24, 24, 0, 6, 0, 0, 0)), abs=1e-3)
    assert whole == ground + upper


def test_a_courtyard_is_not_internal_but_a_shaft_is():
    def gross(side):
        ring = [
            (0, 0, 6 + side, 3),
            (0, 3 + side, 6 + side, 6 + side),
            (0, 3, 3, 3 + side),
            (3 + side, 3, 6 + side, 3 + side),
        ]
        return totals_of(Plan(tuple(box_room(*bounds) for bounds in ring)))[1].gross_internal

    assert [gross(0.8), gross(3)] == pytest.approx([6.8**2, 81 - 9])


def test_one_unsure_closet_does_not_widen_the_whole_homes_margin():
    def within(room, factor):
        return replace(room, ranges=replace(room.ranges, area=(room.area / factor, room.area * factor)))

    rooms = [within(box_room(5 * n, 0, 5 * n + 4, 5), 1.1) for n in range(3)]
    assert area_margin(Plan(tuple(rooms))) == pytest.approx(0.1)
    assert 0.1 < area_margin(Plan((*rooms, within(box_room(0, 6, 1, 7), 3)))) < 0.105


def test_a_rooms_size_follows_its_walls_and_not_a_cut_corner():
    room = as_room(layout_of([(0, 0), (5, 0), (5, 1), (3, 3), (0, 3)]))
    assert size_of(room.moved(Similarity(0.3))) == pytest.approx((5, 3))


def test_an_opening_counts_only_up_to_a_sloping_ceiling():
    attic = house().rooms[-1]
    attic = replace(attic, layout=replace(attic.layout, openings=(Opening("window", 0, 1, 3, 0.5, 2),)))
    assert open_area(attic, 0) == pytest.approx(2 * 0.5)


def test_a_csv_counts_overlapping_openings_once(tmp_path):
    room = as_room(layout_of(openings=(*OPENINGS, OPENINGS[1])))
    room = replace(room, ranges=replace(room.ranges, area=(18, 22), ceiling_height=(2.5, 3)))
    (row,) = rows_of(room.export(tmp_path / "a.csv"))
    figures = ["floor_area_m2", "wall_area_gross_m2", "wall_area_net_m2", "volume_least_m3", "volume_m3", "skirting_m"]
    assert [float(row[name]) for name in figures] == pytest.approx([20, 50.4, 50.4 - OPEN_AREA, 45, 56, 15.1], abs=1e-3)
    assert rows_of(room.export(tmp_path / "a.csv", units="feet"))[0]["floor_area_ft2"] == "215.278"


def test_the_csv_tables_agree_with_each_other(tmp_path):
    rooms = rows_of(house().export(tmp_path / "a.csv"))
    walls, openings, totals = (rows_of(tmp_path / f"a.{table}.csv") for table in ("walls", "openings", "totals"))
    assert [(row["placement"], row["counted_in"]) for row in rooms[1:6:2]] == [
        ("guessed", "net"),
        ("matched", "garages"),
        ("loose", "loose"),
    ]
    assert (rooms[0]["alternative_floor_area_m2"], rooms[6]["low_headroom_m2"]) == ("25.0", "6.0")
    for whole, part in ("wall_area_net_m2", "area_net_m2"), ("skirting_m", "skirting_m"):
        sums = [sum(float(wall[part]) for wall in walls if wall["room"] == room["room"]) for room in rooms]
        assert sums == pytest.approx([float(room[whole]) for room in rooms], abs=0.003)
    assert [[row[name] for name in ("mark", "wall", "other_room", "other_wall", "width_m")] for row in openings] == [
        ["D1", "1", "Bathroom", "7", "0.8"],
        ["W1", "0", "", "", "2.0"],
    ]
    gross = {row["storey"]: row["area_m2"] for row in totals if row["total"] == "gross_internal"}
    assert gross == {"": "64.0", "Ground floor": "40.0", "Floor 2": "24.0"}


def test_names_are_never_formulas_in_a_csv(tmp_path):
    rows = rows_of(flat(*HOSTILE).export(tmp_path / "a.csv"))
    assert [row["room"] for row in rows] == ["'=1+1", "' @SUM(A1)", "a;'-2+3", 'Küche, "old"', "Küche"]
    assert rows_of(tmp_path / "a.walls.csv")[0]["room"] == "'=1+1"


def test_a_workbook_has_numbers_and_live_sums(tmp_path):
    file = house().export(tmp_path / "a.xlsx", title="7 Elm Row")
    book = openpyxl.load_workbook(file, data_only=True)
    assert book.sheetnames == ["Summary", "Rooms", "Walls", "Doors and windows"]
    summary = {row[0]: row[1:4] for row in book["Summary"].values}
    assert ("7 Elm Row" in summary, summary["Gross internal"], summary["Garages"]) == (True, (40, 24, 64), (15, 0, 15))
    headings, *rows = book["Rooms"].values
    areas = {row[0]: row[headings.index("Floor area (m²)")] for row in rows}
    assert [areas[name] for name in ("Living room", "Total", "Balconies", "Not placed")] == [30, 65.51, 8, 4]
    assert openpyxl.load_workbook(file)["Rooms"]["F10"].value == '=SUMIF($X$2:$X$8,"net",$F$2:$F$8)'


def test_names_stay_text_in_a_workbook(tmp_path):
    names = ["=1+1", "{=A1}", "https://a.invalid", "007", "<r><t>a&</r>"]
    book = openpyxl.load_workbook(flat(*names).export(tmp_path / "a.xlsx", title="=2+2", units="feet"))
    cells = [book["Summary"]["A1"], *book["Rooms"]["A"][1:6]]
    assert [(cell.value.strip(), cell.data_type, cell.hyperlink) for cell in cells] == [
        (name, "s", None) for name in ("=2+2", *names)
    ]


def test_the_terminal_gives_each_room_a_line_with_its_walls_numbers(capsys):
    print_plan(house())
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "Bathroom (guessed) 4.9 m² 2.80 m 4=1.90 5=2.60 6=1.90 7=2.60" in lines
    assert {"Gross internal 40.0 m² 24.0 m² 64.0 m²", "Not placed 4.0 m² 0.0 m² 4.0 m²"} <= set(lines)
    assert len(lines) <= 20
