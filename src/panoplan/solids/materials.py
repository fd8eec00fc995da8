"""The plain colours of a clean model."""

from panoplan.plan.contents import RoomKind
from panoplan.plan.room import Room
from panoplan.solids.mesh import MeshMaterial

WALL = MeshMaterial("Wall", "#f4f2ee")
WALL_TOP = MeshMaterial("Wall top", "#39414d")
CEILING = MeshMaterial("Ceiling", "#fafaf8")
SLOPE = MeshMaterial("Sloped ceiling", "#8fa3b8", 0.3)
GLASS = MeshMaterial("Glass", "#8ec7e8", 0.45)
FRAME = MeshMaterial("Frame", "#ffffff")
DOOR = MeshMaterial("Door", "#b98f63")
THRESHOLD = MeshMaterial("Threshold", "#cfc6b8")
CERAMIC = MeshMaterial("Ceramic", "#ffffff")
WATER = MeshMaterial("Bowl", "#b9dcec")
CABINET = MeshMaterial("Cabinet", "#dcd6cb")
WORKTOP = MeshMaterial("Worktop", "#7d828a")
STEEL = MeshMaterial("Steel", "#c3cad1")
DARK = MeshMaterial("Dark", "#2c3036")
TIMBER = MeshMaterial("Timber", "#c09a6f")
STONE = MeshMaterial("Stone", "#aaa39b")
GUESSED = MeshMaterial("Floor, place guessed", "#f4c96b")
LOOSE = MeshMaterial("Floor, not placed", "#c9c6d9")
UNSURVEYED = MeshMaterial("Not surveyed", "#a9aeb5")

_BOARDS, _TILES, _BARE = (
    MeshMaterial("Floor", "#dfc7a3"),
    MeshMaterial("Wet floor", "#bcd8dd"),
    MeshMaterial("Bare floor", "#d0d0cc"),
)
_FLOORS: dict[RoomKind, MeshMaterial] = {
    "bedroom": MeshMaterial("Bedroom floor", "#e2cfc6"),
    "kitchen": MeshMaterial("Kitchen floor", "#e9dfc3"),
    "hall": MeshMaterial("Hall floor", "#e3d8c8"),
    "outdoors": MeshMaterial("Outdoor floor", "#b9cda5"),
    "bathroom": _TILES,
    "laundry": _TILES,
    "garage": _BARE,
    "storage": _BARE,
}


def floor_of(room: Room) -> MeshMaterial:
    return {"guessed": GUESSED, "loose": LOOSE}.get(room.placement) or _FLOORS.get(room.kind, _BOARDS)
