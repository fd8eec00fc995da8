"""Textured rooms as Wavefront OBJ, with the files that go beside it."""

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from panoplan.drawing.mesh import Mesh

OBJ_HEADER = "# Written by panoplan, in metres with y up"


def companions_of(path: Path, rooms: int) -> tuple[Path, ...]:
    """The material file, then each room's texture. OBJ has no quoting, so their names are single plain words.

    A texture ends in `.walls.jpg`, as the pictures do that measuring passes over.
    """
    stem = re.sub(r"^-|[^-.\w]", "_", path.name, flags=re.ASCII)[:150]
    if stem != path.name:
        stem += f".{hashlib.sha256(os.fsencode(path.name)).hexdigest()[:8]}"
    textures = [f"{stem}{f'.{room}' * (rooms > 1)}.walls.jpg" for room in range(rooms)]
    return tuple(path.with_name(name) for name in [f"{stem}.mtl", *textures])


def encode_obj(meshes: Sequence["Mesh"], path: Path) -> tuple[str | bytes, ...]:
    """The content of the file that is to be at `path`, then that of each of its companions."""
    library, *textures = companions_of(path, len(meshes))
    lines, materials, first = [OBJ_HEADER, f"mtllib {library.name}"], [OBJ_HEADER], 1
    for index, (mesh, texture) in enumerate(zip(meshes, textures, strict=True)):
        materials += [f"newmtl room{index}", "Ka 0 0 0", "Kd 1 1 1", "Ks 0 0 0", "illum 1", f"map_Kd {texture.name}"]
        lines += ["o " + re.sub(r"[\s#\\]", "_", mesh.name[:200]), f"usemtl room{index}"]
        lines += [f"v {x:.5f} {y:.5f} {z:.5f}" for x, y, z in mesh.positions.tolist()]
        lines += [f"vt {u:.6f} {1 - v:.6f}" for u, v in mesh.uv.tolist()]
        lines += [f"vn {x:.4f} {y:.4f} {z:.4f}" for x, y, z in mesh.normals.tolist()]
        lines += ["f " + " ".join(f"{n}/{n}/{n}" for n in corners) for corners in (mesh.triangles + first).tolist()]
        first += len(mesh.positions)
    return "\n".join(lines) + "\n", "\n".join(materials) + "\n", *(mesh.texture for mesh in meshes)
