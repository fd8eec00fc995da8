// Changes to the floor's outline. Each takes a room and gives its new walls, whose openings `settle.js` then places.

import { MOST_UPRIGHTS } from "../viewer/photo.js";
import { add, bearingOf, cross, dot, norm, subtract, times } from "../viewer/vectors.js";
import { areaOf, linesOf, meet, pointOn, wallAt } from "../viewer/walls.js";

const IN_LINE = 0.02; // the sine, or cosine, below which two walls count as in line, or square
const SHALLOW = 0.25; // the sine below which a corner would slide too far
const SQUARED_WITHIN = Math.sin(Math.PI / 6);
const LEAST_BULGE = 0.005; // as a share of the area

const wallFrom = (corner) => ({ corner, seen: true, openings: [], known: false });
const after = (list, index) => (index + 1) % list.length;

function crossing(a, b) {
  return pointOn(a, cross(subtract(b.start, a.start), b.along) / cross(a.along, b.along));
}

/** Move a wall out of the room by `offset`. Where it is in line with its neighbour, a step appears between them. */
export function moveWall(room, index, offset) {
  const lines = linesOf(room);
  const [line, last, next] = [lines[index], lines.at(index - 1), lines[after(lines, index)]];
  const shift = times(line.out, offset);
  const moved = { ...line, start: add(line.start, shift) };
  const bend = (other) => Math.abs(cross(line.along, other.along));
  const corner = (other, old) => (bend(other) < SHALLOW ? add(old, shift) : crossing(other, moved));
  return room.walls.flatMap((wall, at) => {
    if (at === after(lines, index)) {
      return bend(next) < IN_LINE ? [wallFrom(corner(next, line.end)), wall] : { ...wall, corner: corner(next, line.end) };
    }
    if (at !== index) return wall;
    return [...(bend(last) < IN_LINE ? [wallFrom(line.start)] : []), { ...wall, corner: corner(last, line.start) }];
  });
}

/** With `square`, a right angle stays one, and any other corner is drawn to where it would become one. */
export function moveCorner(room, index, to, square) {
  const lines = linesOf(room);
  const previous = (index || lines.length) - 1;
  const [last, line] = [lines[previous], lines[index]];
  const turns = (a, b) => Math.abs(cross(a.along, b.along)) >= SHALLOW;
  const slides = turns(lines.at(previous - 1), last) && turns(line, lines[after(lines, index)]);
  if (square && slides && Math.abs(dot(last.along, line.along)) < IN_LINE) {
    const shift = subtract(to, line.start);
    return moveWall({ walls: moveWall(room, previous, dot(shift, last.out)) }, index, dot(shift, line.out));
  }
  const drawn = (value, axis) => [last.start[axis], line.end[axis]].find((other) => Math.abs(other - value) < 0.1) ?? value;
  return room.walls.with(index, { ...room.walls[index], corner: square ? to.map(drawn) : to });
}

export function addCorner(room, index, distance) {
  const line = linesOf(room)[index];
  return room.walls.toSpliced(index, 1, wallFrom(line.start), wallFrom(pointOn(line, distance)));
}

export function removeCorner(room, index) {
  return room.walls.with(index - 1, wallFrom(room.walls.at(index - 1).corner)).toSpliced(index, 1);
}

/** Its neighbours grow to meet. If they never would, the shorter gives way: so a step or an alcove goes. */
export function removeWall(room, index) {
  const lines = linesOf(room);
  const [previous, following] = [(index || lines.length) - 1, after(lines, index)];
  const [line, last, next] = [lines[index], lines[previous], lines[following]];
  if (Math.abs(cross(last.along, next.along)) >= SHALLOW) {
    return room.walls.with(following, { ...room.walls[following], corner: crossing(last, next) }).toSpliced(index, 1);
  }
  const back = last.length < next.length;
  const [wall, point] =
    dot(last.along, next.along) > 0
      ? [back ? previous : following, back ? line.end : line.start]
      : [index, back ? last.start : next.end];
  return tidied(moveWall(room, wall, dot(subtract(point, lines[wall].start), lines[wall].out)));
}

/** Without walls of no length, or corners at which nothing turns. */
function tidied(all) {
  const walls = all.filter((wall, index) => norm(subtract(wall.corner, all[after(all, index)].corner)) > 1e-3);
  const lines = linesOf({ walls });
  const turns = lines.map((line, index) => Math.abs(cross(lines.at(index - 1).along, line.along)) >= IN_LINE);
  return walls.map((wall, i) => (turns[after(walls, i)] ? wall : wallFrom(wall.corner))).filter((_, i) => turns[i]);
}

/** Without the corners that hardly change the area. */
function simplified(room) {
  const corners = room.walls.map((wall) => wall.corner);
  const bulge = (corner, i) => Math.abs(cross(subtract(corners.at(i - 1), corner), subtract(corners[after(corners, i)], corner))) / 2;
  const least = LEAST_BULGE * areaOf(room);
  while (corners.length > 4) {
    const bulges = corners.map(bulge);
    if (Math.min(...bulges) > least) break;
    corners.splice(bulges.indexOf(Math.min(...bulges)), 1);
  }
  return { walls: corners.map(wallFrom) };
}

/** Each wall within 30° of an axis is turned onto it, and walls that then follow in line become one. */
export function squared(given) {
  const isOutline = given.walls.length > MOST_UPRIGHTS; // as from --shape raw: it has no true slanting walls to keep
  const room = isOutline ? simplified(given) : given;
  const lines = linesOf(room).map((line, index) => {
    const [x, y] = line.along;
    const axis = Math.abs(x) > Math.abs(y) ? [Math.sign(x), 0] : [0, Math.sign(y)];
    const along = isOutline || Math.abs(cross(line.along, axis)) < SQUARED_WITHIN ? axis : line.along;
    return { start: pointOn(line, line.length / 2), along, length: line.length, known: room.walls[index].known };
  });
  const parallel = (a, b) => Math.abs(cross(a.along, b.along)) < IN_LINE;
  const merged = [];
  const first = Math.max(lines.findIndex((line, index) => !parallel(lines.at(index - 1), line)), 0);
  for (const line of [...lines.slice(first), ...lines.slice(0, first)]) {
    const last = merged.at(-1);
    if (!last || !parallel(last, line)) merged.push(line);
    else {
      const length = last.length + line.length;
      const start = add(last.start, times(subtract(line.start, last.start), line.length / length));
      merged[merged.length - 1] = { ...last, start, length, known: false };
    }
  }
  return merged.map((line, index) => ({ ...wallFrom(crossing(merged.at(index - 1), line)), known: line.known }));
}

/** The rectangle through the walls that the camera sees along the axes: a fresh start. */
export function boxed(room) {
  const lines = linesOf(room);
  const [north, east, south, west] = [0, 1, 2, 3].map((quarter) => {
    const longitude = (quarter * Math.PI) / 2;
    const wall = lines[wallAt(lines, longitude)];
    return times(bearingOf(longitude), wall ? meet(wall, longitude).range : 1);
  });
  return [add(west, south), add(east, south), add(east, north), add(west, north)].map(wallFrom);
}
