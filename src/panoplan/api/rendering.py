"""Labelled synthetic rooms and homes, as datasets on disk."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias, get_args

from panoplan.errors import UsageError
from panoplan.formats.label_cor import WIDTH
from panoplan.render.catalogue import load_catalogue
from panoplan.render.folders import read_scene_lists, write_home, write_rooms, write_scene_lists
from panoplan.render.listings import survey_listing
from panoplan.render.rooms import Style
from panoplan.render.shapes import RoomShape
from panoplan.render.views import ROOMS, home_name, room_name, survey_home, survey_room
from panoplan.runtime.atomic import PathLike, check_writable

WIDTHS = range(128, 8193, 2)
MAX_PHOTOS = 1_000_000
STOREYS = range(1, 5)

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
    read_scene_lists(root)  # a damaged one is refused before the work, not after it
    catalogue = load_catalogue(furniture)
    surveys = (survey_room(seed, room, views, shape, style, one_height, catalogue) for room in range(rooms))
    photos = []
    for photo in write_rooms(surveys, root, width, device, maps):
        photos.append(photo)
        progress(len(photos), rooms * views)
    frames = {room_name(seed, room): photos[room * views : (room + 1) * views] for room in range(rooms)}
    write_scene_lists(root, frames, test_rooms)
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
        write_home(survey, folder, width, device, maps)
        progress(home + 1, homes)
    return folders


def _check_size(width: int, things: str, count: int, views: int, rooms_in_each: int = 1) -> None:
    if width not in WIDTHS:
        raise UsageError(f"the width must be an even number from {WIDTHS[0]} to {WIDTHS[-1]}, not {width}")
    if min(count, views) < 1 or count * rooms_in_each * views > MAX_PHOTOS:
        raise UsageError(f"{things} and views must each be at least 1, and make at most {MAX_PHOTOS:,} photos")
