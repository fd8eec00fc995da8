"""Known lengths that were given photo by photo, as those of the plan."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from panoplan.geometry.arrays import Floats
from panoplan.geometry.lengths import KnownLength
from panoplan.inference.measuring import measure_view
from panoplan.inference.walls import Shape
from panoplan.plan.camera import Camera
from panoplan.plan.matching import motion_between, same_wall
from panoplan.plan.notice import Notice
from panoplan.plan.plan import Plan
from panoplan.plan.room import Room
from panoplan.plan.scaling import rescaled
from panoplan.registration.view import View

MAX_DISCORD = 1.1  # between the scale that one camera's height gives and the others', before it is worth a warning
ONE_TRIPOD = 1.12  # the factor between the highest camera and the lowest, within which they have one height


def scaled_plan(
    plan: Plan,
    views: Sequence[View],
    shape: Shape,
    known: Sequence[KnownLength] = (),
    own: Mapping[Path, Sequence[KnownLength]] | None = None,
) -> Plan:
    """`known` are of the plan, and `own` by photo, with walls numbered as measuring that photo alone numbers them."""
    own, view_of = own or {}, {view.photo: view for view in views}
    taped: list[list[KnownLength]] = [[] for _ in plan.rooms]
    heights, warnings = dict[Path, float](), list[str]()
    ceilings: dict[int, list[tuple[int, KnownLength]]] = defaultdict(list)
    for camera in plan.cameras:
        for length in own.get(camera.photo, ()):
            if length.of == "ceiling_height":
                ceilings[id(length)].append((camera.room, length))
            elif length.of == "camera_height":
                heights[camera.photo] = length.metres
            elif wall := _wall_in(plan.rooms[camera.room], camera, view_of[camera.photo], shape, length):
                taped[camera.room].append(wall)
            else:  # the plan has no such wall, but the length still tells that camera's height
                heights[camera.photo] = measure_view(view_of[camera.photo], shape, [length]).camera_height
    for rooms in ceilings.values():  # one row for a whole folder is of its typical ceiling
        room, length = sorted(rooms, key=lambda pair: plan.rooms[pair[0]].ceiling_height)[(len(rooms) - 1) // 2]
        taped[room].append(length)
    if missing := sorted(photo.name for photo in own.keys() - {camera.photo for camera in plan.cameras}):
        warnings.append(f"These photos have a known length, but are not in the plan: {', '.join(missing[:5])}.")

    usual = next((length.metres for length in known if length.of == "camera_height"), None)
    if heights:
        height, discordant = _median_height(plan.cameras, heights, usual)
        known, warnings = [height, *(each for each in known if each.of != "camera_height")], warnings + discordant
    rooms_taped = (replace(room, known_lengths=tuple(t)) for room, t in zip(plan.rooms, taped, strict=True))
    plan = rescaled(replace(plan, rooms=tuple(rooms_taped)), known)  # which keeps the last length of each thing
    warnings += _overruled(plan, taped)
    return replace(plan, warnings=(*plan.warnings, *warnings, *(_uneven(plan) if usual and not heights else ())))


def _overruled(plan: Plan, taped: Sequence[Sequence[KnownLength]]) -> Iterator[str]:
    for index, (room, lengths) in enumerate(zip(plan.rooms, taped, strict=True)):
        used = {(each.of, each.wall): each.metres for each in room.known_lengths}
        for each in lengths:
            if abs((metres := used[each.of, each.wall]) - each.metres) > 1e-4:
                name = f"Wall {plan.first_walls[index] + each.wall}" if each.of == "wall" else f"Room {index}'s ceiling"
                yield f"{name} was given as both {each.metres:g} m and {metres:g} m. The second was used."


def _wall_in(room: Room, camera: Camera, view: View, shape: Shape, length: KnownLength) -> KnownLength | None:
    alone = measure_view(view, shape, [length], view.photo)
    return same_wall(alone.moved(motion_between(alone.cameras[0], camera)), length, room)


def _median_height(
    cameras: Sequence[Camera], heights: Mapping[Path, float], usual: float | None
) -> tuple[KnownLength, list[str]]:
    """The cameras' median height at the middle one of the scales that `heights` give, and `usual` for the others."""
    factors = {each.photo: heights[each.photo] / each.position[2] for each in cameras if each.photo in heights}
    rest = [each.position[2] for each in cameras if each.photo not in heights]
    votes = sorted([*factors.values(), *([usual / np.median(rest)] * len(rest) if usual and rest else [])])
    factor = votes[(len(votes) - 1) // 2]
    warnings = [
        f"The known lengths disagree about the scale: that of {photo.name} puts its camera at {heights[photo]:.2f} m, "
        f"and the others, which were used, at {heights[photo] * factor / own:.2f} m."
        for photo, own in factors.items()
        if abs(np.log(own / factor)) > np.log(MAX_DISCORD)
    ]
    return KnownLength("camera_height", float(factor * np.median(_placed_heights(cameras)))), warnings[:5]


def _placed_heights(cameras: Sequence[Camera]) -> Floats:
    return np.array([camera.position[2] for camera in cameras if camera.placement != "loose"])


def _uneven(plan: Plan) -> Iterator[Notice]:
    heights = _placed_heights(plan.cameras)
    if heights.max() > ONE_TRIPOD * heights.min():
        yield Notice(
            f"The cameras stand from {heights.min():.2f} to {heights.max():.2f} m high: the given height was taken as "
            "their median. A ceiling's height or a wall's length would be safer.",
            "uneven_cameras",
        )
