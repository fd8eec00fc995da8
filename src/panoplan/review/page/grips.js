// The marks by which a part is taken hold of, in the photo or the plan.

import { svg } from "../viewer/dom.js";
import { isSame } from "./editor.js";

export function grip(editor, part, tag, attributes) {
  const names = ["grip", `grip-${part.type}`, part.edge ? "edge" : "", isSame(part, editor.selected) ? "selected" : ""];
  const data = Object.fromEntries(Object.entries(part).map(([key, value]) => [`data-${key}`, value]));
  return Object.assign(svg(tag, { class: names.join(" "), ...data, ...attributes }), { holds: part });
}

export const dot = (editor, part, [cx, cy], r) => grip(editor, part, "circle", { cx, cy, r });
