import shutil

import pytest
from datasets.folders import is_wing, label_cor, matterport_label, pair, photo, write
from made_up import BOX, WING

from panoplan.formats.datasets import read_dataset

STANFORD = f"camera_{'0' * 32}_office_3_frame_equirectangular_domain_"


def splits(dataset):
    return {example.id: example.split for example in dataset.examples}


@pytest.fixture
def layoutnet(tmp_path):
    root = tmp_path / "layoutnet_dataset"
    for split, name in (("train", "pano_a"), ("train", STANFORD), ("valid", "pano_b"), ("test", "pano_c")):
        pair(root / split, name)
    for name in ("pano_a", "pano_c"):
        pair(root / "finetune_general", name, BOX)
    photo(root / "unlabelled/img/pano_d.jpg")
    return root


@pytest.mark.parametrize("given", [".", ".."])
def test_horizonnets_layout(layoutnet, given):
    dataset = read_dataset(layoutnet / given)
    expected = {"pano_a": "train", STANFORD: "train", "pano_b": "valid", "pano_c": "test", "pano_d": "train"}
    assert (dataset.format, splits(dataset), dataset.problems) == ("horizonnet", expected, ())
    assert dataset.passed_over["in finetune_general"] == 2
    assert {e.home for e in dataset.examples} == {"pano_a", "pano_b", "pano_c", "pano_d", "office_3"}
    assert [is_wing(e.label) and e.aligned and not e.label.camera_height for e in dataset.labelled] == [True] * 4


@pytest.mark.parametrize("given", ["test", "test/img", "test/label_cor", "link", "img link", "finetune_general"])
def test_a_test_photo_stays_known(layoutnet, given):
    (layoutnet / "link").symlink_to("test")
    (layoutnet / "img link").symlink_to("test/img")
    dataset = read_dataset(layoutnet / given)
    assert splits(dataset)["pano_c"] == "test"
    assert len(dataset.labelled) == len(dataset.examples)


def test_a_users_own_splits_are_known_but_not_taken_to_be_level(tmp_path):
    pair(tmp_path / "train", "001")
    pair(tmp_path / "val", "001")
    (tmp_path / "test/img").mkdir(parents=True)
    (tmp_path / "test/img/002.png").symlink_to(photo(tmp_path / "all/002.png"))
    dataset = read_dataset(tmp_path)
    assert splits(dataset) == {"train/001": "train", "val/001": "valid", "test/002": "test"}
    assert {(e.home, e.aligned) for e in dataset.examples} == {("", False)}


@pytest.mark.parametrize("line", ["{} {}\n", "\ufeff{} {}\r\n\r\n", '"{}","{}"\r\n,\r\n', "{}\t{} \n", "{}_{}"])
@pytest.mark.parametrize(
    ("lists", "labels", "photos"),
    [
        ("split/{}.txt", "label/{}_{}.json", "image/{}_{}.png"),
        ("data_list/mp3d_{}.txt", "label_data/{}_{}_label.json", "../skybox/{1}.png"),
    ],
)
def test_matterport(tmp_path, line, lists, labels, photos):
    root = tmp_path / "mp3d"
    for i, split in enumerate(("train", "val", "test")):
        write(root / lists.format(split), line.format(f"house{i}", f"p{i}"))
        write(root / labels.format(f"house{i}", f"p{i}"), matterport_label((3, 0, 4, 1, 2, 5)))
        folder = photo(root / photos.format(f"house{i}", f"p{i}")).parent
    dataset = read_dataset(root, folder)
    assert (dataset.format, dataset.problems) == ("matterportlayout", ())
    assert splits(dataset) == {"house0_p0": "train", "house1_p1": "valid", "house2_p2": "test"}
    for e in dataset.examples:
        assert is_wing(e.label)
        assert (e.home, e.label.camera_height, e.label.openings) == (e.id[:6], None, None)


def test_matterports_faults_are_each_reported(tmp_path):
    write(tmp_path / "split/train.txt", "h a\nh b\nh c\nh d\n")
    write(tmp_path / "split/test.txt", "h a\n")
    for name, content in (("a", matterport_label()), ("b", {"cameraHeight": 1.6}), ("c", matterport_label())):
        write(tmp_path / f"label/h_{name}.json", content)
    for name in "abd":
        photo(tmp_path / f"image/h_{name}.png")
    dataset = read_dataset(tmp_path / "image")
    assert splits(dataset) == {"h_a": "test", "h_b": "train", "h_d": "train"}
    for problem, cause in zip(dataset.problems, ["test.txt", "layoutHeight", "no photo", "no label"], strict=True):
        assert cause in problem.cause


@pytest.mark.parametrize(
    ("picture", "label"),
    [
        ("Structured3D/{}/2D_rendering/7/panorama/full/rgb_rawlight.png", "../layout.txt"),
        ("{}/rgb/7_rgb_rawlight.png", "../layout/7_layout.txt"),
    ],
)
def test_structured3d(tmp_path, picture, label):
    for scene in ("scene_02999", "scene_03000", "scene_03250"):
        path = photo(tmp_path / picture.format(scene))
        photo(path.with_name("depth.png"))
        write((path.parent / label).resolve(), label_cor())
    dataset = read_dataset(tmp_path)
    assert splits(dataset) == {"scene_02999_7": "train", "scene_03000_7": "valid", "scene_03250_7": "test"}
    assert all(is_wing(e.label) and e.home == e.id[:11] for e in dataset.examples)
    assert splits(read_dataset(next(tmp_path.rglob("scene_03250")))) == {"scene_03250_7": "test"}


def test_structured3d_as_horizonnet_links_it(tmp_path):
    pair(tmp_path / "st3d_test_full_raw_light", "scene_03250_7")
    (example,) = read_dataset(tmp_path).labelled
    assert (example.id, example.split, example.home, example.aligned) == ("scene_03250_7", "test", "scene_03250", True)


def test_panoannotators_folders(tmp_path):
    for name in "hall/color", "hall/depth", "hall/lines", "hall/omap", "bed/R001", "bath/color", "flat/a", "flat/b":
        photo(tmp_path / f"{name}.png")
    for name in "hall/label", "bed/label", "lost/label", "flat/a_label", "flat/b_pred":
        write(tmp_path / f"{name}.json", matterport_label())
    dataset = read_dataset(tmp_path)
    assert (dataset.format, len(dataset.examples)) == ("panoannotator", 5)
    assert {e.id for e in dataset.labelled if is_wing(e.label) and e.aligned} == {"hall/color", "bed/R001", "flat/a"}
    assert [(problem.file.parent.name, "no photo" in problem.cause) for problem in dataset.problems] == [("lost", True)]
    assert [e.label for e in read_dataset(tmp_path, labels=False).examples] == [None] * 5


def zind_home(home, metres):
    def local(*points):
        return [[-x / 1.6, y / 1.6] for x, y in points]

    raw = {"vertices": local(*WING), "windows": [*local((5, 2), (5, 0.5)), [-0.7 / 1.6, 0.5 / 1.6]], "doors": []}
    record = {"ceiling_height": 1.75, "camera_height": 1, "floor_plan_transformation": {"scale": 0.4}}
    flat = {"is_ceiling_flat": True}
    changes = [flat, flat | {"is_inside": False}, {} if metres else {"is_ceiling_flat": False}, {"ceiling_height": "x"}]
    panoramas = {}
    for i, change in enumerate(changes):
        path = photo(home / f"panos/floor_01_partial_room_01_pano_{i}.jpg").relative_to(home).as_posix()
        panoramas[f"pano_{i}"] = record | {"image_path": path, "layout_raw": raw} | change
    merger = {"floor_01": {"complete_room_01": {"partial_room_01": panoramas}}}
    write(home / "zind_data.json", {"merger": merger, "scale_meters_per_coordinate": {"floor_01": metres}})
    photo(home / "floor_plans/floor_01.png")


def test_zind(tmp_path):
    zind_home(tmp_path / "data/0000", 3.5)
    zind_home(tmp_path / "data/0001", None)
    write(tmp_path / "zind_partition.json", {"train": [], "val": ["0000"], "test": ["0001"]})
    dataset = read_dataset(tmp_path)
    first, second = dataset.labelled
    assert (dataset.format, len(dataset.examples), sum(dataset.passed_over.values())) == ("zind", 8, 4)
    assert ["pano_3" in problem.cause for problem in dataset.problems] == [True, True]
    assert (first.id, first.home, first.split) == ("0000_floor_01_partial_room_01_pano_0", "0000", "valid")
    assert (first.label.camera_height, second.label.camera_height) == (pytest.approx(1.4), None)
    assert is_wing(first.label)
    layout = first.label.layout(first.label.photo_to_level).scaled(1.6)
    (window,) = layout.openings
    assert layout.floor[window.wall] == pytest.approx([5, -1.5])
    assert (window.start, window.end, window.bottom, window.top) == pytest.approx((2, 3.5, 0.9, 2.1))
    assert set(splits(read_dataset(tmp_path / "data/0001/panos")).values()) == {"test"}

    (tmp_path / "moved/0001").mkdir(parents=True)
    shutil.move(tmp_path / "data/0001/panos", tmp_path / "moved/0001")
    assert [len(read_dataset(tmp_path, photos).examples) for photos in (None, tmp_path / "moved")] == [4, 8]
