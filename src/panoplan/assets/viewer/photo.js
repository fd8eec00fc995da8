// A level photo whose centre looks along +y, with a room's walls over it. Drag to look round, and scroll to zoom.

import { fitCanvas, html, onDrag, onWheel, svg } from "./dom.js";
import { lengthText, roughly } from "./figures.js";
import { clamp, longitudeOf, mix, norm, wrap } from "./vectors.js";
import { frameOf, linesOf, meet, pointOn, stretchesInView } from "./walls.js";

export const MOST_UPRIGHTS = 24; // a room with more corners is an outline, and an upright at each would hide the photo

const point = ([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`;

export class PhotoView {
  constructor(element) {
    this.element = element;
    this.canvas = html("canvas");
    this.overlay = svg("svg");
    element.prepend(this.canvas, this.overlay);
    Object.assign(this, { longitude: 0, latitude: 0, zoom: 1, reach: 1 });
    onDrag(this.overlay, (pixel, event) => this.beginDrag(pixel, event));
    onWheel(this.overlay, (factor, pixel) => this.zoomAt(factor, pixel));
    new ResizeObserver(() => this.look()).observe(element);
  }

  setImage(image) {
    this.image = image;
    this.look();
  }

  show(room, units) {
    Object.assign(this, { room, units });
    this.overlay.replaceChildren(...this.marks(linesOf(room)));
  }

  /** Zoom out to the whole room, facing `longitude`. */
  frame(room, longitude) {
    const nearest = Math.min(...room.walls.map((wall) => norm(wall.corner)));
    const top = Math.max(Math.atan2(room.ceiling_height - room.camera_height, nearest), 0.7);
    const bottom = Math.min(Math.atan2(-room.camera_height, nearest), -0.85);
    Object.assign(this, { room, longitude, latitude: (top + bottom) / 2, reach: (top - bottom) / 2 + 0.08, zoom: 1 });
    this.look();
  }

  look() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!height) return;
    const scale = Math.min(width / (2 * Math.PI), height / (2 * this.reach)) * this.zoom; // pixels a radian
    const slack = Math.max(Math.PI / 2 - height / 2 / scale, 0);
    Object.assign(this, { width, height, scale, latitude: clamp(this.latitude, -slack, slack) });
    this.paint();
    if (this.units) this.show(this.room, this.units);
  }

  paint() {
    fitCanvas(this.canvas, devicePixelRatio);
    const [context, round] = [this.canvas.getContext("2d"), 2 * Math.PI * this.scale];
    context.reset();
    if (!this.image) return;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.rect((this.width - round) / 2, 0, round, this.height);
    context.clip();
    const [seam, top] = this.pixelAt(Math.PI, Math.PI / 2);
    context.drawImage(this.image, seam - round, top, round + 1, round / 2);
    context.drawImage(this.image, seam, top, round, round / 2);
  }

  pixelAt(longitude, latitude) {
    const x = this.width / 2 + wrap(longitude - this.longitude) * this.scale;
    return [x, this.height / 2 - (latitude - this.latitude) * this.scale];
  }

  anglesAt([x, y]) {
    return [this.longitude + (x - this.width / 2) / this.scale, this.latitude - (y - this.height / 2) / this.scale];
  }

  /** Of a place [distance along a wall, height]. */
  pixelOn(line, [distance, height]) {
    const point = pointOn(line, distance);
    return this.pixelAt(longitudeOf(point), Math.atan2(height - this.room.camera_height, norm(point)));
  }

  /** SVG path data for the straight lines through some places on a wall, which the photo bends. */
  trace(line, ...places) {
    const between = (from, to, depth) => {
      const [start, end] = [this.pixelOn(line, from), this.pixelOn(line, to)];
      const across = Math.abs(end[0] - start[0]);
      if (across < 6) return `L${point(end)}`;
      if (depth > 12) return `M${point(end)}`; // it crosses the seam
      const middle = mix(from, to, 0.5);
      return between(from, middle, depth + 1) + between(middle, to, depth + 1);
    };
    return `M${point(this.pixelOn(line, places[0]))}${places.slice(1).map((to, i) => between(places[i], to, 0)).join("")}`;
  }

  marks(lines) {
    const [top, inView] = [this.room.ceiling_height, stretchesInView(lines)];
    const path = (name, d) => svg("path", { class: name, d });
    const edges = (line, [from, to]) => [0, top].map((z) => this.trace(line, [from, z], [to, z])).join("");
    const upright = (line) => (lines.length <= MOST_UPRIGHTS ? this.trace(line, [0, 0], [0, top]) : "");
    const seen = lines.flatMap((line, wall) => inView[wall].map((s) => edges(line, s) + (s[0] < 1e-6 ? upright(line) : "")));
    const openings = lines.flatMap((line, wall) =>
      this.room.walls[wall].openings.map((o) => path(`line ${o.kind}`, this.trace(line, ...frameOf(o), frameOf(o)[0]))),
    );
    return [
      path("line behind", lines.map((line) => edges(line, [0, line.length]) + upright(line)).join("")),
      path("halo", seen.join("")),
      path("line", seen.join("")),
      ...openings,
      ...lines.flatMap((line, wall) => this.label(line, inView[wall])),
    ];
  }

  label(line, stretches) {
    if (!stretches.length) return [];
    const ends = [Math.min(...stretches.flat()), Math.max(...stretches.flat())];
    const [from, to] = ends.map((distance) => longitudeOf(pointOn(line, distance)));
    if (Math.abs(wrap(from - to)) * this.scale < 70) return [];
    const [x, y] = this.pixelOn(line, [meet(line, from + wrap(to - from) / 2).distance, this.room.ceiling_height]);
    const at = { x: x > 0 && x < this.width ? clamp(x, 32, this.width - 32) : x, y: y + 20 };
    return [svg("text", at, roughly(this.room) + lengthText(line.length, this.units))];
  }

  beginDrag() {
    const { longitude, latitude } = this;
    const move = ([x, y]) => {
      Object.assign(this, { longitude: longitude - x / this.scale, latitude: latitude + y / this.scale });
      this.look();
    };
    return { move };
  }

  zoomAt(factor, pixel) {
    const [longitude, latitude] = this.anglesAt(pixel);
    const zoom = clamp(this.zoom * factor, 1, 10);
    this.longitude = longitude + ((this.longitude - longitude) * this.zoom) / zoom;
    this.latitude = latitude + ((this.latitude - latitude) * this.zoom) / zoom;
    this.zoom = zoom;
    this.look();
  }
}
