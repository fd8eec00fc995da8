"""Meshes as Wavefront OBJ, with the files that go beside it."""

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from panoplan.solids.mesh import Mesh

OBJ_HEADER = "# Written by panoplan, in metres with y up"


def companions_of(path: Path, rooms: int = 0) -> tuple[Path, ...]:
    """The material file, then each textured room's texture. OBJ has no quoting, so their names are single plain words.

    A texture ends in `.walls.jpg`, as the pictures do that measuring passes over.
    """
    stem = re.sub(r"^-|[^-.\w]", "_", path.name, flags=re.ASCII)[:150]
    if stem != path.name:
        stem += f".{hashlib.sha256(os.fsencode(path.name)).hexdigest()[:8]}"
    textures = [f"{stem}{f'.{room}' * (rooms > 1)}.walls.jpg" for room in range(rooms)]
    return tuple(path.with_name(name) for name in [f"{stem}.mtl", *textures])


def encode_obj(meshes: Sequence["Mesh"], path: Path) -> tuple[str | bytes, ...]:
    """The content of the file that is to be at `path`, then that of each of its companions."""
    textures = [surface.material.texture for mesh in meshes for surface in mesh.surfaces if surface.material.texture]
    library, *files = companions_of(path, len(textures))
    lines, materials, numbers = [OBJ_HEADER, f"mtllib {library.name}"], dict[str, list[str]](), iter(range(len(files)))
    vertices = 1
    for mesh in meshes:
        lines.append("o " + _word("/".join([*mesh.within, mesh.name])))
        for surface in mesh.surfaces:
            material, name = surface.material, _word(surface.material.name)
            red, green, blue = material.rgb.tolist()
            finish = [
                "Ka 0 0 0",
                f"Kd {red:.3g} {green:.3g} {blue:.3g}",
                "Ks 0 0 0",
                f"d {material.opacity:g}",
                "illum 1",
            ]
            if material.texture:
                name = f"room{(number := next(numbers))}"
                finish.append(f"map_Kd {files[number].name}")
            materials[name] = [f"newmtl {name}", *finish]
            lines.append(f"usemtl {name}")
            lines += [f"v {x:.5f} {y:.5f} {z:.5f}" for x, y, z in surface.positions.tolist()]
            lines += [f"vt {u:.6f} {1 - v:.6f}" for u, v in surface.uv.reshape(-1, 2).tolist()]
            lines += [f"vn {x:.4f} {y:.4f} {z:.4f}" for x, y, z in surface.normals.tolist()]
            corner = "{0}/{0}/{0}" if material.texture else "{0}//{0}"
            lines += ["f " + " ".join(map(corner.format, face)) for face in (surface.triangles + vertices).tolist()]
            vertices += len(surface.positions)
    listed = [OBJ_HEADER, *(line for material in materials.values() for line in material)]
    return "\n".join(lines) + "\n", "\n".join(listed) + "\n", *textures


def _word(name: str) -> str:
    return re.sub(r"[\s#\\]", "_", name[:500])
