"""Make every known length of a room or plan read as it was typed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar, cast

import numpy as np
import shapely

from panoplan.errors import UsageError
from panoplan.geometry.arrays import Floats
from panoplan.geometry.layout import Layout, wall_ends
from panoplan.geometry.lengths import KnownLength, distinct
from panoplan.geometry.similarity import Outline, Point, Similarity, outline_of
from panoplan.plan.fabric import partitions, wall_axes
from panoplan.plan.notice import Notice, without
from panoplan.plan.plan import Plan
from panoplan.plan.propagation import TILT_SIGMA, Posterior, RoomErrors
from panoplan.plan.ranges import errors_of, uncertainty_of, with_ranges
from panoplan.plan.room import Provenance, Room, ScaleSource

KNOWN_LENGTH = "known_length"  # the code of this module's warnings
MAX_KNOWN_LENGTHS = 2000
DISCORDANT = 3  # standard deviations between a length and what the others make it, which draw a warning
IMPOSSIBLE = np.log(1.3)  # and where the two are also this far apart, a refusal
SURPRISING = 4  # standard deviations between the known lengths' scale and the pictures'
MIN_SIGMA = 0.01  # metres; so that even a label's walls can give way
AGAINST = 0.1  # metres from a wall
STIFF = 1e-5  # radians; so that a wall turns only where nothing else will do
SHARED_ROUNDS, OWN_ROUNDS = 12, 6  # in which a partition's two faces move together, and then each room is made exact

Scalable = TypeVar("Scalable", bound=Room | Plan)


def rescaled(subject: Scalable, lengths: Iterable[KnownLength]) -> Scalable:
    """With these known lengths besides its own, any of which they replace if they are of the same thing.

    In a plan, walls are numbered on through the rooms, the ceiling is room 0's, and the camera's height is the median.
    """
    plan, lengths = Plan.of(subject), distinct(lengths)
    if len(lengths) > MAX_KNOWN_LENGTHS:
        raise UsageError(f"there are more than the limit of {MAX_KNOWN_LENGTHS:,} known lengths")
    known = [{(each.of, each.wall): each for each in room.known_lengths} for room in plan.rooms]
    for length in lengths:
        for room, own in _in_rooms(plan, length, "plan" if isinstance(subject, Plan) else "room"):
            known[room][own.of, own.wall] = own
    rooms = (
        replace(room, uncertainty=uncertainty_of(room), known_lengths=tuple(own.values()))
        for room, own in zip(_rooms_of(subject), known, strict=True)
    )
    return settled(_with_rooms(subject, list(rooms)))


def settled(subject: Scalable) -> Scalable:
    """Resized, and with its walls moved as little as will do, so that its rooms' `known_lengths` hold.

    With none, it takes the scale that its pictures or poses gave. Its ranges and its warnings of lengths are renewed.
    """
    rooms = [replace(room, uncertainty=uncertainty_of(room)) for room in _rooms_of(subject)]
    discords, discordant = _discords(rooms)
    rooms, resize = _fitted(rooms, discordant)
    source = _source(rooms)
    rooms = [replace(room, scale_from=source, made_by=_provenance(room)) for room in with_ranges(rooms)]
    warnings = (*without(subject.warnings, KNOWN_LENGTH), *discords, *_surprises(rooms))
    return cast(Scalable, replace(_with_rooms(subject.moved(Similarity(scale=resize)), rooms), warnings=warnings))


def _rooms_of(subject: Room | Plan) -> Sequence[Room]:
    return subject.rooms if isinstance(subject, Plan) else [subject]


def _with_rooms(subject: Scalable, rooms: Sequence[Room]) -> Scalable:
    return cast(Scalable, replace(subject, rooms=tuple(rooms)) if isinstance(subject, Plan) else rooms[0])


def _in_rooms(plan: Plan, length: KnownLength, noun: str) -> Iterator[tuple[int, KnownLength]]:
    if length.of == "camera_height":
        usual = plan.camera_height
        for index, room in enumerate(plan.rooms):
            yield index, replace(length, metres=float(length.metres * (room.camera_height / usual)))
    elif length.of == "ceiling_height":
        yield 0, length
    else:
        firsts = np.cumsum([0, *(len(room.floor) for room in plan.rooms)])
        if length.wall >= firsts[-1]:
            raise UsageError(f"there is no wall {length.wall}: the {noun}'s walls are 0 to {firsts[-1] - 1}")
        index = int(np.searchsorted(firsts, length.wall, "right")) - 1
        yield index, replace(length, wall=length.wall - int(firsts[index]))


def _discords(rooms: Sequence[Room]) -> tuple[list[str], set[tuple[int, KnownLength]]]:
    """The lengths that contradict the rest, each with its room, and a warning that names it."""
    errors, firsts = _yielding(rooms), np.cumsum([0, *(len(room.floor) for room in rooms)])
    warnings, found = list[str](), set[tuple[int, KnownLength]]()
    while len(listed := [(index, known) for index, room in enumerate(errors) for known in room.known]) > 1:
        gaps, sigmas = Posterior(errors).discords()
        if abs(gaps[worst := int(np.abs(gaps / sigmas).argmax())]) < DISCORDANT * sigmas[worst]:
            break
        index, known = listed[worst]
        name = {
            "wall": f"wall {firsts[index] + known.wall}",
            "ceiling_height": "the ceiling" + f" of room {index}" * (len(rooms) > 1),
            "camera_height": "the camera's height",
        }[known.of]
        text = (
            f"{known.metres:.2f} m for {name} contradicts the other known lengths, which make it about "
            f"{known.metres / np.exp(gaps[worst]):.2f} m: check the length, its unit and the wall's number"
        )
        if abs(gaps[worst]) > IMPOSSIBLE:
            raise UsageError(text)
        warnings.append(Notice(f"{text}. It was used as it was given.", KNOWN_LENGTH))
        found.add((index, known))
        errors[index] = replace(errors[index], known=[each for each in errors[index].known if each != known])
    return warnings, found


def _yielding(rooms: Sequence[Room], tilt_sigma: float = TILT_SIGMA) -> list[RoomErrors]:
    def loosened(errors: RoomErrors) -> RoomErrors:
        walls, ceiling = np.maximum(errors.uncertainty.walls, MIN_SIGMA), max(errors.uncertainty.ceiling, MIN_SIGMA)
        uncertainty = replace(errors.uncertainty, walls=tuple(walls.tolist()), ceiling=ceiling)
        return replace(errors, uncertainty=uncertainty, tilt_sigma=tilt_sigma)

    return list(map(loosened, errors_of(rooms)))


def _fitted(rooms: list[Room], discordant: set[tuple[int, KnownLength]]) -> tuple[list[Room], float]:
    """And the factor by which their floors were resized. A discordant wall or ceiling has no say in that."""
    agreeing = [
        replace(each, known=[k for k in each.known if (index, k) not in discordant or k.of == "camera_height"])
        for index, each in enumerate(_yielding(rooms, STIFF))
    ]
    joint = Posterior(agreeing)
    rooms, shared = [_resized(room, joint.scale, joint.size) for room in rooms], None
    for round in range(SHARED_ROUNDS + OWN_ROUNDS):
        errors = _yielding(rooms, STIFF)
        posterior = Posterior(errors, rescale=False)
        if np.allclose(posterior.residuals, 0, atol=1e-9):
            break
        moves = [posterior.errors(index) for index in range(len(rooms))]
        if round < SHARED_ROUNDS:
            shared = partitions(rooms) if shared is None else shared
            _move_together(moves, shared, [bool(each.known) for each in errors])
        rooms = [_reshaped(*each) for each in zip(rooms, errors, moves, strict=True)]
    return rooms, float(np.exp(joint.scale + joint.size))


def _resized(room: Room, scale: float, size: float) -> Room:
    """By these logarithms. A change of size stretches the room about its cameras' level, and leaves their height."""
    moved, lowered = room.moved(Similarity(scale=float(np.exp(scale + size)))), float(np.exp(-size))
    drop = moved.camera_height * (1 - lowered)
    layout = replace(moved.layout, camera_height=moved.camera_height - drop, ceiling_height=moved.ceiling_height - drop)
    uncertainty = uncertainty_of(moved)
    return replace(
        moved,
        layout=layout,
        cameras=tuple(replace(camera, position=camera.position * (1, 1, lowered)) for camera in moved.cameras),
        facets=tuple(replace(facet, height=facet.height - drop) for facet in moved.facets),
        uncertainty=replace(uncertainty, rescaled_by=uncertainty.rescaled_by * lowered),
    )


def _move_together(moves: list[Floats], shared: list[list[tuple[int, int, int]]], taped: list[bool]) -> None:
    for faces in shared:
        targets = [side * moves[room][wall] for room, wall, side in faces if taped[room]]
        for room, wall, side in faces if targets else ():
            moves[room][wall] = side * np.average(targets, weights=np.abs(targets) + 1e-12)


def _reshaped(room: Room, errors: RoomErrors, move: Floats) -> Room:
    """Doors and windows stay where they were, as far as their walls still reach. What touches a wall moves with it."""
    if not move.any():
        return room
    before = room.layout
    after = Layout(errors.floor_after(move), before.camera_height, before.ceiling_height + float(move[-1]))
    turned_over = ((after.edges * before.edges).sum(1) <= 0).any()
    if turned_over or not shapely.Polygon(after.floor).is_valid or after.ceiling_height <= after.camera_height:
        raise UsageError("no room of this shape has all the known lengths: check them, and the walls' numbers")
    slid = ((before.floor - after.floor) * before.edges).sum(1) / before.wall_lengths
    openings = []
    for opening in before.openings:
        length = float(after.wall_lengths[opening.wall])
        width = min(opening.end - opening.start, length)
        start = float(np.clip(opening.start + slid[opening.wall], 0, length - width))
        openings.append(replace(opening, start=start, end=start + width, top=min(opening.top, after.ceiling_height)))
    follow = partial(_following, before, move[: len(before.floor)])
    fixtures = (each.moved(Similarity(shift=follow(shapely.Polygon(each.outline)))) for each in room.fixtures)
    facets = (
        replace(each, height=each.height + float(move[-1]), outline=_stretched(each.outline, follow))
        for each in room.facets
    )
    return replace(
        room,
        layout=replace(after, openings=tuple(openings)),
        fixtures=tuple(fixtures),
        facets=tuple(facets),
        alternative=room.alternative and _stretched(room.alternative, follow),
    )


def _following(layout: Layout, offsets: Floats, shape: shapely.Geometry) -> Point:
    """The shift that keeps a shape against the walls that it touches, when they move out by `offsets`."""
    walls = shapely.linestrings(wall_ends(layout.floor))
    touched = np.asarray(shapely.dwithin(walls, shape, AGAINST))
    x, y = np.linalg.lstsq(wall_axes(layout)[1][touched], offsets[touched], rcond=0.2)[0].tolist()
    return x, y


def _stretched(outline: Outline, follow: Callable[[shapely.Geometry], Point]) -> Outline:
    return outline_of([np.add(corner, follow(shapely.Point(corner))) for corner in outline])


def _source(rooms: Sequence[Room]) -> ScaleSource:
    given = {known.of for room in rooms for known in room.known_lengths}
    sources: tuple[ScaleSource, ...] = "wall", "ceiling_height", "camera_height"
    return next((source for source in sources if source in given), uncertainty_of(rooms[0]).source)


def _provenance(room: Room) -> Provenance | None:
    return room.made_by and replace(room.made_by, known_length=", ".join(map(str, room.known_lengths)) or None)


def _surprises(rooms: Sequence[Room]) -> Iterator[Notice]:
    prior, height = uncertainty_of(rooms[0]), rooms[0].camera_height
    if abs(np.log(prior.rescaled_by)) > SURPRISING * max(prior.scale, 0.025):
        source = "poses give" if prior.source == "poses" else "pictures suggest" if rooms[1:] else "picture suggests"
        yield Notice(
            f"The given length puts the camera at {height:.2f} m, but the {source} about "
            f"{height / prior.rescaled_by:.1f} m: check the length and its unit.",
            KNOWN_LENGTH,
        )
