// Draws the clean model in plain colours, with its walls cut away where they would hide the rooms.

import { html } from "../viewer/dom.js";
import { boundsOf } from "../viewer/walls.js";
import { rooms, storeys } from "./home.js";
import { Painter } from "./painter.js";

const SHADOW = 512; // pixels across a storey

const VERTEX = `
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 normal;
uniform vec3 shift;
out vec3 place, facing;
void main() {
  place = corner;
  facing = normal;
  gl_Position = projected(corner + shift);
}`;

const FRAGMENT = `
in vec3 place, facing;
out vec4 paint;
uniform vec4 colour;
uniform vec3 ground;
uniform float cut, hatched;
uniform sampler2D shadows;
void main() {
  float shadow = texture(shadows, (place.xy - ground.xy) / ground.z).a;
  float stripe = smoothstep(0.42, 0.58, 2.0 * abs(fract(2.0 * (place.x + place.y)) - 0.5));
  if (place.z > cut) discard;
  float side = dot(facing.xy, axes[0].xy), light = 0.86 - 0.11 * side + 0.14 * facing.z;
  if (facing.z > 0.5) light *= place.z < 0.01 && place.z > -0.01 ? 1.0 - 0.36 * shadow : 1.0;
  else light *= place.z < 0.0 ? 0.9 : 0.92 + 0.1 * smoothstep(0.0, 1.2, place.z);
  paint = vec4(mix(colour.rgb, vec3(1), 0.45 * hatched * stripe) * light, colour.a);
}`;

export class Clay extends Painter {
  constructor(canvas, model) {
    super(canvas, VERTEX, FRAGMENT, {});
    if (!this.gl) return;
    const drawn = model.parts.filter(({ role, colour }) => role !== "veil" && (role !== "ceiling" || colour[3] < 1));
    const shapeOf = ({ faces }) => this.shape(faces.flatMap((face) => face.corners.flat()), faces.flatMap(({ normal }) => [normal, normal, normal].flat()));
    this.parts = drawn.map((part) => ({ ...part, shape: shapeOf(part) })).sort((a, b) => b.colour[3] - a.colour[3]);
    this.cut = model.cut;
    this.grounds = storeys.map((_, storey) => this.groundOf(storey));
    this.gl.enable(this.gl.DEPTH_TEST);
    this.gl.enable(this.gl.BLEND);
  }

  /** The soft shadows that a storey's walls and fixtures leave on its floor. */
  groundOf(storey) {
    const { middle, size } = boundsOf(rooms.flatMap((room) => (room.storey === storey ? room.floor : [])));
    const side = Math.max(...size, 0) + 2;
    const [scale, corner] = [SHADOW / side, middle.map((value) => value - side / 2)];
    const context = html("canvas", { width: SHADOW, height: SHADOW }).getContext("2d", { willReadFrequently: true });
    Object.assign(context, { shadowColor: "black", shadowBlur: 0.45 * scale });
    context.setTransform(scale, 0, 0, scale, -corner[0] * scale, -corner[1] * scale);
    for (const name of ["walls", "fixtures"]) context.fill(new Path2D(storeys[storey].layers.map((each) => each[name]).join("")));
    return { ground: [...corner, side], texture: this.texture(context.canvas) };
  }

  /** Each storey is { shift, whole, loose }, or undefined to leave it out. `loose` is whether those rooms show. */
  paint(lens, shown, near) {
    if (!this.gl) return;
    this.begin(lens, near);
    const [x, y] = [-lens.axes[0][1], lens.axes[0][0]];
    for (const { storey, loose, role, out, colour, hatched, shape } of this.parts) {
      const how = shown[storey];
      if (!how || (loose && !how.loose)) continue;
      const stands = how.whole || out[0] * x + out[1] * y > 0.2;
      if (stands && role === "cap") continue;
      const cut = stands || !["wall", "door", "window"].includes(role) ? 1e9 : this.cut - 0.001;
      this.gl.depthMask(colour[3] === 1);
      this.bind("shadows", this.grounds[storey].texture);
      const opacity = colour[3] * (role === "ceiling" && !how.whole ? 0.4 : 1);
      this.set({ colour: [...colour.slice(0, 3), opacity], hatched: Number(hatched), shift: how.shift, cut, ground: this.grounds[storey].ground });
      this.draw(shape);
    }
  }
}
