// Measuring between two points of the floor, the walls or the ceiling.

import { svg } from "../viewer/dom.js";
import { add, mix, norm, subtract } from "../viewer/vectors.js";
import { scene } from "./blocks.js";
import { least } from "./home.js";
import { along, apart, minus, outer } from "./lens.js";
import { fabricOf, firstHit, loadModel } from "./model.js";
import { figureOf, wallsInSight } from "./outlines.js";

const SNAP = 12; // pixels from a corner, within which a point goes to it
const GRIP = 24;

export class Ruler {
  constructor(element, look) {
    Object.assign(this, { element, look, on: false, ends: [], parts: [] });
  }

  async toggle(on) {
    Object.assign(this, { on, ends: [], hovered: undefined });
    this.model = await loadModel();
    this.show(this.look.stop);
  }

  show(stop) {
    if (stop.room !== this.stop?.room) this.ends = [];
    Object.assign(this, { stop, hovered: undefined, corners: wallsInSight(stop).flatMap((wall) => wall.corners) });
    this.parts = this.model && stop.room ? fabricOf(this.model, stop.room.storey) : [];
    this.changed();
  }

  pointAt(pixel) {
    const { lens } = this.look;
    const off = (point) => norm(subtract(lens.pixelOf(point) ?? [Infinity, 0], pixel));
    const corner = least(this.corners, off);
    return corner && off(corner) < SNAP ? { point: corner } : firstHit(this.parts, lens.eye, lens.rayAt(pixel));
  }

  tap(pixel) {
    const end = this.pointAt(pixel);
    if (end) this.ends = [...(this.ends.length < 2 ? this.ends : []), end];
    this.changed(!end);
  }

  hover(pixel) {
    this.hovered = pixel && this.pointAt(pixel);
    this.look.repaint();
  }

  /** An end moves with the finger, but not to under it. */
  grab(pixel) {
    const pixels = this.ends.map(({ point }) => this.look.lens.pixelOf(point));
    const index = pixels.findIndex((at) => at && norm(subtract(at, pixel)) < GRIP);
    if (index < 0) return;
    return (shift) => {
      this.ends[index] = this.pointAt((pixels[index] = add(pixels[index], shift))) ?? this.ends[index];
      this.hovered = undefined;
      this.changed();
    };
  }

  changed(missed) {
    this.look.repaint();
    if (this.on) this.look.page.say(missed ? "There is no floor or wall there." : this.report);
  }

  get report() {
    const [first, second] = this.ends;
    if (!second) return first ? "Now choose the other end." : "Choose two points on the floor or a wall. Furniture is not measured.";
    const percent = Math.round(100 * this.stop.room.error);
    const scale = scene.estimated ? "The scale is estimated from the photos, not measured." : "";
    const error = percent ? `This room's lengths may be out by about ${percent}%.` : "";
    return `${figureOf(apart(first.point, second.point))}\n${scale} ${error}`.trim();
  }

  inSight(point, eye) {
    const hit = firstHit(this.parts, eye, minus(point, eye));
    return !hit || (1 - hit.times) * apart(point, eye) < 0.15;
  }

  paint(lens) {
    if (!this.on) return this.element.replaceChildren();
    const points = [...this.ends, this.hovered].slice(0, 2).filter(Boolean).map((end) => end.point);
    const shapes = points[1] ? this.line(lens, ...points) : [];
    for (const { point } of this.ends) {
      const pixel = this.inSight(point, lens.eye) && lens.pixelOf(point);
      if (pixel) shapes.push(svg("circle", { cx: pixel[0], cy: pixel[1], r: 7 }));
    }
    const keyed = this.look.element.matches(":focus-visible") && !this.hovered;
    const aim = keyed ? `M${lens.centre}m-12 0h24m-12 -12v24` : this.hovered ? lens.trace(discAt(this.hovered)) : "";
    this.element.replaceChildren(...strokes(aim), ...shapes);
  }

  line(lens, from, to) {
    const steps = Array.from({ length: 16 }, (_, step) => [step, step + 1].map((end) => mix(from, to, end / 16)));
    const key = String([lens.eye, from, to]);
    if (this.seen?.key !== key) this.seen = { key, steps: steps.filter((step) => this.inSight(mix(...step, 0.5), lens.eye)) };
    const pixels = this.seen.steps.map((step) => lens.pixelOf(step[0])).filter((pixel) => lens.shows(pixel, -30));
    const [x, y] = pixels[pixels.length >> 1] ?? [];
    return [...strokes(lens.trace(this.seen.steps)), ...(x ? [svg("text", { x, y: y - 14 }, figureOf(apart(from, to)))] : [])];
  }
}

const strokes = (d) => ["halo", "line"].map((name) => svg("path", { class: name, d }));

/** A ring that lies on a surface, and so shows which it is. */
function discAt({ point, normal = [0, 0, 1] }) {
  const side = Math.abs(normal[2]) > 0.5 ? [1, 0, 0] : [-normal[1], normal[0], 0];
  const at = (step) => along(along(point, side, 0.06 * Math.cos(step * Math.PI / 8)), outer(normal, side), 0.06 * Math.sin(step * Math.PI / 8));
  return Array.from({ length: 16 }, (_, step) => [at(step), at(step + 1)]);
}
