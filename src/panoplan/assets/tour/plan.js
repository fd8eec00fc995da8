// A storey's plan, with its photos, where you stand and which way you face. The small one follows you.

import { html, svg } from "../viewer/dom.js";
import { add, bearingOf, clamp, norm, subtract, times } from "../viewer/vectors.js";
import { boundsOf } from "../viewer/walls.js";
import { Frame } from "./frame.js";
import { listen, painting } from "./gestures.js";
import { holds, least, rooms, stopNear, storeys } from "./home.js";
import { labelOf, placeLabels } from "./labels.js";

const SMALLEST = 16; // pixels a metre, in the small plan

const whole = boundsOf(rooms.flatMap((room) => room.floor)).size;
const onEnd = innerHeight > 1.3 * innerWidth && whole[0] > 1.2 * whole[1]; // a wide home on an upright screen
const flat = ([x, y]) => (onEnd ? [y, x] : [x, -y]); // which is its own inverse

export class PlanView {
  constructor(element, page, small = false) {
    Object.assign(this, { element, page, small, drawing: svg("svg", { class: "drawing", "aria-hidden": true }) });
    this.names = html("div", { class: "labels" });
    element.append(this.drawing, this.names);
    this.repaint = painting(element, () => this.paint());
    listen(element, this);
  }

  /** The small plan shows only the rooms that are joined to the stop's. */
  show(storey, stop) {
    const group = this.small ? stop.room.group : undefined;
    if (storey !== this.storey || group !== this.group) this.build(storey, group);
    this.stop = stop?.room?.storey === storey ? stop : undefined;
    for (const { room, floor } of this.rooms) floor.classList.toggle("here", room === this.stop?.room && this.rooms.length > 1);
    this.panned = false;
    this.repaint();
  }

  build(storey, group) {
    const own = rooms.filter((room) => room.storey === storey);
    const outline = (room, attributes) => svg("path", { d: `M${room.floor.join(" ")}Z`, ...attributes });
    this.rooms = own.filter((room) => group === undefined || room.group === group).map((room) => ({
      room,
      floor: outline(room, { fill: room.fill }),
      element: labelOf(room),
      size: boundsOf(room.floor.map(flat)).size,
    }));
    this.rooms.sort((a, b) => b.size[0] * b.size[1] - a.size[0] * a.size[1]);
    const layers = storeys[storey].layers.filter((each) => group === undefined || each.group === group);
    const layer = (name) => svg("path", { class: name, d: layers.map((each) => each[name]).join("") });
    const marks = this.rooms.flatMap(({ room }) => [room.placement, room.walls[0].top.length ? "" : "rim"].filter(Boolean).map((name) => outline(room, { class: name })));
    this.shapes = svg("g", {}, layer("unsurveyed"), ...this.rooms.map((each) => each.floor), ...marks, ...["fixtures", "walls", "windows", "doors"].map(layer));
    this.dots = this.rooms.flatMap(({ room }) => room.stops).map((stop) => ({ stop, dot: svg("circle", { class: "stop", r: this.small ? 2.2 : 4.5 }) }));
    [this.cone, this.you] = [svg("path", { class: "cone" }), svg("circle", { class: "you", r: this.small ? 5 : 7 })];
    this.drawing.replaceChildren(this.shapes, ...this.dots.map((each) => each.dot), this.cone, this.you);
    this.parts = this.rooms.flatMap(({ room }) => room.parts).map((part) => ({ ...part, element: labelOf(part) }));
    this.names.replaceChildren(...[...this.rooms, ...this.parts].map((each) => each.element));
    Object.assign(this, { storey, group, frame: undefined });
  }

  /** Takes the eye, the heading and the width of a view. */
  follow({ eye, axes, focal, size }) {
    this.view = { eye, heading: Math.atan2(-axes[0][1], axes[0][0]), half: Math.atan(size[0] / 2 / focal) };
    if (this.element.clientWidth) this.paint();
  }

  fit() {
    const { element, small } = this;
    const size = String([element.clientWidth, element.clientHeight]);
    if (!this.frame || size !== this.size) {
      const corners = this.rooms.flatMap(({ room }) => room.floor.map(flat));
      Object.assign(this, { size, frame: new Frame(corners, element, small ? [12, 12, 12, 12] : undefined) });
      if (small) this.frame.zoom(Math.max(SMALLEST / this.frame.scale, 1), this.frame.middle);
    }
    if (!small || this.panned || !this.stop) return;
    const { frame } = this;
    const spare = frame.bounds.size.map((side, axis) => Math.max((side * frame.scale) / 2 + 12 - frame.middle[axis], 0));
    const wanted = times(subtract(frame.bounds.middle, flat(this.view?.eye ?? this.stop.position)), frame.scale);
    const middle = add(frame.middle, wanted.map((by, axis) => clamp(by, -spare[axis], spare[axis])));
    frame.origin = subtract(middle, times(frame.bounds.middle, frame.scale));
  }

  pixelOf(point) {
    return this.frame.pixelOf(flat(point));
  }

  paint() {
    if (!this.rooms?.length) return;
    this.fit();
    const [{ scale, origin }, { stop }] = [this.frame, this];
    const matrix = String([flat([scale, 0]), flat([0, scale]), origin]);
    const place = (circle, point) => this.pixelOf(point).forEach((value, axis) => circle.setAttribute(["cx", "cy"][axis], value));
    if (this.painted?.matrix !== matrix || this.painted.stop !== stop || this.painted.shapes !== this.shapes) {
      this.painted = { matrix, stop, shapes: this.shapes };
      this.shapes.setAttribute("transform", `matrix(${matrix})`);
      for (const each of this.dots) place(each.dot, each.stop.position);
      const order = this.rooms.slice().sort((a, b) => (b.room === stop?.room) - (a.room === stop?.room));
      const spaceOf = ({ room, size }) => [room === stop?.room ? Infinity : size[0] * scale, Math.max(size[1] * scale, 14)];
      const labels = order.map((each) => ({ element: each.element, pixel: this.pixelOf(each.room.middle), space: spaceOf(each) }));
      const parts = this.parts.map(({ element, middle }) => ({ element, pixel: this.pixelOf(middle), space: [3 * scale, 2 * scale] }));
      placeLabels([...labels, ...parts], this.dots.map((each) => this.pixelOf(each.stop.position)));
    }
    for (const mark of [this.cone, this.you]) mark.style.display = stop ? "" : "none";
    if (!stop) return;
    const { eye, heading, half } = this.view ?? { eye: stop.position, heading: stop.heading, half: 0.6 };
    const reach = this.small ? 34 : 56;
    const [left, right] = [-half, half].map((turn) => add(this.pixelOf(eye), times(flat(bearingOf(heading + turn)), reach)));
    this.cone.setAttribute("d", `M${this.pixelOf(eye)}L${left}A${reach} ${reach} 0 0 1 ${right}Z`);
    place(this.you, eye);
  }

  drag(shift) {
    this.panned = true;
    this.frame?.pan(shift);
    this.repaint();
  }

  zoom(factor, pixel) {
    this.frame?.zoom(factor, pixel);
    this.drag([0, 0]);
  }

  tap(pixel) {
    if (!this.frame) return;
    const point = flat(times(subtract(pixel, this.frame.origin), 1 / this.frame.scale));
    const off = ({ stop }) => norm(subtract(this.pixelOf(stop.position), pixel));
    const [dot, inRoom] = [least(this.dots, off), this.rooms.some(({ room }) => holds(room, point))];
    const stop = dot && off(dot) < (inRoom ? 6 : 40) ? dot.stop : inRoom && stopNear(this.storey, point);
    if (stop) this.page.go(stop);
  }
}
