// Draws a photo in perspective. On the way between two, it throws both on the model from where each was taken.

import { blobOf } from "./blocks.js";
import { Painter } from "./painter.js";

const KEPT = 3; // photos in the graphics card's memory, of which a phone has little
const BACKDROP = 5; // metres away, wherever the model has nothing

const VERTEX = `
layout(location = 0) in vec3 corner;
uniform float backdrop;
out vec3 place;
void main() {
  place = backdrop > 0.0 ? eye + backdrop * (axes * vec3(corner.xy / focal, 1)) : corner;
  gl_Position = backdrop > 0.0 ? vec4(corner.xy, 0, 1) : projected(place);
}`;

const FRAGMENT = `
in vec3 place;
out vec4 paint;
uniform sampler2D photo, nextPhoto;
uniform vec3 camera, nextCamera;
uniform mat3 toPhoto, toNextPhoto;
uniform float blend;
vec2 spot(vec3 ray) {
  return 0.5 + vec2(atan(ray.x, ray.y) / 6.2831853, -atan(ray.z, length(ray.xy)) / 3.1415927);
}
vec4 tap(float x, float y) { return textureLod(photo, vec2(x, y), 0.0); }
// Catmull-Rom from five bilinear samples, as photos are mostly shown enlarged.
vec3 sharp(vec2 at) {
  vec2 size = vec2(textureSize(photo, 0)), texel = floor(at * size - 0.5) + 0.5, f = at * size - texel;
  vec2 before = f * (f * (1.0 - 0.5 * f) - 0.5), after = 0.5 * f * f * (f - 1.0), middle = 1.0 - before - after;
  vec2 a = (texel - 1.0) / size, b = (texel + f * (0.5 + f * (2.0 - 1.5 * f)) / middle) / size, c = (texel + 2.0) / size;
  vec4 sum = middle.y * (before.x * tap(a.x, b.y) + middle.x * tap(b.x, b.y) + after.x * tap(c.x, b.y))
    + middle.x * (before.y * tap(b.x, a.y) + after.y * tap(b.x, c.y));
  return sum.rgb / sum.a;
}
void main() {
  vec2 at = spot(toPhoto * (place - camera));
  if (blend < 0.0) paint = vec4(sharp(at), 1);
  else paint = mix(tap(at.x, at.y), textureLod(nextPhoto, spot(toNextPhoto * (place - nextCamera)), 0.0), blend);
}`;

export class Sphere extends Painter {
  constructor(canvas) {
    super(canvas, VERTEX, FRAGMENT, { alpha: false, antialias: false });
    Object.assign(this, { photos: new Map(), shells: new Map(), screen: this.gl && this.shape([-1, -1, 0, 3, -1, 0, -1, 3, 0]) });
  }

  /** A stop's photo, ready to draw. That of `shown` stays so. */
  load(stop, shown) {
    const { gl, photos } = this;
    const photo = photos.get(stop) ?? this.decode(stop);
    photos.delete(stop);
    photos.set(stop, photo);
    for (const old of [...photos.keys()].filter((each) => each !== shown).slice(0, 1 - KEPT)) {
      photos.get(old).then((texture) => gl?.deleteTexture(texture), () => {});
      photos.delete(old);
    }
    return photo;
  }

  async decode(stop) {
    if (!this.gl) return;
    const [blob, most] = [await blobOf(stop.index), this.gl.getParameter(this.gl.MAX_TEXTURE_SIZE)];
    let image = await createImageBitmap(blob);
    if (image.width > most) image = await createImageBitmap(image, { resizeWidth: most, resizeHeight: most / 2, resizeQuality: "high" });
    const texture = this.texture(image);
    image.close();
    return texture;
  }

  /** `shown` is { stop, photo }. So is `walk`, with the `model` and a `blend` from 0 to 1. */
  paint(lens, shown, walk) {
    const { gl } = this;
    if (!gl) return;
    this.begin(lens, 0.02);
    this.bind("photo", shown.photo);
    this.bind("nextPhoto", (walk ?? shown).photo, 1);
    this.set({ camera: shown.stop.position, toPhoto: shown.stop.turn, blend: walk?.blend ?? -1, backdrop: BACKDROP });
    if (walk) this.set({ nextCamera: walk.stop.position, toNextPhoto: walk.stop.turn });
    gl.disable(gl.DEPTH_TEST);
    this.draw(this.screen);
    if (!walk) return;
    gl.enable(gl.DEPTH_TEST);
    this.set({ backdrop: 0 });
    this.draw(this.shellOf(walk.model, walk.stop.room.storey));
  }

  shellOf(model, storey) {
    if (!this.shells.has(storey)) {
      const parts = model.parts.filter((part) => part.storey === storey && !["veil", "cap", "fixture"].includes(part.role));
      this.shells.set(storey, this.shape(parts.flatMap((part) => part.faces.flatMap((face) => face.corners.flat()))));
    }
    return this.shells.get(storey);
  }
}
