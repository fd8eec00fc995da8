// A room as triangles that face inwards. Each function returns their corners as one flat list of x, y, z.

import { add, times } from "../../viewer/vectors.js";
import { around, frameOf, linesOf, pointOn, stretchesInView } from "../../viewer/walls.js";

const RIM = 0.07; // metres: the drawn thickness of a wall, whose true one is not measured
const FRAME = 0.04;

const quad = (a, b, c, d) => [a, b, c, a, c, d].flat();

function panel(line, start, end, bottom, top) {
  const corners = frameOf({ start, end, bottom, top }).map(([distance, z]) => [...pointOn(line, distance), z]);
  return quad(...corners.reverse());
}

/** Any simple polygon is a stack of trapezoids, between the rows of its corners. */
function floor(lines) {
  const rows = [...new Set(lines.map((line) => line.start[1]))].sort((a, b) => a - b);
  const at = ({ start, along }, y) => [start[0] + ((y - start[1]) * along[0]) / along[1], y, 0];
  return rows.slice(1).flatMap((high, row) => {
    const [low, middle] = [rows[row], (rows[row] + high) / 2];
    const sides = lines.filter(({ start, end }) => start[1] < middle !== end[1] < middle);
    sides.sort((a, b) => at(a, middle)[0] - at(b, middle)[0]);
    return sides.flatMap((right, i) =>
      i % 2 ? quad(at(sides[i - 1], low), at(right, low), at(right, high), at(sides[i - 1], high)) : [],
    );
  });
}

export function shell(room) {
  const lines = linesOf(room);
  return [...floor(lines), ...lines.flatMap((line) => panel(line, 0, line.length, 0, room.ceiling_height))];
}

/** The parts of the walls and the floor that a camera at [x, y, z] sees. */
export function seenFrom(room, position) {
  const lines = linesOf(room);
  return stretchesInView(linesOf(around(room, position))).flatMap((stretches, wall) =>
    stretches.flatMap(([from, to]) => [
      ...panel(lines[wall], from, to, 0, room.ceiling_height),
      ...[position.slice(0, 2), pointOn(lines[wall], from), pointOn(lines[wall], to)].flatMap((point) => [...point, 0]),
    ]),
  );
}

/** A band round the floor, and one along the top of each wall that faces `eye`. */
export function rims(room, eye) {
  return linesOf(room).flatMap((line) => {
    const [start, end, out] = [pointOn(line, -RIM / 2), pointOn(line, line.length + RIM / 2), times(line.out, RIM)];
    const band = (z) => quad(...[start, add(start, out), add(end, out), end].map((point) => [...point, z]));
    const facesEye = (line.start[0] - eye[0]) * out[0] + (line.start[1] - eye[1]) * out[1] > 0;
    return band(facesEye ? room.ceiling_height : 0);
  });
}

export function frames(room, kind) {
  return linesOf(room).flatMap((line, wall) =>
    room.walls[wall].openings
      .filter((opening) => opening.kind === kind)
      .flatMap(({ start, end, bottom, top }) => [
        ...panel(line, start, start + FRAME, bottom, top),
        ...panel(line, end - FRAME, end, bottom, top),
        ...panel(line, start, end, bottom, bottom + FRAME),
        ...panel(line, start, end, top - FRAME, top),
      ]),
  );
}
