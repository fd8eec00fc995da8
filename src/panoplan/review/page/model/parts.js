// A part is what can be selected. It goes by ids, so it stays the same thing whatever else changes:
// { type: "room" or "ceiling", room }, { type: "wall" or "corner", room, wall }, { type: "opening", room, id },
// { type: "fixture", room, index }, or { type: "space", storey, outline } for one that no photo enters.
// It may also say which `edge` is held, and at what `distance` along its wall it was clicked.

import { dot } from "../../viewer/vectors.js";
import { pointOn } from "../../viewer/walls.js";
import { doorOf, moveOpening, removeOpening } from "./doors.js";
import { moveFixture, removeFixture } from "./fixtures.js";
import { centreOf } from "./openings.js";
import { Refusal, refuseIf, roomOf, wallIndex } from "./plan.js";
import { heartOf, holds, linesOf, middleOf, shapeOf } from "./polygon.js";
import { moveCeiling, moveCorner, moveWall, removeCorner, removeWall, snappedOffset } from "./reshaping.js";
import { removeRoom } from "./rooms.js";

export const keyOf = (part) =>
  part ? [part.type, part.room, part.id ?? part.index ?? (part.type !== "ceiling" && part.wall)].join(" ") : "";

/** A space has no id, and its outline follows the rooms round it. */
export function isSame(a, b) {
  if (!a || keyOf(a) !== keyOf(b)) return false;
  return (
    a.type !== "space" || (a.storey === b.storey && holds(linesOf(shapeOf(a.outline)), heartOf(linesOf(shapeOf(b.outline)))))
  );
}

export const partOfDoor = ({ room, opening }) => ({ type: "opening", room: room.id, id: opening.id });
export const partOfWall = (room, wall, type = "wall") => ({ type, room: room.id, wall: room.walls[wall].id });

/** The part's { room, point }, with its `wall`, `line`, `opening` or `fixture`. Null once it is gone. */
export function find(plan, part) {
  if (part?.type === "space") return { point: middleOf(part.outline) };
  const room = part && roomOf(plan, part.room);
  if (!room) return null;
  if (part.type === "opening") {
    const door = doorOf(room, part.id);
    return door ? { ...door, point: centreOf(door.line, door.opening) } : null;
  }
  if (part.type === "fixture") {
    const fixture = room.fixtures[part.index];
    return fixture ? { room, fixture, point: middleOf(fixture.outline) } : null;
  }
  if (part.type === "room" || part.type === "ceiling") return { room, point: heartOf(linesOf(room)) };
  const wall = wallIndex(room, part.wall);
  const line = linesOf(room)[wall];
  return line ? { room, wall, line, point: pointOn(line, part.type === "wall" ? line.length / 2 : 0) } : null;
}

/** A room's parts, in the order that the keyboard goes through them. */
export function partsOf(room) {
  const walls = room.walls.flatMap(({ openings }, wall) => [
    partOfWall(room, wall, "corner"),
    partOfWall(room, wall),
    ...openings.map((opening) => partOfDoor({ room, opening })),
  ]);
  return [
    ...walls,
    ...room.fixtures.map((_, index) => ({ type: "fixture", room: room.id, index })),
    { type: "ceiling", room: room.id },
  ];
}

/**
 * The plan with a part moved by `shift` on the floor, or `along` its wall, and `up`. It is drawn to what is within
 * `reach`. `free` lets a corner leave its right angle, and a wall the face behind it.
 */
export function movePart(plan, part, { shift = [0, 0], along = 0, up = 0 }, { free = false, square = true, reach = 0 } = {}) {
  const found = find(plan, part);
  refuseIf(!found, "That has just been removed.");
  const { room, wall, line } = found;
  if (part.type === "ceiling") return moveCeiling(plan, room, up);
  if (part.type === "opening") return moveOpening(plan, found, part.edge, along + dot(shift, line.along), up);
  if (part.type === "fixture") return moveFixture(plan, room, part.index, part.edge, shift, free ? 0 : reach);
  if (part.type === "corner") return moveCorner(plan, room, wall, shift, square !== free);
  return moveWall(plan, room, wall, snappedOffset(plan, room, wall, dot(shift, line.out), free ? 0 : reach), free);
}

export function removePart(plan, part) {
  const found = find(plan, part);
  if (part?.type === "opening") return removeOpening(plan, found);
  if (part?.type === "fixture") return removeFixture(plan, found.room, part.index);
  if (part?.type === "wall") return removeWall(plan, found.room, found.wall);
  if (part?.type === "corner") return removeCorner(plan, found.room, found.wall);
  if (part?.type === "room" && plan.kind === "plan") return removeRoom(plan, found.room);
  throw new Refusal("Select a corner, a wall, a door, a window or a fixture to remove.");
}
