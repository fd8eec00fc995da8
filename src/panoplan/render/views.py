"""Photos of a seeded room or home from several cameras, each with its exact label."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

import numpy as np
import shapely

from panoplan.errors import UsageError
from panoplan.geometry.arrays import Flags, Floats, Ints, Pixels
from panoplan.geometry.layout import Layout
from panoplan.geometry.pose import Pose
from panoplan.geometry.rotation import about_z
from panoplan.geometry.similarity import Similarity, outline_of
from panoplan.geometry.sphere import column_longitudes, direction_of, row_latitudes
from panoplan.plan.camera import Camera
from panoplan.plan.plan import Plan, Storey
from panoplan.plan.room import Room
from panoplan.render.catalogue import NO_FURNITURE, Catalogue
from panoplan.render.develop import develop
from panoplan.render.homes import StagedHome, Wishes, stage_home
from panoplan.render.rooms import StagedRoom, Style, draw_camera_height, stage_room
from panoplan.render.scene import Point, Scene
from panoplan.render.shapes import RoomShape
from panoplan.render.storeys import Building
from panoplan.render.tracer.trace import trace, trace_maps
from panoplan.render.workshop import degrade

ROOMS = (5, 8)  # on the lowest storey of a surveyed home, besides its closets


@dataclass(frozen=True, eq=False)
class Render:
    pixels: Pixels
    room: Room  # with its origin below the camera, and the axes that all of its views share
    photo_to_room: Floats
    position: Point  # of the camera, from an origin on the floor that all of a room's views share
    maps: "Maps | None" = None

    @property
    def layout(self) -> Layout:
        return self.room.layout

    @property
    def seen(self) -> tuple[bool, ...]:
        return self.room.seen


class Maps(NamedTuple):
    """What each pixel's centre shows, (rows, columns). Glass and mirrors count, and what they show does not."""

    category: Ints  # scene.Category
    depth: Floats  # metres along the ray
    in_room: Flags  # or else it is seen through a door, a window or a well


def _walls_in_view(layout: Layout) -> tuple[bool, ...]:
    """Whether any part of each wall faces the camera with no other wall in between."""
    return tuple(np.isin(np.arange(len(layout.floor)), layout.cast(column_longitudes(2048))[1]).tolist())


@dataclass(frozen=True)
class Station:
    """Where one photo is taken."""

    name: str
    room: int
    eye: Point  # with its height from the room's floor
    heading: float
    in_doorway: bool = False
    elevation: float = 0.0  # of that floor
    scene: Scene | None = field(default=None, compare=False)  # where a door was shut for this photo alone

    @property
    def pose(self) -> Pose:
        return Pose(np.add(self.eye, (0, 0, self.elevation)), about_z(self.heading))


@dataclass(frozen=True, eq=False)
class Survey:
    """All in one frame, in metres, with the lowest floor at z = 0. Nothing is traced until a photo is asked for."""

    rooms: tuple[StagedRoom, ...]
    stations: tuple[Station, ...]
    style: Style = "home"
    unsurveyed: tuple[StagedRoom, ...] = ()  # that have no photo
    camera: str | None = None  # the seed of the one that takes every photo

    def photograph(self, station: Station, width: int, device: str = "cpu", maps: int = 0) -> Render:
        """`maps` is their width, if they are wanted."""
        room, rng, photo_to_room = self.rooms[station.room], Random(f"photo {station.name}"), about_z(station.heading)
        (x, y, height), scene = station.eye, station.scene or room.scene
        eye, camera = (x, y, height + station.elevation), Random(self.camera) if self.camera else None
        pixels = develop(trace(scene, eye, photo_to_room, width, device), rng, camera)
        if self.style == "workshop":
            pixels = degrade(pixels, rng)
        truth = room.truth(height, seen=_walls_in_view(room.layout_from(station.eye))).moved(Similarity(shift=(-x, -y)))
        view = Render(pixels, truth.with_photo(None, photo_to_room), photo_to_room, station.eye)
        return replace(view, maps=_maps_of(view, *trace_maps(scene, eye, photo_to_room, maps))) if maps else view

    def plan(self, folder: Path | Callable[[Station], Path] = Path()) -> Plan:
        """The truth, for photos named `<station>.jpg` in `folder`."""
        rooms = tuple(self._measured(index, folder) for index in range(len(self.rooms)))
        storeys = []
        for storey, elevation in sorted({(room.storey, room.elevation) for room in self.rooms}):
            unseen = (room for room in self.unsurveyed if room.storey == storey and room.site.kind != "outdoors")
            storeys.append(Storey(elevation=elevation, unsurveyed=tuple(outline_of(room.floor) for room in unseen)))
        return Plan(rooms, storeys=tuple(storeys))

    def _measured(self, index: int, folder: Path | Callable[[Station], Path]) -> Room:
        room, cameras, seen = self.rooms[index], [], []
        for order, at in enumerate(self.stations):
            if at.room == index:
                photo = (folder if isinstance(folder, Path) else folder(at)) / f"{at.name}.jpg"
                cameras.append(Camera(photo, np.array(at.eye), about_z(at.heading), placement="given", order=order))
                seen.append(_walls_in_view(room.layout_from(at.eye)))
        height, walls_seen = median(float(camera.position[2]) for camera in cameras), tuple(np.any(seen, 0).tolist())
        return room.truth(
            height, scale_from="poses", seen=walls_seen, cameras=tuple(cameras), placement="given", storey=room.storey
        )


def _maps_of(view: Render, category: Ints, depth: Floats) -> Maps:
    rays = direction_of(column_longitudes(depth.shape[1]), row_latitudes(len(depth))[:, None]) @ view.photo_to_room.T
    x, y, z = (rays * depth[..., None]).transpose(2, 0, 1)
    inside = shapely.contains_xy(shapely.Polygon(view.room.floor).buffer(0.03, join_style="mitre"), x, y)
    return Maps(category, depth, inside & (z > -view.room.camera_height - 0.05))


def room_name(seed: int, room: int) -> str:
    return f"s{seed}_room{room:05d}"


def home_name(seed: int, home: int) -> str:
    return f"s{seed}_home{home:05d}"


def survey_room(
    seed: int,
    room: int,
    views: int,
    shape: RoomShape | None = None,
    style: Style = "home",
    one_height: bool = False,
    furniture: Catalogue = NO_FURNITURE,
) -> Survey:
    """Asking for more views leaves the first ones as they were."""
    name, staged = room_name(seed, room), stage_room(Random(f"room {seed} {room}"), shape, style, furniture)
    return Survey((staged,), tuple(_spread(name, staged, 0, views, _tripod(name, one_height))), style)


def survey_home(
    seed: int,
    home: int,
    views: int,
    doorways: bool = False,
    one_height: bool = False,
    rooms: int | None = None,
    storeys: int = 1,
    furniture: Catalogue = NO_FURNITURE,
) -> Survey:
    """`views` photos in each room, with all doors between rooms open.

    One in a doorway stands just inside a room's face of the wall, and belongs to it.
    """

    def suits(building: Building) -> bool:
        count = sum(space.kind != "storage" for space in building.storeys[0])
        indoors = all(space.kind not in ("garage", "outdoors") for spaces in building.storeys for space in spaces)
        return indoors and (count == rooms if rooms else ROOMS[0] <= count <= ROOMS[1])

    if rooms is not None and not 3 <= rooms <= 10:
        raise UsageError(f"a home has from 3 to 10 rooms on its lowest storey, not {rooms}")

    name, wishes = home_name(seed, home), Wishes(storeys, suits, shut_share=0)
    staged = stage_home(Random(f"home {seed} {home}"), wishes, furniture)
    height, stations = _tripod(name, one_height), list[Station]()
    surveyed = [i for i, room in enumerate(staged.rooms) if room.site.kind != "storage" and room.standing_room.area]
    for number, i in enumerate(surveyed):
        stations += _spread(f"{name}_room{number}", staged.rooms[i], i, views, height)
    ways = [way for way in staged.ways if doorways and way.doorway.is_open and set(way.rooms) <= set(surveyed)]
    for i, (joined, doorway) in enumerate(ways):
        rng, hole = Random(f"doorway {name} {i}"), doorway.hole
        side, inside = rng.randrange(2), rng.uniform(0.04, 0.12)
        x, y, _ = hole.at.point(rng.uniform(-0.08, 0.08), -hole.depth - inside if side else inside)
        eye = x, y, height or min(draw_camera_height(rng), 1.7)
        stations.append(Station(f"{name}_door{i}", joined[side], eye, rng.uniform(0, math.tau), True, hole.at.z))
    return survey_of(staged, stations)


def survey_of(home: StagedHome, stations: Sequence[Station], camera: str | None = None) -> Survey:
    """Its rooms are those that have a station."""
    used = sorted({station.room for station in stations})
    renumbered = tuple(replace(station, room=used.index(station.room)) for station in stations)
    others = tuple(room for i, room in enumerate(home.rooms) if i not in used)
    return Survey(tuple(home.rooms[i] for i in used), renumbered, unsurveyed=others, camera=camera)


def _tripod(name: str, one_height: bool) -> float | None:
    return Random(f"tripod {name}").uniform(1.3, 1.7) if one_height else None


def _spread(name: str, room: StagedRoom, index: int, views: int, height: float | None) -> Sequence[Station]:
    eyes: list[Point] = []
    stations = []
    for view in range(views):
        rng = Random(f"view {name} {view}")
        eyes.append(room.draw_next_eye(rng, eyes, height))
        stations.append(Station(f"{name}_{view:03d}", index, eyes[-1], rng.uniform(0, math.tau), False, room.elevation))
    return stations
