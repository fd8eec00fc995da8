// Looking round in a photo, and going to the next.

import { byId } from "../viewer/dom.js";
import { clamp, longitudeOf, mix, wrap } from "../viewer/vectors.js";
import { animate, calm, listen, painting } from "./gestures.js";
import { apart, axesOf, Lens } from "./lens.js";
import { Marks } from "./marks.js";
import { loadModel } from "./model.js";
import { Outlines } from "./outlines.js";
import { Ruler } from "./ruler.js";
import { Sphere } from "./sphere.js";

const PITCH = -0.14; // a little down, so that the floor and its marks are in view
const FOCAL = 0.58; // over the root of the view's area, which suits a screen of any shape
const LEAST_FOCAL = 0.41; // over its longer side: about 100°

export class Look {
  /** `page` has go(stop, mark), say(text) and looked(). */
  constructor(element, page) {
    Object.assign(this, { element, page, heading: 0, pitch: PITCH, magnified: 1 });
    this.sphere = new Sphere(byId("sphere"));
    this.marks = new Marks(byId("marks"), this);
    this.outlines = new Outlines(byId("outlines"));
    this.repaint = painting(element, () => this.paint());
    this.ruler = new Ruler(byId("ruler"), this);
    this.gestures = listen(element, this);
  }

  get stop() {
    return this.shown?.stop;
  }

  get lens() {
    const size = [this.element.clientWidth, this.element.clientHeight];
    const focal = Math.max(FOCAL * Math.sqrt(size[0] * size[1]), LEAST_FOCAL * Math.max(...size)) * this.magnified;
    return new Lens(this.walk?.eye ?? this.stop?.position, axesOf(this.heading, this.pitch), focal, size);
  }

  /** Walks there by a `mark` that is on this storey. Otherwise it fades to the `view`, or to the stop's best. */
  async go(stop, mark, view) {
    const slow = setTimeout(this.page.say, 600, "Loading…");
    const photo = await this.sphere.load(stop, this.stop).finally(() => clearTimeout(slow));
    if (mark && !["up", "down"].includes(mark.kind) && !calm.matches) await this.walkTo({ stop, photo }, mark);
    else if (this.shown && this.element.clientWidth) this.fade();
    this.shown = { stop, photo };
    if (!mark || ["up", "down"].includes(mark.kind)) this.face({ heading: stop.heading, pitch: PITCH, magnified: 1, ...view });
    this.marks.show(stop);
    this.outlines.show(stop);
    this.ruler.show(stop);
    this.walk = undefined;
    this.element.classList.remove("walking");
    if (this.element.clientWidth) this.paint();
  }

  async walkTo(next, mark) {
    const [model, from, to, magnified] = [await loadModel(), this.stop.position, next.stop.position, this.magnified];
    const points = [from, ...mark.via.map((point) => [...point, (from[2] + to[2]) / 2]), to];
    const legs = points.slice(1).map((point, leg) => apart(points[leg], point));
    const length = legs.reduce((sum, leg) => sum + leg);
    const pointAt = (gone) => legs.reduce((at, leg, i) => ((gone -= leg) > -leg && leg ? mix(points[i], points[i + 1], Math.min(1 + gone / leg, 1)) : at), from);
    const change = mark.via.length ? clamp(legs[0] / length - 0.1, 0.25, 0.75) : 0.5;
    this.element.classList.add("walking");
    await animate(clamp(500 + 130 * length, 600, 1400), (share) => {
      const eye = mix(pointAt(length * share ** 1.15), pointAt(length * (1 - (1 - share) ** 1.15)), 0.5); // rounds the bends
      this.walk = { ...next, model, eye, blend: clamp((share - change) / 0.5 + 0.5, 0, 1) };
      this.magnified = magnified + (Math.min(magnified, 1) - magnified) * share;
      this.repaint();
    });
  }

  fade() {
    const [fading, { width, height }] = [byId("fading"), byId("sphere")];
    this.paint();
    Object.assign(fading, { width, height, hidden: false }).getContext("2d").drawImage(byId("sphere"), 0, 0);
    fading.getAnimations().forEach((earlier) => earlier.cancel());
    const gone = { opacity: 0, scale: calm.matches ? 1 : 1.08 };
    fading.animate([{}, gone], { duration: 400, easing: "ease-in-out", fill: "forwards" }).onfinish = () => (fading.hidden = true);
  }

  face(view) {
    this.gestures.stop();
    this.turn(view);
  }

  turn({ heading = this.heading, pitch = this.pitch, magnified = this.magnified }) {
    Object.assign(this, { heading: wrap(heading), pitch: clamp(pitch, -1.45, 1.45), magnified: clamp(magnified, 0.7, 4) });
    this.repaint();
  }

  paint() {
    if (!this.shown) return;
    const { lens } = this;
    this.sphere.paint(lens, this.shown, this.walk);
    if (!this.walk) for (const layer of [this.marks, this.outlines, this.ruler]) layer.paint(lens);
    this.page.looked(lens);
  }

  drag([x, y]) {
    const { focal } = this.lens;
    this.turn({ heading: this.heading - x / focal, pitch: this.pitch + y / focal });
  }

  /** What is under the pixel stays there. */
  zoom(factor, pixel) {
    const anglesOf = (ray) => [longitudeOf(ray), Math.atan2(ray[2], Math.hypot(ray[0], ray[1]))];
    const before = anglesOf(this.lens.rayAt(pixel));
    this.turn({ magnified: this.magnified * factor });
    const after = anglesOf(this.lens.rayAt(pixel));
    this.turn({ heading: this.heading + before[0] - after[0], pitch: this.pitch + before[1] - after[1] });
  }

  get tool() {
    return !this.shown || this.walk ? undefined : this.ruler.on ? this.ruler : this.marks;
  }

  tap(pixel) {
    this.tool?.tap(pixel);
  }

  hover(pixel) {
    this.tool?.hover(pixel);
  }

  grab(pixel) {
    return this.tool?.grab?.(pixel);
  }
}
