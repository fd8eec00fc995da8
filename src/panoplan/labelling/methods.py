"""The ways to label a room, by name."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal, TypeAlias, get_args

from panoplan.errors import UsageError
from panoplan.labelling.rooms import RoomOfViews
from panoplan.multiview.consensus import ALONE, WRONG_POSE
from panoplan.multiview.edges import own_labels
from panoplan.multiview.mlc import mlc
from panoplan.multiview.raycasting import RayCasting
from panoplan.multiview.views import Labels, Views

RecipeName: TypeAlias = Literal["default", "released-code", "360-mlc"]
Method: TypeAlias = Callable[[Views], Labels]

ENOUGH_VIEWS = 5  # of a room, from which ray-casting does as well as the plan, and keeps walls of any shape
OWN_WALLS = "no other photo has a say in its room in the plan, so its label is its own walls"
METHODS: dict[str, Method] = {"360-mlc": mlc, "released-code": RayCasting(), "default": own_labels}


def method_named(recipe: str, **ray_casting: float | str | None) -> Method:
    """`ray_casting` holds fields of RayCasting, or None for those that stay as the authors have them."""
    if recipe not in METHODS:
        raise UsageError(f"there is no recipe {recipe!r}: choose from {', '.join(get_args(RecipeName))}")
    changes = {name: value for name, value in ray_casting.items() if value is not None}
    if changes and recipe != "released-code":
        raise UsageError(f"only the recipe released-code has the setting {next(iter(changes)).replace('_', ' ')}")
    return RayCasting(**changes) if changes else METHODS[recipe]  # type: ignore[arg-type]


def labels_of(room: RoomOfViews, method: Method) -> Labels:
    labels = method(room.views)
    labels = replace(labels, remarks={**labels.remarks, **({0: ALONE} if len(room.views) == 1 else {})})
    if method is own_labels and len(room.views) < ENOUGH_VIEWS:
        labels = _with_planned(labels, room)
    return replace(labels, remarks={**labels.remarks, **room.remarks})


def _with_planned(labels: Labels, room: RoomOfViews) -> Labels:
    """But for a view whose pose was given and is wrong, since it is as wrong in the plan."""
    latitudes, sigma, votes = labels.views.latitudes.copy(), labels.sigma.copy(), labels.votes.copy()
    remarks = dict(labels.remarks)
    for view, label in room.planned.items():
        if remarks.get(view) != WRONG_POSE or room.seen[view].placement != "given":
            latitudes[view], votes[view] = label.latitudes, label.votes
            sigma[view] = label.sigma * labels.views.heights[view]
            if label.votes < 2:
                remarks[view] = OWN_WALLS
            else:
                remarks.pop(view, None)
    return Labels(replace(labels.views, latitudes=latitudes), sigma, votes, remarks)
