"""Lay an earlier plan over a new one by the photos that they share, and put rooms where a person had them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

import numpy as np

from panoplan.fusion.aside import loose_groups
from panoplan.fusion.settling import loosened, placed
from panoplan.geometry.similarity import Similarity
from panoplan.geometry.sphere import wrap
from panoplan.plan.camera import Camera
from panoplan.plan.matching import motion_between
from panoplan.plan.plan import Plan
from panoplan.plan.room import Room

SAME_PLACE, SAME_HEADING = 0.35, np.radians(6)  # within which two plans put a photo in one place
SQUARE_WITHIN = np.radians(3)  # a smaller angle between two plans' walls is taken for none
MIN_BASELINE = 2.0  # metres between two photos, for them to tell the scale

Pair: TypeAlias = tuple[Camera, Camera]  # of one photo: the earlier, and the new


def key_of(camera: Camera) -> str | Path:
    return camera.photo_sha256 or camera.photo


@dataclass(frozen=True, eq=False)
class Body:
    """Earlier rooms that lie together: a storey's placed ones, or a loose group."""

    rooms: tuple[Room, ...]
    motion: Similarity  # into the new plan
    anchor: Room  # of the new plan, which lies among them


class Overlay:
    """How the rooms of an earlier plan lie on a new one. It is empty if they share no photo."""

    def __init__(self, earlier: Plan, plan: Plan) -> None:
        self._earlier, self._plan = earlier, plan
        self._new = {key_of(camera): camera for camera in plan.cameras}
        pairs = self.pairs_of(earlier.rooms)
        self.scale = _scale_between(earlier, pairs) if pairs else 1.0
        self.bodies = [self._body(rooms) for rooms in _bodies(earlier) if self.pairs_of(rooms)]

    def pairs_of(self, rooms: Sequence[Room]) -> list[Pair]:
        return [(old, self._new[key_of(old)]) for room in rooms for old in room.cameras if key_of(old) in self._new]

    def carried(self, room: Room, body: Body) -> Room:
        """An earlier room in the new plan: with its body, unless its photos have gone elsewhere unbidden."""
        is_held = (
            room.keeps("walls") and body.anchor.placement != "loose" and room.placement not in ("loose", "guessed")
        )
        pairs = [] if is_held and self._earlier.cameras[1:] else self.pairs_of([room])
        motion = self._motion(pairs[0]) if pairs and not any(_agrees(body.motion, p) for p in pairs) else body.motion
        like = self._plan.rooms[pairs[0][1].room] if pairs else body.anchor
        own = not pairs and "loose" not in (like.placement, room.placement)
        return replace(room.moved(motion), storey=like.storey, placement=room.placement if own else like.placement)

    def pinned(self) -> Plan:
        """The new plan, with the rooms that a person placed or set apart as they were, and no sure room gone loose."""
        rooms, done = list(self._plan.rooms), set[int]()
        pins = {new.room: (old, new, body) for body in self.bodies for old, new in self._pins(body)}
        indices = {room.id: index for index, room in enumerate(rooms)}
        company = {
            indices[id]: [indices[id] for id in group.rooms] for group in self._plan.groups for id in group.rooms
        }
        for index, (old, new, body) in pins.items():
            stays = new.placement != "loose" and rooms[index].storey == body.anchor.storey
            stays &= _agrees(body.motion, (old, new))
            move = Similarity() if stays else body.motion @ self._motion((old, new)).inverse()
            followers = (each for each in company.get(index, ()) if each not in pins and each not in done)
            for each in index, *followers:
                placement = "corrected" if new.placement in ("loose", "guessed") or not stays else old.placement
                rooms[each] = placed(replace(rooms[each].moved(move), storey=body.anchor.storey), placement)
                done.add(each)
        groups = [group for group in self._plan.groups if not any(indices[id] in done for id in group.rooms)]
        apart = [room for room in self._earlier.rooms if room.placement == "loose" and "place" in room.corrections]
        refused = {rooms[new.room].id for _, new in self.pairs_of(apart) if new.placement == "guessed"}
        plan = replace(self._plan, rooms=tuple(rooms), groups=tuple(groups))
        return loosened(plan, [group for group in groups if refused & set(group.rooms)])

    def _pins(self, body: Body) -> Iterator[Pair]:
        for room in body.rooms if body.anchor.placement != "loose" else ():
            for old, new in self.pairs_of([room]) if room.placement not in ("loose", "guessed") else ():
                chosen = old.placement == "corrected" or room.keeps("place")
                if self._earlier.cameras[1:] and (chosen or new.placement == "loose"):
                    yield old, new

    def _body(self, rooms: tuple[Room, ...]) -> Body:
        """It goes with the most of its photos that the new plan is surest of."""
        pairs = self.pairs_of(rooms)
        ranks = [{"guessed": 1, "loose": 2}.get(new.placement, 0) for _, new in pairs]
        pairs = [pair for pair, rank in zip(pairs, ranks, strict=True) if rank == min(ranks)]
        storey = Counter(self._plan.rooms[new.room].storey for _, new in pairs).most_common(1)[0][0]
        pairs = [pair for pair in pairs if self._plan.rooms[pair[1].room].storey == storey]
        tried = map(self._motion, pairs[:: len(pairs) // 20 + 1])
        inliers = max(([pair for pair in pairs if _agrees(motion, pair)] for motion in tried), key=len)
        turned = Similarity(self._motion(inliers[0]).turn, scale=self.scale)
        x, y = np.median([new.position[:2] - turned(old.position[:2]) for old, new in inliers], 0).tolist()
        return Body(rooms, replace(turned, shift=(x, y)), self._plan.rooms[inliers[0][1].room])

    def _motion(self, pair: Pair) -> Similarity:
        """By one photo, with its room's walls left parallel to those of the new one."""
        old, new = pair
        turn = motion_between(old, new).turn
        skew = wrap(4 * (_axis(self._plan.rooms[new.room]) - _axis(self._earlier.rooms[old.room]) - turn)) / 4
        turned = Similarity(float(turn + skew * (abs(skew) < SQUARE_WITHIN)), scale=self.scale)
        x, y = (new.position[:2] - turned(old.position[:2])).tolist()
        return replace(turned, shift=(x, y))


def _bodies(plan: Plan) -> Iterator[tuple[Room, ...]]:
    for storey in range(len(plan.storeys)):
        yield tuple(room for room in plan.rooms if room.storey == storey and room.placement != "loose")
    grouped = [members for _, members in loose_groups(plan)]
    alone = [[i] for i, r in enumerate(plan.rooms) if r.placement == "loose" and not any(i in g for g in grouped)]
    yield from (tuple(plan.rooms[index] for index in members) for members in grouped + alone)


def _agrees(motion: Similarity, pair: Pair) -> bool:
    old, new = pair
    turn = wrap(np.array(motion_between(old, new).turn - motion.turn))
    return bool(np.linalg.norm(motion(old.position[:2]) - new.position[:2]) < SAME_PLACE and abs(turn) < SAME_HEADING)


def _axis(room: Room) -> np.ndarray:
    x, y = room.layout.edges[room.layout.wall_lengths.argmax()]
    return np.arctan2(y, x)


def _scale_between(earlier: Plan, pairs: Sequence[Pair]) -> float:
    """By how far apart the photos are that both plans are sure of, or else by their heights."""
    by_height = float(np.median([new.position[2] / old.position[2] for old, new in pairs]))
    sure = [pair for pair in pairs if all(camera.placement in ("matched", "given") for camera in pair)]
    places = np.array([[camera.position[:2] for camera in pair] for pair in sure]).reshape(-1, 2, 2)
    before, now = np.moveaxis(np.linalg.norm(places[:, None] - places, axis=3), 2, 0)
    storeys = np.array([earlier.rooms[old.room].storey for old, _ in sure])
    ratios = (now / np.maximum(before, 1e-9))[(before > MIN_BASELINE) & (storeys[:, None] == storeys)]
    ratios = ratios[np.abs(ratios / by_height - 1) < 0.1]
    return float(np.median(ratios)) if len(ratios) > 4 else by_height
