// What is selected, and what dragging or a command does to it.
// A part is { type, wall }, of type corner, wall, ceiling or opening. An opening has an `index` and perhaps an `edge`.

import { add, clamp, dot, norm, subtract } from "../viewer/vectors.js";
import { linesOf, pointOn } from "../viewer/walls.js";
import { addOpening, moveOpening, removeOpening } from "./openings.js";
import { Refusal, keepingKnownLength, reshaped } from "./settle.js";
import { addCorner, moveCorner, moveWall, removeCorner, removeWall } from "./shape.js";

export const isSame = (a, b) =>
  Boolean(a && b) && a.type === b.type && (a.type === "ceiling" || (a.wall === b.wall && a.index === b.index));

export class Editor {
  constructor(redraw, tell) {
    Object.assign(this, { redraw, tell, history: null, part: null, preview: null, square: true });
  }

  /** As it is shown, which during a drag is not yet as it is saved. */
  get room() {
    return this.preview ?? this.history.sketch;
  }

  /** Null once the part is gone, as it may be after an undo. */
  get selected() {
    const { part } = this;
    const wall = part && this.room.walls[part.wall];
    return wall && (part.type !== "opening" || wall.openings[part.index]) ? part : null;
  }

  open(history) {
    Object.assign(this, { history, part: null, preview: null });
  }

  select(part) {
    this.part = part;
    this.redraw();
  }

  selectNext(step) {
    const parts = this.room.walls.flatMap(({ openings }, wall) => [
      { type: "corner", wall },
      { type: "wall", wall },
      ...openings.map((_, index) => ({ type: "opening", wall, index })),
    ]);
    parts.push({ type: "ceiling", wall: 0 });
    const at = parts.findIndex((part) => isSame(part, this.selected));
    this.select(parts.at(((at < 0 && step < 0 ? 0 : at) + step) % parts.length));
  }

  /** Gives what `change` gives, or null once the user has been told why not. */
  attempt(change) {
    try {
      return change();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.tell(error.message);
      return null;
    }
  }

  commit(room, run) {
    this.preview = null;
    if (JSON.stringify(room) !== JSON.stringify(this.history.sketch)) this.history.change({ ...room, status: "draft" }, run);
    this.redraw();
  }

  commitShape(room, run) {
    const kept = keepingKnownLength(this.history.sketch, room);
    if (kept !== room) this.tell("That length was given, so it stays and the rest of the room is rescaled.");
    this.commit(kept, run);
  }

  /** `change(room)` gives the new walls. Says whether they were allowed. */
  reshape(change, selected = null) {
    const room = this.attempt(() => reshaped(this.room, { walls: change(this.room) }));
    if (!room) return false;
    this.part = selected;
    this.commitShape(room);
    return true;
  }

  /** A part moved by `plan` on the floor, or `along` its wall, and `up`. */
  moved(room, part, { plan = [0, 0], along = 0, up = 0 }, square) {
    const line = linesOf(room)[part.wall];
    if (part.type === "ceiling") return reshaped(room, { ceiling_height: room.ceiling_height + up });
    if (part.type === "opening") return moveOpening(room, part, along + dot(plan, line.along), up);
    if (part.type === "corner") return reshaped(room, { walls: moveCorner(room, part.wall, add(line.start, plan), square) });
    const offset = dot(plan, line.out);
    if (Math.abs(offset) < 1e-3) return room;
    const walls = moveWall(room, part.wall, offset);
    const after = reshaped(room, { walls });
    // A step may have appeared before the wall, which renumbers it.
    const middle = add(pointOn(line, line.length / 2), line.out.map((value) => value * offset));
    const gaps = linesOf(after).map((moved) => norm(subtract(pointOn(moved, moved.length / 2), middle)));
    this.part = { ...part, wall: walls.length > room.walls.length ? gaps.indexOf(Math.min(...gaps)) : part.wall };
    return after;
  }

  /** `movement(shift)` turns pixels into what `moved` takes. The part stays at the last place that was allowed. */
  drag(part, movement) {
    const { history } = this;
    const start = history.sketch;
    const isOver = () => this.history !== history || history.sketch !== start;
    this.select(part);
    const move = (shift, event) => {
      if (isOver()) return;
      this.preview = this.attempt(() => this.moved(start, part, movement(shift), this.square !== event.altKey)) ?? this.preview;
      this.redraw();
    };
    const end = (wasDoubleClick) => {
      if (this.preview && !isOver()) this.commitShape(this.preview);
      this.preview = null;
      if (wasDoubleClick && ["wall", "ceiling"].includes(part.type)) this.addCorner();
      this.redraw();
    };
    return { move, end };
  }

  /** As the plan is drawn: `x` to the right and `y` up. */
  nudge(x, y) {
    const part = this.selected;
    if (!part) return this.tell("Select something first: click it, or press ] or [.");
    const movement = part.type === "opening" ? { along: -x, up: y } : { plan: [x, y], up: y };
    const room = this.attempt(() => this.moved(this.room, part, movement, this.square));
    if (room) this.commitShape(room, `nudge ${part.type} ${part.wall} ${part.index}`);
  }

  /** The selected wall, and the place on it that was last clicked, or else its middle. */
  place() {
    const part = this.selected;
    if (!part || part.type === "corner") return this.tell("Select a wall first: click it, or press ] or [.");
    const { length } = linesOf(this.room)[part.wall];
    return [part.wall, clamp(part.distance ?? length / 2, length * 0.03, length * 0.97)];
  }

  addCorner() {
    const place = this.place();
    if (place) this.reshape((room) => addCorner(room, ...place), { type: "corner", wall: place[0] + 1 });
  }

  addOpening(kind) {
    const place = this.place();
    if (!place) return;
    const [wall, distance] = place;
    this.part = { type: "opening", wall, index: this.room.walls[wall].openings.length };
    this.commit(addOpening(this.room, wall, kind, distance));
  }

  remove() {
    const part = this.selected;
    if (!part || part.type === "ceiling") return this.tell("Select a corner, a wall, a door or a window to remove.");
    if (part.type !== "opening") return this.reshape((room) => (part.type === "wall" ? removeWall : removeCorner)(room, part.wall));
    this.part = null;
    this.commit(removeOpening(this.room, part));
  }
}
