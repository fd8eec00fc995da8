// A room is { walls, camera_height, ceiling_height }, in metres. Its walls run counter-clockwise, and each is
// { corner, seen, openings }, where `corner` is its first one.

import { add, bearingOf, cross, dot, longitudeOf, norm, subtract, times } from "./vectors.js";

/** Each wall's ends, its length, and unit vectors along it and out of the room. */
export function linesOf(room) {
  return room.walls.map(({ corner: start }, index) => {
    const end = room.walls[(index + 1) % room.walls.length].corner;
    const length = norm(subtract(end, start));
    const along = times(subtract(end, start), 1 / length);
    return { start, end, length, along, out: [along[1], -along[0]] };
  });
}

export const pointOn = (line, distance) => add(line.start, times(line.along, distance));
export const distanceAlong = (line, point) => dot(subtract(point, line.start), line.along);
export const areaOf = (room) => linesOf(room).reduce((sum, line) => sum + cross(line.start, line.end) / 2, 0);

/** Where a ray from the origin meets a wall that is extended without end. */
export function meet(line, longitude) {
  const ray = bearingOf(longitude);
  const slant = cross(ray, line.along);
  return { range: cross(line.start, line.along) / slant, distance: cross(line.start, ray) / slant };
}

/** The index of the wall that the origin sees at a longitude, or -1. */
export function wallAt(lines, longitude) {
  let [found, nearest] = [-1, Infinity];
  lines.forEach((line, index) => {
    const { range, distance } = meet(line, longitude);
    if (range > 0 && range < nearest && distance > -1e-9 && distance < line.length + 1e-9) {
      [found, nearest] = [index, range];
    }
  });
  return found;
}

/** For each wall, the stretches [from, to] of it that the origin sees. */
export function stretchesInView(lines) {
  const stretches = lines.map(() => []);
  const edges = lines.map((line) => longitudeOf(line.start)).sort((a, b) => a - b);
  edges.forEach((left, index) => {
    const right = edges[index + 1] ?? edges[0] + 2 * Math.PI;
    const wall = right - left > 1e-6 ? wallAt(lines, (left + right) / 2) : -1;
    if (wall >= 0) stretches[wall].push([meet(lines[wall], right).distance, meet(lines[wall], left).distance]);
  });
  return stretches;
}

/** The room with the origin below a camera at [x, y, z]. */
export function around(room, position) {
  const walls = room.walls.map((wall) => ({ ...wall, corner: subtract(wall.corner, position) }));
  return { ...room, walls, camera_height: position[2] };
}

/** The middle and the size of the rectangle that holds some points. */
export function boundsOf(points) {
  const [low, high] = [Math.min, Math.max].map((end) => [0, 1].map((axis) => end(...points.map((p) => p[axis]))));
  return { middle: times(add(low, high), 0.5), size: subtract(high, low) };
}

/** An opening's four corners, as [distance along its wall, height]. */
export const frameOf = ({ start, end, bottom, top }) => [[start, bottom], [end, bottom], [end, top], [start, top]];
