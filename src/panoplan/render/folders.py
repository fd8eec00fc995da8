"""Rendered photos and their labels, as folders on disk."""

import io
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from panoplan.errors import FormatError
from panoplan.formats import mvl
from panoplan.formats.label_cor import encode_label_cor
from panoplan.formats.plan_json import encode_plan
from panoplan.formats.poses import encode_poses
from panoplan.formats.reading import read_record
from panoplan.formats.room_json import encode_room
from panoplan.geometry.corners import Corners
from panoplan.render.views import Render, Station, Survey
from panoplan.runtime.atomic import write_atomic
from panoplan.runtime.threads import map_on_cores

SCENE_LISTS = "scene_list__training_set.json", "scene_list__testing_set.json"


def write_rooms(surveys: Iterator[Survey], root: Path, width: int, device: str, maps: bool) -> Iterator[Path]:
    """Yields each photo once it is written with its labels."""

    def render(survey: Survey, station: Station) -> Path:
        view, photo = survey.photograph(station, width, device, width * maps), root / "img" / f"{station.name}.jpg"
        _write_room(view, photo, root)
        _write_field_formats(view, station, root)
        return _write_photo(view, photo)

    return _in_threads(render, surveys)


def write_scene_lists(root: Path, photos: Mapping[str, Sequence[Path]], test_rooms: int) -> None:
    """`photos` are by room, and the last rooms are for testing. Other rooms in the lists stay as they are."""
    lists = read_scene_lists(root)
    for index, (room, own) in enumerate(photos.items()):
        is_test = index >= len(photos) - test_rooms
        lists[is_test][room] = [photo.stem for photo in own]
        lists[not is_test].pop(room, None)
    for name, frames in zip(SCENE_LISTS, lists, strict=True):
        write_atomic(root / name, json.dumps(frames, indent=1))


def read_scene_lists(root: Path) -> list[dict[str, list[str]]]:
    lists = []
    for path in (root / name for name in SCENE_LISTS):
        try:
            lists.append(read_record(path, dict[str, list[str]], "a scene list") if path.exists() else {})
        except FormatError as error:
            raise FormatError(f"{path}: {error}. Move it away, or render into another folder") from None
    return lists


def write_home(survey: Survey, folder: Path, width: int, device: str, maps: bool) -> None:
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


def _in_threads(render: Callable[[Survey, Station], Path], surveys: Iterator[Survey]) -> Iterator[Path]:
    jobs = ((survey, station) for survey in surveys for station in survey.stations)
    return map_on_cores(lambda job: render(*job), jobs)


def _write_room(view: Render, photo: Path, root: Path) -> None:
    label = root / "rooms" / f"{photo.stem}.json"
    write_atomic(label, encode_room(view.room.with_photo(photo), label))
    if view.maps:
        arrays, (category, depth, in_room) = io.BytesIO(), view.maps
        np.savez_compressed(arrays, category=category, depth=depth, in_room=in_room)
        write_atomic(root / "maps" / f"{photo.stem}.npz", arrays.getvalue())


def _write_field_formats(view: Render, station: Station, root: Path) -> None:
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


def _write_photo(view: Render, photo: Path) -> Path:
    """To be called last, so that no photo is ever without its labels."""
    jpeg = io.BytesIO()
    Image.fromarray(view.pixels).save(jpeg, "JPEG", quality=95)
    return write_atomic(photo, jpeg.getvalue())
