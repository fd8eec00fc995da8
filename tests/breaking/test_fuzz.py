"""Whatever a file holds, it is read or refused with a PanoplanError, and what is read can be used."""

import copy
import io
import json
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import panoplan
from panoplan import FormatError, PanoplanError
from panoplan.formats.datasets.posed import read_scenes
from panoplan.formats.datasets.zind import read_zind
from panoplan.formats.label_cor import decode_label_cor
from panoplan.formats.labels import read_label
from panoplan.formats.mvl import read_phi_coords
from panoplan.formats.poses import decode_poses
from panoplan.formats.scales import decode_scales
from panoplan.formats.taped import decode_taped

SAMPLES = Path(__file__).parents[1] / "samples"
ODD = [None, True, 0, -1, 0.5, 3, 1e-300, 1e-6, 1e9, 10**400, np.nan, "", "..", "\0", "\ud800", "x" * 300, [], {}]
WORDS = ["0", "-1", "1e999", "1e+99", "nan", "1,5", "3=", "²", "٣", "\0", '"', "#", ",", ";", "\t", " ", "\r", "\n", ""]

ROOM, PLAN = (json.loads((SAMPLES / name).read_bytes()) for name in ("room-1.json", "plan-1.json"))
UV = [[x, y] for x in (0.1, 0.35, 0.6, 0.9) for y in (0.3, 0.75)]
LAYOUT = {"vertices": [[-1, -1], [2, -1], [2, 1], [-1, 1]], "doors": [[0, -1], [0.5, -1], [-1, 0.3]]}
PLACE = {"translation": [1.1, -1], "rotation": 90, "scale": 0.4, "camera_height": 1, "ceiling_height": 1.65}
PANORAMA = PLACE | {"image_path": "a.jpg", "floor_plan_transformation": PLACE}
ZIND = {"merger": {"f": {"r": {"p": {"a": PANORAMA | {"layout_raw": LAYOUT, "layout_visible": LAYOUT}}}}}}
MVL = {
    "scene_list.json": {"room": ["a", "b"]},
    "geometry_info/a.json": {"translation": [1.2, 0, -0.4], "quaternion": [0, 0.6, 0, 0.8], "cam_h": 0.4},
    "geometry_info/b.json": PLACE,
}


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


@st.composite
def damaged(draw, content):
    content = json.loads(json.dumps(content))
    for _ in range(draw(st.integers(1, 2))):
        holder, key = draw(st.sampled_from(list(places_in(content))))
        holder[key] = copy.copy(draw(st.sampled_from(ODD)))
    return content


@st.composite
def mistyped(draw, text):
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(st.sampled_from(WORDS)) + text[at + draw(st.integers(0, 4)) :]
    return text


def write_all(folder, files):
    for name, content in files.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(content))
    return path


@pytest.mark.parametrize(
    ("decode", "text"),
    [
        (decode_label_cor, "".join(f"{1024 * x} {512 * y}\n" for x, y in UV)),
        (decode_scales, "photo,camera_height,wall\na.jpg,1.45,\nb,,2=8ft3in\n"),
        (decode_taped, "photo;area;ceiling (cm)\na.jpg;12,5 m2;250\n"),
        (decode_poses, (SAMPLES / "poses-1.csv").read_text("utf-8")),
        (decode_poses, "# stamp tx ty tz qx qy qz qw\n7 1.2 0.05 -0.4 0 0.6 0 0.8\n"),
    ],
    ids=["label_cor", "scales", "taped", "poses", "tum"],
)
@given(data=st.data())
def test_text(decode, text, data):
    assert decode(text)
    with suppress(FormatError):
        decode(data.draw(mistyped(text)))


@pytest.mark.parametrize("content", [ROOM, PLAN | {"rooms": PLAN["rooms"][:2], "cameras": []}], ids=["room", "plan"])
@given(data=st.data())
def test_rooms_and_plans_that_open_can_be_exported(content, data):
    with tempfile.TemporaryDirectory() as folder, suppress(PanoplanError):
        subject = panoplan.load(write_all(folder, {"a.json": data.draw(damaged(content))}))
        for format in ("json", "svg", "csv", "label_cor", "jpg"):
            assert subject.export(Path(folder, "b"), format).exists()


@given(
    damaged({"uv": UV}) | damaged({name: ROOM[name] for name in ("format", "floor", "camera_height", "ceiling_height")})
)
def test_json_labels(content):
    with tempfile.TemporaryDirectory() as folder, suppress(FormatError):
        assert np.isfinite(read_label(write_all(folder, {"a.json": content}), 1024).corners.floor).all()


@settings(max_examples=25)
@given(damaged(MVL) | damaged({"home/zind_data.json": ZIND}))
def test_datasets_that_open_can_be_labelled(files):
    with tempfile.TemporaryDirectory() as folder, suppress(PanoplanError):
        write_all(data := Path(folder, "data"), files | {"home/a.jpg": 0})
        read_zind(data, None, True)
        read_scenes(data)
        for name in ("a", "b", "home_a"):
            Path(folder, f"{name}.npz").write_bytes((SAMPLES / "pseudo-label-1.npz").read_bytes())
        for file in panoplan.pseudolabel(data, Path(folder, "out"), estimates=folder).files:
            assert np.isfinite(np.load(file)["phi_coords"]).all()


@given(st.sampled_from([".npy", ".npz"]), st.lists(st.tuples(st.integers(-100, 180), st.integers(0, 255)), max_size=3))
def test_arrays(suffix, changes):
    saved, angles = io.BytesIO(), np.repeat([[-0.5], [0.6]], 16, 1)
    np.save(saved, angles) if suffix == ".npy" else np.savez_compressed(saved, phi_coords=angles)
    content = bytearray(saved.getvalue())
    for at, byte in changes:
        content[at] = byte
    with tempfile.TemporaryDirectory() as folder, suppress(FormatError):
        (file := Path(folder, f"a{suffix}")).write_bytes(content)
        assert np.isfinite(read_phi_coords(file)).all()


def test_an_archive_that_would_unpack_with_no_limit_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.npz", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("phi_coords.npy", zipfile.ZipFile(SAMPLES / "pseudo-label-1.npz").read("phi_coords.npy"))
    with pytest.raises(FormatError, match="limit of 1 MB"):
        read_phi_coords(tmp_path / "a.npz")


@pytest.mark.parametrize("decode", [decode_label_cor, decode_scales, decode_poses])
@pytest.mark.parametrize(("piece", "cause"), [("\r", "200,000 lines"), (",", "10,000 characters")])
def test_a_table_past_its_limits_is_refused(decode, piece, cause):
    with pytest.raises(FormatError, match=cause):
        decode(piece * 200_001)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            ROOM
            | {"walls": [ROOM["walls"][1] | {"openings": ROOM["walls"][1]["openings"] * 501}] * len(ROOM["floor"])},
            "500",
        ),
        (ROOM | {"warnings": [""] * 5001}, "5000"),
        (PLAN | {"cameras": PLAN["cameras"][:1] * 2001}, "2000"),
        (PLAN | {"rooms": [ROOM | {"floor": [[0, 0]] * 4096}] * 25}, "100,000 corners"),
    ],
    ids=["openings", "warnings", "cameras", "corners"],
)
def test_a_room_or_plan_past_its_limits_is_refused(tmp_path, content, cause):
    with pytest.raises(FormatError, match=cause):
        panoplan.load(write_all(tmp_path, {"a.json": content}))
