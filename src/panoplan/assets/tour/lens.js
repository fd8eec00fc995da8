// A perspective view. Points are [x, y, z] with z up, a heading grows clockwise from +y, and pixels are the page's.

import { mix } from "../viewer/vectors.js";

const NEAR = 0.05;

export const minus = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const inner = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const outer = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const apart = (a, b) => Math.hypot(...minus(a, b));
export const along = (start, direction, times) => start.map((value, axis) => value + times * direction[axis]);

/** Unit vectors: right, up and forward. */
export function axesOf(heading, pitch) {
  const [sine, cosine, rise, level] = [Math.sin(heading), Math.cos(heading), Math.sin(pitch), Math.cos(pitch)];
  return [[cosine, -sine, 0], [-sine * rise, -cosine * rise, level], [sine * level, cosine * level, rise]];
}

export class Lens {
  /** `centre` is the pixel that lies straight ahead. */
  constructor(eye, axes, focal, size, centre = size.map((side) => side / 2)) {
    Object.assign(this, { eye, axes, focal, size, centre });
  }

  depthOf(point) {
    return inner(minus(point, this.eye), this.axes[2]);
  }

  /** Undefined for a point that is behind it. */
  pixelOf(point) {
    const [right, up, depth] = this.axes.map((axis) => inner(minus(point, this.eye), axis));
    if (depth > NEAR / 2) return [this.centre[0] + (this.focal * right) / depth, this.centre[1] - (this.focal * up) / depth];
  }

  shows(pixel, margin = 0) {
    return Boolean(pixel?.every((value, axis) => value > -margin && value < this.size[axis] + margin));
  }

  rayAt([x, y]) {
    const [right, up, forward] = this.axes;
    return along(along(forward, right, (x - this.centre[0]) / this.focal), up, (this.centre[1] - y) / this.focal);
  }

  /** The pixels at the ends of as much of a line as is ahead. */
  segment(from, to) {
    const [near, far] = [from, to].map((point) => this.depthOf(point) - NEAR);
    if (near < 0 && far < 0) return [];
    const cut = mix(from, to, near / (near - far));
    return [near < 0 ? cut : from, far < 0 ? cut : to].map((point) => this.pixelOf(point));
  }

  /** As SVG path data. */
  trace(lines) {
    return lines.map((line) => this.segment(...line).map((pixel, end) => "ML"[end] + pixel.map((value) => value.toFixed(1))).join("")).join("");
  }
}
