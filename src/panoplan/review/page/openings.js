// Doors, windows and plain openings.

import { clamp, cross, dot, longitudeOf, norm, subtract } from "../viewer/vectors.js";
import { distanceAlong, linesOf, meet, pointOn, wallAt } from "../viewer/walls.js";

const LEAST = 0.1; // metres, across and up
const USUAL = {
  door: { width: 0.85, bottom: 0, top: 2.03 },
  window: { width: 1.2, bottom: 0.9, top: 2.1 },
  opening: { width: 1.2, bottom: 0, top: 2.1 },
};

function withOpenings(room, wall, openings) {
  return { ...room, walls: room.walls.with(wall, { ...room.walls[wall], openings }) };
}

/** Cut down to its wall. */
function fitted(opening, length, height) {
  const [start, end] = [opening.start, opening.end].map((distance) => clamp(distance, 0, length));
  return { kind: opening.kind, start, end, bottom: clamp(opening.bottom, 0, height), top: clamp(opening.top, 0, height) };
}

/** About `distance` along a wall. */
export function addOpening(room, wall, kind, distance) {
  const [{ length }, { width, bottom, top }] = [linesOf(room)[wall], USUAL[kind]];
  const start = clamp(distance - width / 2, 0, Math.max(length - width, 0));
  const opening = fitted({ kind, start, end: start + width, bottom, top }, length, room.ceiling_height);
  return withOpenings(room, wall, [...room.walls[wall].openings, opening]);
}

export function removeOpening(room, { wall, index }) {
  return withOpenings(room, wall, room.walls[wall].openings.toSpliced(index, 1));
}

export function changeOpening(room, { wall, index }, changes) {
  const { openings } = room.walls[wall];
  return withOpenings(room, wall, openings.with(index, { ...openings[index], ...changes }));
}

/** Moves the one `edge` that the part names, or else all of it. What stands on the floor stays there. */
export function moveOpening(room, part, along, up) {
  const { start, end, bottom, top } = room.walls[part.wall].openings[part.index];
  const [{ length }, height] = [linesOf(room)[part.wall], room.ceiling_height];
  const edges = {
    start: clamp(start + along, 0, end - LEAST),
    end: clamp(end + along, start + LEAST, length),
    bottom: clamp(bottom + up < LEAST / 2 ? 0 : bottom + up, 0, top - LEAST),
    top: clamp(top + up, bottom + LEAST, height),
  };
  if (part.edge) return changeOpening(room, part, { [part.edge]: edges[part.edge] });
  const [slide, lift] = [clamp(along, -start, length - end), bottom > 0 ? clamp(up, -bottom, height - top) : 0];
  return changeOpening(room, part, { start: start + slide, end: end + slide, bottom: bottom + lift, top: top + lift });
}

/** `after` with the openings of `before`. Each stays where the photo shows it, on the wall that is now there. */
export function carryOpenings(before, after) {
  const lines = linesOf(after);
  const walls = after.walls.map((wall) => ({ ...wall, openings: [] }));
  linesOf(before).forEach((old, index) => {
    for (const opening of before.walls[index].openings) {
      const [wall, moved] = onSameLine(opening, old, lines) ?? inSameDirection(opening, old, lines, after.camera_height);
      if (wall < 0) continue;
      const kept = fitted(moved, lines[wall].length, after.ceiling_height);
      if (kept.end - kept.start > 0.01 && kept.top - kept.bottom > 0.01) walls[wall].openings.push(kept);
    }
  });
  return { ...after, walls };
}

function onSameLine(opening, old, lines) {
  const middle = pointOn(old, (opening.start + opening.end) / 2);
  const wall = lines.findIndex((line) => {
    const [aside, distance] = [cross(subtract(middle, line.start), line.along), distanceAlong(line, middle)];
    return Math.abs(aside) < 1e-4 && dot(line.along, old.along) > 0.9999 && distance >= 0 && distance <= line.length;
  });
  if (wall < 0) return null;
  const shift = distanceAlong(lines[wall], old.start);
  return [wall, { ...opening, start: opening.start + shift, end: opening.end + shift }];
}

function inSameDirection(opening, old, lines, eye) {
  const middle = pointOn(old, (opening.start + opening.end) / 2);
  const longitude = longitudeOf(middle);
  const gaps = lines.map((line) => {
    const { range, distance } = meet(line, longitude);
    const fits = range > 0 && distance >= 0 && distance <= line.length && dot(line.along, old.along) > 0.5;
    return fits ? Math.abs(range - norm(middle)) : Infinity;
  });
  const wall = Math.min(...gaps) < Infinity ? gaps.indexOf(Math.min(...gaps)) : wallAt(lines, longitude);
  if (wall < 0) return [wall];
  const ends = [opening.start, opening.end].map((at) => meet(lines[wall], longitudeOf(pointOn(old, at))).distance);
  const height = (z) => z && eye + ((z - eye) * meet(lines[wall], longitude).range) / norm(middle);
  const [start, end] = [Math.min(...ends), Math.max(...ends)];
  return [wall, { kind: opening.kind, start, end, bottom: height(opening.bottom), top: height(opening.top) }];
}
