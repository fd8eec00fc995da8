// Draw, split, merge and delete rooms.

import { add, dot, times } from "../../viewer/vectors.js";
import { areaOf, distanceAlong, pointOn } from "../../viewer/walls.js";
import { withTwin } from "./doors.js";
import { carryOpenings, openingsOf } from "./openings.js";
import { removeWall, tidied, wallFrom } from "./outline.js";
import { backing } from "./partitions.js";
import {
  Refusal,
  THICKNESS,
  best,
  groupOf,
  newId,
  placedOn,
  refuseIf,
  withRooms,
  withoutInGroups,
} from "./plan.js";
import {
  behind,
  cast,
  clearance,
  crossesItself,
  heartOf,
  holds,
  linesOf,
  mainAxis,
  middleOf,
  nearestWall,
  shapeOf,
  shareInside,
  turned,
} from "./polygon.js";
import { checkFloor, rehoused } from "./reshaping.js";
import { carryTapes, oneEach } from "./tapes.js";

const LEAST_AREA = 0.2; // square metres
const LEAST_JOG = 0.1; // metres: a smaller step in a merged room is the two rooms' disagreement
const FLUSH_WITHIN = 0.25; // metres, from which a cut is drawn to a wall that it would continue

/** The rectangle between two points, square to a storey's walls and drawn to those within `reach`. */
export function rectangleBetween(plan, storey, points, reach) {
  const rooms = placedOn(plan, storey);
  const axis = mainAxis(rooms);
  const [a, b] = points.map((point) => turned(point, -axis));
  const side = (i, sign, value) => {
    const places = rooms.flatMap(linesOf).flatMap((line) => {
      const way = turned(line.out, -axis)[i] * sign;
      return Math.abs(way) > 0.999 ? [turned(line.start, -axis)[i] - (way < 0 ? sign * THICKNESS : 0)] : [];
    });
    return (
      best(
        places.filter((place) => Math.abs(place - value) < reach),
        (place) => -Math.abs(place - value),
      ) ?? value
    );
  };
  const [[left, right], [bottom, top]] = [0, 1].map((i) => [side(i, -1, Math.min(a[i], b[i])), side(i, 1, Math.max(a[i], b[i]))]);
  return [
    [left, bottom],
    [right, bottom],
    [right, top],
    [left, top],
  ].map((corner) => turned(corner, axis));
}

/** It takes its heights from the nearest room, and the doors that lead into it. */
export function drawRoom(plan, storey, corners, id) {
  const shape = shapeOf(corners);
  refuseIf(areaOf(shape) < LEAST_AREA, "That is too small for a room.");
  const others = placedOn(plan, storey);
  refuseIf(shareInside(linesOf(shape), others.map(linesOf)) > 0.15, "That lies in another room: split it instead.");
  const { camera_height, ceiling_height } =
    best(others, (other) => -clearance(linesOf(other), middleOf(corners))) ?? plan.rooms[0];
  const empty = {
    name: "",
    kind: "other",
    cameras: [],
    fixtures: [],
    uses: [],
    facets: [],
    alternative: null,
    tapes: [],
    warnings: [],
  };
  const walls = corners.map((corner) => wallFrom(corner));
  const room = { id, storey, placement: "corrected", status: "draft", camera_height, ceiling_height, walls, ...empty };
  checkFloor(room);
  const leadsIn = ({ line, opening }) => opening.kind !== "window" && backing(line, [room]).length > 0;
  return rehoused(
    others
      .flatMap(openingsOf)
      .filter(leadsIn)
      .reduce(withTwin, { ...plan, rooms: [...plan.rooms, room] }),
    id,
  );
}

/** The middle of the new wall that would pass a point, square to the nearest wall: { from, along, ends }. */
export function cutAt(room, point) {
  const lines = linesOf(room);
  const { out: along } = lines[nearestWall(lines, point)];
  const continued = best(
    lines.filter((line) => Math.abs(dot(line.along, along)) > 0.999),
    (line) => -Math.abs(behind(line, point)),
  );
  const isFlush = continued && Math.abs(behind(continued, point)) < FLUSH_WITHIN;
  const from = isFlush ? add(point, times(continued.out, THICKNESS / 2 - 2e-5 - behind(continued, point))) : point;
  const ends = [-1, 1].map((sign) => cast(lines, from, times(along, sign))?.point);
  return holds(lines, from) && ends.every(Boolean) ? { from, along, ends } : null;
}

/** The part of a room that lies to the left of a cut. */
function leftOf(room, from, along) {
  const [lines, face] = [linesOf(room), add(from, times([-along[1], along[0]], THICKNESS / 2))];
  refuseIf(!holds(lines, face), "That is too near a wall to split the room.");
  const [back, front] = [-1, 1].map((sign) => cast(lines, face, times(along, sign)));
  const count = (back.wall - front.wall + lines.length) % lines.length;
  const between = Array.from({ length: count }, (_, step) => room.walls[(front.wall + 1 + step) % lines.length]);
  const part = {
    ...room,
    alternative: null,
    walls: tidied([{ ...room.walls[front.wall], corner: front.point }, ...between, wallFrom(back.point)]),
  };
  checkFloor(part);
  refuseIf(areaOf(part) < LEAST_AREA, "That is too near a wall to split the room.");
  return { ...part, walls: carryOpenings([room], part, { reach: 0.01 }), tapes: carryTapes(room, part, "recut") };
}

/** The larger part stays the room that it was, and the other gets `id`. */
export function splitRoom(plan, room, point, id) {
  const cut = cutAt(room, point);
  refuseIf(!cut, "That is too near a wall to split the room.");
  const [large, small] = [1, -1]
    .map((sign) => leftOf(room, cut.from, times(cut.along, sign)))
    .sort((a, b) => areaOf(b) - areaOf(a));
  const isIn = (part, at) => holds(linesOf(small), at) === (part === small);
  const furnished = (part) => {
    const uses = room.uses.filter((use) => isIn(part, use.at));
    return {
      ...part,
      kind: uses[0]?.kind ?? (part === large ? room.kind : "other"),
      uses: uses.length > 1 ? uses : [],
      cameras: room.cameras.filter((camera) => isIn(part, camera.position)),
      fixtures: room.fixtures.filter((fixture) => isIn(part, middleOf(fixture.outline))),
      tapes: part.tapes.filter((tape) => part === large || tape.of === "wall"),
    };
  };
  const taken = new Set(openingsOf(large).map(({ opening }) => opening.id));
  const walls = small.walls.map((wall) => ({
    ...wall,
    openings: wall.openings.map((o) => (taken.has(o.id) ? { ...o, id: newId("o") } : o)),
  }));
  const groups = plan.groups.map((group) => (group === groupOf(plan, room) ? { ...group, rooms: [...group.rooms, id] } : group));
  const { rooms } = withRooms(plan, furnished(large));
  return { ...plan, groups, rooms: [...rooms, { ...furnished(small), walls, id, name: "" }] };
}

/** The stretches where two rooms share a wall, in order round the first. */
function contactsOf(room, other) {
  return linesOf(room).flatMap((line, own) =>
    backing(line, [other])
      .filter(({ from, to }) => to - from > 0.2)
      .sort((a, b) => a.from - b.from)
      .map((face) => {
        const ours = [face.from, face.to].map((distance) => pointOn(line, distance));
        return { own, wall: face.wall, ours, theirs: ours.map((point) => pointOn(face.line, distanceAlong(face.line, point))) };
      }),
  );
}

/** From a point on one wall, forwards round the room, to a point on another or further back on the same. */
function walk(room, [first, from], [last, to]) {
  const [count, line] = [room.walls.length, linesOf(room)[first]];
  const steps = (last - first + count) % count || (distanceAlong(line, to) < distanceAlong(line, from) ? count : 0);
  return [from, ...Array.from({ length: steps }, (_, step) => room.walls[(first + 1 + step) % count].corner), to];
}

function withoutJogs(walls) {
  const jog = linesOf({ walls }).findIndex((line) => line.length < LEAST_JOG);
  const fewer = jog >= 0 && walls.length > 4 ? removeWall({ walls }, jog) : walls;
  return fewer.length < walls.length && fewer.length > 2 && !crossesItself(linesOf({ walls: fewer }))
    ? withoutJogs(fewer)
    : walls;
}

/** Without the wall between them. Rooms of two kinds become an open plan, with a use for each. */
export function mergeRooms(plan, one, another) {
  const [room, other] = [one, another].sort((a, b) => areaOf(b) - areaOf(a));
  const contacts = contactsOf(room, other);
  const outlines = contacts.map((first, index) => {
    const last = contacts.at(index - 1);
    const ours = walk(room, [last.own, last.ours[1]], [first.own, first.ours[0]]);
    const theirs = walk(other, [first.wall, first.theirs[0]], [last.wall, last.theirs[1]]);
    return { walls: tidied([...ours, ...theirs].map((corner) => wallFrom(corner))) };
  });
  const whole = best(
    outlines.filter((each) => each.walls.length > 2 && !crossesItself(linesOf(each))),
    areaOf,
  );
  if (!whole || areaOf(whole) < areaOf(room)) throw new Refusal("Those rooms share no wall.");
  const both = (field) => [...room[field], ...other[field]];
  const usesOf = (each) =>
    each.uses.length ? each.uses : each.kind === "other" ? [] : [{ kind: each.kind, at: heartOf(linesOf(each)) }];
  const uses = [...new Map([other, room].flatMap(usesOf).map((use) => [use.kind, use])).values()];
  const merged = {
    ...room,
    walls: withoutJogs(whole.walls),
    name: room.name || other.name,
    kind: room.kind === "other" ? other.kind : room.kind,
    uses: uses.length > 1 ? uses : [],
    alternative: null,
    cameras: both("cameras"),
    fixtures: both("fixtures"),
    facets: both("facets"),
  };
  checkFloor(merged);
  const tapes = oneEach([other, room].flatMap((each) => carryTapes(each, merged, "recut")));
  return withRooms(removeRoom(plan, other), {
    ...merged,
    tapes,
    walls: carryOpenings([room, other], merged, { reach: LEAST_JOG }),
  });
}

export function removeRoom(plan, room) {
  refuseIf(plan.rooms.length < 2, "A plan needs at least one room.");
  return { ...plan, rooms: plan.rooms.filter(({ id }) => id !== room.id), groups: withoutInGroups(plan.groups, [room.id]) };
}
