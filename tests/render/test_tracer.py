import io
import os
import subprocess
import sys
import zipfile
from random import Random

import numpy as np
import pytest
from PIL import Image

from panoplan.errors import FormatError, UsageError
from panoplan.geometry.rotation import about_z
from panoplan.geometry.sphere import column_longitudes, direction_of, row_latitudes
from panoplan.render.catalogue import _load, load_catalogue
from panoplan.render.materials import GLASS, MIRROR
from panoplan.render.scene import Category, Form, Light, Material, Pattern, Place, Scene, around
from panoplan.render.tracer.trace import trace, trace_maps

GREY, RED_LAMP = Material(Pattern.PAINT, (0.2, 0.2, 0.2)), Material(Pattern.PAINT, (1, 0, 0), glow=5)
EYE, RAYS = (0, 0, 1.5), direction_of(column_longitudes(64), row_latitudes(32)[:, None])


def between_slabs(**fields):
    scene = Scene(lights=[Light((0, 0, 2), (1, 1, 1))], **fields)
    for z in (-1, 0), (3, 4):
        Place(scene).add(around(99), around(99), z, GREY)
    return Place(scene)


def points_on(scene, category):
    categories, depth = trace_maps(scene, EYE, np.eye(3), 64)
    return (RAYS * depth[..., None] + EYE)[categories == category]


def test_the_hierarchy_finds_what_trying_every_solid_finds():
    u, origin, alone = Random(0).uniform, Place(Scene()), []
    for i in range(60):
        spot, solid = (u(-4, 4), u(-4, 4), u(0, 6)), ((0, u(0.1, 2)), (0, u(0.1, 2)), (u(-1, 1), u(1, 3)), GREY)
        for at in origin, Place(own := Scene()):
            at.moved(*spot).add(*solid, Form(i % 6), 0.3, slope=i % 4 / 4)
        alone.append(trace_maps(own, EYE, np.eye(3), 64)[1])
    assert trace_maps(origin.scene, EYE, np.eye(3), 64)[1] == pytest.approx(np.min(alone, 0))


def test_a_solid_rises_by_its_slope():
    origin = between_slabs()
    origin.of(Category.STAIRS).moved(0, 0, np.pi / 2).add(around(1), around(9), (2.2, 2.3), GREY, slope=0.5)
    _, y, z = points_on(origin.scene, Category.STAIRS).T
    assert z[np.abs(y) < 0.99] == pytest.approx(2.2 + y[np.abs(y) < 0.99] / 2, abs=1e-5)


def test_the_picture_is_not_mirrored_and_turns_with_the_camera():
    origin = between_slabs()
    origin.moved(2, 0).add_round(0.5, (1, 2), RED_LAMP, Form.BALL)
    for heading, column in (0, 96), (-np.pi / 2, 64):
        radiance = trace(origin.scene, EYE, about_z(heading), 128)
        assert np.flatnonzero(radiance[32, :, 0] > 3).mean() == pytest.approx(column - 0.5, abs=0.6)


def test_a_lamp_shows_through_glass_and_in_a_mirror_but_the_maps_stop_at_both():
    origin = between_slabs()
    origin.moved(2, 0).add_round(0.5, (1, 2), RED_LAMP, Form.BALL)
    origin.of(Category.WINDOW).add((1, 1.01), around(1), (0, 3), GLASS)
    origin.of(Category.MIRROR).add((-1.01, -1), around(1), (0, 3), MIRROR)
    assert (trace(origin.scene, EYE, np.eye(3), 128)[32, [32, 96], 0] > 3).all()
    category, depth = trace_maps(origin.scene, EYE, np.eye(3), 128)
    assert category[32, [32, 96]].tolist() == [Category.MIRROR, Category.WINDOW]
    assert depth[32, [32, 96]] == pytest.approx(1, abs=0.01)


@pytest.fixture
def library(tmp_path, monkeypatch):
    """With one bed: a green ramp that is low at the front."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    Image.new("RGB", (4, 4), (0, 255, 0)).save(image := io.BytesIO(), "PNG")
    entry = {"id": "Scopia#bed1", "model": "/scopia/bed1/bed1.obj", "width": 100, "depth": 200, "height": 50}
    corners = "v 0 0 8\nv 3 0 8\nv 3 2 0\nv 0 2 0\nvt 0 0\nvt 1 1\n"
    with zipfile.ZipFile(tmp_path / "Scopia.sh3f", "w") as archive:
        archive.writestr("PluginFurnitureCatalog.properties", "".join(f"{k}#1={v}\r\n" for k, v in entry.items()))
        archive.writestr("scopia/bed1/bed1.obj", f"{corners}usemtl cover\nf 1/1 2/1 3/2 4/2\n")
        archive.writestr("scopia/bed1/bed1.mtl", "newmtl cover\nKd 1 0 0\nmap_Kd green.png\n")
        archive.writestr("scopia/bed1/green.png", image.getvalue())
    return tmp_path


def test_a_librarys_model_fills_its_box_facing_into_the_room_and_is_prepared_once(library, monkeypatch):
    load_catalogue(library)
    _load.cache_clear()
    monkeypatch.setattr("panoplan.render.catalogue._prepare", None)
    catalogue = load_catalogue(library)
    (bed,) = catalogue.models["bed"]
    assert bed[1:4] == (1, 2, 0.5)
    at = between_slabs(meshes=catalogue.meshes).of(Category.BED).moved(0, -3)
    at.add(around(1), (0, 2), (0, 1), Material(Pattern.OWN, (1, 1, 1)), Form.MESH, bed.root)
    x, y, z = points_on(at.scene, Category.BED).T
    assert 0.8 < np.abs(x).max() <= 1.001
    assert z == pytest.approx(1 - (y + 3) / 2, abs=1e-5)
    red, green, _ = trace(at.scene, EYE, np.eye(3), 64)[20, 0]
    assert green > 100 * red


def test_a_folder_with_no_library_or_a_damaged_one_is_named(library, run):
    with pytest.raises(UsageError, match="sweethome3d-furniture"):
        load_catalogue(library / "elsewhere")
    assert run("render", "-o", "out", "--rooms", 2, "--width", 128, "--furniture", library)[0] == 0
    (library / "Scopia.sh3f").write_bytes(b"not a zip")
    _load.cache_clear()
    with pytest.raises(FormatError, match=r"Scopia\.sh3f"):
        load_catalogue(library)


def test_the_gpu_path_draws_the_same_picture_in_numbas_simulator():
    code = """
from random import Random
import numpy as np
from panoplan.render.rooms import stage_room
from panoplan.render.tracer.trace import trace
room = stage_room(Random(1))
eye = room.draw_eye(Random(1))
cpu, gpu = (trace(room.scene, eye, np.eye(3), 24, device) for device in ("cpu", "cuda"))
print(cpu.std() > 0, np.abs(cpu - gpu).max() < 1e-5)
"""
    simulated = os.environ | {"NUMBA_ENABLE_CUDASIM": "1", "NUMBA_DISABLE_JIT": "1"}
    assert subprocess.check_output([sys.executable, "-c", code], text=True, env=simulated).split() == ["True", "True"]
