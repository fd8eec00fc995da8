"""Photos of a seeded room or home from several cameras, each with its exact label."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import median

import numpy as np

from panoplan.geometry.arrays import Floats, Pixels
from panoplan.geometry.layout import Layout
from panoplan.geometry.pose import Pose
from panoplan.geometry.rotation import about_z
from panoplan.geometry.sphere import column_longitudes
from panoplan.plan.camera import Camera
from panoplan.plan.plan import Plan
from panoplan.plan.room import Room
from panoplan.render.develop import develop
from panoplan.render.homes import stage_home
from panoplan.render.rooms import StagedRoom, Style, draw_camera_height, stage_room
from panoplan.render.scene import Point
from panoplan.render.shapes import RoomShape
from panoplan.render.tracer.trace import trace
from panoplan.render.workshop import degrade


@dataclass(frozen=True, eq=False)
class View:
    pixels: Pixels
    layout: Layout  # in the room frame, whose axes all of a room's views share
    photo_to_room: Floats
    position: Point  # of the camera, from an origin that all of a room's views share

    @property
    def seen(self) -> tuple[bool, ...]:
        return _walls_in_view(self.layout)


def _walls_in_view(layout: Layout) -> tuple[bool, ...]:
    """Whether any part of each wall faces the camera with no other wall in between."""
    return tuple(np.isin(np.arange(len(layout.floor)), layout.cast(column_longitudes(2048))[1]).tolist())


@dataclass(frozen=True)
class Station:
    """Where one photo is taken."""

    name: str
    room: int
    eye: Point
    heading: float
    in_doorway: bool = False

    @property
    def pose(self) -> Pose:
        return Pose(np.array(self.eye), about_z(self.heading))


@dataclass(frozen=True, eq=False)
class Survey:
    """All in one frame, in metres, with the floor at z = 0. Nothing is traced until a photo is asked for."""

    rooms: tuple[StagedRoom, ...]
    stations: tuple[Station, ...]
    style: Style = "home"

    def photograph(self, station: Station, width: int, device: str = "cpu") -> View:
        room, rng, photo_to_room = self.rooms[station.room], Random(f"photo {station.name}"), about_z(station.heading)
        pixels = develop(trace(room.scene, station.eye, photo_to_room, width, device), rng)
        if self.style == "workshop":
            pixels = degrade(pixels, rng)
        return View(pixels, room.layout_from(station.eye), photo_to_room, station.eye)

    def plan(self, folder: Path = Path()) -> Plan:
        """The truth, for photos named `<station>.jpg` in `folder`."""
        return Plan(tuple(self._measured(index, folder) for index in range(len(self.rooms))))

    def _measured(self, index: int, folder: Path) -> Room:
        room, eyes = self.rooms[index], [station.eye for station in self.stations if station.room == index]
        layout = Layout(room.floor, median(eye[2] for eye in eyes), room.ceiling_height, room.openings)
        seen = np.any([_walls_in_view(room.layout_from(eye)) for eye in eyes], 0)
        cameras = (
            Camera(folder / f"{at.name}.jpg", at.pose.position, at.pose.photo_to_world, placement="given", order=order)
            for order, at in enumerate(self.stations)
            if at.room == index
        )
        return Room.exact(layout, "poses", seen=tuple(seen.tolist()), cameras=tuple(cameras), placement="given")


def room_name(seed: int, room: int) -> str:
    return f"s{seed}_room{room:05d}"


def home_name(seed: int, home: int) -> str:
    return f"s{seed}_home{home:05d}"


def survey_room(
    seed: int, room: int, views: int, shape: RoomShape | None = None, style: Style = "home", one_height: bool = False
) -> Survey:
    """Asking for more views leaves the first ones as they were."""
    name, staged = room_name(seed, room), stage_room(Random(f"room {seed} {room}"), shape, style)
    return Survey((staged,), tuple(_spread(name, staged, 0, views, _tripod(name, one_height))), style)


def survey_home(
    seed: int, home: int, views: int, doorways: bool = False, one_height: bool = False, rooms: int | None = None
) -> Survey:
    """`views` photos in each room. One in a doorway stands just inside a room's face of the wall, and belongs to it."""
    name, staged = home_name(seed, home), stage_home(Random(f"home {seed} {home}"), rooms)
    height, stations = _tripod(name, one_height), list[Station]()
    for i, room in enumerate(staged.rooms):
        stations += _spread(f"{name}_room{i}", room, i, views, height)
    for i, doorway in enumerate(staged.doorways if doorways else ()):
        rng = Random(f"doorway {name} {i}")
        side, inside = rng.randrange(2), rng.uniform(0.04, 0.12)
        y = -staged.thickness - inside if side else inside
        eye = doorway.place.point(rng.uniform(-0.08, 0.08), y, height or min(draw_camera_height(rng), 1.7))
        stations.append(Station(f"{name}_door{i}", doorway.rooms[side], eye, rng.uniform(0, math.tau), in_doorway=True))
    return Survey(staged.rooms, tuple(stations))


def _tripod(name: str, one_height: bool) -> float | None:
    return Random(f"tripod {name}").uniform(1.3, 1.7) if one_height else None


def _spread(name: str, room: StagedRoom, index: int, views: int, height: float | None) -> Sequence[Station]:
    eyes: list[Point] = []
    stations = []
    for view in range(views):
        rng = Random(f"view {name} {view}")
        eyes.append(room.draw_next_eye(rng, eyes, height))
        stations.append(Station(f"{name}_{view:03d}", index, eyes[-1], rng.uniform(0, math.tau)))
    return stations
