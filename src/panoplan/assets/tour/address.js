// The place, in the address: #photo=3fa2c1&heading=120&pitch=-8&zoom=1.5&view=plan, with angles in degrees.

import { stops } from "./home.js";

const DEGREE = Math.PI / 180;

let waiting;

/** Whatever it holds that makes sense. */
export function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const number = (name, unit) => parseFloat(fields.get(name)) * unit;
  const angles = Object.entries({ heading: number("heading", DEGREE), pitch: number("pitch", DEGREE), magnified: number("zoom", 1) });
  const stop = stops.find(({ id }) => id === fields.get("photo"));
  return { stop, view: fields.get("view"), facing: Object.fromEntries(angles.filter(([, value]) => stop && Number.isFinite(value))) };
}

/** Once things have come to rest, as browsers limit how often it may change. */
export function writeAddress(view, { stop, heading, pitch, magnified }) {
  const place = stop && { photo: stop.id, heading: Math.round(heading / DEGREE), pitch: Math.round(pitch / DEGREE), zoom: Number(magnified.toFixed(2)) };
  const hash = `#${new URLSearchParams({ ...place, ...(view !== "look" && { view }) })}`;
  const before = location.hash;
  clearTimeout(waiting);
  waiting = setTimeout(() => location.hash === before && history.replaceState(null, "", location.href.split("#")[0] + hash), 300);
}
