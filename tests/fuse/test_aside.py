"""Loose rooms beside their storey."""

import numpy as np
import pytest
from made_up import layout_of, room_of

from panoplan.fusion.aside import set_aside
from panoplan.geometry.similarity import Similarity
from panoplan.plan.plan import Group, Plan, Suggestion


def test_a_loose_room_is_drawn_square_and_its_suggestion_still_leads_to_its_place():
    loose = room_of(layout_of(), None, id="x", placement="loose").moved(Similarity(0.05, (5.2, 0)))
    group = Group(("x",), suggestions=(Suggestion(Similarity(), 0.5),))
    plan = set_aside(Plan((room_of(layout_of(), None), loose), groups=(group,)))
    assert np.abs(plan.rooms[1].layout.edges).min(1) == pytest.approx(0, abs=1e-9)
    assert plan.groups[0].suggestions[0].move(plan.rooms[1].floor) == pytest.approx(loose.floor)
