"""Headings and units, through the files that people type: no figure is dropped or misread."""

import pytest

from panoplan import FormatError
from panoplan.formats.taped import decode_taped


def figures(text):
    return [(one.of, round(one.taped, 4)) for one in decode_taped(text)]


@pytest.mark.parametrize(
    ("heading", "cell", "of", "metres"),
    [
        ("Ceiling height in cm", "240", "ceiling_height", 2.4),
        ("ceiling_ht", "2.4", "ceiling_height", 2.4),
        ("Floor-to-ceiling [mm]", "2400", "ceiling_height", 2.4),
        ("Ceiling height (')", "8", "ceiling_height", 2.4384),
        ("Ceiling height (″)", "96", "ceiling_height", 2.4384),
        ("Ceiling height in inches", "96", "ceiling_height", 2.4384),
        ("Ceiling height, in", "96", "ceiling_height", 2.4384),
        ("Ceiling (ft-in)", "8' 0", "ceiling_height", 2.4384),
        ("Room height (ft)", "2.4 m", "ceiling_height", 2.4),
        ("Camera height (cm)", "145", "camera_height", 1.45),
        ("CAMERAHEIGHTCM", "145", "camera_height", 1.45),
        ("camHeightMm", "1450", "camera_height", 1.45),
        ("Camera's height above the floor", "1,45", "camera_height", 1.45),
        ("Wall length (feet)", "2=10", "wall", 3.048),
        ("Area (sf)", "100", "area", 9.2903),
        ("Area in square feet", "100", "area", 9.2903),
        ("Room area, ft²", "100", "area", 9.2903),
        ("area", "100 sq. ft.", "area", 9.2903),
        ("area", "100 SF", "area", 9.2903),
    ],
)
def test_a_heading_gives_its_kind_and_unit(heading, cell, of, metres):
    assert figures(f"File name;{heading}\na.jpg;{cell}") == [(of, metres)]


@pytest.mark.parametrize(
    "text",
    [
        "photo,ceiling_height,Units\na.jpg,8,ft",
        "photo,ceiling_height\n,(ft)\na.jpg,8",
        "All heights in feet\n\nphoto,ceiling_height\na.jpg,8",
        ",Job no.,photo,name,Floor,ceiling_ft,Notes,Client\n0,1042,a.jpg,Hall,2,8,3,Lee",
    ],
)
def test_a_unit_may_stand_elsewhere_and_other_columns_are_passed_over(text):
    assert figures(text) == [("ceiling_height", 2.4384)]
    assert decode_taped(text)[0].photo == "a.jpg"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("photo,camera_height,Deckenhöhe\na.jpg,,2.4", "'Deckenhöhe' is not understood"),
        ("photo,camera_height,Height\na.jpg,1.5,8ft", "'Height' is not understood"),
        ("photo,camera_height,Ceiling (yards)\na.jpg,1.5,3", "'Ceiling .yards.' is not understood"),
        ("photo,camera_height,Room width\na.jpg,1.5,3", "'Room width' is not understood"),
        ("photo,,camera_height\na.jpg,2.4,1.5", "column 2 has no heading"),
        ("photo,Ceiling (ft-in)\na.jpg,8.6", "needs a unit"),
        ("photo,camera_height,notes\na.jpg,1,45", "line 2: 1,45 could be one number or two"),
        ("photo,camera_height,ceiling_height\na.jpg,1.5\nb.jpg,1,25", "line 3: 1,25 could be"),
        ("photo,wall,notes\na.jpg,2=4,10,", "2=4,10 could be"),
    ],
)
def test_a_figure_that_could_be_misread_or_dropped_is_named(text, cause):
    with pytest.raises(FormatError, match=cause):
        decode_taped(text)


@pytest.mark.parametrize("text", ["photo,ceiling,area\na,3,25\nb,2.5,", "photo;ceiling;area\na;3;25"])
def test_whole_numbers_side_by_side_are_two_where_the_file_shows_it(text):
    assert figures(text)[:2] == [("ceiling_height", 3), ("area", 25)]
