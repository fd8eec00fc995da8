// One storey from above: how it is framed, and what the pointer does in it.

import { svg } from "../../viewer/dom.js";
import { add, clamp, dot, subtract, times } from "../../viewer/vectors.js";
import { boundsOf } from "../../viewer/walls.js";
import { find, isSame, partOfWall } from "../model/parts.js";
import { groupOf, partyOf } from "../model/plan.js";
import { angleOf, cornersOf } from "../model/polygon.js";
import { cutAt, rectangleBetween } from "../model/rooms.js";
import { addRoom, click } from "../tools.js";
import { hitAt, turnHandleOf } from "./plan-hits.js";
import { marksOf } from "./plan-marks.js";
import { followPointers, reachOf } from "./pointers.js";

const QUARTER = Math.PI / 2;
const SNAP = 7; // pixels

export class PlanView {
  constructor(element, editor) {
    Object.assign(this, { element, editor, paper: svg("svg"), hovered: null, guide: null, size: [0, 0] });
    element.prepend(this.paper);
    followPointers(this.paper, this);
    new ResizeObserver(() => {
      Object.assign(this, { size: [element.clientWidth, element.clientHeight], scale: this.isSteered ? this.scale : null });
      this.draw();
    }).observe(element);
  }

  /** Go back to following the plan. */
  frame() {
    Object.assign(this, { isSteered: false, scale: null });
  }

  pixelAt([x, y]) {
    return [this.size[0] / 2 + (x - this.middle[0]) * this.scale, this.size[1] / 2 - (y - this.middle[1]) * this.scale];
  }

  metres([x, y]) {
    return [x / this.scale, -y / this.scale];
  }

  pointAt(pixel) {
    return add(this.middle, this.metres(subtract(pixel, times(this.size, 0.5))));
  }

  draw() {
    const { editor } = this;
    if (!editor.file || !this.size[1]) return;
    if (this.storey !== editor.storey) this.frame();
    if (!this.scale || !(this.isSteered || editor.preview || this.guide)) this.fit();
    this.storey = editor.storey;
    editor.storeysSeen.add(editor.storey);
    this.paper.replaceChildren(...marksOf(this));
    this.paper.dataset.tool = editor.tool ?? "";
  }

  /** A plan is framed anew only when it has outgrown the view or shrunk within it, so that it holds still for editing. */
  fit() {
    const { plan, storey, isLone, placer } = this.editor;
    const rooms = [...plan.rooms.filter((room) => room.storey === storey), ...placer.places.flatMap((spot) => spot.rooms)];
    const { middle, size } = boundsOf((rooms.length ? rooms : plan.rooms).flatMap(cornersOf));
    const [side, above, below] = isLone ? [40, 36, 36] : [76, 52, 84];
    const scale = Math.min(
      Math.max(this.size[0] - 2 * side, 20) / size[0],
      Math.max(this.size[1] - above - below, 20) / size[1],
      160,
    );
    const wanted = add(middle, [0, (above - below) / 2 / scale]);
    const isNear =
      this.scale &&
      this.scale / scale > 0.85 &&
      this.scale / scale < 1.06 &&
      Math.hypot(...subtract(wanted, this.middle)) * scale < 40;
    if (isLone || !isNear) Object.assign(this, { middle: wanted, scale });
  }

  pan(shift) {
    if (!this.scale) return;
    Object.assign(this, { middle: subtract(this.middle, this.metres(shift)), isSteered: true });
    this.draw();
  }

  zoom(factor, pixel) {
    if (!this.scale) return;
    const [point, scale] = [this.pointAt(pixel), clamp(this.scale * factor, 2, 1000)];
    Object.assign(this, { middle: add(point, times(subtract(this.middle, point), this.scale / scale)), scale, isSteered: true });
    this.draw();
  }

  hover(pixel, event) {
    const { editor } = this;
    if (!editor.file || !this.scale) return;
    const { part = null, handle, index } = pixel ? hitAt(this, pixel, reachOf(event)) : {};
    if (index !== undefined && index !== editor.placer.choice) editor.placer.choose(index);
    const room = editor.tool === "split" && find(editor.plan, part)?.room;
    const [guide, before] = [room ? cutAt(room, this.pointAt(pixel))?.ends : null, this.hovered];
    this.paper.dataset.over = handle ?? part?.type ?? "";
    this.hovered = part;
    if (guide || this.guide || !(isSame(part, before) || part === before)) Object.assign(this, { guide }).draw();
  }

  press(pixel, event) {
    const { editor } = this;
    if (!editor.file || !this.scale) return {};
    const { part = null, handle, spot, sight } = hitAt(this, pixel, reachOf(event));
    if (handle === "turn") return this.turning(pixel);
    if (spot) return { click: () => editor.placer.put(spot) };
    const onClick = (isDouble) => (sight ? editor.show(sight) : click(editor, part, { isDouble }));
    if (editor.tool === "draw") return { click: onClick, begin: () => this.drawing(pixel) };
    return { click: onClick, begin: (shift) => (editor.tool || sight ? null : this.dragging(part, shift)) };
  }

  /** A door or window slides along its wall, and a drag across it takes the wall. A floor pans, unless its room is to move. */
  dragging(held, shift) {
    const { editor } = this;
    const found = find(editor.plan, held);
    if (!found?.room) return null;
    if (held.type === "room")
      return !editor.isLone && (groupOf(editor.plan, found.room) || isSame(held, editor.selected)) ? this.carrying(held) : null;
    const way = this.metres(shift);
    const isAcross =
      held.type === "opening" && !held.edge && Math.abs(dot(way, found.line.out)) > Math.abs(dot(way, found.line.along));
    const part = isAcross ? { ...partOfWall(found.room, found.wall), distance: held.distance } : held;
    editor.select(part);
    return editor.dragPart(part, (pixels) => ({ shift: this.metres(pixels) }), SNAP / this.scale);
  }

  carrying(part) {
    const { editor } = this;
    const reach = Math.max(0.3, 14 / this.scale);
    editor.select(part);
    const move = (plan, shift, event) =>
      editor.placer.moved(plan, part.room, { turn: 0, shift: this.metres(shift) }, event.altKey ? 0 : reach);
    const done = () => {
      if (editor.room.placement !== "loose") editor.placer.askAgain(editor.storey);
      editor.select(part);
    };
    return editor.drag(move, done);
  }

  /** A click turns a quarter, and a drag is drawn to quarters. */
  turning(pixel) {
    const { editor } = this;
    const { id } = editor.room;
    const { middle } = turnHandleOf(this, partyOf(editor.plan, editor.room));
    const bearing = (shift) => angleOf(subtract(this.pointAt(add(pixel, shift)), middle));
    const turn = (plan, shift) => {
      const angle = bearing(shift) - bearing([0, 0]);
      const quarter = QUARTER * Math.round(angle / QUARTER);
      return editor.placer.turned(plan, id, Math.abs(angle - quarter) < 0.2 ? quarter : angle);
    };
    const lookAgain = () => editor.select(editor.selected);
    const click = () => editor.apply((plan) => editor.placer.turned(plan, id, -QUARTER)) && lookAgain();
    return { click, begin: () => editor.drag(turn, lookAgain) };
  }

  drawing(pixel) {
    const { editor } = this;
    const show = (guide) => Object.assign(this, { guide }).draw();
    const corners = (shift) => [pixel, add(pixel, shift)].map((each) => this.pointAt(each));
    const end = () => {
      const { guide } = this;
      show(null);
      addRoom(editor, editor.storey, guide);
    };
    return {
      move: (shift) => show(rectangleBetween(editor.plan, editor.storey, corners(shift), (2 * SNAP) / this.scale)),
      end,
      cancel: () => show(null),
    };
  }
}
