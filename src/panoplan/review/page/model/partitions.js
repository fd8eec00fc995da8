// Walls between rooms, which have a face in each. The limits are those of plan/fabric.py.

import { clamp, dot } from "../../viewer/vectors.js";
import { distanceAlong, pointOn } from "../../viewer/walls.js";
import { THICKNESS, neighbourhood } from "./plan.js";
import { behind, isNear, linesOf } from "./polygon.js";

const MAX_THICKNESS = 0.5;
const END_SHARE = 0.05; // of a face, at each end, which joins it to no other

/** The faces of `rooms` that back on to a line: { room, wall, line, gap }, and the stretch { from, to } along it. */
export function backing(line, rooms, deepest = THICKNESS) {
  const near = rooms.filter((room) => isNear(linesOf(room), [line.start, line.end], MAX_THICKNESS));
  return near.flatMap((room) =>
    linesOf(room).flatMap((other, wall) => {
      if (dot(other.out, line.out) > -0.98) return [];
      const [from, to] = [other.end, other.start].map((point) => clamp(distanceAlong(line, point), 0, line.length));
      const gap = behind(other, pointOn(line, (from + to) / 2));
      return to - from > 1e-3 && gap > -deepest && gap < MAX_THICKNESS ? [{ room, wall, line: other, gap, from, to }] : [];
    }),
  );
}

/** The face that lies behind a place on a wall, if any. */
export function faceBehind(plan, room, wall, distance) {
  return backing(linesOf(room)[wall], neighbourhood(plan, room)).find(({ from, to }) => from < distance && distance < to);
}

/** Every face of the wall that has this one: { room, wall, side }, where `side` is -1 for those that face the other way. */
export function partitionOf(plan, room, wall) {
  const faces = [{ room, wall, side: 1 }];
  for (const face of faces) {
    const line = linesOf(face.room)[face.wall];
    for (const other of backing(line, neighbourhood(plan, face.room), 0.01)) {
      const [first, last] = [1 - END_SHARE, END_SHARE].map((share) =>
        distanceAlong(line, pointOn(other.line, share * other.line.length)),
      );
      const meets = first <= (1 - END_SHARE) * line.length && last >= END_SHARE * line.length;
      const isNew = !faces.some((known) => known.room === other.room && known.wall === other.wall);
      if (meets && isNew) faces.push({ room: other.room, wall: other.wall, side: -face.side });
    }
  }
  return faces;
}
