// How the page words figures and kinds.

import { areaText, lengthText } from "../../viewer/figures.js";

export const STATUS_WORDS = { measured: "Not checked", draft: "Edited, not accepted", accepted: "Accepted" };

/** What stands before a figure whose scale is only an estimate. */
export const roughly = (editor) =>
  editor.file.facts.scale_from === "estimated" && !editor.plan.rooms.some((room) => room.tapes.length) ? "~" : "";

export const lengthOf = (editor, metres) => roughly(editor) + lengthText(metres, editor.units);
export const areaWords = (editor, area) => roughly(editor) + areaText(area, editor.units);

/** Empty for a figure that is exact. */
export function spanOf(range, units, text = lengthText) {
  const [least, most] = (range ?? [0, 0]).map((limit) => text(limit, units).replace(/ [a-z].*/, ""));
  return least === most ? "" : `${least} to ${most}`;
}

export const capital = (text) => text[0].toUpperCase() + text.slice(1).replaceAll("_", " ");
export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share) => `${Math.round(share * 100)}%`;
