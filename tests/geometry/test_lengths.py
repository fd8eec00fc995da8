from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panoplan import UsageError
from panoplan.geometry.lengths import KnownLength, parse_length


@pytest.mark.parametrize(
    ("text", "metres"),
    [
        ("1.6", 1.6),
        (" 1,6 M ", 1.6),
        ("160cm", 1.6),
        ("1600 mm", 1.6),
        (".9", 0.9),
        ("0,950", 0.95),
        ("8ft", 2.4384),
        ("63in", 1.6002),
        ("5'3\"", 1.6002),
        ("5’ 3”", 1.6002),
        ("5'-3", 1.6002),
        ("5 feet 3 inches", 1.6002),
        ("5 feet, 3 inches", 1.6002),
        ("5′3′′", 1.6002),
        ("18' 4 1/2\"", 5.6007),
        ("18'-4-1/2\"", 5.6007),
        ("18′4½″", 5.6007),
        ("18' 1/2\"", 5.4991),
        ("18 ft. 4 in.", 5.588),
        ("8½ ft", 2.5908),
        ("¾ m", 0.75),
        ("5m50", 5.5),
        ("5 m 05", 5.05),
        ("5m 5cm", 5.05),
        ("2m450", 2.45),
        ("2,450", 2.45),
        ("2,450 mm", 2.45),
        ("2.450 mm", 2.45),
        ("2\u202f450 millimetres", 2.45),
    ],
)
def test_lengths_as_people_type_them(text, metres):
    assert parse_length(text) == pytest.approx(metres)


@given(st.integers(0, 99), st.integers(0, 11), st.integers(1, 15), st.sampled_from(["{}' {} {}/16\"", "{}ft{}-{}/16"]))
def test_feet_inches_and_a_fraction_add_up(feet, inches, sixteenths, form):
    metres = 0.0254 * (12 * feet + inches + sixteenths / 16)
    assert parse_length(form.format(feet, inches, sixteenths)) == pytest.approx(metres)


@pytest.mark.parametrize(
    "text",
    [
        *["", "tall", "-1.6", "nan", "inf", "1.6.2", "1 6", "1 600", "2 furlongs", "1,600cm", "2.4-2.6", "8-6"],
        *["5m5", "5m 3in", "5ft 30cm", "5'12", "5.5' 3", "41/2", "4/0", "3/5", "2m 3m", "5.3ft4", "4 x 5"],
    ],
)
def test_what_is_not_plainly_a_length_is_refused(text):
    with pytest.raises(UsageError):
        parse_length(text)


@given(st.text("0123456789.,'\" cmftin-=/½", max_size=12))
def test_any_text_gives_a_length_in_range_or_a_usage_error(text):
    with suppress(UsageError):
        assert 0.1 <= KnownLength.parse("camera_height", text).metres <= 6


@pytest.mark.parametrize("metres", [160, 0, -1, float("nan")])
def test_an_impossible_height_is_refused_with_the_likely_cause(metres):
    with pytest.raises(UsageError, match="160cm"):
        KnownLength("camera_height", metres)


def test_a_wall_is_an_index_and_a_length():
    assert str(KnownLength.parse("wall", " 2 = 410cm")) == "wall 2=4.1"
    with pytest.raises(UsageError, match="INDEX=LENGTH"):
        KnownLength.parse("wall", "4.1")
