// The marks on the floor and in doors that lead to other photos.

import { html, svg } from "../viewer/dom.js";
import { clamp, longitudeOf, norm, subtract, wrap } from "../viewer/vectors.js";
import { least, storeys } from "./home.js";
import { apart } from "./lens.js";

const RING = 0.42; // metres across
const SIGN_HEIGHT = 1.05;
const SIGN_SPAN = 0.2; // radians, with its name
const AIM = 0.4; // radians to either side of a mark, within which a tap anywhere follows it

export class Marks {
  constructor(element, look) {
    Object.assign(this, { element, look, marks: [] });
  }

  show(stop) {
    if (this.element.contains(document.activeElement)) this.look.element.focus();
    this.marks = stop.marks.map((mark) => this.made(stop, mark)).sort((a, b) => a.distance - b.distance);
    this.spread(stop.position[2]);
    this.element.replaceChildren(...this.marks.slice().sort((a, b) => a.bearing - b.bearing).map((mark) => mark.button));
  }

  /** Signs that would cover each other go one above the other. */
  spread(height) {
    const placed = [];
    for (const sign of this.marks.filter((mark) => !mark.ring)) {
      const own = Math.max(Math.atan2(SIGN_HEIGHT - height, sign.distance), -0.3);
      const clear = (pitch) => placed.every((other) => Math.abs(wrap(other.bearing - sign.bearing)) > SIGN_SPAN || Math.abs(other.pitch - pitch) > 0.9 * SIGN_SPAN);
      const pitch = [0, 1, -1, 2].map((step) => own + step * SIGN_SPAN).find(clear) ?? own;
      sign.point[2] = height + sign.distance * Math.tan(pitch);
      placed.push({ bearing: sign.bearing, pitch });
    }
  }

  made(stop, mark) {
    const [{ kind, to }, way] = [mark, subtract(mark.at, stop.position)];
    const [ring, stairs] = [["floor", "corner"].includes(kind), ["up", "down"].includes(kind)];
    const name = stairs ? storeys[to.room.storey].name : to.name;
    const said = stairs ? `Go ${kind} to ${name}` : to.room === stop.room && name === stop.name ? `Move in ${name}` : `Go to ${name}`;
    const icon = ring ? [] : [svg("svg", {}, svg("use", { href: `#icon-${kind}` }))];
    const attributes = { class: `mark ${ring ? "ring" : "sign"}`, "aria-label": said };
    const button = html("button", attributes, html("i", {}, ...icon), html("span", {}, ring && name === stop.name ? "" : name));
    const made = { ...mark, button, ring, point: [...mark.at, ring ? 0 : SIGN_HEIGHT], bearing: longitudeOf(way), distance: norm(way) };
    button.addEventListener("click", () => this.look.page.go(to, mark));
    button.addEventListener("focus", () => {
      if (!button.matches(":focus-visible") || !button.matches(".away")) return;
      this.look.face({ heading: made.bearing, pitch: Math.atan2(made.point[2] - stop.position[2], made.distance) * 0.7 });
    });
    return made;
  }

  paint(lens) {
    const named = [];
    for (const { button, point, ring } of this.marks) {
      const pixel = lens.pixelOf(point);
      if (button.classList.toggle("away", !lens.shows(pixel, 20))) continue;
      const crowded = named.some(([x, y]) => Math.abs(x - pixel[0]) < 80 && Math.abs(y - pixel[1]) < 30);
      if (!button.classList.toggle("quiet", crowded) && button.textContent) named.push(pixel);
      button.style.transform = `translate(${pixel[0]}px, ${pixel[1]}px)`;
      button.style.setProperty("--size", `${ring ? clamp((lens.focal * RING) / lens.depthOf(point), 26, 96) : 44}px`);
      button.style.setProperty("--squash", Math.max(lens.eye[2] / apart(lens.eye, point), 0.36));
    }
  }

  /** The mark that lies most nearly that way, and of several the one nearest to the floor that is pointed at, or else to here. */
  aimedAt(pixel) {
    const { lens } = this.look;
    const ray = lens.rayAt(pixel);
    const reach = ray[2] < -0.2 ? (-lens.eye[2] * norm(ray)) / ray[2] : 0;
    const off = (mark) => Math.abs(wrap(mark.bearing - longitudeOf(ray)));
    const choices = this.marks.filter((mark) => off(mark) < AIM && ray[2] < 0.4 * norm(ray));
    return least(choices, (mark) => off(mark) + 0.05 * Math.abs(mark.distance - reach));
  }

  tap(pixel) {
    const mark = this.aimedAt(pixel);
    if (mark) this.look.page.go(mark.to, mark);
  }

  hover(pixel) {
    const aimed = pixel && this.aimedAt(pixel);
    for (const mark of this.marks) mark.button.classList.toggle("aimed", mark === aimed);
  }
}
