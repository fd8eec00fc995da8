// A level photo, laid flat. Longitude is the plan's: 0 along +y, and clockwise from above.

import { fitCanvas } from "../../viewer/dom.js";
import { clamp, longitudeOf, mix, norm, subtract, wrap } from "../../viewer/vectors.js";

const ROUND = 2 * Math.PI;
const text = ([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`;

export class Panorama {
  /** `eye` is the camera's [x, y, z], and `heading` the counter-clockwise turn from the photo to the plan. */
  constructor(canvas) {
    Object.assign(this, {
      canvas,
      image: null,
      eye: [0, 0, 1.5],
      heading: 0,
      width: 0,
      height: 0,
      longitude: 0,
      latitude: 0,
      scale: 1,
    });
  }

  /** `scale` is in pixels a radian. */
  look({ longitude = this.longitude, latitude = this.latitude, scale = this.scale }) {
    this.scale = clamp(scale, Math.min(this.width / ROUND, this.height / Math.PI), 2000);
    const slack = Math.max(Math.PI / 2 - this.height / 2 / this.scale, 0);
    Object.assign(this, { longitude, latitude: clamp(latitude, -slack, slack) });
  }

  /** So that the floor and a ceiling both show at some distance, and at least `across` radians. */
  frame(longitude, distance, ceiling, across) {
    const [top, bottom] = [Math.atan2(ceiling - this.eye[2], distance) + 0.14, Math.atan2(-this.eye[2], distance) - 0.14];
    this.look({ longitude, latitude: (top + bottom) / 2, scale: Math.min(this.width / across, this.height / (top - bottom)) });
  }

  pan([x, y]) {
    this.look({ longitude: this.longitude - x / this.scale, latitude: this.latitude + y / this.scale });
  }

  zoom(factor, pixel) {
    const [before, { longitude, latitude }] = [this.anglesAt(pixel), this];
    this.look({ scale: this.scale * factor });
    const drift = subtract(before, this.anglesAt(pixel));
    this.look({ longitude: longitude + drift[0], latitude: latitude + drift[1] });
  }

  /** Only when it would differ. */
  paint() {
    const { image, width, height, scale } = this;
    const state = [image, width, height, scale, this.latitude, this.longitude + this.heading];
    if (state.every((value, index) => value === this.painted?.[index])) return;
    this.painted = state;
    fitCanvas(this.canvas, devicePixelRatio);
    const [context, round] = [this.canvas.getContext("2d"), ROUND * scale];
    context.reset();
    if (!image) return;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.rect((width - round) / 2, 0, round, height);
    context.clip();
    const [seam, top] = this.pixelAt(Math.PI - this.heading, Math.PI / 2);
    context.drawImage(image, seam - round, top, round + 1, round / 2);
    context.drawImage(image, seam, top, round, round / 2);
  }

  pixelAt(longitude, latitude) {
    return [
      this.width / 2 + wrap(longitude - this.longitude) * this.scale,
      this.height / 2 - (latitude - this.latitude) * this.scale,
    ];
  }

  anglesAt([x, y]) {
    return [this.longitude + (x - this.width / 2) / this.scale, this.latitude - (y - this.height / 2) / this.scale];
  }

  /** Of a place [x, y, z] in the plan. */
  pixelOf(place) {
    const way = subtract(place, this.eye);
    return this.pixelAt(longitudeOf(way), Math.atan2(place[2] - this.eye[2], norm(way)));
  }

  /** SVG path data for the straight lines through some places, which the photo bends. */
  trace(places) {
    const between = (from, to, depth) => {
      const [start, end] = [this.pixelOf(from), this.pixelOf(to)];
      if (Math.abs(end[0] - start[0]) < 10) return `L${text(end)}`;
      if (depth > 10) return `M${text(end)}`; // it crosses the seam
      const middle = mix(from, to, 0.5);
      return between(from, middle, depth + 1) + between(middle, to, depth + 1);
    };
    return `M${text(this.pixelOf(places[0]))}${places
      .slice(1)
      .map((to, i) => between(places[i], to, 0))
      .join("")}`;
  }
}
