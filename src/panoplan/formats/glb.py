"""Meshes as binary glTF 2.0."""

import json
import struct
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from panoplan.solids.mesh import Mesh, MeshMaterial, Surface

_FLOAT, _UNSIGNED_INT, _VERTICES, _INDICES = 5126, 5125, 34962, 34963
_SAMPLER = {"magFilter": 9729, "minFilter": 9987, "wrapS": 33071, "wrapT": 33071}  # linear, mipmapped and clamped
_UNLIT = "KHR_materials_unlit"  # a photo has its own light


class _Document:
    def __init__(self) -> None:
        self.buffer = bytearray()
        self.parts: dict[str, list[Any]] = {}
        self.scene: dict[str, list[int]] = {"nodes": []}
        self.material, self.children_of = cache(self._material), cache(self._children_of)

    def add(self, kind: str, **item: Any) -> int:
        self.parts.setdefault(kind, []).append(item)
        return len(self.parts[kind]) - 1

    def primitive(self, surface: "Surface") -> dict[str, Any]:
        attributes = {}
        for name, given in {"POSITION": surface.positions, "NORMAL": surface.normals, "TEXCOORD_0": surface.uv}.items():
            if (values := given.astype("<f4")).size:
                shape = {"type": f"VEC{values.shape[1]}", "min": values.min(0).tolist(), "max": values.max(0).tolist()}
                attributes[name] = self._accessor(values, _FLOAT, _VERTICES, **shape)
        indices = self._accessor(surface.triangles.astype("<u4").ravel(), _UNSIGNED_INT, _INDICES, type="SCALAR")
        return {"attributes": attributes, "indices": indices, "material": self.material(surface.material)}

    def _view(self, content: bytes, **fields: Any) -> int:
        start = len(self.buffer)
        self.buffer.extend(_padded(content, b"\0"))
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(content), **fields)

    def _accessor(self, values: np.ndarray, component: int, target: int, **fields: Any) -> int:
        view = self._view(values.tobytes(), target=target)
        return self.add("accessors", bufferView=view, componentType=component, count=len(values), **fields)

    def _material(self, material: "MeshMaterial") -> int:
        rgb = material.rgb
        linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92).round(4).tolist()
        finish = {"baseColorFactor": [*linear, material.opacity], "metallicFactor": 0, "roughnessFactor": 0.9}
        fields: dict[str, Any] = {"alphaMode": "BLEND"} if material.opacity < 1 else {}
        if material.texture:
            self.parts |= {"samplers": [_SAMPLER], "extensionsUsed": [_UNLIT]}
            image = self.add("images", bufferView=self._view(material.texture), mimeType="image/jpeg")
            finish["baseColorTexture"] = {"index": self.add("textures", sampler=0, source=image)}
            fields["extensions"] = {_UNLIT: {}}
        return self.add("materials", name=material.name, pbrMetallicRoughness=finish, **fields)

    def _children_of(self, group: tuple[str, ...]) -> list[int]:
        if not group:
            return self.scene["nodes"]
        children: list[int] = []
        self.children_of(group[:-1]).append(self.add("nodes", name=group[-1], children=children))
        return children


def encode_glb(meshes: Sequence["Mesh"]) -> bytes:
    document = _Document()
    for mesh in meshes:
        shape = document.add("meshes", name=mesh.name, primitives=list(map(document.primitive, mesh.surfaces)))
        document.children_of(mesh.within).append(document.add("nodes", name=mesh.name, mesh=shape, extras=mesh.facts))
    buffer = document.buffer
    header = {
        "asset": {"version": "2.0", "generator": "panoplan"},
        "scene": 0,
        "scenes": [document.scene],
        "buffers": [{"byteLength": len(buffer)}],
    }
    text = _padded(json.dumps(header | document.parts, separators=(",", ":")).encode(), b" ")
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer), b"BIN\0") + buffer
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def _padded(content: bytes, filler: bytes) -> bytes:
    return content + filler * (-len(content) % 4)
