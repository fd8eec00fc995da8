// Known lengths. The server makes them hold; here each only stays with its wall while the outline changes.

import { clamp, dot } from "../../viewer/vectors.js";
import { distanceAlong, pointOn } from "../../viewer/walls.js";
import { best, wallIndex, withRooms } from "./plan.js";
import { behind, linesOf } from "./polygon.js";

const SAME_LENGTH = 0.1; // the share by which another wall may differ and still be the one that was taped

const tapeOn = (room, index, metres) => ({
  of: "wall",
  metres,
  wall: room.walls[index].id,
  until: room.walls[(index + 1) % room.walls.length].id,
});

/** The line that a wall's tape runs along, as long as the room now makes it. Null once either end is gone. */
export function lineOfTape(room, tape) {
  const [first, last] = [tape.wall, tape.until].map((id) => linesOf(room)[wallIndex(room, id)]);
  const length = first && last ? distanceAlong(first, last.start) : 0;
  return length > 0.05 ? { ...first, length, end: pointOn(first, length) } : null;
}

/** `of` is "wall", "ceiling_height" or "camera_height". A plan has one camera height. */
export function setTape(plan, room, of, metres, wall) {
  const tape = of === "wall" ? tapeOn(room, wall, metres) : { of, metres, wall: "", until: "" };
  const others = (each) => each.tapes.filter((other) => other.of !== of || other.wall !== tape.wall);
  const cleared = of === "camera_height" ? removeTape(plan, tape) : plan;
  return withRooms(cleared, { ...room, tapes: [...others(room), tape] });
}

export function removeTape(plan, tape) {
  const isIt = (other) => other === tape || (tape.of === "camera_height" && other.of === tape.of);
  const changed = plan.rooms.filter((each) => each.tapes.some(isIt));
  return withRooms(plan, ...changed.map((each) => ({ ...each, tapes: each.tapes.filter((other) => !isIt(other)) })));
}

/** Each as { room, tape }, with the camera's height once. */
export function tapesOf(plan) {
  const all = plan.rooms.flatMap((room) => room.tapes.map((tape) => ({ room, tape })));
  const camera = all.find(({ tape }) => tape.of === "camera_height");
  return all.filter((each) => each.tape.of !== "camera_height" || each === camera);
}

/**
 * The tapes of `before` on `after`. A tape follows its wall's ends, unless the room was `recut`, and after a `restart`
 * it goes to whichever wall is there now. Failing that, the wall that is there takes its present length as known, so
 * the scale stays. With no such wall, the tape is left out if it was `recut`, and otherwise goes to the longest.
 */
export function carryTapes(before, after, how = "follow") {
  const lines = linesOf(after);
  const carried = before.tapes.flatMap((tape) => {
    const old = tape.of === "wall" && lineOfTape(before, tape);
    if (!old || (how !== "recut" && lineOfTape(after, tape))) return [tape];
    const beside = (line) => {
      const [from, to] = [old.start, old.end].map((point) => clamp(distanceAlong(line, point), 0, line.length));
      const apart = Math.abs(behind(line, old.start));
      return dot(line.along, old.along) > 0.8 && to - from > 0.1 && (how !== "recut" || apart < 0.1)
        ? (to - from) / (1 + 5 * apart)
        : -Infinity;
    };
    const there = best(lines, beside);
    const line = there ?? (how === "recut" ? null : best(lines, (each) => each.length));
    if (!line) return [];
    const ratio = line.length / old.length;
    const isSame = there && (how === "restart" || Math.abs(ratio - 1) < (how === "recut" ? 1e-3 : SAME_LENGTH));
    return [tapeOn(after, lines.indexOf(line), tape.metres * (isSame ? 1 : ratio))];
  });
  return oneEach(carried);
}

export const oneEach = (tapes) => [...new Map(tapes.map((tape) => [`${tape.of} ${tape.wall}`, tape])).values()];
