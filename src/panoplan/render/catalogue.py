"""Real furniture from Sweet Home 3D's libraries. It is read where it is installed, and none of it ships."""

import hashlib
import io
import json
import os
import re
import tomllib
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from panoplan.errors import FormatError, UsageError
from panoplan.geometry.arrays import Floats
from panoplan.render.meshes import NO_MESHES, Meshes
from panoplan.render.wavefront import MeshTables
from panoplan.runtime.atomic import PathLike, write_atomic

DEBIAN_FOLDER = Path("/usr/share/sweethome3d/furniture")  # of the package sweethome3d-furniture
CHOICE = Path(__file__).with_name("models.toml")
TABLES_VERSION = 1  # of the cached tables: raise it when they change
FROM_OBJ = np.array([[-1, 0, 0], [0, 0, 1], [0, 1, 0]])  # there y is up, and the front is +z


class Model(NamedTuple):
    root: int  # of its hierarchy
    width: float
    depth: float
    height: float
    top: float  # the share of its height at which things stand on it, or 0


@dataclass(frozen=True, eq=False)
class Catalogue:
    """Models and images by what they stand for. What it lacks is built from simple solids and patterns."""

    meshes: Meshes = NO_MESHES
    models: dict[str, list[Model]] = field(default_factory=dict)
    images: dict[str, list[int]] = field(default_factory=dict)


NO_FURNITURE = Catalogue()


def load_catalogue(folder: PathLike | None = DEBIAN_FOLDER) -> Catalogue:
    """From a folder of .sh3f libraries. The first call prepares them, and keeps that in the user's cache folder."""
    return NO_FURNITURE if folder is None else _load(Path(folder).absolute())


@cache
def _load(folder: Path) -> Catalogue:
    choice = tomllib.loads(text := CHOICE.read_text())
    libraries = [path for name in choice if (path := folder / f"{name}.sh3f").is_file()]
    if not libraries:
        raise UsageError(
            f"{folder} holds none of Sweet Home 3D's furniture libraries ({', '.join(choice)}, each as .sh3f). "
            f"On Debian and Ubuntu, the package sweethome3d-furniture puts them in {DEBIAN_FOLDER}"
        )
    stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in libraries]
    key = hashlib.sha256(repr((TABLES_VERSION, text, stamps)).encode()).hexdigest()[:16]
    kept = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "panoplan" / f"furniture-{key}.npz"
    if not kept.exists():
        made, packed = _prepare({path: choice[path.stem] for path in libraries}), io.BytesIO()
        np.savez(packed, index=json.dumps([made.models, made.images]), **made.meshes._asdict())
        write_atomic(kept, packed.getvalue())
    with np.load(kept) as arrays:
        (models, images), meshes = json.loads(arrays["index"].item()), Meshes(*map(arrays.__getitem__, Meshes._fields))
    return Catalogue(meshes, {role: [Model(*row) for row in rows] for role, rows in models.items()}, images)


def _prepare(choices: dict[Path, dict[str, dict[str, str]]]) -> Catalogue:
    tables, models, images = MeshTables(), defaultdict[str, list[Model]](list), defaultdict[str, list[int]](list)
    for path, choice in choices.items():
        try:
            with zipfile.ZipFile(path) as library:
                entries, files = _entries(library), set(library.namelist())
                for role, names in choice["models"].items():
                    models[role] += [
                        _model(tables, library, entries[name]) for name in names.split() if name in entries
                    ]
                for role, names in choice["images"].items():
                    named = (f"{path.stem.lower()}/{name}" for name in names.split())
                    images[role] += [tables.add_image(library, name) for name in named if name in files]
        except (zipfile.BadZipFile, KeyError, ValueError, IndexError) as error:
            raise FormatError(f"{path} cannot be read as a furniture library: {error}") from None
    return Catalogue(tables.joined(), dict(models), dict(images))


def _entries(library: zipfile.ZipFile) -> dict[str, dict[str, str]]:
    text, numbered = library.read("PluginFurnitureCatalog.properties").decode("latin-1"), defaultdict[str, dict](dict)
    for key, number, value in re.findall(r"^(\w+)#(\d+)=(.*?)\r?$", text, re.MULTILINE):
        numbered[number][key] = value
    return {entry["id"].partition("#")[2]: entry for entry in numbered.values()}


def _model(tables: MeshTables, library: zipfile.ZipFile, entry: dict[str, str]) -> Model:
    width, depth, height = (float(entry[side]) / 100 for side in ("width", "depth", "height"))
    turn: Floats = np.array(entry.get("modelRotation", "1 0 0 0 1 0 0 0 1").split(), float).reshape(3, 3)
    root = tables.add_mesh(library, entry["model"].lstrip("/"), FROM_OBJ @ turn, np.array([width, depth, height]))
    return Model(
        root, width, depth, height, max(float(entry.get("dropOnTopElevation", 100 * height)) / 100 / height, 0)
    )
