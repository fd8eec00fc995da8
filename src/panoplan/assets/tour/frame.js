// Where a flat picture lies in a view, and how large. Its own y runs down, as a pixel's does.

import { add, clamp, subtract, times } from "../viewer/vectors.js";
import { boundsOf } from "../viewer/walls.js";

/** Of a whole view, the pixels that its controls leave free at the left, top, right and bottom. */
export const marginsOf = ({ clientWidth: width, clientHeight: height }) =>
  height < 500 ? [20, 70, 60, 90] : width < 600 ? [12, 110, 12, 160] : [60, 90, 70, 110];

export class Frame {
  /** Fits these points into an element. */
  constructor(points, element, [left, top, right, bottom] = marginsOf(element)) {
    const { middle, size } = boundsOf(points);
    const space = [element.clientWidth - left - right, element.clientHeight - top - bottom].map((side) => Math.max(side, 50));
    this.scale = this.fitted = Math.min(space[0] / size[0], space[1] / size[1]);
    this.middle = [left + space[0] / 2, top + space[1] / 2];
    this.origin = subtract(this.middle, times(middle, this.scale));
    this.bounds = { middle, size };
  }

  pixelOf(point) {
    return add(this.origin, times(point, this.scale));
  }

  /** Never so far that the picture is lost. */
  pan(shift) {
    const { middle, size } = this.bounds;
    const off = subtract(add(this.pixelOf(middle), shift), this.middle).map((by, axis) => clamp(by, (-size[axis] * this.scale) / 2, (size[axis] * this.scale) / 2));
    this.origin = subtract(add(this.middle, off), times(middle, this.scale));
  }

  zoom(factor, pixel) {
    const by = clamp(this.scale * factor, 0.7 * this.fitted, 10 * this.fitted) / this.scale;
    this.origin = add(pixel, times(subtract(this.origin, pixel), by));
    this.scale *= by;
    this.pan([0, 0]);
  }
}
