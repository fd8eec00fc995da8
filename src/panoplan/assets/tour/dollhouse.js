// The home in 3D: its storeys drawn apart, or one of them standing on those below it.

import { html } from "../viewer/dom.js";
import { clamp, dot } from "../viewer/vectors.js";
import { boundsOf } from "../viewer/walls.js";
import { Clay } from "./clay.js";
import { Frame } from "./frame.js";
import { listen, painting } from "./gestures.js";
import { holds, least, rooms, stopNear, storeys } from "./home.js";
import { labelOf, placeLabels } from "./labels.js";
import { along, axesOf, Lens, minus } from "./lens.js";
import { loadModel } from "./model.js";

const AWAY = 2.4; // the eye's distance, over the size of what is shown
const HEADING = 0.45;
const LABEL_ROOM = 1.1; // how much wider than its room a label may be, so that small rooms are not covered
const UP = [0, 0, 1];

const topOf = (room) => Math.max(0, ...room.walls.flatMap((wall) => wall.top.map(([, height]) => height)));

export class Dollhouse {
  constructor(element, page) {
    Object.assign(this, { element, page, whole: false, canvas: html("canvas"), names: html("div", { class: "labels" }) });
    element.append(this.canvas, this.names);
    this.repaint = painting(element, () => this.paint());
    listen(element, this);
  }

  /** With no `storey`, all of them. */
  async show(storey, stop) {
    const model = await loadModel();
    this.clay ??= new Clay(this.canvas, model);
    const named = rooms.filter((room) => (storey ?? room.storey) === room.storey);
    const area = (room) => boundsOf(room.floor).size.reduce((a, b) => a * b) + (room === stop?.room ? 1e6 : 0);
    this.labels = named.sort((a, b) => area(b) - area(a)).map((room) => {
      const element = labelOf({ ...room, size: named[1] ? "" : room.size }, "button");
      element.classList.toggle("here", room === stop?.room && named.length > 1);
      element.addEventListener("click", () => this.enter(room.storey, room.middle));
      return { element, room, side: LABEL_ROOM * Math.sqrt(area(room)) };
    });
    this.titles = storeys.flatMap(({ name }, index) => {
      const corners = rooms.flatMap((room) => (room.storey === index && room.group < 0 ? room.floor : []));
      const element = html("button", { class: "label storey" }, html("b", {}, name));
      element.addEventListener("click", () => this.page.show("model", index));
      return storey === undefined && corners.length ? [{ element, storey: index, corners }] : [];
    });
    this.names.replaceChildren(...[...this.titles, ...this.labels].map((label) => label.element));
    if (storey !== this.storey || !this.frame) Object.assign(this, { storey, frame: undefined, heading: undefined });
    this.repaint();
  }

  get shown() {
    return storeys.map((_, index) => {
      const open = (this.storey ?? index) === index;
      if (open || index < this.storey) return { shift: this.shifts[index], whole: this.whole || !open, loose: open };
    });
  }

  get lens() {
    const axes = axesOf(this.heading, -this.dip);
    const size = [this.element.clientWidth, this.element.clientHeight];
    return new Lens(along(this.target, axes[2], -this.away), axes, this.frame?.scale ?? 1, size, this.frame?.origin ?? [0, 0]);
  }

  /** From the front, unless it is much larger from the side. Storeys go over or beside each other, as the screen suits. */
  fit() {
    const apart = this.storey === undefined && storeys.length > 1;
    const headings = this.heading === undefined ? [HEADING, HEADING - Math.PI / 2] : [this.heading];
    const views = headings.flatMap((heading) => (apart ? ["over", "beside"] : ["on"]).map((how) => this.viewFrom(heading, how)));
    Object.assign(this, least(views, (view) => (-view.frame.scale / view.away) * (view.heading === headings[0] ? 1.15 : 1)));
  }

  viewFrom(heading, how) {
    const [[right, , forward], dip] = [axesOf(heading, 0), how === "over" ? 0.75 : rooms[1] ? 0.92 : 0.62];
    const wanted = rooms.filter((room) => (this.storey ?? room.storey) === room.storey || (room.storey < this.storey && room.group < 0));
    const turned = (storey) => wanted.flatMap((room) => (room.storey === storey ? room.floor : [])).map((corner) => [dot(corner, right), dot(corner, forward)]);
    const shifts = [];
    storeys.forEach(({ elevation }, index) => {
      const [lower, upper, below] = [turned(index - 1), turned(index), shifts.at(-1)];
      if (how === "on" || !lower.length || !upper.length) shifts.push(along(below ?? [0, 0, 0], UP, elevation - (storeys[index - 1]?.elevation ?? 0)));
      else if (how === "over") shifts.push(along(below, UP, Math.max(3.5, 2 + 0.9 * Math.tan(dip) * overlapOf(lower, upper, 1))));
      else shifts.push(along([below[0], below[1], elevation], right, 2 + overlapOf(lower, upper, 0)));
    });
    const corners = (wanted.length ? wanted : rooms).flatMap((room) => room.floor.flatMap((corner) => [0, topOf(room)].map((z) => along([...corner, z], shifts[room.storey], 1))));
    const [{ middle, size }, heights] = [boundsOf(corners), boundsOf(corners.map((corner) => corner.slice(1)))];
    const view = { heading, dip, shifts, target: [...middle, heights.middle[1]], away: AWAY * Math.hypot(...size, heights.size[1]) * (how === "on" ? 1 : 2) };
    const { lens } = Object.assign(this, view, { frame: undefined });
    return { ...view, frame: new Frame(corners.map((corner) => lens.pixelOf(corner)), this.element) };
  }

  paint() {
    if (!this.labels) return;
    const size = String([this.element.clientWidth, this.element.clientHeight]);
    if (!this.frame || size !== this.size) this.fit();
    this.size = size;
    const { lens } = this;
    this.clay.paint(lens, this.shown, this.away / 4);
    const pixelOf = (storey, point) => lens.pixelOf(along(point, this.shifts[storey], 1));
    const titles = this.titles.map(({ element, storey, corners }) => {
      const [x, y] = least(corners.map((corner) => pixelOf(storey, [...corner, 0])), (pixel) => -pixel[1]);
      return { element, pixel: [x, y + 16] };
    });
    const names = this.labels.map(({ element, room, side }) => {
      const width = (side * lens.focal) / this.away;
      return { element, pixel: pixelOf(room.storey, [...room.middle, 0.5]), space: [width, width] };
    });
    placeLabels([...titles, ...names]);
  }

  enter(storey, point) {
    const stop = stopNear(storey, point);
    if (stop) this.page.go(stop);
  }

  drag([x, y]) {
    if (this.frame) Object.assign(this, { heading: this.heading + x / 170, dip: clamp(this.dip + y / 220, 0.1, Math.PI / 2) });
    this.repaint();
  }

  pan(shift) {
    this.frame?.pan(shift);
    this.repaint();
  }

  zoom(factor, pixel) {
    this.frame?.zoom(factor, pixel);
    this.repaint();
  }

  tap(pixel) {
    if (!this.frame) return;
    const { lens } = this;
    const ray = lens.rayAt(pixel);
    const pointIn = ({ storey }) => along(minus(lens.eye, this.shifts[storey]), ray, (this.shifts[storey][2] - lens.eye[2]) / ray[2]);
    const room = least(this.labels.map((label) => label.room).filter((each) => holds(each, pointIn(each))), (each) => -each.storey);
    if (room) this.enter(room.storey, pointIn(room));
  }
}

/** How far the lower storey reaches past the start of the upper, along an axis: to the right, or away from the eye. */
function overlapOf(lower, upper, axis) {
  const inLine = (a) => upper.filter((b) => Math.abs(a[1 - axis] - b[1 - axis]) < 4);
  return Math.max(0, ...lower.map((a) => a[axis] - (least(inLine(a), (b) => b[axis]) ?? a)[axis]));
}
