"""From Wavefront OBJ files in an archive to the tracer's tables."""

import posixpath
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from panoplan.geometry.arrays import Floats, Ints, Pixels
from panoplan.render.meshes import IMAGE_SIDE, NO_MESHES, Meshes
from panoplan.render.tracer.hierarchy import AXIS, END, FIRST, NEXT, build_hierarchy

LEAF = 4  # triangles
MAX_ALBEDO = 0.85


@dataclass
class MeshTables:
    """Meshes while they are gathered."""

    nodes: list[Floats] = field(default_factory=lambda: [NO_MESHES.nodes])
    triangles: list[Floats] = field(default_factory=lambda: [NO_MESHES.triangles])
    shading: list[Floats] = field(default_factory=lambda: [NO_MESHES.shading])
    parts: list[Floats] = field(default_factory=lambda: [NO_MESHES.parts])
    images: list[Pixels] = field(default_factory=list)

    def joined(self) -> Meshes:
        tables = self.nodes, self.triangles, self.shading, self.parts
        nodes, triangles, shading, parts = (np.concatenate(table, dtype=np.float32) for table in tables)
        return Meshes(nodes, triangles, shading, parts, np.array(self.images) if self.images else NO_MESHES.images)

    def add_image(self, archive: zipfile.ZipFile, name: str) -> int:
        with archive.open(name) as file, Image.open(file) as image:
            levels = [image.convert("RGB").resize((IMAGE_SIDE, IMAGE_SIDE))]
        while levels[-1].width > 1:
            levels.append(levels[-1].reduce(2))
        self.images.append(np.concatenate([np.asarray(level).reshape(-1, 3) for level in levels]))
        return len(self.images) - 1

    def add_mesh(self, archive: zipfile.ZipFile, name: str, turn: Floats, size: Floats) -> int:
        """Turned, and stretched to fill its cube. `size` is its true one. Returns the root of its hierarchy."""
        corners, uvs, normals, part, names = _read_obj(archive.read(name).decode("latin-1"))
        corners, normals = corners @ turn.T, normals @ turn.T
        low, high = corners.min((0, 1)), corners.max((0, 1))
        half = np.maximum(high - low, 1e-9) / 2
        corners, normals = (corners - low) / half - 1, normals * half
        edges = corners[:, 1:] - corners[:, :1]
        flat = np.cross(edges[:, 0], edges[:, 1])
        normals = np.where(np.abs(normals).sum(2, keepdims=True) > 0, normals, flat[:, None])
        normals /= np.linalg.norm(normals, axis=2, keepdims=True) + 1e-20
        facing = np.abs(flat) * size.prod() / size / 4  # twice the area that shows along each axis, in square metres
        (a, b), (c, d) = (uvs[:, 1:] - uvs[:, :1]).transpose(1, 2, 0)
        uv_per_metre = np.sqrt(np.abs(a * d - b * c) / (np.linalg.norm(facing, axis=1) + 1e-12))

        finishes = _read_mtl(archive.read(name.removesuffix("obj") + "mtl").decode("latin-1"))
        is_glass = np.array([float(finishes[each].get("d", "1").split()[-1]) < 0.7 for each in names])
        largest = np.argmax(np.bincount(part, facing @ (0.5, 1, 2), len(names)) * ~is_glass)
        folder, first_part = posixpath.dirname(name), sum(map(len, self.parts))
        rows = [(*self._finish(archive, folder, finishes[each]), i == largest) for i, each in enumerate(names)]
        self.parts.append(np.array(rows))

        (nodes, order), root = build_hierarchy(corners.min(1), corners.max(1), LEAF), sum(map(len, self.nodes))
        nodes[:, FIRST] += np.where(nodes[:, AXIS] < 0, sum(map(len, self.triangles)), root)
        nodes[:, NEXT:] += root * (nodes[:, NEXT:] != END)
        shading = normals.reshape(-1, 9), uvs[..., 0], uvs[..., 1], uv_per_metre, part + first_part
        self.nodes.append(nodes.copy())
        self.triangles.append(np.column_stack([corners[:, 0], edges.reshape(-1, 6), is_glass[part]])[order])
        self.shading.append(np.column_stack(shading)[order])
        return root

    def _finish(self, archive: zipfile.ZipFile, folder: str, finish: dict[str, str]) -> tuple[float, ...]:
        """Its colour, gloss and image."""
        colour, image = np.array(finish.get("Kd", "0.8 0.8 0.8").split()[:3], float), -1
        if (name := posixpath.join(folder, finish.get("map_Kd", "?"))) in archive.NameToInfo:
            image = self.add_image(archive, name)
            colour = self.images[image][-1] / 255
        shine = float(finish.get("Ks", "0").split()[0]) * (float(finish.get("Ns", "0")) > 20)
        return *np.clip(colour**2, 0.012, MAX_ALBEDO), 0.15 * min(shine, 1) * (shine > 0.3), image


def _read_obj(text: str) -> tuple[Floats, Floats, Floats, Ints, list[str]]:
    """Each triangle's corners, texture coordinates, normals and material, and the materials' names.

    What a face does not give is zero.
    """
    lists = []
    for keyword, count in ("v", 3), ("vt", 2), ("vn", 3):
        rows = re.findall(rf"^{keyword}" + r"[ \t]+(\S+)" * count, text, re.MULTILINE)
        lists.append(np.array([("0",) * count, *rows], float))
    names, part, faces, parts = {"": 0}, 0, list[str](), list[int]()
    for keyword, rest in re.findall(r"^(f|usemtl)[ \t]+(.*)", text, re.MULTILINE):
        if keyword == "usemtl":
            part = names.setdefault(rest.strip(), len(names))
            continue
        first, *others = rest.split()
        for i in range(1, len(others)):
            faces += first, others[i - 1], others[i]
            parts.append(part)
    whole = (corner.replace("//", "/0/") + "/0" * (2 - corner.count("/")) for corner in faces)
    indices = np.array("/".join(whole).split("/"), int).reshape(-1, 3, 3)
    corners, uvs, normals = (rows[indices[..., i]] for i, rows in enumerate(lists))
    return corners, uvs, normals, np.array(parts), list(names)


def _read_mtl(text: str) -> dict[str, dict[str, str]]:
    finishes, name = defaultdict[str, dict[str, str]](dict), ""
    for keyword, rest in re.findall(r"^\s*(\w+)[ \t]+(.*?)\s*$", text, re.MULTILINE):
        name = rest if keyword == "newmtl" else name
        finishes[name][keyword] = rest
    return finishes
