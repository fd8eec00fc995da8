// The photo, with grips on the room.

import { svg } from "../viewer/dom.js";
import { MOST_UPRIGHTS, PhotoView } from "../viewer/photo.js";
import { add, bearingOf, subtract, times } from "../viewer/vectors.js";
import { frameOf, linesOf, meet, stretchesInView } from "../viewer/walls.js";
import { isSame } from "./editor.js";
import { dot, grip } from "./grips.js";
import { Refusal } from "./settle.js";

export class PhotoEditor extends PhotoView {
  constructor(element, editor) {
    super(element);
    this.editor = editor;
  }

  /** What is in view lies over what is hidden, and small grips over large ones. */
  marks(lines) {
    const [{ editor }, top, inView] = [this, this.room.ceiling_height, stretchesInView(lines)];
    const path = (part, ...pieces) => grip(editor, part, "path", { d: pieces.join("") });
    const edge = (type, wall, z, stretches) =>
      path({ type, wall }, ...stretches.map(([from, to]) => this.trace(lines[wall], [from, z], [to, z])));
    const radius = lines.length > MOST_UPRIGHTS ? 2.5 : 6;
    const openings = lines.flatMap((line, wall) =>
      this.room.walls[wall].openings.map((opening, index) => ({ line, opening, part: { type: "opening", wall, index } })),
    );
    return [
      ...super.marks(lines),
      ...openings.map(({ line, opening, part }) => path(part, this.trace(line, ...frameOf(opening), frameOf(opening)[0]))),
      ...lines.map((line, wall) => edge("wall", wall, 0, inView[wall].length ? inView[wall] : [[0, line.length]])),
      ...lines.map((_, wall) => edge("ceiling", wall, top, inView[wall])),
      ...lines.flatMap((line, wall) => [
        dot(editor, { type: "corner", wall, level: "ceiling" }, this.pixelOn(line, [0, top]), radius * 0.8),
        dot(editor, { type: "corner", wall, level: "floor" }, this.pixelOn(line, [0, 0]), radius),
      ]),
      svg("g", {}, ...openings.filter(({ part }) => isSame(part, editor.selected)).flatMap((one) => this.edgeGrips(one))),
    ];
  }

  edgeGrips({ line, opening: { start, end, bottom, top }, part }) {
    const [middle, half] = [(start + end) / 2, (bottom + top) / 2];
    const places = { start: [start, half], end: [end, half], bottom: [middle, bottom], top: [middle, top] };
    return Object.entries(places).map(([edge, place]) => dot(this.editor, { ...part, edge }, this.pixelOn(line, place), 5));
  }

  /** Where a pixel's ray meets the floor or the ceiling. */
  onLevel(pixel, height) {
    const [longitude, latitude] = this.anglesAt(pixel);
    const range = (height - this.room.camera_height) / Math.tan(latitude);
    if (!(range > 0)) throw new Refusal(`The ${height ? "ceiling is above" : "floor is below"} the horizon.`);
    return times(bearingOf(longitude), range);
  }

  /** Where a pixel's ray meets a wall, as [distance along it, height]. */
  onWall(pixel, line) {
    const [longitude, latitude] = this.anglesAt(pixel);
    const { range, distance } = meet(line, longitude);
    return [distance, range > 0 ? this.room.camera_height + range * Math.tan(latitude) : NaN];
  }

  beginDrag(pixel, event) {
    const part = event.target.holds;
    if (!part) {
      if (this.editor.history) this.editor.select(null);
      return super.beginDrag();
    }
    const line = linesOf(this.room)[part.wall];
    const height = part.level === "ceiling" ? this.room.ceiling_height : 0;
    const from = part.type === "corner" ? this.pixelOn(line, [0, height]) : pixel;
    const onFloor = (shift) => ({ plan: subtract(this.onLevel(add(from, shift), height), this.onLevel(from, height)) });
    const onWall = (shift) => {
      const [along, up] = subtract(this.onWall(add(from, shift), line), this.onWall(from, line));
      if (Number.isNaN(up)) throw new Refusal("That is past the end of the wall.");
      return { along, up };
    };
    const held = { ...part, distance: this.onWall(pixel, line)[0] };
    return this.editor.drag(held, ["corner", "wall"].includes(part.type) ? onFloor : onWall);
  }
}
