// One room's doors, windows and plain openings, as its walls change. What a wall cuts off one is kept in its `cut`.

import { add, clamp, dot, subtract, times } from "../../viewer/vectors.js";
import { distanceAlong, pointOn } from "../../viewer/walls.js";
import { best } from "./plan.js";
import { behind, linesOf } from "./polygon.js";

export const LEAST = 0.1; // metres, across and up
const EDGES = ["start", "end", "bottom", "top"];

export const endsOf = (line, { start, end }) => [pointOn(line, start), pointOn(line, end)];
export const centreOf = (line, { start, end }) => pointOn(line, (start + end) / 2);
export const widthOf = ({ start, end }) => end - start;
export const overlap = (a, b) => Math.min(a.end - b.start, b.end - a.start, a.top - b.bottom, b.top - a.bottom) > 1e-6;

/** Each as { room, wall, line, opening }. */
export function openingsOf(room) {
  return room.walls.flatMap(({ openings }, wall) =>
    openings.map((opening) => ({ room, wall, line: linesOf(room)[wall], opening })),
  );
}

/** The stretches { start, end } of a wall that `others` leave free at an opening's height. */
export function freeStretches(length, others, { bottom, top }) {
  const taken = others.filter((other) => other.bottom < top && bottom < other.top).toSorted((a, b) => a.start - b.start);
  let reached = 0;
  return [...taken, { start: length, end: length }].flatMap(({ start, end }) => {
    const free = { start: reached, end: Math.min(start, length) };
    reached = Math.max(reached, end);
    return widthOf(free) >= LEAST - 1e-9 ? [free] : [];
  });
}

/** Cut down to the wall that is free, or pushed along it where little would be left. Null if there is no room. */
function fitted(whole, length, height, others) {
  const top = Math.min(whole.top, height);
  const upright = { top, bottom: whole.bottom < top - LEAST || top === whole.top ? whole.bottom : Math.max(top - LEAST, 0) };
  const free = best(
    freeStretches(length, others, upright),
    (each) => Math.min(each.end, whole.end) - Math.max(each.start, whole.start),
  );
  if (!free) return null;
  const least = Math.min(widthOf(whole), widthOf(free), 3 * LEAST);
  const shown = {
    ...upright,
    start: clamp(whole.start, free.start, free.end - least),
    end: clamp(whole.end, free.start + least, free.end),
  };
  const cut = EDGES.map((edge) => whole[edge] - shown[edge]);
  return { ...whole, ...shown, cut: cut.some((length) => Math.abs(length) > 1e-6) ? cut : undefined };
}

const uncut = (opening) => ({
  ...opening,
  ...Object.fromEntries(EDGES.map((edge, i) => [edge, opening[edge] + (opening.cut?.[i] ?? 0)])),
});

/** On another line: straight across, or where an `eye` at [x, y, z] sees it. */
function projected(opening, old, line, eye) {
  const gain = (point) => (eye ? behind(line, eye) / dot(subtract(eye, point), line.out) : 1);
  const seen = (point) => (eye ? add(eye, times(subtract(point, eye), gain(point))) : point);
  if (!endsOf(old, opening).every((point) => gain(point) > 0 && gain(point) < 20)) return projected(opening, old, line, null);
  const [start, end] = endsOf(old, opening)
    .map((point) => distanceAlong(line, seen(point)))
    .sort((a, b) => a - b);
  const height = (z) => (eye && z ? Math.max(eye[2] + (z - eye[2]) * gain(centreOf(old, opening)), 0) : z);
  return { ...opening, start, end, bottom: height(opening.bottom), top: height(opening.top) };
}

/** The walls of `after`, with the openings of some rooms. One stays on its own wall, or finds another within `reach`. */
export function carryOpenings(rooms, after, { eye = null, reach = Infinity } = {}) {
  const lines = linesOf(after);
  const moves = rooms.flatMap(openingsOf).flatMap(({ room, wall, line: old, opening }) => {
    const choices = lines.flatMap((line, index) => {
      const isOwn = reach === Infinity && after.walls[index].id === room.walls[wall].id;
      const apart = isOwn ? 0 : Math.abs(behind(line, centreOf(old, opening)));
      if (apart > reach || (!isOwn && dot(line.along, old.along) < 0.5)) return [];
      const whole = projected(uncut(opening), old, line, eye);
      const share = (Math.min(whole.end, line.length) - Math.max(whole.start, 0)) / widthOf(whole);
      return isOwn || share > 0.2 ? [{ index, whole, share, score: Math.max(share, 0) - 3 * apart }] : [];
    });
    return best(choices, (choice) => choice.score) ?? [];
  });
  const walls = after.walls.map((wall) => ({ ...wall, openings: [] }));
  for (const { index, whole } of moves.sort((a, b) => Math.min(b.share, 1 - 1e-6) - Math.min(a.share, 1 - 1e-6))) {
    const opening = fitted(whole, lines[index].length, after.ceiling_height, walls[index].openings);
    if (opening) walls[index].openings.push(opening);
  }
  return walls;
}
