"""Textured rooms as binary glTF 2.0."""

import json
import struct
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from panoplan.drawing.mesh import Mesh

_FLOAT, _UNSIGNED_INT, _VERTICES, _INDICES = 5126, 5125, 34962, 34963
_SAMPLER = {"magFilter": 9729, "minFilter": 9987, "wrapS": 33071, "wrapT": 33071}  # linear, mipmapped and clamped
_UNLIT = "KHR_materials_unlit"  # a photo has its own light


def encode_glb(meshes: Sequence["Mesh"]) -> bytes:
    buffer = bytearray()
    parts: dict[str, list[Any]] = {}

    def add(kind: str, **item: Any) -> int:
        parts.setdefault(kind, []).append(item)
        return len(parts[kind]) - 1

    def view(content: bytes, **fields: Any) -> int:
        start = len(buffer)
        buffer.extend(_padded(content, b"\0"))
        return add("bufferViews", buffer=0, byteOffset=start, byteLength=len(content), **fields)

    for mesh in meshes:
        attributes = {}
        for name, given in {"POSITION": mesh.positions, "NORMAL": mesh.normals, "TEXCOORD_0": mesh.uv}.items():
            values = given.astype("<f4")
            shape = {"type": f"VEC{values.shape[1]}", "min": values.min(0).tolist(), "max": values.max(0).tolist()}
            stored = view(values.tobytes(), target=_VERTICES)
            attributes[name] = add("accessors", bufferView=stored, componentType=_FLOAT, count=len(values), **shape)
        stored = view(mesh.triangles.astype("<u4").tobytes(), target=_INDICES)
        indices = add(
            "accessors", bufferView=stored, componentType=_UNSIGNED_INT, count=mesh.triangles.size, type="SCALAR"
        )
        texture = add("textures", sampler=0, source=add("images", bufferView=view(mesh.texture), mimeType="image/jpeg"))
        surface = {"baseColorTexture": {"index": texture}, "metallicFactor": 0}
        material = add("materials", name=mesh.name, pbrMetallicRoughness=surface, extensions={_UNLIT: {}})
        primitive = {"attributes": attributes, "indices": indices, "material": material}
        add("nodes", name=mesh.name, mesh=add("meshes", name=mesh.name, primitives=[primitive]))
    document = {
        "asset": {"version": "2.0", "generator": "panoplan"},
        "extensionsUsed": [_UNLIT],
        "scene": 0,
        "scenes": [{"nodes": list(range(len(meshes)))}],
        "samplers": [_SAMPLER],
        "buffers": [{"byteLength": len(buffer)}],
    }
    text = _padded(json.dumps(document | parts, separators=(",", ":")).encode(), b" ")
    body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(buffer), b"BIN\0") + buffer
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def _padded(content: bytes, filler: bytes) -> bytes:
    return content + filler * (-len(content) % 4)
