"""Several tabs, and a server that stops."""

import pytest
from review.painted import rewrite
from review.tabs import Tab, near

import panoplan
from panoplan.review.server import Review

RAISE_CEILING = "[", "Shift+ArrowUp"


def test_undo_takes_back_only_its_own_tabs_change_and_the_list_follows(context, serve, out):
    served = serve(out)
    older, newer = Tab(context, served), Tab(context, served)
    older.drag_in_plan((-2, 1), (-3, 1))
    newer.expect("#toast").to_contain_text("changed elsewhere")
    newer.press("n")
    newer.type("Galley\n")
    newer.tape("1.2")
    newer.let_time_pass()
    newer.press("Enter")
    newer.wait_for("upstairs/bed.json")
    newer.let_time_pass()
    newer.press("Enter")
    older.expect(".row.accepted b").to_have_text(["Galley", "upstairs/bed"])
    older.press("Control+z")
    room = older.saved()
    assert (room.name, room.camera_height, room.corrected, room.draft) == ("Galley", 1.2, True, False)
    assert room.floor[0] == near((-2 * 0.75, -1.5 * 0.75), 1e-4)


def test_a_name_typed_in_a_tab_that_is_out_of_date_arrives_whole_with_one_notice(context, serve, out):
    tab = Tab(context, serve(out))
    tab.page.route("**/api/news", lambda route: route.abort())
    rewrite(tab.file, name="Lounge", corrected=True, ceiling_height=3)
    tab.press("n")
    tab.type("Guest room\n")
    tab.expect(".notice").to_have_count(1)
    tab.expect(".notice").to_contain_text("The name is now “Lounge”, and here it was made “Guest room”.")
    tab.page.reload()
    tab.button("Use the change made here")
    tab.expect(".notice").to_have_count(0)
    assert (tab.saved().name, tab.saved().ceiling_height) == ("Guest room", 3)

    tab.page.unroute("**/api/news")
    tab.press("n")
    tab.type("Spare")
    rewrite(tab.file, name="Study")
    tab.expect(".row b >> text=Study").to_be_visible()
    tab.type(" room\n")
    tab.expect(".notice").to_contain_text("While you typed “Spare room”, another tab made it “Study”")
    assert tab.saved().name == "Spare room"


def test_a_waiting_change_arrives_after_a_restart_and_stays_undone(context, serve, out):
    with Review(out) as first:
        old = Tab(context, first)
    old.press(*RAISE_CEILING)
    old.expect(".notice").to_contain_text("kept in this browser")
    new = Tab(context, serve(out))
    assert new.saved().ceiling_height == pytest.approx(2.9)
    new.press("Control+z")
    assert not new.saved().corrected
    old.expect(".notice").to_contain_text("out of date")
    new.page.reload()
    new.wait_for("kitchen.json")
    assert (new.saved().ceiling_height, new.saved().corrected) == (2.8, False)


def test_a_change_outlives_a_tab_that_is_closed_while_the_server_hangs(context, serve, out):
    served = serve(out)
    tab = Tab(context, served)
    tab.page.route("**/api/files/*", lambda route: None)
    tab.press(*RAISE_CEILING)
    tab.expect("#saved").to_have_text("Saving…")
    tab.page.close()
    assert panoplan.load(tab.file).ceiling_height == 2.8
    assert Tab(context, served).saved().ceiling_height == pytest.approx(2.9)
