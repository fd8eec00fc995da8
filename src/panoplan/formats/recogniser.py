"""The recogniser's file, and what the channels of its outputs stand for."""

from enum import IntEnum, auto
from typing import Literal

from panoplan.formats.model import DEFAULT_MODEL

RECOGNISER_FILE_NAME = "recogniser.onnx"
RECOGNISER = DEFAULT_MODEL.with_name(RECOGNISER_FILE_NAME)
RECOGNISER_OUTPUTS = "things", "beyond", "shell", "mechanism", "leads_to", "uphill", "kind", "ceiling"

MECHANISMS: tuple[Literal["hinged", "sliding", "folding"], ...] = "hinged", "sliding", "folding"
DESTINATIONS: tuple[Literal["room", "closet", "outside"], ...] = "room", "closet", "outside"


class Thing(IntEnum):
    """What a pixel shows."""

    FLOOR = 0
    WALL = auto()
    CEILING = auto()
    BEAM = auto()
    WINDOW = auto()
    MIRROR = auto()
    DOOR_LEAF = auto()
    CURTAIN = auto()
    SCREEN = auto()
    TOILET = auto()
    BASIN = auto()
    BATH = auto()
    SHOWER = auto()
    KITCHEN_UNITS = auto()
    WALL_UNITS = auto()
    SINK = auto()
    COOKER = auto()
    FRIDGE = auto()
    WARDROBE = auto()
    FIREPLACE = auto()
    STAIRS_UP = auto()
    STAIRS_DOWN = auto()
    BED = auto()
    SOFA = auto()
    DINING = auto()
    DESK = auto()
    WASHER = auto()
    CAR = auto()
    CLOTHES = auto()
    STORAGE = auto()
    OTHER = auto()


class Shell(IntEnum):
    """What a pixel would show if the room were empty. It begins as Surface does."""

    FLOOR = 0
    CEILING = auto()
    WALL = auto()
    DOOR = auto()
    WINDOW = auto()
    OPENING = auto()
    SLOPE = auto()


class CeilingForm(IntEnum):
    FLAT = 0
    SLOPED = auto()
    UNEVEN = auto()  # with a tray or beams
