// The edges and lengths of a room's walls, as far as the photo shows them.

import { svg } from "../viewer/dom.js";
import { lengthText } from "../viewer/figures.js";
import { mix } from "../viewer/vectors.js";
import { around, frameOf, linesOf, pointOn, stretchesInView } from "../viewer/walls.js";
import { scene } from "./blocks.js";

const MOST_UPRIGHTS = 24; // a room with more corners is an outline, and an upright at each would hide the photo

export const figureOf = (metres) => (scene.estimated ? "~" : "") + lengthText(metres, scene.units);

/** As much of a line between two places [distance along a wall, height] as lies in a stretch of that wall. */
function clipped([a, b], [from, to]) {
  const [first, last] = a[0] <= b[0] ? [a, b] : [b, a];
  if (last[0] < from - 0.005 || first[0] > to + 0.005) return [];
  const at = (distance) => mix(first, last, (distance - first[0]) / (last[0] - first[0]));
  return [last[0] - first[0] < 0.005 ? [first, last] : [first[0] < from ? at(from) : first, last[0] > to ? at(to) : last]];
}

/** For each wall in sight: its `edges`, and the `corners` among their ends. */
export function wallsInSight({ room, eye }) {
  if (!room) return [];
  const inSight = stretchesInView(linesOf(around(room, eye)));
  return linesOf(room).flatMap((line, index) => {
    const [{ top, openings, seen }, stretches] = [room.walls[index], inSight[index]];
    const loop = (places) => places.map((place, end) => [places.at(end - 1), place]);
    const sides = loop([[0, 0], ...top, [line.length, 0]]).filter(([a, b]) => a[0] !== b[0] || room.walls.length <= MOST_UPRIGHTS);
    const whole = [...sides, ...openings.flatMap((opening) => loop(frameOf(opening)))];
    const places = whole.flatMap((edge) => stretches.flatMap((stretch) => clipped(edge, stretch)));
    const inRoom = ([distance, height]) => [...pointOn(line, distance), height];
    const corners = whole.flat().filter(([distance]) => stretches.some(([from, to]) => distance > from - 0.005 && distance < to + 0.005));
    const spots = stretches.flatMap(([from, to]) => [1, 2, 3, 4, 5, 6, 7].map((step) => inRoom([from + ((to - from) * step) / 8, 0])));
    return stretches.length ? [{ seen, length: line.length, edges: places.map((edge) => edge.map(inRoom)), corners: corners.map(inRoom), spots }] : [];
  });
}

export class Outlines {
  constructor(element) {
    Object.assign(this, { element, on: false, walls: [] });
  }

  show(stop) {
    this.walls = wallsInSight(stop);
  }

  paint(lens) {
    if (!this.on) return this.element.replaceChildren();
    const trace = (seen) => lens.trace(this.walls.flatMap((wall) => (wall.seen === seen ? wall.edges : [])));
    const paths = { halo: trace(true), line: trace(true), unseen: trace(false) };
    const labels = this.walls.flatMap(({ spots, length }) => {
      const pixels = spots.map((spot) => lens.pixelOf(spot)).filter((pixel) => lens.shows(pixel, -32));
      if (!pixels.length || Math.abs(pixels[0][0] - pixels.at(-1)[0]) < 40) return [];
      const [x, y] = pixels[pixels.length >> 1];
      return [svg("text", { x, y: y - 8 }, figureOf(length))];
    });
    this.element.replaceChildren(...Object.entries(paths).map(([name, d]) => svg("path", { class: name, d })), ...labels);
  }
}
