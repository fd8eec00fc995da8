"""The lights overhead, and what else is fixed to a ceiling."""

import math

import shapely

from panoplan.plan.ceiling import Ceiling
from panoplan.render.furnishing.pieces import stand
from panoplan.render.materials import DARK, METAL, dimmed
from panoplan.render.scene import Form, Light, Material, Pattern, Place, around
from panoplan.render.shapes import corners_of
from panoplan.render.site import Site


def add_ceiling_lights(site: Site) -> None:
    """A room with daylight may have them off."""
    rng, area = site.rng, site.floor.area
    lit, ceiling = (
        not site.lights or site.maybe(0.7),
        Ceiling(corners_of(site.floor), site.ceiling_height, (*site.facets,)),
    )
    glass = Material(Pattern.PAINT, dimmed(site.lamplight, 0.8), glow=rng.uniform(1, 8) if lit else 0.01)
    kinds = ["dome", "dome", "spots", "spots", "panel"] * (not site.slopes)
    roomy = area > 8 and site.kind not in ("hall", "garage", "bathroom")
    kind = rng.choice(kinds + ["pendant", "fan", "chandelier"] * roomy or ["spots"])
    placed: list[shapely.Point] = []
    for _ in range(min(1 + int(max(area / 20, site.floor.length / 14)), 4)):
        spots = [site.spot_on_floor() for _ in range(6)] + [site.middle()] * (area > 0.85 * site.floor.envelope.area)
        at = max(spots, key=lambda spot: _room_around(site, shapely.Point(spot.x, spot.y), placed))
        placed.append(shapely.Point(at.x, at.y))
        height = float(ceiling.height_at((at.x, at.y)))
        drop = max(min(rng.uniform(0.25, 0.7), height - 2.05), 0.15)
        if kind == "spots":
            for spot in spots[: 1 + int(area / 3)]:
                spot.add_round(0.06, around(0.004, float(ceiling.height_at((spot.x, spot.y)))), glass)
        else:
            _add_fitting(site, at, kind, height, drop, glass)
        if lit:
            facing = (0.0, 0.0, -1.0) if kind in ("spots", "panel") else (0.0, 0.0, 0.0)
            power = dimmed(site.lamplight, rng.uniform(0.5, 2.8) * min(0.3 + area / 14, 1))
            site.lights.append(Light(at.point(0, 0, height - max(drop, 0.35)), power, 0.2, facing))
    for _ in range(0 if site.facets else rng.randrange(3)):  # vents and smoke alarms
        size, finish = rng.uniform(0.05, 0.2), site.palette.panelled(site.palette.paint(site.palette.white()), 1, 0.03)
        up = site.ceiling_height - 0.02, site.ceiling_height
        site.spot_on_floor().add(
            around(size), around(max(size * 0.6, 0.05)), up, finish, Form.DRUM if size < 0.1 else Form.BOX
        )


def _room_around(site: Site, spot: shapely.Point, others: list[shapely.Point]) -> float:
    return site.floor.exterior.distance(spot) * min([spot.distance(other) for other in others], default=1.0)


def _add_fitting(site: Site, at: Place, kind: str, height: float, drop: float, glass: Material) -> None:
    rng, radius, low = site.rng, site.rng.uniform(0.12, 0.22), height - drop
    metal = rng.choice([METAL, DARK])._replace(glow=0.01)
    if kind == "dome":
        at.add_round(radius, around(0.1, height), glass, Form.BALL)
        at.add_round(radius + 0.012, (height - 0.025, height), metal)
    elif kind == "panel":
        at.add(around(min(0.6, site.floor.area / 12)), around(radius), (height - 0.06, height), glass)
    elif kind == "fan":
        blade = site.palette.joinery()
        at.add_round(0.02, (height - 0.2, height + 0.05), blade)
        at.add_round(0.12, (height - 0.3, height - 0.17), blade)
        at.add_round(0.13, around(0.07, height - 0.33), glass, Form.BALL)
        for i in range(5):
            arm = at.moved(0, 0, i * math.tau / 5)
            arm.add((0.12, 0.62), around(0.065), around(0.006, height - 0.22), blade._replace(glow=0.01))
    elif not (site.maybe(0.4) and stand(site, "pendant", at.moved(0, 0, up=low - 0.1), 0.7, drop + 0.1, fill=True)):
        at.add_round(0.008, (low + 0.15, height + 0.05), metal)
        at.add_round(radius, around(0.09, low + 0.06), glass, rng.choice([Form.BALL, Form.DRUM]), 0.5)
        for i in range(6 * (kind == "chandelier")):
            arm = at.moved(0, 0, i * math.tau / 6)
            arm.add((0, 0.33), around(0.008), around(0.008, low + 0.1), metal)
            arm.moved(0.33, 0).add_round(0.05, around(0.06, low + 0.16), glass, taper=0.4)
