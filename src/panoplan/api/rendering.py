"""Labelled synthetic rooms and homes, as datasets on disk."""

import io
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeAlias, get_args

import numpy as np
from PIL import Image

from panoplan.errors import FormatError, UsageError
from panoplan.formats import mvl
from panoplan.formats.label_cor import WIDTH, encode_label_cor
from panoplan.formats.plan_json import encode_plan
from panoplan.formats.poses import encode_poses
from panoplan.formats.reading import read_record
from panoplan.formats.room_json import encode_room
from panoplan.geometry.corners import Corners
from panoplan.render.catalogue import load_catalogue
from panoplan.render.listings import survey_listing
from panoplan.render.rooms import Style
from panoplan.render.shapes import RoomShape
from panoplan.render.views import ROOMS, Station, Survey, View, home_name, room_name, survey_home, survey_room
from panoplan.runtime.atomic import PathLike, check_writable, write_atomic
from panoplan.runtime.threads import map_on_cores

WIDTHS = range(128, 8193, 2)
MAX_PHOTOS = 1_000_000
STOREYS = range(1, 5)
SCENE_LISTS = "scene_list__training_set.json", "scene_list__testing_set.json"

Progress: TypeAlias = Callable[[int, int], None]


def render_rooms(
    out: PathLike,
    *,
    rooms: int = 10,
    views: int = 1,
    seed: int = 0,
    width: int = WIDTH,
    shape: RoomShape | None = None,
    style: Style = "home",
    one_height: bool = False,
    test_rooms: int = 0,
    furniture: PathLike | None = None,
    maps: bool = False,
    device: str = "cpu",
    progress: Progress = lambda done, total: None,
) -> list[Path]:
    """Write `views` photos of each room with their labels, and return the photos' paths.

    With no `shape`, the rooms are a mix of all of them. `one_height` gives a room's cameras one height.
    The last `test_rooms` rooms go into the MVL testing list, and the rest into the training list.
    `furniture` is a folder of Sweet Home 3D's libraries. `maps` adds each pixel's category and depth.
    """
    _check_size(width, "rooms", rooms, views)
    if shape not in (None, *get_args(RoomShape)):
        raise UsageError(f"there is no shape {shape!r}: choose from {', '.join(get_args(RoomShape))}")
    if style not in get_args(Style):
        raise UsageError(f"there is no style {style!r}: choose from {', '.join(get_args(Style))}")
    if not 0 <= test_rooms <= rooms:
        raise UsageError(f"the test rooms must number from 0 to the {rooms} rooms, not {test_rooms}")
    check_writable(root := Path(out))
    _read_scene_lists(root)  # a damaged one is refused before the work, not after it

    def render(survey: Survey, station: Station) -> Path:
        view, photo = survey.photograph(station, width, device, width * maps), root / "img" / f"{station.name}.jpg"
        _write_room(view, photo, root)
        _write_field_formats(view, station, root)
        return _write_photo(view, photo)

    catalogue = load_catalogue(furniture)
    surveys = (survey_room(seed, room, views, shape, style, one_height, catalogue) for room in range(rooms))
    photos = []
    for photo in _in_threads(render, surveys):
        photos.append(photo)
        progress(len(photos), rooms * views)

    lists = _read_scene_lists(root)
    for room in range(rooms):
        name, is_test = room_name(seed, room), room >= rooms - test_rooms
        lists[is_test][name] = [photo.stem for photo in photos[room * views : (room + 1) * views]]
        lists[not is_test].pop(name, None)
    for name, frames in zip(SCENE_LISTS, lists, strict=True):
        write_atomic(root / name, json.dumps(frames, indent=1))
    return photos


def render_homes(
    out: PathLike,
    *,
    homes: int = 1,
    views: int = 1,
    seed: int = 0,
    width: int = WIDTH,
    doorways: bool = False,
    one_height: bool = False,
    listing: bool = False,
    storeys: int = 1,
    furniture: PathLike | None = None,
    maps: bool = False,
    device: str = "cpu",
    progress: Progress = lambda done, total: None,
) -> list[Path]:
    """Write a folder for each home, with its photos, `poses.csv` and true `plan.json`, and return the folders.

    There are `views` photos in each room and, with `doorways`, one in each open doorway. A `listing` is shot as
    people shoot one instead. Several `storeys` each get a subfolder. `furniture` and `maps` are as for `render_rooms`,
    and `progress` counts homes.
    """
    if storeys not in STOREYS:
        raise UsageError(f"a home has from {STOREYS[0]} to {STOREYS[-1]} storeys, not {storeys}")
    _check_size(width, "homes", homes, views, ROOMS[1] * storeys)
    if listing and (doorways or views != 1):
        raise UsageError("a listing has a photo or two in each room and none in doorways: leave out views and doorways")
    check_writable(Path(out))
    catalogue = load_catalogue(furniture)
    variant = "_listing" * listing + f"_{storeys}storeys" * (storeys > 1)  # another home, so never the same folder
    folders = [Path(out) / (home_name(seed, home) + variant) for home in range(homes)]
    for home, folder in enumerate(folders):
        if listing:
            survey = survey_listing(seed, home, storeys, catalogue)
        else:
            survey = survey_home(seed, home, views, doorways, one_height, storeys=storeys, furniture=catalogue)
        _write_home(survey, folder, width, device, maps)
        progress(home + 1, homes)
    return folders


def _check_size(width: int, things: str, count: int, views: int, rooms_in_each: int = 1) -> None:
    if width not in WIDTHS:
        raise UsageError(f"the width must be an even number from {WIDTHS[0]} to {WIDTHS[-1]}, not {width}")
    if min(count, views) < 1 or count * rooms_in_each * views > MAX_PHOTOS:
        raise UsageError(f"{things} and views must each be at least 1, and make at most {MAX_PHOTOS:,} photos")


def _in_threads(render: Callable[[Survey, Station], Path], surveys: Iterator[Survey]) -> Iterator[Path]:
    jobs = ((survey, station) for survey in surveys for station in survey.stations)
    return map_on_cores(lambda job: render(*job), jobs)


def _read_scene_lists(root: Path) -> list[dict[str, list[str]]]:
    lists = []
    for path in (root / name for name in SCENE_LISTS):
        try:
            lists.append(read_record(path, dict[str, list[str]], "a scene list") if path.exists() else {})
        except FormatError as error:
            raise FormatError(f"{path}: {error}. Move it away, or render into another folder") from None
    return lists


def _write_home(survey: Survey, folder: Path, width: int, device: str, maps: bool) -> None:
    def folder_of(station: Station) -> Path:
        return folder / f"floor-{survey.rooms[station.room].storey + 1}" if survey.rooms[-1].storey else folder

    def render(survey: Survey, station: Station) -> Path:
        view, photo = (
            survey.photograph(station, width, device, width * maps),
            folder_of(station) / f"{station.name}.jpg",
        )
        if not station.in_doorway:
            _write_room(view, photo, photo.parent)
        return _write_photo(view, photo)

    photos = _in_threads(render, iter([survey]))
    poses = {photo.name: (at.pose, at.eye[2]) for photo, at in zip(photos, survey.stations, strict=True)}
    write_atomic(folder / "poses.csv", encode_poses(poses))
    write_atomic(folder / "plan.json", encode_plan(survey.plan(folder_of), folder / "plan.json"))


def _write_room(view: View, photo: Path, root: Path) -> None:
    label = root / "rooms" / f"{photo.stem}.json"
    write_atomic(label, encode_room(view.room.with_photo(photo), label))
    if view.maps:
        arrays, (category, depth, in_room) = io.BytesIO(), view.maps
        np.savez_compressed(arrays, category=category, depth=depth, in_room=in_room)
        write_atomic(root / "maps" / f"{photo.stem}.npz", arrays.getvalue())


def _write_field_formats(view: View, station: Station, root: Path) -> None:
    name, in_photo = station.name, view.layout.turned(-station.heading)
    write_atomic(root / "label_cor" / f"{name}.txt", encode_label_cor(Corners.of(view.layout, view.photo_to_room)))
    write_atomic(root / "geometry_info" / f"{name}.json", mvl.encode_geometry(station.pose, station.eye[2]))
    latitudes = in_photo.boundary(mvl.COLUMNS).latitudes
    write_atomic(root / "labels" / "phi_coords" / f"{name}.npz", mvl.encode_phi_coords(latitudes))

    boundary, arrays = in_photo.boundary(view.pixels.shape[1]), io.BytesIO()
    np.savez(
        arrays,
        ceiling_latitude=boundary.ceiling_latitude,
        floor_latitude=boundary.floor_latitude,
        position=view.position,
        photo_to_room=view.photo_to_room,
    )
    write_atomic(root / "views" / f"{name}.npz", arrays.getvalue())


def _write_photo(view: View, photo: Path) -> Path:
    """To be called last, so that no photo is ever without its labels."""
    jpeg = io.BytesIO()
    Image.fromarray(view.pixels).save(jpeg, "JPEG", quality=95)
    return write_atomic(photo, jpeg.getvalue())
