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
    ],
)
def test_lengths_as_people_type_them(text, metres):
    assert parse_length(text) == pytest.approx(metres)


@pytest.mark.parametrize("text", ["", "tall", "-1.6", "nan", "inf", "1.6.2", "1 6", "2 furlongs", "1,600mm", "1m60"])
def test_what_is_not_plainly_a_length_is_refused(text):
    with pytest.raises(UsageError):
        parse_length(text)


@given(st.text("0123456789.,'\" cmftin-=", max_size=12))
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
