// Questions about a floor's outline. `lines` are those of its walls, as `linesOf` gives them.

import { add, clamp, cross, dot, norm, subtract, times } from "../../viewer/vectors.js";
import { boundsOf, distanceAlong, linesOf as workOut, pointOn } from "../../viewer/walls.js";
import { best, remembered } from "./plan.js";

const ofWalls = remembered((walls) => workOut({ walls }));

export const linesOf = (room) => ofWalls(room.walls);
export const cornersOf = (room) => room.walls.map((wall) => wall.corner);
export const shapeOf = (corners) => ({ walls: corners.map((corner) => ({ corner })) });
export const middleOf = (points) => times(points.reduce(add), 1 / points.length);
export const angleOf = ([x, y]) => Math.atan2(y, x);
export const turned = ([x, y], angle) => [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)];

/** How far a point is behind a wall's face. */
export const behind = (line, point) => dot(subtract(point, line.start), line.out);
export const gapTo = (line, point) => norm(subtract(point, pointOn(line, clamp(distanceAlong(line, point), 0, line.length))));
export const clearance = (lines, point) => Math.min(...lines.map((line) => gapTo(line, point)));
export const nearestWall = (lines, point) => lines.indexOf(best(lines, (line) => -gapTo(line, point)));

export function holds(lines, point) {
  const passes = ({ start, end }) =>
    start[1] > point[1] !== end[1] > point[1] && cross(subtract(start, point), subtract(end, point)) * (end[1] - start[1]) > 0;
  return lines.filter(passes).length % 2 === 1;
}

/** A corner that touches another wall counts too. */
export function crossesItself(lines) {
  const straddles = (a, b) => behind(a, b.start) * behind(a, b.end) < -1e-12;
  return lines.some((a, i) =>
    lines.some((b, j) => {
      if (j === i || j === (i + 1) % lines.length) return false;
      return gapTo(a, b.start) < 1e-5 || ((j + 1) % lines.length !== i && straddles(a, b) && straddles(b, a));
    }),
  );
}

/** Where a ray first leaves the floor: { wall, point }. */
export function cast(lines, from, direction) {
  const hits = lines.map((line, wall) => {
    const range = -behind(line, from) / dot(direction, line.out);
    const point = add(from, times(direction, range));
    return { wall, point, range: range > 0 && gapTo(line, point) < 1e-6 ? range : Infinity };
  });
  return best(hits, (hit) => -hit.range);
}

const boxOf = remembered((lines) =>
  [Math.min, Math.max].map((end) => [0, 1].map((axis) => end(...lines.map((line) => line.start[axis])))),
);

/** Whether the rectangle round a floor comes within a `gap` of the one between two points. */
export function isNear(lines, [a, b], gap) {
  const [low, high] = boxOf(lines);
  return [0, 1].every((axis) => low[axis] < Math.max(a[axis], b[axis]) + gap && high[axis] > Math.min(a[axis], b[axis]) - gap);
}

const SAMPLES = 12; // across and up

/** Points that are spread over the floor. */
const samplesOf = remembered((lines) => {
  const { middle, size } = boundsOf(lines.map((line) => line.start));
  const share = (step) => (step + 0.5) / SAMPLES - 0.5;
  const grid = Array.from({ length: SAMPLES ** 2 }, (_, i) => [
    share(i % SAMPLES) * size[0],
    share(Math.floor(i / SAMPLES)) * size[1],
  ]);
  return [[0, 0], ...grid].map((offset) => add(middle, offset)).filter((point) => holds(lines, point));
});

/** A place for a label, which is well inside and near the middle. */
export const heartOf = remembered((lines) => {
  const { middle } = boundsOf(lines.map((line) => line.start));
  const scored = samplesOf(lines).map((point) => [point, clearance(lines, point) - 0.2 * norm(subtract(point, middle))]);
  return best(scored, ([, score]) => score)?.[0] ?? middle;
});

/** About what share of a floor lies inside any of some others. */
export function shareInside(lines, others) {
  const near = others.filter((other) => isNear(other, boxOf(lines), 0));
  const samples = near.length ? samplesOf(lines) : [];
  return samples.filter((point) => near.some((other) => holds(other, point))).length / (samples.length || 1);
}

/** The direction of the longest wall, as the smallest turn from an axis. */
export function mainAxis(rooms) {
  const angle = angleOf(best(rooms.flatMap(linesOf), (line) => line.length)?.along ?? [1, 0]);
  return angle - (Math.PI / 2) * Math.round(angle / (Math.PI / 2));
}

export function ceilingAt(room, point) {
  const covers = (lines) => holds(lines, point) || clearance(lines, point) < 1e-3;
  const facet = room.facets.find(({ outline }) => covers(linesOf(shapeOf(outline))));
  return facet ? facet.height + dot(facet.slope, point) : room.ceiling_height;
}
