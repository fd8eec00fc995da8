// Rooms' names over the plan or the model. Where they would collide, the later ones say less, or nothing.

import { html } from "../viewer/dom.js";
import { least } from "./home.js";

const NUDGES = [0, -6, 6, -12, 12, -18, 18, -24, 24, -32, 32]; // pixels

export function labelOf(room, tag = "div") {
  const lines = { b: room.name, small: room.size, em: room.note };
  return html(tag, { class: "label" }, ...Object.entries(lines).filter(([, text]) => text).map(([name, text]) => html(name, {}, text)));
}

const sizes = new WeakMap();

/** With its size, and without. */
function sizesOf(element) {
  if (!sizes.get(element)?.[0][0]) {
    sizes.set(element, [false, true].map((brief) => (element.classList.toggle("brief", brief), [element.offsetWidth, element.offsetHeight])));
  }
  return sizes.get(element);
}

/**
 * Each is { element, pixel, space }, where `space` is the most width and height that it may take.
 * Within that, it moves up or down to keep clear of the pixels in `dots`.
 */
export function placeLabels(labels, dots = []) {
  const taken = [];
  const meets = (a) => (b) => [0, 1].every((axis) => 2 * Math.abs(a.pixel[axis] - b.pixel[axis]) < a.size[axis] + b.size[axis]);
  const covers = (place) => dots.filter((pixel) => meets(place)({ pixel, size: [10, 10] })).length;
  for (const { element, pixel, space = [Infinity, Infinity] } of labels) {
    const places = sizesOf(element).flatMap((size, brief) => {
      if (!pixel || size.some((side, axis) => side > space[axis] * (brief ? 1.4 : 1))) return [];
      const nudges = NUDGES.filter((by) => !by || (dots.length && 2 * Math.abs(by) + size[1] < space[1]));
      return nudges.map((by) => ({ pixel: [pixel[0], pixel[1] + by], size, brief, cost: 100 * brief + Math.abs(by) }));
    });
    const place = least(places.filter((each) => !taken.some(meets(each))), (each) => each.cost + 60 * covers(each));
    const at = place?.pixel ?? pixel;
    element.classList.toggle("brief", place?.brief !== 0);
    if (!element.classList.toggle("away", !place)) taken.push(place);
    if (at) element.style.transform = `translate(${Math.round(at[0])}px, ${Math.round(at[1])}px)`;
  }
}
