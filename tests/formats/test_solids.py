import sys

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from made_up import OPENINGS, WING, layout_of, layouts
from made_up_plans import WALL_COLOURS, as_room, flat, painted_plan
from PIL import Image

import panoplan
from panoplan.formats.glb import encode_glb
from panoplan.plan.plan import Plan
from panoplan.solids.textured import textured_meshes

OPEN_AREA = 0.9 * 2.03 + 1.5 * 1.2 + 2 * 2.3


def mesh_in(path):
    (mesh,) = trimesh.load_scene(path, process=False).geometry.values()
    return mesh


def colour_at(mesh, x, y, z):
    """Of the texture at a point of the room frame."""
    points = np.tile([x, z, -y], (len(mesh.faces), 1)).astype(float)
    face = np.linalg.norm(trimesh.triangles.closest_point(mesh.triangles, points) - points, axis=1).argmin()
    uv = trimesh.triangles.points_to_barycentric(mesh.triangles[[face]], points[:1]) @ mesh.visual.uv[mesh.faces[face]]
    material = mesh.visual.material
    return trimesh.visual.uv_to_color(uv, getattr(material, "baseColorTexture", None) or material.image)[0, :3]


@pytest.mark.parametrize("name", ["room.glb", "my #1 küche.obj"])
def test_the_red_wall_is_to_the_right_of_the_green_one(tmp_path, name):
    layout = layout_of([(-2, 2.5), (-2, -1.5), (3, -1.5), (3, 2.5)])
    pixels = np.zeros((512, 1024, 3), np.uint8)
    pixels[:, 430:640], pixels[:, 660:830] = (0, 200, 0), (200, 0, 0)  # ahead, and a quarter turn to the right
    Image.fromarray(pixels).save(tmp_path / "photo.png")
    mesh = mesh_in(as_room(layout, tmp_path / "photo.png").export(tmp_path / name))
    assert mesh.bounds == pytest.approx(np.array([[-2, 0, -2.5], [3, 2.8, 1.5]]), abs=1e-4)
    assert colour_at(mesh, 0, 2.5, 1.4) == pytest.approx((0, 200, 0), abs=8)
    assert colour_at(mesh, 3, 0, 1.4) == pytest.approx((200, 0, 0), abs=8)
    assert colour_at(mesh, -2, 0, 1.4) == pytest.approx((0, 0, 0), abs=8)


def test_each_wall_is_painted_by_a_camera_that_sees_it_or_is_left_plain(tmp_path):
    layout = layout_of(WING)
    plan = painted_plan(layout, [(0, 0), (4, 2.5)], tmp_path)
    both = mesh_in(plan.export(tmp_path / "both.glb"))
    for wall, middle in enumerate(layout.floor + layout.edges / 2):
        assert colour_at(both, *middle, 1.4) == pytest.approx(WALL_COLOURS[wall], abs=12)
    alone = mesh_in(plan.with_cameras(plan.cameras[:1]).export(tmp_path / "one.glb"))
    for hidden in (4, 4), (3, 2.5), (5, 3.5):
        assert colour_at(alone, *hidden, 1.4).min() > 170


@settings(max_examples=15)
@given(layouts())
def test_a_room_with_no_openings_is_closed_and_faces_inwards(layout):
    (made,) = textured_meshes(Plan.of(as_room(layout)), [])[0].surfaces
    mesh = trimesh.Trimesh(made.positions, made.triangles, process=False)
    assert mesh.volume == pytest.approx(-layout.area * layout.ceiling_height, rel=1e-4)
    assert ((mesh.face_normals * made.normals[made.triangles[:, 0]]).sum(1) > 0.99).all()


def test_openings_are_cut_and_even_a_photo_of_noise_gives_under_2_mb(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (1024, 2048, 3), np.uint8)
    content = encode_glb(textured_meshes(Plan.of(as_room(layout_of(openings=OPENINGS), tmp_path / "a.jpg")), [noise]))
    (tmp_path / "a.glb").write_bytes(content)
    assert len(content) < 2_000_000
    assert mesh_in(tmp_path / "a.glb").area == pytest.approx(2 * 20 + 18 * 2.8 - OPEN_AREA)


def test_an_ifc_is_valid_and_has_each_wall_and_door_once(tmp_path):
    ifcopenshell = pytest.importorskip("ifcopenshell")
    from ifcopenshell import geom, validate
    from ifcopenshell.util import element

    plan, log = flat("O'Brien \\X2\\ 客厅"), validate.json_logger()
    file = ifcopenshell.open(plan.export(tmp_path / "a.ifc"))
    validate.validate(file, log)
    counts = [len(file.by_type(f"Ifc{kind}")) for kind in ("Site", "BuildingStorey", "Space", "Door", "Window")]
    assert (file.schema, log.statements, counts) == ("IFC4", [], [1, 1, 5, 5, 3])
    assert all(door.FillsVoids[0].RelatingOpeningElement.VoidsElements for door in file.by_type("IfcDoor"))

    def volume(product):
        shape = geom.create_shape(geom.settings(), product)
        return trimesh.Trimesh(
            np.reshape(shape.geometry.verts, (-1, 3)), np.reshape(shape.geometry.faces, (-1, 3))
        ).volume

    space, walls = file.by_type("IfcSpace")[0], {wall.Name: wall for wall in file.by_type("IfcWall")}
    assert (space.Name, volume(space)) == (plan.rooms[0].name, pytest.approx(20.25 * 2.6))
    assert element.get_psets(space)["Qto_SpaceBaseQuantities"]["NetFloorArea"] == pytest.approx(20.25)
    assert "Room 2, wall 3" not in walls  # it is the other face of the hall's
    assert volume(walls["Room 2, wall 1"]) == pytest.approx(0.12 * (3.5 * 2.6 - 1.5 * 1.2), rel=0.06)


def test_ifc_without_its_extra_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "ifcopenshell", None)
    for name in "ifc", "ifc_model":
        monkeypatch.delitem(sys.modules, f"panoplan.formats.{name}", raising=False)
    with pytest.raises(panoplan.FormatError, match=r"pip install .*\[ifc\]"):
        flat().export(tmp_path / "a.ifc")
