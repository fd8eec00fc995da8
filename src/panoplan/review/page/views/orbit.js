// Rooms in 3D, with the near walls cut away. Drag to orbit, and scroll to zoom.

import { fitCanvas, html } from "../../viewer/dom.js";
import { followPointers } from "./pointers.js";
import { Projector } from "./projector.js";
import { frames, rims, seenFrom, shell } from "./surfaces.js";
import { clamp } from "../../viewer/vectors.js";
import { boundsOf } from "../../viewer/walls.js";

const LENS = 3.2; // the focal length, in half heights of the picture

export class Orbit {
  constructor(element) {
    this.canvas = html("canvas");
    const gl = this.canvas.getContext("webgl2", { antialias: false, preserveDrawingBuffer: true });
    element.prepend(
      gl ? this.canvas : html("p", { class: "absent" }, "The 3D view needs WebGL 2, which is off in this browser."),
    );
    this.projector = gl && new Projector(gl);
    const style = getComputedStyle(element);
    this.colourOf = (name) => style.getPropertyValue(`--${name}`);
    Object.assign(this, { rooms: [], cameras: [] });
    this.reset();
    followPointers(this.canvas, this);
    new ResizeObserver(() => this.turn({})).observe(element);
  }

  /** Each camera is { position, room, image }, where `room` is an index and `image` a level photo. */
  show(rooms, cameras) {
    const gone = this.cameras.filter((earlier) => !cameras.some((camera) => camera.image === earlier.image));
    gone.forEach((camera) => this.projector?.forget(camera.image));
    this.turn({ rooms, cameras });
  }

  reset() {
    this.turn({ heading: 0.55, dip: 0.68, nearness: 1 });
  }

  /** Stand back far enough to see all of these rooms. */
  fit(rooms) {
    const { middle, size } = boundsOf(rooms.flatMap((room) => room.walls.map((wall) => wall.corner)));
    const height = Math.max(...rooms.map((room) => room.ceiling_height));
    this.turn({ target: [...middle, height * 0.38], radius: Math.hypot(...size, height) / 2 });
  }

  press() {
    return {};
  }

  pan([x, y]) {
    this.turn({ heading: this.heading + x / 120, dip: clamp(this.dip + y / 160, 0.05, Math.PI / 2) });
  }

  zoom(factor) {
    this.turn({ nearness: clamp(this.nearness * factor, 0.5, 8) });
  }

  turn(changes) {
    Object.assign(this, changes);
    this.waiting ||= requestAnimationFrame(() => this.paint());
  }

  paint() {
    this.waiting = 0;
    const { projector, canvas, rooms } = this;
    if (!projector || !this.target) return;
    fitCanvas(canvas, Math.max(devicePixelRatio, 2));
    const [sine, cosine, fall, level] = [Math.sin(this.heading), Math.cos(this.heading), Math.sin(this.dip), Math.cos(this.dip)];
    const forward = [sine * level, cosine * level, -fall];
    const axes = [[cosine, -sine, 0], [sine * fall, cosine * fall, level], forward];
    const away = this.radius * LENS * 1.1;
    const eye = this.target.map((value, axis) => value - forward[axis] * away);
    const focal = LENS * this.nearness * Math.min(canvas.width, canvas.height);
    projector.begin(eye, axes, [focal / canvas.width, focal / canvas.height], 4 * away);
    projector.fill(rooms.flatMap(shell), this.colourOf("unseen"), 1);
    for (const { position, room, image } of this.cameras) projector.project(seenFrom(rooms[room], position), image, position);
    projector.fill(
      rooms.flatMap((room) => rims(room, eye)),
      this.colourOf("ink"),
      -1,
    );
    for (const kind of ["door", "window", "opening"]) {
      projector.fill(
        rooms.flatMap((room) => frames(room, kind)),
        this.colourOf(kind),
        -1,
      );
    }
  }
}
