"""The plain colours of a clean model."""

from panoplan.plan.contents import RoomKind
from panoplan.plan.room import Room
from panoplan.solids.mesh import Material

WALL = Material("Wall", "#f4f2ee")
WALL_TOP = Material("Wall top", "#39414d")
CEILING = Material("Ceiling", "#fafaf8")
SLOPE = Material("Sloped ceiling", "#8fa3b8", 0.3)
GLASS = Material("Glass", "#8ec7e8", 0.45)
FRAME = Material("Frame", "#ffffff")
DOOR = Material("Door", "#b98f63")
THRESHOLD = Material("Threshold", "#cfc6b8")
CERAMIC = Material("Ceramic", "#ffffff")
WATER = Material("Bowl", "#b9dcec")
CABINET = Material("Cabinet", "#dcd6cb")
WORKTOP = Material("Worktop", "#7d828a")
STEEL = Material("Steel", "#c3cad1")
DARK = Material("Dark", "#2c3036")
TIMBER = Material("Timber", "#c09a6f")
STONE = Material("Stone", "#aaa39b")
GUESSED = Material("Floor, place guessed", "#f4c96b")
LOOSE = Material("Floor, not placed", "#c9c6d9")
UNSURVEYED = Material("Not surveyed", "#a9aeb5")

_BOARDS, _TILES, _BARE = (
    Material("Floor", "#dfc7a3"),
    Material("Wet floor", "#bcd8dd"),
    Material("Bare floor", "#d0d0cc"),
)
_FLOORS: dict[RoomKind, Material] = {
    "bedroom": Material("Bedroom floor", "#e2cfc6"),
    "kitchen": Material("Kitchen floor", "#e9dfc3"),
    "hall": Material("Hall floor", "#e3d8c8"),
    "outdoors": Material("Outdoor floor", "#b9cda5"),
    "bathroom": _TILES,
    "laundry": _TILES,
    "garage": _BARE,
    "storage": _BARE,
}


def floor_of(room: Room) -> Material:
    return {"guessed": GUESSED, "loose": LOOSE}.get(room.placement) or _FLOORS.get(room.kind, _BOARDS)
