// Add and change doors, windows and plain openings. One in a wall between two rooms has a twin in the other face.
// A door is { room, wall, line, opening }, as `openingsOf` gives it.

import { clamp, norm, subtract } from "../../viewer/vectors.js";
import { distanceAlong } from "../../viewer/walls.js";
import { LEAST, centreOf, endsOf, freeStretches, openingsOf, overlap, widthOf } from "./openings.js";
import { backing, faceBehind } from "./partitions.js";
import { best, neighbourhood, refuseIf, roomOf, withRooms } from "./plan.js";
import { linesOf } from "./polygon.js";

const USUAL = {
  door: { width: 0.85, bottom: 0, top: 2.03 },
  window: { width: 1.2, bottom: 0.9, top: 2.1 },
  opening: { width: 1.2, bottom: 0, top: 2.1 },
};
const OPPOSITE = { start: "end", end: "start", in: "out", out: "in" };
const SWINGS = [
  ["start", "in"],
  ["end", "in"],
  ["end", "out"],
  ["start", "out"],
];

export const doorOf = (room, id) => openingsOf(room).find(({ opening }) => opening.id === id);

/** Among `rooms`, which are its neighbours unless they are given. */
export function twinOf(plan, { room, line, opening }, rooms = neighbourhood(plan, room)) {
  const faces = backing(line, rooms);
  const others = faces.flatMap((face) => face.room.walls[face.wall].openings.map((other) => ({ ...face, opening: other })));
  return others.find((other) => {
    const apart = Math.abs(distanceAlong(line, centreOf(other.line, other.opening)) - (opening.start + opening.end) / 2);
    const level = other.opening.bottom < opening.top && opening.bottom < other.opening.top;
    return level && apart < Math.max(widthOf(opening), widthOf(other.opening)) / 2;
  });
}

/** The doors and plain openings of some rooms that lead to no room yet. */
export function freeDoors(plan, rooms) {
  return rooms.flatMap(openingsOf).filter((door) => door.opening.kind !== "window" && !twinOf(plan, door));
}

function withOpenings(plan, roomId, wall, change) {
  const room = roomOf(plan, roomId);
  return withRooms(plan, {
    ...room,
    walls: room.walls.with(wall, { ...room.walls[wall], openings: change(room.walls[wall].openings) }),
  });
}

export function removeOpening(plan, door) {
  const without = (plan, { room, wall, opening }) =>
    withOpenings(plan, room.id, wall, (all) => all.filter(({ id }) => id !== opening.id));
  return [door, twinOf(plan, door)].filter(Boolean).reduce(without, plan);
}

function put(plan, roomId, wall, opening) {
  return withOpenings(plan, roomId, wall, (others) => {
    refuseIf(
      others.some((other) => overlap(other, opening)),
      "Another door or window is in the way.",
    );
    return [...others, opening].sort((a, b) => a.start - b.start);
  });
}

/** In the face behind a door, if there is one and it has nothing there yet. */
export function withTwin(plan, door) {
  const { room, wall, line, opening } = door;
  const face = faceBehind(plan, room, wall, (opening.start + opening.end) / 2);
  if (!face || twinOf(plan, door)) return plan;
  const [end, start] = endsOf(line, opening).map((point) => clamp(distanceAlong(face.line, point), 0, face.line.length));
  const mirrored = {
    hinge: OPPOSITE[opening.hinge],
    swing: OPPOSITE[opening.swing],
    top: Math.min(opening.top, face.room.ceiling_height),
  };
  return put(plan, face.room.id, face.wall, { ...opening, ...mirrored, start, end, cut: undefined, leads_to: undefined });
}

/** A person has now seen it, so it is no longer in doubt. */
export function changeOpening(plan, door, changes) {
  const opening = { ...door.opening, cut: undefined, confidence: 1, ...changes };
  const after = put(removeOpening(plan, door), door.room.id, door.wall, opening);
  const isShared = opening.kind !== "window" || twinOf(plan, door);
  return isShared ? withTwin(after, { ...door, room: roomOf(after, door.room.id), opening }) : after;
}

/** As near to `distance` along a wall as there is room for. */
export function addOpening(plan, room, wall, distance, kind, id) {
  const [line, { width, ...usual }] = [linesOf(room)[wall], USUAL[kind]];
  const upright = { bottom: usual.bottom, top: Math.min(usual.top, room.ceiling_height) };
  const places = freeStretches(line.length, room.walls[wall].openings, upright).map((free) => {
    const start = clamp(distance - width / 2, free.start, Math.max(free.end - width, free.start));
    return { start, end: Math.min(start + width, free.end) };
  });
  const place = best(places, (each) => 2 * widthOf(each) - Math.abs((each.start + each.end) / 2 - distance));
  refuseIf(
    !place || widthOf(place) < Math.min(3 * LEAST, line.length) || upright.top <= upright.bottom,
    "That wall has no room for another.",
  );
  const opening = { id, kind, ...place, ...upright };
  const after = put(plan, room.id, wall, opening);
  return kind === "window" ? after : withTwin(after, { room: roomOf(after, room.id), wall, line, opening });
}

/** Moves one `edge`, or else all of it, as far as its neighbours allow. What stands on the floor stays there. */
export function moveOpening(plan, door, edge, along, up) {
  const [{ start, end, bottom, top }, height] = [door.opening, door.room.ceiling_height];
  const others = door.room.walls[door.wall].openings.filter((other) => other !== door.opening);
  const free = best(
    freeStretches(door.line.length, others, door.opening),
    (each) => Math.min(each.end, end) - Math.max(each.start, start),
  );
  refuseIf(!free, "Another door or window is in the way.");
  const edges = {
    start: clamp(start + along, free.start, end - LEAST),
    end: clamp(end + along, start + LEAST, free.end),
    bottom: clamp(bottom + up < LEAST / 2 ? 0 : bottom + up, 0, top - LEAST),
    top: clamp(top + up, bottom + LEAST, height),
  };
  if (edge) return changeOpening(plan, door, { [edge]: edges[edge] });
  const [slide, lift] = [clamp(along, free.start - start, free.end - end), bottom > 0 ? clamp(up, -bottom, height - top) : 0];
  return changeOpening(plan, door, {
    start: Math.max(start + slide, 0),
    end: end + slide,
    bottom: bottom + lift,
    top: top + lift,
  });
}

/** A door stands on the floor, and only a door has a leaf. */
export function changeKind(plan, door, kind) {
  const [{ opening }, usual] = [door, USUAL[kind]];
  const top = Math.min(kind === "window" ? opening.top : Math.max(opening.top, USUAL.door.top), door.room.ceiling_height);
  const bottom = kind === "window" ? opening.bottom || Math.min(usual.bottom, top / 2) : 0;
  const leaf = kind === "door" ? {} : { mechanism: undefined, hinge: undefined, swing: undefined };
  return changeOpening(plan, door, { kind, bottom, top, ...leaf });
}

/** Through the four ways that a door can be hung. */
export function nextSwing(plan, door) {
  refuseIf(door.opening.kind !== "door", "Only a door swings.");
  const now = SWINGS.findIndex(([hinge, swing]) => hinge === door.opening.hinge && swing === door.opening.swing);
  const [hinge, swing] = SWINGS[(now + 1) % SWINGS.length];
  return changeOpening(plan, door, { hinge, swing, mechanism: "hinged" });
}

export const gapBetween = (a, b) => norm(subtract(centreOf(a.line, a.opening), centreOf(b.line, b.opening)));
