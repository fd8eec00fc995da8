"""Triangles with their materials, as the 3D formats take them."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from panoplan.geometry.arrays import Floats, Ints

TO_Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])


@dataclass(frozen=True)
class MeshMaterial:
    name: str
    colour: str  # "#rrggbb" in sRGB, which tints the texture if there is one
    opacity: float = 1.0
    texture: bytes = field(default=b"", repr=False)  # a JPEG

    @property
    def rgb(self) -> Floats:
        return np.array(list(bytes.fromhex(self.colour[1:]))) / 255


@dataclass(frozen=True, eq=False)
class Surface:
    """In metres with y up: (x, y, z) of a plan becomes (x, z, −y)."""

    material: MeshMaterial
    positions: Floats  # (n, 3)
    normals: Floats
    uv: Floats  # (n, 2) from the top left corner of the texture, or (n, 0) without one
    triangles: Ints  # (m, 3), counter-clockwise from the front

    @classmethod
    def of(cls, material: MeshMaterial, corners: Floats, normals: Floats, uv: Floats | None = None) -> Self:
        """From triangles (m, 3, 3) in the plan's frame, their normals (m, 3) and each corner's uv."""
        columns = [corners.reshape(-1, 3) @ TO_Y_UP.T, normals.repeat(3, 0) @ TO_Y_UP.T]
        rows = np.hstack(columns if uv is None else [*columns, uv]).astype(np.float32) + np.float32(0)
        vertices, triangles = np.unique(rows, axis=0, return_inverse=True)
        return cls(material, vertices[:, :3], vertices[:, 3:6], vertices[:, 6:], triangles.reshape(-1, 3))


@dataclass(frozen=True, eq=False)
class Mesh:
    name: str
    surfaces: list[Surface]
    within: tuple[str, ...] = ()  # the names of the groups that it is in, from the outermost
    facts: dict[str, str | int] = field(default_factory=dict)  # for programs
