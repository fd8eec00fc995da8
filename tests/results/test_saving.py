import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from made_up import OPENINGS, WING, layout_of
from made_up_plans import as_room, painted_plan

import panoplan
from panoplan.drawing.options import Options
from panoplan.formats.labels import read_label
from panoplan.formats.plan_json import encode_plan
from panoplan.formats.reading import sha256_of
from panoplan.formats.registry import FORMATS
from panoplan.geometry.lengths import KnownLength
from panoplan.geometry.similarity import Similarity
from panoplan.plan.plan import Storey
from panoplan.plan.room import Provenance
from panoplan.results.naming import result_for
from panoplan.results.plans import write_plan
from panoplan.results.result import Result


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in Path(folder).rglob("*.*")
        if ".panoplan" not in path.parts
    }


@pytest.fixture
def plan(tmp_path):
    return painted_plan(layout_of(WING, openings=OPENINGS[:1]), [(0, 0), (4, 2.5)], tmp_path)


@pytest.fixture
def room(plan):
    photo = plan.cameras[0].photo
    return as_room(layout_of(), photo, made_by=Provenance("0", sha256_of(photo), "", "auto", None))


def measure_again(room, out, formats):
    result, room = result_for(room, lambda _: room, out, Path("hall"), ["json", *formats])
    result.save(room, ["json", *formats], Options()).apply()
    return str(result.name)


def test_measuring_again_refreshes_every_format_but_spares_a_correction_and_piles_nothing_up(room, tmp_path):
    out, larger = tmp_path / "out", replace(room, layout=room.layout.scaled(1.1).turned(0.1))
    measure_again(room, out, list(FORMATS)[1:])
    first = contents(out)
    assert measure_again(larger, out, []) == "hall"
    unchanged = ["hall.clean.obj.mtl", "hall.obj.mtl", "hall.openings.csv"]
    assert [name for name, content in contents(out).items() if content == first[name]] == unchanged

    replace(larger, corrected=True).export(out / "hall.json")
    corrected = contents(out)
    assert [measure_again(room, out, ["svg"]) for _ in range(3)] == ["hall-2"] * 3
    assert corrected.items() <= contents(out).items()
    assert contents(out).keys() - corrected.keys() == {"hall-2.json", "hall-2.svg"}


@pytest.mark.parametrize("ending", [".pdf", ".dxf", ".csv", ".svg", ".html", ".obj.mtl"])
def test_a_persons_file_beside_a_room_is_never_taken_for_its_export(room, tmp_path, ending):
    measure_again(room, tmp_path, [])
    (theirs := tmp_path / f"hall{ending}").write_text("mine")
    assert measure_again(room, tmp_path, []) == "hall"
    assert (measure_again(room, tmp_path, [ending.split(".")[1]]), theirs.read_text()) == ("hall-2", "mine")


def test_exporting_twice_makes_no_second_copy(plan, run):
    plan.export("home.json")
    for _ in range(2):
        status, listed, _ = run("export", "home.json", "--format", ",".join(FORMATS), "--units", "feet", "-o", "out")
        assert (status, len(listed.split()), len(contents("out"))) == (0, 25, 25)
    assert b"sq ft" in contents("out")["home.svg"]


def test_two_rooms_objs_keep_their_own_textures(room, tmp_path):
    for name in "a b.obj", "a_b.obj":
        room.export(tmp_path / "out" / name)
    assert len(contents(tmp_path / "out")) == 6


def test_a_plan_has_corner_files_for_the_cameras_that_stand_in_their_room(plan, tmp_path):
    outside = replace(plan.cameras[0], position=np.array([0, 3, 1.6]), photo=tmp_path / "door.jpg")
    folder = plan.with_cameras((*plan.cameras, outside)).export(tmp_path / "corners.txt")
    assert sorted(contents(folder)) == ["view0.txt", "view1.txt"]
    camera = plan.cameras[1]
    found = read_label(folder / "view1.txt", 1024).corners.layout(1.6, camera.photo_to_plan).floor + camera.position[:2]
    assert np.sort(found, 0) == pytest.approx(np.sort(plan.rooms[0].floor, 0), abs=1e-3)


def test_a_plan_replaces_its_own_earlier_files(plan, tmp_path):
    out = tmp_path / "out"
    write_plan(plan, out, ["svg", "label_cor"])
    outside = replace(plan.cameras[0], position=np.array([0, 3, 1.6]))
    write_plan(plan.with_cameras([outside, plan.cameras[1]]), out, ())
    assert sorted(contents(out)) == ["label_cor/plan/view1.txt", "plan.json", "plan.svg"]


@pytest.mark.parametrize("other", ["fewer photos", "other photos by the same names", "edited"])
def test_a_plan_that_holds_what_the_new_one_lacks_is_kept(plan, tmp_path, other):
    file = write_plan(plan, tmp_path / "out").files[0]
    if other == "edited":
        file.write_text(file.read_text().replace('"name": ""', '"name": "Den"'))
    elif other == "fewer photos":
        plan = plan.with_cameras(plan.cameras[1:])
    else:
        plan = plan.with_cameras(replace(camera, photo_sha256=camera.photo_sha256[::-1]) for camera in plan.cameras)
    before, saved = contents(file.parent), [write_plan(plan, file.parent) for _ in range(2)]
    assert [each.files[0].name for each in saved] == ["plan-2.json"] * 2
    assert (before.items() < contents(file.parent).items(), "were kept" in saved[0].notes[0]) == (True, True)


def test_storeys_that_were_sorted_and_named_on_the_page_are_not_lost(plan, tmp_path):
    write_plan(replace(plan, storeys=(Storey("Loft"),)), tmp_path)
    assert write_plan(plan, tmp_path).plan.storeys[0].name == "Loft"
    write_plan(replace(plan, storeys=(Storey("Down"), Storey("Up", 2.8))), tmp_path)
    assert write_plan(plan, tmp_path).files[0].name == "plan-2.json"


def test_a_plan_keeps_the_taped_lengths_of_the_one_that_it_replaces_however_it_is_turned(plan, tmp_path):
    write_plan(panoplan.rescale(plan, wall=(1, 5.7)), tmp_path)
    (room,) = plan.moved(Similarity(np.pi / 2, (3, 1))).rooms
    layout = replace(room.layout, floor=np.roll(room.floor, 2, 0), openings=())
    saved = write_plan(replace(plan, rooms=(replace(room, layout=layout),)), tmp_path)
    assert (saved.files[0].name, saved.plan.rooms[0].walls[3].length) == ("plan.json", pytest.approx(5.7))


def test_a_taped_wall_that_gives_way_to_another_is_named(plan, tmp_path):
    write_plan(plan, tmp_path / "out", walls=[KnownLength("wall", 5.7, 1)])
    saved = write_plan(plan, tmp_path / "out", walls=[KnownLength("wall", 7.2, 0)])
    assert ([each.metres for each in saved.plan.rooms[0].known_lengths], "5.70 m" in saved.notes[0]) == ([7.2], True)


def test_a_room_that_was_corrected_in_the_same_folder_goes_into_the_plan(plan, tmp_path):
    room = plan.rooms[0].seen_from(plan.cameras[1]).moved(Similarity(np.pi / 2))
    wider = replace(room.layout, floor=np.where(room.floor == room.floor.max(), room.floor + 0.5, room.floor))
    replace(room, layout=wider, name="Den", corrected=True).export(tmp_path / "out" / "upstairs" / "view1.json")
    for _ in range(2):
        saved = write_plan(plan, tmp_path / "out")
        assert (saved.files[0].name, saved.plan.names, len(saved.plan.cameras)) == ("plan.json", ("Den",), 2)
        assert saved.plan.area == pytest.approx(wider.area)


@pytest.mark.parametrize(("own", "shown"), [("Ann's room", "Ann's room"), ("Bedroom", "Guest room")])
def test_a_name_typed_into_a_rooms_file_goes_into_the_plan_but_not_one_from_its_photo(plan, tmp_path, own, shown):
    room = plan.rooms[0].seen_from(replace(plan.cameras[1], photo=tmp_path / "bedroom.jpg"))
    replace(room, name=own).export(tmp_path / "out" / "bedroom.json")
    saved = write_plan(replace(plan, rooms=(replace(plan.rooms[0], name="Guest room"),)), tmp_path / "out")
    assert (saved.plan.names, saved.plan.rooms[0].corrected) == ((shown,), False)
    assert saved.plan.area == pytest.approx(plan.area)


def test_corrections_from_the_page_are_carried_and_a_wall_has_the_number_that_was_seen(plan, tmp_path):
    file = write_plan(plan, tmp_path / "out").files[0]
    layout = replace(plan.rooms[0].layout, floor=np.roll(plan.rooms[0].floor, 1, 0), openings=())
    corrected = replace(plan, rooms=(replace(plan.rooms[0], layout=layout, name="Den", corrected=True),))
    Result.at(file).expect(text := encode_plan(corrected, file))
    file.write_text(text)
    saved = write_plan(plan, file.parent, walls=[KnownLength("wall", 7.2, 1)])
    assert (saved.files[0], saved.plan.names) == (file, ("Den",))
    assert np.ptp(saved.plan.rooms[0].floor[:, 0]) == pytest.approx(7.2)


def test_an_export_that_fails_loses_neither_the_plan_nor_another_export(plan, tmp_path):
    plan.cameras[0].photo.unlink()
    saved = write_plan(plan, tmp_path / "out", ["jpg", "svg"])
    assert (sorted(contents(tmp_path / "out")), "has moved" in saved.problems[0]) == (["plan.json", "plan.svg"], True)


def test_a_missing_extra_is_found_before_the_work(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "ifcopenshell", None)
    status, _, message = run("fuse", "nowhere", "--format", "ifc")
    assert (status, "needs the ifc extra" in message) == (1, True)


def test_export_rescales_a_saved_plan_and_its_other_exports(plan, run):
    write_plan(plan, Path("out"), ["csv"])
    assert run("export", "out/plan.json", "-o", "out", "--wall", "0=24", "--units", "feet")[0] == 0
    assert panoplan.load("out/plan.json").rooms[0].walls[0].length == pytest.approx(24 * 0.3048)
    assert (len(contents("out")), b",wall," in contents("out")["plan.csv"]) == (5, True)


def test_rescaling_names_the_exports_that_no_record_tells_of(plan, run):
    plan.export("view0.json")  # beside its photo, view0.png
    Path("view0.pdf").write_text("drawn by an earlier version")
    status, _, messages = run("export", "view0.json", "-o", ".", "--wall", "0=7.2")
    assert (status, messages.count("out of date"), "view0.pdf" in messages) == (0, 1, True)


def test_a_plans_photos_are_found_where_they_have_moved_and_are_never_overwritten(plan, run, tmp_path):
    with pytest.raises(panoplan.UsageError, match="own photo"):
        plan.export(plan.cameras[0].photo, "svg")
    plan.export("plan.json")
    Path("moved").mkdir()
    for camera in plan.cameras:
        camera.photo.rename(tmp_path / "moved" / camera.photo.name)
    status, _, message = run("export", "plan.json", "--format", "svg,glb", "-o", "out")
    assert (status, "--photos" in message, Path("out").exists()) == (1, True, False)
    assert run("export", "plan.json", "--format", "glb", "-o", "out", "--photos", "moved")[0] == 0


def test_unknown_units_are_refused(room, tmp_path):
    with pytest.raises(panoplan.UsageError, match="metres, feet"):
        room.export(tmp_path / "a.svg", units="yards")


def test_a_formats_library_is_imported_only_for_that_format(room, tmp_path):
    room.export(tmp_path / "a.json")
    code = (
        "import panoplan, sys; [panoplan.load('a.json').export(f'a.{f}') for f in ('svg', 'glb')]; print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert not {"reportlab", "ezdxf", "ifcopenshell", "trimesh", "scipy"} & set(loaded.stdout.split())
