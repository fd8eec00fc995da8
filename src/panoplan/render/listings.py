"""Homes shot as people shoot them for a listing: one tripod, a photo or two in a room, and none in a doorway."""

import math
from random import Random

import shapely

from panoplan.render.catalogue import NO_FURNITURE, Catalogue
from panoplan.render.homes import StagedHome, Wishes, stage_home
from panoplan.render.rooms import StagedRoom
from panoplan.render.scene import Point, Scene
from panoplan.render.views import Station, Survey, home_name, survey_of

SKIPPED = {"storage": 0.6, "garage": 0.3, "outdoors": 0.3, "laundry": 0.15}  # how often each kind gets no photo
LOWERED = 0.2  # share of bathrooms in which the tripod is
SHUT_BEHIND = 0.1  # share of rooms whose open door is shut for their own photo


def survey_listing(seed: int, home: int, storeys: int = 1, furniture: Catalogue = NO_FURNITURE) -> Survey:
    """The photos are numbered in the order of a walk through the home."""
    name, rng = home_name(seed, home), Random(f"listing {seed} {home} {storeys}")
    staged = stage_home(rng, Wishes(storeys), furniture)
    tripod, stations = rng.triangular(1.15, 1.7, 1.45), list[Station]()
    entered = {0, *(way.rooms[1] for way in staged.ways)}
    for index, room in enumerate(staged.rooms):
        kind, is_small = room.site.kind, room.site.floor.area < 3
        skipped = 0.4 if kind == "hall" and is_small else SKIPPED.get(kind, 0)
        if room.standing_room.area < 0.1 or rng.random() < skipped or (kind == "storage" and index not in entered):
            continue
        height = tripod - rng.uniform(0.15, 0.35) if kind == "bathroom" and rng.random() < LOWERED else tripod
        scene = _with_own_door_shut(staged, index) if rng.random() < SHUT_BEHIND else None
        for eye in _eyes(rng, room, height):
            heading, number = rng.uniform(0, math.tau), len(stations) + 1
            stations.append(Station(f"{name}_{number:02d}", index, eye, heading, False, room.elevation, scene))
    return survey_of(staged, stations, camera=f"camera {name}")


def _eyes(rng: Random, room: StagedRoom, height: float) -> list[Point]:
    """One in each part of an open plan, and more in a large room or a long hall."""
    site = room.site
    eyes = [room.draw_eye(rng, height, within=shapely.Point(use.at).buffer(1.3)) for use in site.uses]
    wanted = site.floor.length / 11 if site.kind == "hall" else site.floor.area / 15
    while len(eyes) < max(round(wanted + rng.uniform(-0.3, 0.4)), 1):
        eyes.append(room.draw_next_eye(rng, eyes, height))
    return eyes


def _with_own_door_shut(home: StagedHome, room: int) -> Scene | None:
    way = next((way for way in home.ways if way.rooms[1] == room and way.doorway.is_open), None)
    return way and home.with_door_shut(way)
