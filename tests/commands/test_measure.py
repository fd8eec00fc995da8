import json
import shutil
from pathlib import Path

import pytest
from PIL import ExifTags, Image, ImageOps

import panoplan


def photo(name, mirrored=False, **options):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    with Image.open(panoplan.DEMO_PHOTO) as demo:
        (ImageOps.mirror(demo) if mirrored else demo).save(name, **options)


def files(folder):
    found = (path for path in Path(folder).rglob("*") if path.is_file() and ".panoplan" not in path.parts)
    return sorted(path.relative_to(folder).as_posix() for path in found)


def test_the_demo_measures_a_real_room_and_fuses_a_rendered_home(run):
    status, table, _ = run("demo", "-o", "out")
    of_the_home = [f"rendered-home/plan.{format}" for format in ("html", "json", "pdf", "png", "svg", "xlsx")]
    written = [name for name in files("out") if "/." not in name]
    assert (status, written) == (0, ["hotel-room.json", "hotel-room.svg", "hotel-room.walls.jpg", *of_the_home])
    room = panoplan.load("out/hotel-room.json")
    assert f"~{room.area:.1f} m²" in table
    assert "Scale estimated" in table
    assert room.area_range[0] < room.area < room.area_range[1]
    assert 2.2 < room.ceiling_height < 3.6
    assert "window" in {opening.kind for wall in room.walls for opening in wall.openings}

    plan = panoplan.load("out/rendered-home/plan.json")
    assert "rendered, not real" in table
    assert all("A rendered home" in Path(f"out/rendered-home/plan.{f}").read_text("utf-8") for f in ("svg", "html"))
    assert sorted(room.kind for room in plan.rooms) == ["bathroom", "bedroom", "bedroom", "hall", "kitchen", "living"]
    assert (len(plan.cameras), plan.unplaced) == (12, ())
    assert plan.area == pytest.approx(94.7, rel=0.03)  # as it was rendered


def test_a_batch_mirrors_its_folders_refuses_by_name_and_goes_on(run):
    photo("in/flat/v1.2.jpg")
    photo("in/loft/deep/bed.PNG")
    Image.new("RGB", (800, 600), "red").save("in/snapshot.jpg")
    Image.new("RGB", (1024, 512)).save("in/black.png")
    Path("in/cut.jpg").write_bytes(panoplan.DEMO_PHOTO.read_bytes()[:9000])
    for name in ("in/.DS_Store", "in/old.walls.jpg", "in/raw.insp"):
        Path(name).write_bytes(b"x")
    Path("scales.csv").write_text("photo;camera height\nflat;1,25\nbarn;1,5\n")
    status, table, messages = run("measure", "in", "-o", "out", "--format", "json", "--scales", "scales.csv")
    assert (status, files("out")) == (1, ["flat/v1.2.json", "loft/deep/bed.json"])
    for cause in ("snapshot.jpg: ", "black.png: no room", "cut.jpg: ", "raw.insp: ", "Passed over 2", "barn", "2 of 6"):
        assert cause in messages
    assert ["~" in row for row in table.splitlines()[1:3]] == [False, True]
    saved = json.loads(Path("out/flat/v1.2.json").read_text())
    assert (saved["photo"], saved["camera_height"], saved["scale_from"]) == (
        "../../in/flat/v1.2.jpg",
        1.25,
        "camera_height",
    )


def test_photos_with_one_stem_never_overwrite_each_other_even_in_separate_runs(run):
    photo("a/hall.jpg")
    photo("b/hall.jpg", mirrored=True)
    for folder in "aba":
        assert run("measure", f"{folder}/hall.jpg", "-o", "out", "--format", "json")[0] == 0
    assert {name: panoplan.load(f"out/{name}").photo.parent.name for name in files("out")} == {
        "hall.json": "a",
        "hall-2.json": "b",
    }


def test_results_beside_the_photos_spare_the_users_own_files_and_carry_no_gps(run):
    tags = Image.Exif()
    tags[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (51.0, 30.0, 0.0)}
    photo("in/hall.jpg", exif=tags)
    Path("in/hall.json").write_text('{"mine": true}')
    for _ in range(2):
        assert run("measure", "in", "-o", "in")[0] == 0
    assert files("in") == ["hall-2.json", "hall-2.svg", "hall-2.walls.jpg", "hall.jpg", "hall.json"]
    assert Path("in/hall.json").read_text() == '{"mine": true}'
    with Image.open("in/hall-2.walls.jpg") as picture:
        assert (dict(picture.getexif()), picture.info.get("xmp")) == ({}, None)


def test_a_wall_keeps_its_number_when_its_length_is_given(run):
    status, table, _ = run("measure", panoplan.DEMO_PHOTO, "--wall", "1=12ft", "--format", "horizonnet,label_cor")
    assert files("panoplan-out") == ["horizonnet/hotel-room.json", "hotel-room.json", "label_cor/hotel-room.txt"]
    room, estimated = panoplan.load("panoplan-out/hotel-room.json"), panoplan.measure(panoplan.DEMO_PHOTO)
    assert (status, room.walls[1].length, "~" in table) == (0, pytest.approx(3.6576), False)
    assert room.floor / room.camera_height == pytest.approx(estimated.floor / estimated.camera_height)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["in/a.jpg", "--wall", "0=4", "--wall", "0=5"], "cannot both be right"),
        (["--camera-height", "150"], "160cm"),
        (["--wall", "0=3"], "one photo only"),
        (["--format", "bmp"], "no format 'bmp'"),
        (["--shape", "round"], "round"),
        (["--scales", "missing.csv"], "missing.csv"),
        (["-o", "in/a.jpg"], "is a file"),
    ],
)
def test_wrong_usage_exits_with_2_and_writes_nothing(run, arguments, cause):
    photo("in/a.jpg")
    photo("in/b.jpg")
    status, _, messages = run("measure", "in", *arguments)
    assert (status, cause in messages, files(".")) == (2, True, ["in/a.jpg", "in/b.jpg"])


def test_a_missing_model_stops_the_run(run):
    status, _, messages = run("measure", panoplan.DEMO_PHOTO, "--model", "mine")
    assert (status, "no model at mine" in messages, files(".")) == (1, True, [])


def test_export_finds_a_photo_that_has_moved_and_never_overwrites_it(run):
    photo("in/hall.jpg")
    room = panoplan.measure("in/hall.jpg")
    with pytest.raises(panoplan.UsageError, match="own photo"):
        room.export("in/hall.jpg")
    room.export("hall.json")
    shutil.move("in", "moved")
    status, _, messages = run("export", "hall.json", "--format", "svg,jpg", "-o", "out")
    assert (status, "--photos" in messages, files("out")) == (1, True, [])
    assert run("export", "hall.json", "--format", "svg,jpg", "-o", "out", "--photos", "moved")[0] == 0
    assert files("out") == ["hall.svg", "hall.walls.jpg"]


def test_measuring_again_refreshes_its_own_files_and_spares_a_persons_labels(run):
    photo("set/img/a.jpg")
    run("measure", "set/img", "-o", "set", "--format", "svg,label_cor")
    run("measure", "set/img", "-o", "set", "--format", "json", "--camera-height", "1.5")
    assert "estimated" not in Path("set/a.svg").read_text()

    label = Path("set/label_cor/a.txt")
    label.write_text(edited := "100 150\n100 380\n" + label.read_text().split("\n", 2)[2])
    run("measure", "set/img", "-o", "set", "--format", "label_cor", "--camera-height", "1.4")
    assert (label.read_text(), Path("set/label_cor/a-2.txt").exists()) == (edited, True)


def test_export_never_replaces_another_rooms_files(run):
    for home, height in ("a", 1.2), ("b", 1.6):
        panoplan.measure(panoplan.DEMO_PHOTO, camera_height=height).export(f"{home}/hall.json")
    for home in "aba":
        assert run("export", f"{home}/hall.json", "--format", "json,svg", "-o", "out")[0] == 0
    assert files("out") == ["hall-2.json", "hall-2.svg", "hall.json", "hall.svg"]
    assert panoplan.load("out/hall.json").camera_height == 1.2


def test_a_batch_is_shared_by_rank(run, monkeypatch):
    for name in "abc":
        photo(f"in/{name}.jpg")
    monkeypatch.setenv("WORLD_SIZE", "2")
    monkeypatch.setenv("RANK", "1")
    assert (run("measure", "in", "-o", "out", "--format", "json")[0], files("out")) == (0, ["b.json"])
