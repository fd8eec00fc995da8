// The room from above, with grips. Drag the paper to move it, and scroll to zoom.

import { onDrag, onWheel, svg } from "../viewer/dom.js";
import { areaText, lengthText, roughly } from "../viewer/figures.js";
import { MOST_UPRIGHTS } from "../viewer/photo.js";
import { add, clamp, subtract, times } from "../viewer/vectors.js";
import { areaOf, boundsOf, distanceAlong, linesOf, pointOn } from "../viewer/walls.js";
import { isSame } from "./editor.js";
import { dot, grip } from "./grips.js";

const MARGIN = 38; // pixels round the room, for its lengths

export class PlanEditor {
  constructor(element, editor) {
    Object.assign(this, { element, editor, paper: svg("svg") });
    element.prepend(this.paper);
    onDrag(this.paper, (pixel, event) => this.beginDrag(pixel, event));
    onWheel(this.paper, (factor, pixel) => this.zoomAt(factor, pixel));
    new ResizeObserver(() => this.draw()).observe(element);
  }

  /** Go back to following the room. */
  frame() {
    this.moved = false;
  }

  show(room, units) {
    Object.assign(this, { room, units });
    this.draw();
  }

  pixelAt([x, y]) {
    return [this.centre[0] + (x - this.middle[0]) * this.scale, this.centre[1] - (y - this.middle[1]) * this.scale];
  }

  metres([x, y]) {
    return [x / this.scale, -y / this.scale];
  }

  pointAt(pixel) {
    return add(this.middle, this.metres(subtract(pixel, this.centre)));
  }

  draw() {
    const { room, editor } = this;
    if (!room) return;
    this.centre = [this.element.clientWidth / 2, this.element.clientHeight / 2];
    if (!this.moved && !editor.preview) {
      const { middle, size } = boundsOf(room.walls.map((wall) => wall.corner));
      const scales = size.map((side, axis) => (2 * Math.max(this.centre[axis] - MARGIN, 10)) / side);
      Object.assign(this, { middle, scale: Math.min(...scales) });
    }
    const lines = linesOf(room);
    const d = (...points) => `M${points.map((point) => this.pixelAt(point)).join("L")}`;
    const openings = lines.flatMap((line, wall) =>
      room.walls[wall].openings.map(({ kind, start, end }, index) => {
        return { kind, ends: [pointOn(line, start), pointOn(line, end)], part: { type: "opening", wall, index } };
      }),
    );
    const radius = lines.length > MOST_UPRIGHTS ? 2.5 : 5.5;
    this.paper.replaceChildren(
      svg("path", { class: "floor", d: d(...lines.map((line) => line.start)) }),
      ...this.camera(),
      ...lines.map((line, wall) => svg("path", { class: room.walls[wall].seen ? "wall" : "wall unseen", d: d(line.start, line.end) })),
      ...openings.flatMap(({ kind, ends }) => ["gap", kind].map((name) => svg("path", { class: name, d: d(...ends) }))),
      ...lines.flatMap((line, wall) => this.label(line, wall)),
      ...lines.map((line, wall) => grip(editor, { type: "wall", wall }, "path", { d: d(line.start, line.end) })),
      ...openings.map(({ part, ends }) => grip(editor, part, "path", { d: d(...ends) })),
      ...lines.map((line, wall) => dot(editor, { type: "corner", wall }, this.pixelAt(line.start), radius)),
      ...openings
        .filter(({ part }) => isSame(part, editor.selected))
        .flatMap(({ part, ends }) => ["start", "end"].map((edge, i) => dot(editor, { ...part, edge }, this.pixelAt(ends[i]), 4.5))),
      svg("text", { class: "area", x: 2 * this.centre[0] - 10, y: 19 }, roughly(room) + areaText(areaOf(room), this.units)),
    );
  }

  /** A ring, with a wedge towards the middle of the photo. */
  camera() {
    const [[cx, cy], [[, x], [, y]]] = [this.pixelAt([0, 0]), this.room.photo_to_room];
    const transform = `translate(${cx} ${cy}) rotate(${(Math.atan2(x, y) * 180) / Math.PI})`;
    return [svg("path", { class: "gaze", d: "M0 0L-11 -19A22 22 0 0 1 11 -19Z", transform }), svg("circle", { class: "camera", cx, cy, r: 4 })];
  }

  label(line, wall) {
    const text = roughly(this.room) + lengthText(line.length, this.units);
    if (line.length * this.scale < text.length * 5.5) return [];
    const at = this.pixelAt(add(pointOn(line, line.length / 2), times(line.out, 15 / this.scale)));
    const degrees = ((451 - (Math.atan2(line.along[1], line.along[0]) * 180) / Math.PI) % 180) - 91;
    const attributes = { class: this.room.walls[wall].known ? "known" : "", transform: `translate(${at}) rotate(${degrees})` };
    return [svg("text", attributes, text)];
  }

  beginDrag(pixel, event) {
    const [part, { middle }] = [event.target.holds, this];
    if (part) {
      const distance = distanceAlong(linesOf(this.room)[part.wall], this.pointAt(pixel));
      return this.editor.drag({ ...part, distance }, (shift) => ({ plan: this.metres(shift) }));
    }
    if (this.room) this.editor.select(null);
    return { move: (shift) => this.room && this.look(subtract(middle, this.metres(shift)), this.scale) };
  }

  zoomAt(factor, pixel) {
    if (!this.room) return;
    const [point, scale] = [this.pointAt(pixel), clamp(this.scale * factor, 2, 1000)];
    this.look(add(point, times(subtract(this.middle, point), this.scale / scale)), scale);
  }

  look(middle, scale) {
    Object.assign(this, { middle, scale, moved: true });
    this.draw();
  }
}
