"""Photos to train on: each of another home, in the mix of rooms that listings show."""

import math
from random import Random

import shapely

from panoplan.render.catalogue import NO_FURNITURE, Catalogue
from panoplan.render.homes import Wishes, stage_home
from panoplan.render.storeys import Building, Space
from panoplan.render.views import Render, Station, Survey

SHARES = {
    "bedroom": 17, "bathroom": 17, "kitchen": 11, "open plan": 14, "living": 8, "dining": 5, "hall": 7, "stairs": 7,
    "laundry": 4, "storage": 3.5, "office": 3, "garage": 2, "outdoors": 2,
}  # fmt: skip
SLOPED = 0.27  # share of the rooms that are meant to be under a sloping roof, which does not fit them all
GALLERIES = 0.08  # share of living rooms and open plans that have a storey above
SQUARE_ON = 0.85  # share that faces a wall, as a levelled photo does
BY_A_DOOR = 0.14  # share of cameras that stand just inside one


def draw_view(name: str, furniture: Catalogue = NO_FURNITURE, device: str = "cpu", width: int = 672) -> Render:
    """A level photo with maps half as wide. It depends on nothing but its name and the furniture."""
    rng = Random(f"sample {name}")
    wanted, sloped = rng.choices(list(SHARES), list(SHARES.values()))[0], rng.random() < SLOPED
    gallery = wanted in ("open plan", "living") and not sloped and rng.random() < GALLERIES
    storeys = 2 if wanted == "stairs" or gallery or (wanted in ("bedroom", "office") and rng.random() < 0.1) else 1

    def focus(building: Building) -> Space | None:
        if gallery and not building.storeys[1][0].void:
            return None
        spaces = building.storeys[-1] if sloped else [space for storey in building.storeys for space in storey]
        return rng.choice([space for space in spaces if _is(space, wanted, building)] or [None])

    while True:
        home = stage_home(rng, Wishes(storeys, focus=focus, slopes=0.9 * sloped, shut_share=0.25), furniture)
        if (room := home.rooms[home.focus or 0]).standing_room.area > 0.05:
            break
    site, spots = room.site, []
    if wanted == "stairs":
        spots = [well.buffer(1.3) for well in site.no_floor] + [
            shapely.Point(end).buffer(1) for end in site.stair_ends
        ] * 2
    elif rng.random() < BY_A_DOOR:
        doors = ((wall.place, o) for wall in site.walls for o in wall.openings if o.kind != "window")
        spots = [shapely.Point(at.point((o.start + o.end) / 2, 0.4)[:2]).buffer(0.3) for at, o in doors]
    elif site.uses:
        spots = [shapely.Point(use.at).buffer(2) for use in site.uses]
    height = min(max(rng.gauss(1.42, 0.16), 1.0), 1.8)
    eye = room.draw_eye(rng, height, within=rng.choice(spots) if spots else None)
    square_on = rng.randrange(4) * math.pi / 2 + rng.gauss(0, 0.01)
    heading = square_on if rng.random() < SQUARE_ON else rng.uniform(0, math.tau)
    station = Station(name, 0, eye, heading, elevation=room.elevation)
    return Survey((room,), (station,)).photograph(station, width, device, maps=width // 2)


def _is(space: Space, wanted: str, building: Building) -> bool:
    if wanted == "stairs":
        return building.staircase is not None and space in building.staircase.spaces
    if len({kind for kind, _ in space.parts} - {"stairs"}) > 1:
        return wanted == "open plan"
    return space.kind == wanted and not (wanted == "storage" and space.cell.buffer(-0.55).is_empty)
