"""The page in Firefox, and under fingers."""

import pytest
from review.firefox import FirefoxTab
from review.homes import add_plan, box, by_id
from review.tabs import Tab, near


def test_a_plan_is_finished_in_firefox(firefox, serve, tmp_path):
    tab = FirefoxTab(firefox, serve(add_plan(tmp_path / "out").parent), "plan.json")
    tab.press("y", "y")
    assert by_id(tab.saved())["bath"].floor == near(box(6.62, 0, 9, 2.5))
    assert by_id(tab.drag_in_plan((2, 4), (2, 3)))["bed"].floor[0] == near((0, 3.12), 0.06)
    tab.click(tab.in_plan(2, 7))
    tab.drag(tab.in_photo(2, 7, 0), tab.in_photo(2, 7.5, 0))
    assert by_id(tab.saved())["bed"].floor[2] == near((5, 7.5), 0.06)
    tab.press(*"l5.2\n")
    tab.wait_until("document.querySelector('.note.tape')")
    assert by_id(tab.saved())["bed"].walls[2].length == pytest.approx(5.2)
    tab.press("Control+z")
    assert tab.saved().scale_from == "estimated"


@pytest.mark.parametrize("context", [{"has_touch": True}], indirect=True)
def test_fingers_tap_drag_and_pinch(context, serve, tmp_path):
    tab = Tab(context, serve(add_plan(tmp_path / "out").parent), "plan.json")
    screen = context.new_cdp_session(tab.page)

    def touch(type, *pixels):
        points = [{"x": x, "y": y, "id": id} for id, (x, y) in enumerate(pixels)]
        screen.send("Input.dispatchTouchEvent", {"type": type, "touchPoints": points})

    def swipe(*stages):
        touch("touchStart", *stages[0])
        for pixels in stages[1:]:
            touch("touchMove", *pixels)
        touch("touchEnd")

    tab.page.get_by_role("button", name="Confirm").tap()
    tab.page.touchscreen.tap(*tab.in_plan(7.8, 1.25))
    assert not tab.saved().groups
    swipe(*([tab.in_plan(2, y)] for y in (4.1, 3.7, 3.1)))
    assert by_id(tab.saved())["living"].floor[2] == near((5, 3))
    tab.page.touchscreen.tap(*tab.in_plan(2, 7.2))
    swipe(*([tab.in_photo(2, y, 0)] for y in (7, 7.3, 7.6)))
    assert by_id(tab.saved())["bed"].floor[2] == near((5, 7.6))

    text, scale = tab.file.read_text(), tab.script("return page.plan.scale")
    swipe(*([tab.in_plan(2 - apart, 3), tab.in_plan(2 + apart, 3)] for apart in (1, 1.5, 2)))
    tab.saved()
    assert (tab.script("return page.plan.scale") / scale, tab.file.read_text()) == (pytest.approx(2, 0.05), text)
