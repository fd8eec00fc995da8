"""Finishing a whole plan."""

import io
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from review.homes import ASIDE, EAST, NORTH, SOUTH, WEST, add_plan, box, by_id, home, room
from review.tabs import Tab, near

import panoplan
from panoplan.formats.datasets.read import read_dataset
from panoplan.formats.registry import FORMATS
from panoplan.plan.plan import Storey

BATH = box(6.62, 0, 9, 2.5)


@pytest.fixture
def open_plan(context, serve, tmp_path):
    def opened(plan=None):
        return Tab(context, serve(add_plan(tmp_path / "out", plan).parent), "plan.json")

    return opened


def sides(room):
    return [*room.floor.min(0), *room.floor.max(0)]


def doors_between(plan, one, other):
    ours, theirs = ({each.id: each for each in by_id(plan)[id].layout.openings} for id in (one, other))
    return [(ours[id], theirs[id]) for id in ours if id in theirs]


def test_the_page_leads_through_a_guess_a_loose_room_and_a_doubtful_door_to_labels(open_plan):
    tab = open_plan()
    tab.expect(".task b").to_have_text(["Office", "Bathroom", "Door in Hall", "Tape one wall"])
    tab.expect("#photos .chip span").to_have_text(["Office · desk.png", "Hall · hall.png"])
    tab.let_time_pass()
    tab.press("Enter")
    tab.button("Go on checking")
    tab.page.get_by_role("button", name="Confirm").dblclick()
    assert [by_id(tab.saved())[id].placement for id in ("study", "bath")] == ["corrected", "loose"]
    tab.click(tab.in_plan(7.8, 1.25))
    plan = tab.saved()
    assert (by_id(plan)["bath"].floor, plan.groups, plan.unplaced) == (near(BATH), (), ())
    assert (len(doors_between(plan, "bath", "hall")), plan.cameras[-1].placement) == (1, "corrected")
    assert by_id(plan)["bath"].fixtures[0].outline[0] == near((7.3, 1.8))
    tab.expect("#asked").to_have_text("Is this a door?")
    tab.press("y")
    tab.expect("#to-check").to_have_text("Nothing is in doubt")

    tab.button("Accept")
    assert all(each.corrected and not each.draft for each in tab.saved().rooms)
    assert len(read_dataset(tab.root).labelled) == 6
    tab.expect("#downloads button").to_have_count(len(FORMATS))
    for format, name in (("svg", "plan.svg"), ("label_cor", "plan-label_cor.zip")):
        with tab.page.expect_download() as download:
            tab.page.click(f"[data-format={format}]")
        assert download.value.suggested_filename == name
    assert len(zipfile.ZipFile(download.value.path()).namelist()) == 6


def test_a_room_is_placed_by_a_door_in_two_photos_or_by_dragging_and_a_guess_is_undone(open_plan):
    tab = open_plan(replace(home(), groups=(home().groups[0], replace(home().groups[1], suggestions=()))))
    text = tab.file.read_text()
    tab.press("x")
    plan = tab.saved()
    assert (by_id(plan)["study"].placement, len(plan.unplaced), sides(by_id(plan)["study"])[0] > 14) == (
        "loose",
        2,
        True,
    )
    tab.press("Control+z")

    tab.page.click(".task.loose")
    tab.button("Pick doors")
    tab.click(tab.in_photo(*ASIDE((6.62, 1.4)), 1))
    tab.click(tab.in_plan(5.8, 6.5))
    tab.click(tab.in_photo(6.5, 1.4, 1, pane=1))
    assert by_id(tab.saved())["bath"].floor == near(BATH)
    tab.press("Control+z")
    assert (tab.saved().loose_area > 0, tab.file.read_text()) == (True, text)

    tab.page.click(".task.loose")
    tab.press("t")
    middle = by_id(tab.saved())["bath"].floor.mean(0)
    assert by_id(tab.saved())["bath"].placement == "loose"
    assert tab.script("return page.editor.sights[0].point") == near(middle + np.array([-1.19, 0.15]))  # at its door
    bath = by_id(tab.drag_in_plan(middle + np.array([0.6, -0.6]), (8.56, 0.8)))["bath"]
    assert (bath.floor, bath.placement, bath.corrections) == (near(BATH, 1e-4), "corrected", ("place",))


def test_placing_one_room_brings_new_suggestions_for_the_rest(open_plan):
    tab = open_plan(replace(home(), groups=(home().groups[0], replace(home().groups[1], suggestions=()))))
    bath = tab.script("return page.editor.plan.rooms[4].cameras[0]")
    spot = {"position": [7.6, 1], "heading": bath["heading"] - np.pi / 2, "probability": 0.83}
    tab.page.route("**/spots/0", lambda route: route.fulfill(json={"unit": 1, "spots": {bath["id"]: [spot]}}))
    tab.press("y")
    tab.expect("#asked").to_have_text("Bathroom at place 1? (83%)")
    tab.page.wait_for_timeout(700)  # a place that has only just appeared cannot be taken
    tab.press("y")
    assert by_id(tab.saved())["bath"].floor == near(BATH)


def test_a_shared_wall_or_door_changes_in_both_rooms_and_shows_its_photo(open_plan):
    tab = open_plan(home(loose=False))
    rooms = by_id(tab.drag_in_plan((5.03, 3), (4.53, 3)))
    assert [sides(rooms[id]) for id in ("living", "bed", "hall")] == near(
        [(0, 0, 4.5, 4), (0, 4.12, 4.5, 7), (4.62, 0, 6.5, 7)]
    )
    tab.click(tab.in_plan(0, 3))
    tab.expect("#photo .chip span").to_have_text("Living room · sofa.png")
    tab.click(tab.in_plan(2, 7))
    tab.expect("#photo .chip span").to_have_text("Bedroom · bed.png")
    tab.expect("#photo .problem").to_be_empty()
    tab.page.wait_for_function("() => panoplan.photos[0].panorama.image")
    shot = Image.open(io.BytesIO(tab.page.screenshot())).convert("RGB")
    assert shot.getpixel(tuple(tab.in_photo(2, 7, 1.2).round())) == near((230, 20, 30), 15)

    tab.drag_in_plan((4.5, 1.4), (4.5, 2.4))
    tab.press("t")
    ((ours, theirs),) = doors_between(tab.saved(), "living", "hall")
    assert (ours.start, 7 - theirs.end) == near((2, 2))
    assert (ours.hinge, ours.swing, theirs.hinge, theirs.swing) == ("start", "in", "end", "out")
    tab.tape("1.2")
    assert [each.end - each.start for each in doors_between(tab.saved(), "living", "hall")[0]] == near((1.2, 1.2), 1e-6)
    tab.press("Delete", "d")
    tab.click(tab.in_plan(1, 4))
    plan = tab.saved()
    assert (len(doors_between(plan, "living", "hall")), len(doors_between(plan, "living", "bed"))) == (0, 1)

    tab.page.mouse.dblclick(*tab.in_plan(2.5, 4))
    rooms = by_id(tab.drag_in_plan((3.5, 4), (3.5, 3.4)))
    assert (rooms["living"].floor[2:5], rooms["bed"].floor[1:4]) == (
        near([(4.5, 3.4), (2.5, 3.4), (2.5, 4)]),
        near([(2.62, 4.12), (2.62, 3.52), (4.5, 3.52)]),
    )


def test_rooms_are_split_merged_drawn_named_furnished_and_deleted(open_plan):
    tab = open_plan(home(loose=False))
    tab.press("p")
    tab.click(tab.in_plan(3.2, 0.6))
    tab.press("n")
    tab.type("Snug\n")
    tab.page.locator("#inspector").get_by_label("Kind").select_option("dining")
    plan = tab.saved()
    snug = plan.rooms[-1]
    assert (sides(by_id(plan)["living"]), sides(snug)) == (near((0, 0, 3.14, 4)), near((3.26, 0, 5, 4)))
    assert (snug.name, snug.kind, [c.photo.stem for c in snug.cameras]) == ("Snug", "dining", ["table"])
    assert len(doors_between(plan, snug.id, "hall")) == 1

    tab.press("m")
    tab.click(tab.in_plan(3.2, 3))
    living = by_id(tab.saved())["living"]
    assert (sides(living), len(living.floor), len(living.cameras)) == (near((0, 0, 5, 4), 1e-6), 4, 2)
    assert {use.kind for use in living.uses} == {"living", "dining"}

    tab.press("a")
    closet = tab.drag_in_plan((6.7, 2.7), (8, 3.3)).rooms[-1]
    assert sides(closet) == near((6.62, 2.62, 8, 3.38))
    tab.expect("#photo .line.beyond").to_have_count(2)
    tab.press("i")
    tab.click(tab.in_plan(0.5, 6))
    tab.drag_in_plan((0.35, 6), (2.05, 6.5))
    (toilet,) = by_id(tab.saved())["bed"].fixtures
    assert (toilet.kind, np.mean(toilet.outline, 0)) == ("toilet", near((2.05, 6.5), 0.1))
    tab.press("t")
    assert by_id(tab.saved())["bed"].fixtures[0].direction == pytest.approx(-np.pi / 2)

    tab.click(tab.in_plan(0, 3))
    tab.button("This photo is of another room")
    plan = tab.saved()
    assert (plan.rooms[-1].placement, plan.rooms[-1].photo.stem, len(plan.rooms[0].cameras)) == ("loose", "sofa", 1)

    tab.page.click(".room:has-text('Bedroom')")
    tab.press("Delete")
    plan = tab.saved()
    assert ([c.photo.stem for each in plan.removed for c in each.cameras], len(plan.cameras)) == (["bed"], 5)
    tab.press("Control+z")
    assert (len(tab.saved().cameras), tab.saved().removed) == (6, ())


def test_several_taped_lengths_hold_and_every_storey_is_seen_before_accepting(open_plan):
    plan = replace(home(loose=False), groups=())
    rooms = [replace(each, placement="matched") for each in plan.rooms if each.id in ("living", "study")]
    attic = room("attic", "bedroom", (0, 0, 4, 4), [], {"attic": (1, 1)}, storey=1)
    tab = open_plan(replace(plan, rooms=(*rooms, attic), storeys=(Storey("Ground"), Storey("Attic", 2.9))))
    tab.click(tab.in_plan(2, 4))
    tab.tape("5.5")
    tab.click(tab.in_plan(0, 2))
    living = by_id(tab.tape("4m30"))["living"]
    assert [living.walls[wall].length for wall in (NORTH, WEST, SOUTH, EAST)] == near((5.5, 4.3, 5.5, 4.3), 1e-3)
    tab.click(tab.in_plan(*by_id(tab.saved())["study"].floor[1:3].mean(0)))
    tab.press("l")
    tab.type("12\n")
    tab.expect(".notice").to_contain_text("contradicts the other known lengths")
    tab.button("Dismiss")
    tab.expect(".notice").to_have_count(0)
    tab.expect(".note.tape").to_have_count(2)

    for accepted in (False, True):
        tab.let_time_pass()
        tab.button("Accept")
        assert (by_id(tab.saved())["attic"].corrected, tab.script("return page.editor.storey")) == (accepted, 1)


DROP = """const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(given)], "<b>upstairs.jpg"));
    dataTransfer.items.add(new File(["words"], "notes.txt"));
    const drop = new DragEvent("drop", { dataTransfer, bubbles: true });
    document.querySelector("[data-storey='1']").dispatchEvent(drop);"""


def test_a_plan_is_made_from_dropped_photos_and_keeps_its_corrections_when_more_come(context, serve, tmp_path):
    tab = Tab(context, serve(tmp_path / "new" / "home"), file=None)
    with tab.page.expect_file_chooser() as chooser:
        tab.button("Drop photos here")
    chooser.value.set_files(panoplan.DEMO_PHOTO)
    tab.expect(".photo canvas").to_have_count(1)
    tab.button("Make the plan")
    tab.expect("#making").to_be_visible()
    tab.page.wait_for_selector("body[data-shown]", timeout=120_000)
    tab.wait_for("plan.json")
    tab.page.click(".room")
    tab.press("n")
    tab.type("Suite\n")
    tab.press("]", "]")
    taped = tab.tape("4.4").rooms[0]

    content = io.BytesIO()
    Image.open(panoplan.DEMO_PHOTO).resize((1024, 512)).transpose(Image.FLIP_LEFT_RIGHT).save(content, "JPEG")
    tab.button("Photos")
    tab.button("Add a storey")
    tab.script(DROP, list(content.getvalue()))
    tab.expect("#album-problems").to_contain_text("not a photo")
    tab.expect("[data-storey='1'] figcaption span").to_have_text("_b_upstairs.jpg")
    tab.button("Make the plan again")
    tab.expect("#storeys button").to_have_text(["Floor 1", "Floor 2"], timeout=120_000)
    suite = by_id(tab.saved())[taped.id]
    assert (suite.name, suite.walls[suite.known_lengths[0].wall].length) == ("Suite", pytest.approx(4.4))
    assert sorted(path.name for path in (tab.root / "photos").iterdir()) == ["_b_upstairs.jpg", "hotel-room.jpg"]
    tab.press("Control+z")
    assert len(tab.saved().storeys) == 1
