"""Records and arrays as MessagePack, and as digests. Unpacking builds panoplan's own records and runs no other code."""

import hashlib
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from datetime import datetime
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import shapely
from msgspec import msgpack

_COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_digests = WeakKeyDictionary[Any, tuple[bytes, list[Any]]]()  # of frozen records, with their parts


def digest(value: Any, parts: list[Any]) -> bytes:
    """Of its content. It and all that it holds are added to `parts`, in an order that the content alone fixes."""
    parts.append(value)
    settled = is_dataclass(value) and type(value).__hash__ is object.__hash__ and value.__dataclass_params__.frozen  # type: ignore[union-attr]
    if not (known := _digests.get(value) if settled else None):
        inner: list[Any] = []
        known = hashlib.sha256(msgpack.encode(_flat(value, lambda part: digest(part, inner)))).digest(), inner
    if settled:
        _digests[value] = known
    parts += known[1]
    return known[0]


def pack(value: Any, given: Sequence[Any] = ()) -> bytes:
    """Whatever it shares with `given` is only referred to."""
    places = {id(part): index for index, part in enumerate(given)}

    def tree(part: Any) -> Any:
        return ["given", places[id(part)]] if id(part) in places else _flat(part, tree)

    return msgpack.encode(tree(value))


def unpack(content: bytes | memoryview, given: Sequence[Any] = ()) -> Any:
    def built(tree: Any) -> Any:
        match tree:
            case ["given", index]:
                return given[index]
            case ["array" | "scalar" as kind, dtype, shape, values]:
                array = np.frombuffer(values, dtype).reshape(shape).copy()  # which refuses arrays of objects
                return array if kind == "array" else array[()]
            case ["path", name]:
                return Path(os.fsdecode(name))
            case ["time", text]:
                return datetime.fromisoformat(text)
            case ["geometry", wkb]:
                return shapely.from_wkb(wkb)
            case ["dict", keys, values]:
                return dict(zip(map(built, keys), map(built, values), strict=True))
            case ["record", module, name, values]:
                return _record_named(module, name)(**{field: built(value) for field, value in values.items()})
            case [kind, values]:
                return _COLLECTIONS[kind](map(built, values))
        return tree

    return built(msgpack.decode(content))


def _flat(value: Any, part: Callable[[Any], Any]) -> Any:
    """One level of it, with `part` applied to what it holds."""
    match value:
        case np.ndarray() | np.generic():
            if value.dtype.hasobject:
                raise TypeError("an array of objects has no bytes of its own")
            return [
                "array" if isinstance(value, np.ndarray) else "scalar",
                value.dtype.str,
                value.shape,
                value.tobytes(),
            ]
        case str() if hasattr(value, "__dict__"):  # a Notice
            return ["record", type(value).__module__, type(value).__name__, {"text": str(value), **vars(value)}]
        case None | int() | float() | str() | bytes():
            return value
        case Path():
            return ["path", os.fsencode(value)]
        case datetime():
            return ["time", value.isoformat()]
        case shapely.Geometry():
            return ["geometry", shapely.to_wkb(value)]
        case Mapping():
            return ["dict", list(map(part, value)), list(map(part, value.values()))]
    if (kind := type(value)) in _COLLECTIONS.values():
        return [kind.__name__, list(map(part, value))]
    names = getattr(value, "_fields", None) or [field.name for field in fields(value)]
    return ["record", kind.__module__, kind.__name__, {name: part(getattr(value, name)) for name in names}]


def _record_named(module: str, name: str) -> Any:
    kind = getattr(sys.modules[module], name)
    if not (kind.__module__.startswith("panoplan.") and (is_dataclass(kind) or issubclass(kind, tuple | str))):
        raise TypeError(f"{name} is not a record of panoplan's")
    return kind
