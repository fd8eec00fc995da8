"""The clean model, and the storeys of every 3D format."""

import json
from dataclasses import replace

import numpy as np
import pytest
import shapely
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import OPENINGS, layout_of, layouts
from made_up_plans import as_room
from tour.houses import fixture, house, photographed

from panoplan.geometry.similarity import Similarity
from panoplan.plan.ceiling import Facet
from panoplan.plan.contents import FIXTURE_KINDS
from panoplan.plan.plan import Plan
from panoplan.solids.building import clean_meshes, levels_of
from panoplan.solids.fixtures import solids_of
from panoplan.solids.prisms import faces_of

ATTIC_VOLUME = 14 * (5 * 2.6 + 2 * 1.8)


def triangles_in(meshes, name, room=None):
    """In the plan's frame."""
    chosen = [mesh for mesh in meshes if mesh.name == name and room in (None, mesh.facts.get("room"))]
    corners = np.vstack([each.positions[each.triangles] for mesh in chosen for each in mesh.surfaces])
    return corners[..., [0, 2, 1]].astype(float) * (1, -1, 1)


def volume_of(triangles):
    return np.linalg.det(triangles).sum() / 6


def test_walls_are_solid_with_their_openings_cut():
    meshes = clean_meshes(Plan.of(as_room(layout_of(openings=OPENINGS))))
    holes = sum((each.end - each.start) * (each.top - each.bottom) for each in OPENINGS)
    ring = 5.24 * 4.24 - 20
    assert volume_of(triangles_in(meshes, "Walls")) == pytest.approx(ring * 2.92 - 0.12 * holes, rel=2e-3)
    assert volume_of(triangles_in(meshes, "Floor")) == pytest.approx(20 * 0.12)


@settings(max_examples=20)
@given(layouts(), st.floats(0, 6.3), st.floats(0, 0.1))
def test_walls_rise_to_a_sloped_ceiling_wherever_the_room_lies(layout, turn, slope):
    half = tuple(shapely.box(-99, -99, 0, 99).exterior.coords[:-1])
    room = as_room(layout, facets=(Facet(half, layout.ceiling_height, (slope, 0)),)).moved(Similarity(turn, (7, -3)))
    (level,) = levels_of(Plan.of(room))
    for wall in level.walls:
        middle = room.floor[wall.slab.wall] + 0.4 * room.layout.edges[wall.slab.wall]
        piece = min(wall.body, key=lambda each: each.outline.distance(shapely.Point(middle)))
        assert piece.top.at(middle) == pytest.approx(room.ceiling.height_at(middle), abs=0.02)
    solids = [piece for wall in level.walls for piece in wall.body]
    volume = sum(each.outline.area * each.top.at(each.outline.centroid.coords[0]) for each in solids)
    assert volume_of(np.vstack(list(faces_of(solids).values()))) == pytest.approx(volume, rel=2e-3)


@pytest.mark.parametrize("kind", FIXTURE_KINDS)
@pytest.mark.parametrize("direction", [None, 0.0, np.pi / 2])
def test_a_fixture_stays_on_its_outline_and_under_the_ceiling(kind, direction):
    solids = solids_of(
        fixture(kind, (0, 0, 0.7, 1.2), direction), as_room(replace(layout_of(), ceiling_height=1.9)), 2.2
    )
    corners = np.vstack(list(faces_of(solids).values())).reshape(-1, 3)
    assert (corners.min(0) > -1e-5).all()
    assert (corners.max(0) < (0.7001, 1.2001, 1.9001)).all()
    assert shapely.union_all([each.outline for each in solids]).area > 0.25


def test_stairs_join_the_storeys_through_a_well_and_a_deck_has_no_walls():
    meshes = clean_meshes(house())
    steps = triangles_in(meshes, "Stairs", "hall").reshape(-1, 3)
    assert (steps[:, 2].min(), steps[steps[:, 2].argmax(), 2]) == pytest.approx((0, 2.9 * 13 / 14))
    assert steps[steps[:, 2].argmax(), 1] > 6.5
    assert volume_of(triangles_in(meshes, "Floor", "attic")) == pytest.approx((98 - 0.8 * 3.5) * 0.29, rel=1e-4)
    assert triangles_in(meshes, "Ceiling", "attic")[..., 2].min() == pytest.approx(2.9 + 1)
    assert [mesh.name for mesh in meshes if mesh.facts["room"] == "deck"] == ["Floor"]


@pytest.mark.parametrize("name", ["a.glb", "a.clean.glb", "a.obj", "a.clean.obj"])
def test_each_storey_is_at_its_elevation_with_guesses_marked_and_loose_rooms_apart(tmp_path, name):
    file = photographed(house(), tmp_path).export(tmp_path / name)
    if name.endswith("glb"):
        scene, content = trimesh.load_scene(file), file.read_bytes()
        nodes = json.loads(content[20 : 20 + int.from_bytes(content[12:16], "little")])["nodes"]
        paths = {}
        for index, node in enumerate(nodes):  # a group comes before what is in it
            paths |= dict.fromkeys(node.get("children", ()), f"{paths.get(index, '')}{node['name']}/")
        names = {paths.get(index, "") + node["name"] for index, node in enumerate(nodes)}
    else:
        scene = trimesh.load_scene(file)
        names = {line[2:].replace("_", " ") for line in file.read_text().splitlines() if line.startswith("o ")}
    for wanted in "Top/Attic", "Ground/Office (place guessed)", "Ground/Not placed/Bathroom (not placed)":
        assert any(each.startswith(wanted) for each in names)
    assert scene.bounds[1, :2] == pytest.approx((14 + 1.5 + 2.4, 2.9 + 2.6), abs=0.13)
    textured = any(getattr(mesh.visual, "uv", None) is not None for mesh in scene.geometry.values())
    assert textured == ("clean" not in name)


def test_an_ifc_has_storeys_slopes_fixtures_and_marks(tmp_path):
    ifcopenshell = pytest.importorskip("ifcopenshell")
    from ifcopenshell import geom, validate
    from ifcopenshell.util import element

    file, log = ifcopenshell.open(house().export(tmp_path / "a.ifc")), validate.json_logger()
    validate.validate(file, log)
    assert log.statements == []
    assert [(each.Name, each.Elevation) for each in file.by_type("IfcBuildingStorey")] == [("Ground", 0), ("Top", 2.9)]
    assert [len(file.by_type(kind)) for kind in ("IfcStair", "IfcSanitaryTerminal", "IfcSlab")] == [1, 1, 7]

    def triangles(product):
        (world := geom.settings()).set("use-world-coords", True)
        shape = geom.create_shape(world, product)
        return np.reshape(shape.geometry.verts, (-1, 3))[np.reshape(shape.geometry.faces, (-1, 3))]

    spaces = {space.Name: space for space in file.by_type("IfcSpace")}
    attic, walls = triangles(spaces["Attic"]), {wall.Name: wall for wall in file.by_type("IfcWall")}
    assert (element.get_aggregate(spaces["Attic"]).Name, attic[..., 2].min()) == ("Top", pytest.approx(2.9))
    assert volume_of(attic) == pytest.approx(ATTIC_VOLUME)
    assert volume_of(triangles(walls["Attic, wall 1"])) == pytest.approx(0.12 * ATTIC_VOLUME / 14, rel=0.03)
    assert spaces["Office"].LongName == "Office (place guessed)"
    assert element.get_psets(spaces["Office"])["Panoplan_Survey"]["Placement"] == "guessed"
    assert file.by_type("IfcZone")[0].IsGroupedBy[0].RelatedObjects == (spaces["Bathroom"],)
    assert triangles(spaces["Bathroom"])[..., 0].min() > 15
