// Changes to one floor's outline. Each takes a room and gives its new walls, which `reshaped` then checks and furnishes.

import { add, cross, dot, norm, subtract, times } from "../../viewer/vectors.js";
import { areaOf, pointOn } from "../../viewer/walls.js";
import { newId } from "./plan.js";
import { behind, cast, cornersOf, linesOf, turned } from "./polygon.js";

export const MOST_CORNERS = 24; // a room with more is a raw outline
const IN_LINE = 0.02; // the sine, or cosine, below which two walls count as in line, or square
const SHALLOW = 0.25; // the sine below which a corner would slide too far
const SQUARED_WITHIN = Math.sin(Math.PI / 6);
const LEAST_BULGE = 0.005; // as a share of the area

export const wallFrom = (corner, id = newId("w")) => ({ id, corner, seen: true, openings: [] });
const after = (list, index) => (index + 1) % list.length;
const before = (list, index) => (index || list.length) - 1;
const bend = (a, b) => Math.abs(cross(a.along, b.along));
const crossing = (a, b) => pointOn(a, cross(subtract(b.start, a.start), b.along) / cross(a.along, b.along));

// A step's id names the wall whose push made it, which is the one to go back when the step is removed.
const stepOf = (wall, corner) => wallFrom(corner, `${newId("s")}:${wall.id.split(":")[0]}`);
const wasPushed = (wall, step) => step.id.split(":")[1] === wall.id.split(":")[0];

/** Move a wall out of the room by `offset`. Where it is in line with its neighbour, a step appears between them. */
export function moveWall(room, index, offset) {
  const lines = linesOf(room);
  const [own, line, last, next] = [room.walls[index], lines[index], lines.at(index - 1), lines[after(lines, index)]];
  const shift = times(line.out, offset);
  const moved = { ...line, start: add(line.start, shift) };
  const corner = (other, old) => (bend(line, other) < SHALLOW ? add(old, shift) : crossing(other, moved));
  const walls = room.walls.flatMap((wall, at) => {
    if (at === after(lines, index)) {
      return bend(line, next) < IN_LINE
        ? [stepOf(own, corner(next, line.end)), wall]
        : { ...wall, corner: corner(next, line.end) };
    }
    if (at !== index) return wall;
    return [...(bend(line, last) < IN_LINE ? [stepOf(own, line.start)] : []), { ...wall, corner: corner(last, line.start) }];
  });
  return withLength(walls);
}

/** Whether a corner is a right angle whose two walls can slide. */
export function isSquare(room, index) {
  const lines = linesOf(room);
  const [first, last, line, next] = [lines.at(index - 2), lines.at(index - 1), lines[index], lines[after(lines, index)]];
  return bend(first, last) >= SHALLOW && bend(line, next) >= SHALLOW && Math.abs(dot(last.along, line.along)) < IN_LINE;
}

/** With an `axis`, the corner is drawn to where its walls would run along that or across it. */
export function moveCorner(room, index, to, axis = null) {
  const others = [before, after].map((step) => turned(room.walls[step(room.walls, index)].corner, -axis));
  const drawn = (value, i) => others.find((other) => Math.abs(other[i] - value) < 0.1)?.[i] ?? value;
  const corner = axis === null ? to : turned(turned(to, -axis).map(drawn), axis);
  return room.walls.with(index, { ...room.walls[index], corner });
}

export const addCorner = (room, index, distance) =>
  room.walls.toSpliced(index + 1, 0, wallFrom(pointOn(linesOf(room)[index], distance)));

export const removeCorner = (room, index) => room.walls.toSpliced(index, 1);

/** Its neighbours grow to meet. If they never would, the one that was pushed gives way, or else the shorter. */
export function removeWall(room, index) {
  const [{ walls }, lines] = [room, linesOf(room)];
  const [previous, following] = [before(lines, index), after(lines, index)];
  const [line, last, next] = [lines[index], lines[previous], lines[following]];
  if (bend(last, next) >= SHALLOW)
    return walls.with(following, { ...walls[following], corner: crossing(last, next) }).toSpliced(index, 1);
  const back =
    wasPushed(walls[previous], walls[index]) || (!wasPushed(walls[following], walls[index]) && last.length < next.length);
  const [wall, point] =
    dot(last.along, next.along) > 0
      ? [back ? previous : following, back ? line.end : line.start]
      : [index, back ? last.start : next.end];
  return tidied(moveWall(room, wall, behind(lines[wall], point)));
}

function withLength(walls) {
  return walls.filter((wall, index) => norm(subtract(wall.corner, walls[after(walls, index)].corner)) > 5e-4);
}

/** Without corners at which nothing turns. */
export function tidied(all) {
  const walls = withLength(all);
  const lines = linesOf({ walls });
  return walls.filter((_, index) => bend(lines.at(index - 1), lines[index]) >= IN_LINE);
}

/** Without the corners that hardly change the area. */
function simplified(room) {
  const corners = cornersOf(room);
  const bulge = (corner, i) =>
    Math.abs(cross(subtract(corners.at(i - 1), corner), subtract(corners[after(corners, i)], corner))) / 2;
  const least = LEAST_BULGE * areaOf(room);
  while (corners.length > 4) {
    const bulges = corners.map(bulge);
    if (Math.min(...bulges) > least) break;
    corners.splice(bulges.indexOf(Math.min(...bulges)), 1);
  }
  return { walls: corners.map((corner) => wallFrom(corner)) };
}

/** Each wall within 30° of `axis`, or of a right angle to it, is turned onto that. Walls that follow in line become one. */
export function squared(given, axis) {
  const isOutline = given.walls.length > MOST_CORNERS; // it has no true slanting walls to keep
  const room = isOutline ? simplified(given) : given;
  const lines = linesOf(room).map((line, index) => {
    const [x, y] = turned(line.along, -axis);
    const nearest = turned(Math.abs(x) > Math.abs(y) ? [Math.sign(x), 0] : [0, Math.sign(y)], axis);
    const along = isOutline || Math.abs(cross(line.along, nearest)) < SQUARED_WITHIN ? nearest : line.along;
    return { id: room.walls[index].id, start: pointOn(line, line.length / 2), along, length: line.length };
  });
  const merged = [];
  const first = Math.max(
    lines.findIndex((line, index) => bend(lines.at(index - 1), line) >= IN_LINE),
    0,
  );
  for (const line of [...lines.slice(first), ...lines.slice(0, first)]) {
    const last = merged.at(-1);
    if (!last || bend(last, line) >= IN_LINE) merged.push(line);
    else {
      const length = last.length + line.length;
      merged[merged.length - 1] = {
        ...last,
        length,
        start: add(last.start, times(subtract(line.start, last.start), line.length / length)),
      };
    }
  }
  return merged.map((line, index) => wallFrom(crossing(merged.at(index - 1), line), line.id));
}

/** The rectangle through the walls that are seen from a point along `axis` and across it: a fresh start. */
export function boxed(room, axis, from) {
  const sides = [
    [0, -1],
    [1, 0],
    [0, 1],
    [-1, 0],
  ].map((way) => {
    const [x, y] = turned(way, axis);
    const { wall, point } = cast(linesOf(room), from, [x, y]) ?? { point: add(from, [x, y]) };
    return { start: point, along: [-y, x], id: room.walls[wall]?.id };
  });
  const ids = sides.map((side) => side.id);
  return sides.map((side, i) => wallFrom(crossing(sides.at(i - 1), side), ids.indexOf(side.id) === i ? side.id : undefined));
}
