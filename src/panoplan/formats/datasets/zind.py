"""The Zillow Indoor Dataset: a folder for each home, with `zind_data.json` and `panos/`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from panoplan.errors import FormatError
from panoplan.formats.datasets.checks import check_layout
from panoplan.formats.datasets.examples import LEVEL, SPLITS, Annotation, Dataset, Example, Findings, SplitName
from panoplan.formats.datasets.names import split_named
from panoplan.formats.datasets.scenes import Frame, Scene, Scenes
from panoplan.formats.mvl import zind_pose
from panoplan.formats.reading import convert, read_record
from panoplan.formats.records import Height
from panoplan.geometry.arrays import Floats
from panoplan.geometry.corners import MAX_CORNERS
from panoplan.geometry.layout import Layout, Opening, OpeningKind, cross
from panoplan.geometry.similarity import Number, Point
from panoplan.geometry.sphere import column_longitudes

HOME_FILE, PARTITION_FILE = "zind_data.json", "zind_partition.json"
OUTSIDE = "label of a room that the camera is outside"
UNPLACED = "photo that is outside its room, or not on the floor plan"
NOT_FLAT = "label of a room whose ceiling is not known to be flat"

_FURTHEST_FROM_WALL = 0.1  # camera heights; a door any further off is on none of this room's walls
_MIRROR = np.array([-1.0, 1.0])  # ZInD's x points left


class _Layout(Struct):
    """Each door, window and opening is three pairs: one end, the other, and its bottom and top from the camera."""

    vertices: Annotated[list[Point], Meta(max_length=MAX_CORNERS)]
    doors: list[Point] = []
    windows: list[Point] = []
    openings: list[Point] = []


class _Placement(Struct):
    scale: Height  # floor plan units in one of the panorama's own
    translation: Point | None = None
    rotation: Number = 0.0  # degrees


class _Panorama(Struct):
    ceiling_height: Height
    camera_height: Height = 1.0
    is_inside: bool = True
    is_ceiling_flat: bool = False  # some leave it out, and HorizonNet does not learn from those
    layout_raw: _Layout | None = None
    layout_visible: _Layout | None = None
    floor_plan_transformation: _Placement | None = None


class _Photo(Struct):
    image_path: Annotated[str, Meta(pattern=r"^[^\x00\ud800-\udfff]{1,250}$")]


class _Home(Struct):
    merger: dict[str, dict[str, dict[str, dict[str, Any]]]]  # floor, complete room, partial room, panorama
    scale_meters_per_coordinate: dict[str, Height | None] | None = None

    def panoramas(self) -> Iterator[tuple[str, Any, float | None]]:
        """Each one's name and record, and the metres in a unit of its floor's plan."""
        for floor, rooms in self.merger.items():
            metres = (self.scale_meters_per_coordinate or {}).get(floor)
            for part in (part for room in rooms.values() for part in room.values()):
                yield from ((f"{floor} {name}", record, metres) for name, record in part.items())


def read_zind(root: Path, photos: Path | None, labels: bool) -> Dataset | None:
    """None for a folder in another format. The label is `layout_raw`, which has the hidden walls too."""
    if not (files := _home_files(root)):
        return None
    found, splits, seen = Findings(), _read_partition(files[0].parent), set()
    for file in files:
        home = file.parent.name
        with found.reading(file):
            for name, record, metres in read_record(file, _Home, "a ZInD home").panoramas():
                with found.reading(file, name):
                    photo = _photo_of(record, file.parent, photos)
                    if (id := f"{home}_{photo.stem}") in seen:
                        raise FormatError(f"its photo {photo} is another panorama's too: list it once")
                    seen.add(id)
                    label = None
                    with found.reading(file, name):
                        label = _label_of(record, metres, found) if labels else None
                    found.examples.append(Example(id, photo, splits.get(home), home, label, aligned=True))
    return found.dataset("zind")


def read_zind_scenes(root: Path) -> Scenes | None:
    """None for a folder in another format. A scene is a complete room, and the truth is `layout_visible`."""
    if not (files := _home_files(root)):
        return None
    found, splits, scenes = Findings(), _read_partition(files[0].resolve().parent), []
    for file in files:
        home, taken = file.resolve().parent.name, set[str]()
        with found.reading(file):
            for floor, rooms in read_record(file, _Home, "a ZInD home").merger.items():
                for room, parts in rooms.items():
                    records = {name: record for part in parts.values() for name, record in part.items()}
                    scene = _scene_of(f"{home}_{floor}_{room}", records, file, taken, found)
                    scenes += [replace(scene, split=splits.get(home))] if scene else []
    return Scenes("zind", tuple(scenes), tuple(found.problems), dict(found.passed_over))


def _scene_of(room: str, records: dict[str, Any], file: Path, taken: set[str], found: Findings) -> Scene | None:
    frames, ceilings = [], []
    for name, record in records.items():
        with found.reading(file, name):
            panorama = convert(record, _Panorama, "a ZInD panorama")
            if panorama.ceiling_height <= panorama.camera_height:
                raise FormatError("the ceiling is not above the camera: give its height from the floor")
            place, height, visible = panorama.floor_plan_transformation, panorama.camera_height, panorama.layout_visible
            if not (place and place.translation and panorama.is_inside):
                found.passed_over[UNPLACED] += 1
                continue
            photo = file.parent / convert(record, _Photo, "a ZInD panorama").image_path
            plan = np.reshape(visible.vertices, (-1, 2)) * _MIRROR if visible and len(visible.vertices) > 2 else None
            truth = None if plan is None else Layout(plan, height, panorama.ceiling_height)
            truth = truth if truth and np.isfinite(truth.cast(column_longitudes(64))[0]).all() else None
            id, pose = f"{file.resolve().parent.name}_{photo.stem}", zind_pose(place.translation, place.rotation)
            if id.casefold() in taken:
                raise FormatError(f"its photo {photo} is another panorama's too: list it once")
            taken.add(id.casefold())
            frames.append(Frame(id, photo, pose, height * place.scale, room, truth))
            ceilings.append(panorama.ceiling_height / height)
    return Scene(room, tuple(frames), published=True, ceiling_height=float(np.median(ceilings))) if frames else None


def _home_files(root: Path) -> list[Path]:
    root = root.parent if root.name == "panos" else root
    patterns = [HOME_FILE, f"*/{HOME_FILE}"] + ([f"*/*/{HOME_FILE}"] if (root / PARTITION_FILE).is_file() else [])
    return next(filter(None, (sorted(root.glob(pattern)) for pattern in patterns)), [])


def _read_partition(home: Path) -> dict[str, SplitName]:
    """It lies beside the homes, or beside their folder. Without it no home has a split."""
    file = next((up / PARTITION_FILE for up in home.parents[:2] if (up / PARTITION_FILE).is_file()), None)
    if file is None:
        return {}
    try:
        homes = read_record(file, dict[str, list[str]], "a list of homes for each split")
    except FormatError as error:
        raise FormatError(f"{file}: {error}") from None
    return {home: split for split in SPLITS for name in homes if split_named(name) == split for home in homes[name]}


def _photo_of(record: Any, home: Path, photos: Path | None) -> Path:
    path = convert(record, _Photo, "a ZInD panorama").image_path
    for photo in (home / path, *([photos / home.name / path] if photos else [])):
        if photo.is_file():
            return photo
    raise FormatError(f"its photo {home / path} is missing: give the folder that holds the homes, with --photos")


def _label_of(record: Any, metres: float | None, found: Findings) -> Annotation | None:
    panorama = convert(record, _Panorama, "a ZInD panorama")
    if not (raw := panorama.layout_raw):
        return None
    if not (panorama.is_inside and panorama.is_ceiling_flat):
        found.passed_over[NOT_FLAT if panorama.is_inside else OUTSIDE] += 1
        return None
    plan = np.reshape(raw.vertices, (-1, 2)) * _MIRROR
    layout = check_layout(plan, panorama.camera_height, panorama.ceiling_height)
    kinds: dict[OpeningKind, list[Point]] = {"door": raw.doors, "window": raw.windows, "opening": raw.openings}
    openings = []
    for kind, pairs in kinds.items():
        if len(pairs) % 3:
            raise FormatError(f"its {kind}s have {len(pairs)} pairs: give each two ends, then a bottom and a top")
        openings += [_on_wall(kind, triple, layout) for triple in np.reshape(pairs, (-1, 3, 2))]
    placement = panorama.floor_plan_transformation
    known = metres * placement.scale * panorama.camera_height if metres and placement else None
    return Annotation.of(replace(layout, openings=tuple(filter(None, openings))), LEVEL, known)


def _on_wall(kind: OpeningKind, triple: Floats, layout: Layout) -> Opening | None:
    lengths = layout.wall_lengths
    heading = layout.edges / lengths[:, None]
    ends = (triple[:2] * _MIRROR)[:, None] - layout.floor  # (2, walls, 2)
    along = (ends * heading).sum(2)
    within = along.clip(0, lengths)
    wall = int(np.hypot(cross(heading, ends), along - within).sum(0).argmin())
    start, end = sorted(within[:, wall].tolist())
    bottom, top = sorted((triple[2] + layout.camera_height).clip(0, layout.ceiling_height).tolist())
    on_it = np.abs(cross(heading[wall], ends[:, wall])).max() < _FURTHEST_FROM_WALL * layout.camera_height
    return Opening(kind, wall, start, end, bottom, top) if on_it and start < end and bottom < top else None
