from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panoplan import FormatError
from panoplan.formats.scales import decode_scales

CLEAN = "photo,camera_height,ceiling_height,wall\nflat,1.5,,\nflat/hall.jpg,,2.4,\nloft/bed,,,2=4.1\n"


def length_for(text, photo):
    scales = decode_scales(text)
    (row,) = scales.rows_for([Path(photo)])
    return row and ", ".join(map(str, scales.lengths[row]))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.upper().replace("\n", "\r\n\r\n"),
        CLEAN.replace(",", ";").replace("1.5", "1,5").replace("/", "\\"),
        CLEAN.replace(",", "\t"),
        f"Survey of 3 May,,,\n,,,\n{CLEAN},,,\n",
        'Notes, Ceiling height (cm), File, Wall, Camera Height\nlow,, ./flat/,,"1,5"\n,240,hall\n,,loft/bed.png,2=4.1m',
        "photo,folder,camera_height,ceiling_height,wall\n,flat,150cm\nhall.jpg,flat,,2.4\nbed,loft,,,2=4.1\nlater.jpg",
    ],
)
def test_each_photo_takes_its_own_row_or_else_its_nearest_folders(text):
    assert length_for(text, "homes/flat/upstairs/bath.jpg") == "camera_height=1.5"
    assert length_for(text, "homes/flat/hall.jpg") == "ceiling_height=2.4"
    assert length_for(text, "homes/loft/bed.png") == "wall 2=4.1"
    assert length_for(text, "homes/loft/bath.jpg") is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a.jpg,1.5\n", "no headings"),
        ("photo,camera_height\na.jpg,1,5\n", "line 2: 1,5 could be one number or two"),
        ("photo,camera_height\na,b.jpg,1.5\n", "line 2 has more cells"),
        ("photo,camera_height\na.jpg,150\n", "line 2: .* 150 m"),
        ("photo,camera_height\n,1.5\n", "line 2 must name"),
        ("photo,camera_height\na.jpg,1.5\nA.JPG,1.6\n", "line 3: .* cannot both be right"),
    ],
)
def test_an_unclear_file_is_refused_with_its_line(text, cause):
    with pytest.raises(FormatError, match=cause):
        decode_scales(text)


def test_a_photo_takes_every_length_in_its_rows():
    text = "photo,wall,wall,ceiling_height\na.jpg,0=7.10,6=4.05,2.4\nb.jpg,1=3\na.jpg,2=3.5,0=7.1"
    assert length_for(text, "a.jpg") == "wall 0=7.1, wall 6=4.05, ceiling_height=2.4, wall 2=3.5"


def test_a_bare_length_is_in_the_unit_of_its_heading_or_else_of_the_command():
    (lengths,) = decode_scales("photo;ceiling_height;camera_height_m\na;8;1.5", "ft").lengths.values()
    assert [length.metres for length in lengths] == pytest.approx([2.4384, 1.5])


@given(st.integers(0, len(CLEAN)), st.text('01.,;"\n\r\0=/ ', max_size=5))
def test_a_damaged_file_is_refused_or_gives_sane_lengths(place, damage):
    with suppress(FormatError):
        lengths = decode_scales(CLEAN[:place] + damage + CLEAN[place + 1 :]).lengths
        assert all(0.1 <= known.metres <= 100 for some in lengths.values() for known in some)


@pytest.mark.parametrize(("heading", "others"), [("folder", []), ("photo", [Path("flats/1/hall.jpg")])])
def test_a_folders_row_is_never_taken_for_a_photo_of_the_same_name(heading, others):
    scales = decode_scales(f"{heading},camera_height\n1,1.2\n2,1.7\n")
    assert scales.rows_for([Path("flats/2/1.jpg"), *others])[0] == ("2",)
