// The room's figures, and the form that takes one known length.

import { byId, html } from "../viewer/dom.js";
import { areaText, lengthText, roughly } from "../viewer/figures.js";
import { areaOf, linesOf } from "../viewer/walls.js";
import { ask } from "./api.js";
import { changeOpening } from "./openings.js";
import { withKnownLength } from "./settle.js";

export class Inspector {
  constructor(editor, session) {
    Object.assign(this, { editor, session });
    byId("known").addEventListener("submit", (event) => {
      event.preventDefault();
      this.rescale().catch((error) => editor.tell(error.message));
    });
    byId("kind").addEventListener("change", (event) => {
      editor.commit(changeOpening(editor.room, editor.selected, { kind: event.target.value }));
      event.target.blur();
    });
  }

  async rescale() {
    const { editor } = this;
    const [{ room }, of] = [editor, byId("known-of").value];
    const figure = of === "wall" ? editor.selected.wall : of;
    const { metres } = await ask("POST", "length", { of, text: byId("known-length").value, units: this.session.units });
    if (editor.room !== room) return;
    editor.commit(withKnownLength(room, figure, metres));
    const heights = [editor.room.camera_height, editor.room.ceiling_height].map((z) => lengthText(z, this.session.units));
    editor.tell(`Rescaled: the camera is at ${heights[0]}, and the ceiling at ${heights[1]}.`);
    byId("known-length").value = "";
    byId("known-length").blur();
  }

  /** Ranges come from the server, so they are blank until the room is saved. */
  show() {
    const [{ room, selected: part, history, preview }, { units }] = [this.editor, this.session];
    const ranges = history.isSaved && !preview ? history.facts.ranges : null;
    const row = (name, value, range, text = lengthText) => {
      const [least, most] = (range ?? [0, 0]).map((limit) => text(limit, units));
      const span = least === most ? "" : `${least.replace(/ [a-z].*/, "")} to ${most.replace(/ [a-z].*/, "")}`;
      return html("tr", {}, html("th", {}, name), html("td", {}, roughly(room) + text(value, units)), html("td", {}, span));
    };
    const lines = linesOf(room);
    const opening = part?.type === "opening" && room.walls[part.wall].openings[part.index];
    byId("figures").replaceChildren(
      row("Area", areaOf(room), ranges?.area, areaText),
      row("Perimeter", lines.reduce((sum, line) => sum + line.length, 0), ranges?.perimeter),
      row("Ceiling", room.ceiling_height, ranges?.ceiling_height),
      row("Camera", room.camera_height, ranges?.camera_height),
      ...(part?.type === "wall" ? [row(`Wall ${part.wall}`, lines[part.wall].length, ranges?.walls[part.wall])] : []),
    );
    byId("opening").hidden = !opening;
    if (opening) {
      byId("kind").value = opening.kind;
      const sides = [opening.end - opening.start, opening.top - opening.bottom];
      byId("opening-size").textContent = roughly(room) + sides.map((side) => lengthText(side, units)).join(" × ");
    }
    this.showKnown(part, units);
    byId("scale").textContent = history.facts.scale;
    byId("scale").classList.toggle("alert", room.scale_from === "estimated");
    byId("warnings").replaceChildren(...history.facts.warnings.map((warning) => html("p", { class: "alert" }, warning)));
  }

  /** The form offers whatever was selected last. */
  showKnown(part, units) {
    const [choice, wall] = [byId("known-of"), part?.type === "wall"];
    Object.assign(byId("known-wall"), { disabled: !wall, textContent: wall ? `Wall ${part.wall}` : "Selected wall" });
    if (part !== this.part) choice.value = wall ? "wall" : part?.type === "ceiling" ? "ceiling_height" : "camera_height";
    this.part = part;
    byId("known-length").placeholder = units === "metres" ? "1.60" : "5' 3\"";
  }
}
