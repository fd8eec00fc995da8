// What must hold of a room after any change.

import { cross, norm, subtract, times } from "../viewer/vectors.js";
import { areaOf, distanceAlong, linesOf, pointOn, stretchesInView } from "../viewer/walls.js";
import { carryOpenings } from "./openings.js";

const CLEARANCE = 0.1; // metres, between the camera and a wall or the ceiling
const FARTHEST = 100;
const HIGHEST = 30;

/** Thrown by a change that would leave no valid room. Its message is for the user. */
export class Refusal extends Error {}

/** The room with other `walls`, or another `ceiling_height`. */
export function reshaped(room, changes) {
  const after = { ...room, ...changes };
  const lines = linesOf(after);
  check(after, lines, Math.min(CLEARANCE, clearanceOf(linesOf(room)) * 0.999));
  if (changes.walls) {
    const inView = stretchesInView(lines);
    after.walls = after.walls.map((wall, index) => ({ ...wall, seen: inView[index].length > 0 }));
  }
  return carryOpenings(room, after);
}

function check(room, lines, clearance) {
  const refuseIf = (wrong, message) => {
    if (wrong) throw new Refusal(message);
  };
  refuseIf(lines.length < 3, "A room needs at least three corners.");
  refuseIf(!lines.every((line) => norm(line.start) < FARTHEST), "That would put a corner too far away.");
  refuseIf(!lines.every((line) => line.length > 1e-4), "That would leave a wall with no length.");
  refuseIf(crossesItself(lines) || areaOf(room) <= 0, "Walls cannot cross each other.");
  refuseIf(!holdsCamera(lines) || clearanceOf(lines) < clearance, "The camera must stay inside the room.");
  refuseIf(!(room.ceiling_height > room.camera_height + CLEARANCE), "The ceiling must stay above the camera.");
  refuseIf(room.ceiling_height > HIGHEST, "That would put the ceiling too high.");
}

function gapTo(line, point) {
  return norm(subtract(point, pointOn(line, Math.min(Math.max(distanceAlong(line, point), 0), line.length))));
}

const clearanceOf = (lines) => Math.min(...lines.map((line) => gapTo(line, [0, 0])));

function holdsCamera(lines) {
  const passes = ({ start, end }) => start[1] > 0 !== end[1] > 0 && cross(start, end) * (end[1] - start[1]) > 0;
  return lines.filter(passes).length % 2 === 1;
}

/** A corner that touches another wall counts too. */
function crossesItself(lines) {
  const side = (line, point) => cross(line.along, subtract(point, line.start));
  const straddles = (a, b) => side(a, b.start) * side(a, b.end) < -1e-12;
  return lines.some((a, i) =>
    lines.some((b, j) => {
      if (j === i || j === (i + 1) % lines.length) return false;
      return gapTo(a, b.start) < 1e-5 || ((j + 1) % lines.length !== i && straddles(a, b) && straddles(b, a));
    }),
  );
}

/** A figure is "camera_height", "ceiling_height" or a wall's index. */
export const lengthOf = (room, figure) => (typeof figure === "number" ? linesOf(room)[figure].length : room[figure]);

/** The figure that was given to set the scale, or null. */
export function knownFigure(room) {
  if (room.scale_from.endsWith("_height")) return room.scale_from;
  const wall = room.walls.findIndex(({ known }) => known);
  return wall < 0 ? null : wall;
}

export function withKnownLength(room, figure, metres) {
  const factor = metres / lengthOf(room, figure);
  const scaled = (o) => ({ ...o, start: o.start * factor, end: o.end * factor, bottom: o.bottom * factor, top: o.top * factor });
  const walls = room.walls.map((wall, index) => {
    return { ...wall, corner: times(wall.corner, factor), openings: wall.openings.map(scaled), known: index === figure };
  });
  const heights = { camera_height: room.camera_height * factor, ceiling_height: room.ceiling_height * factor };
  return { ...room, ...heights, walls, scale_from: typeof figure === "number" ? "wall" : figure };
}

/** A given length stays true, so a change to that figure rescales the rest. */
export function keepingKnownLength(before, after) {
  const [was, figure] = [knownFigure(before), knownFigure(after)];
  if (was === null || figure === null || Math.abs(lengthOf(before, was) - lengthOf(after, figure)) < 1e-6) return after;
  return withKnownLength(after, figure, lengthOf(before, was));
}
