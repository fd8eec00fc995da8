// The open file: what is selected, which tool is in hand, which photos are shown, and how a change is made.

import { find, isSame, movePart, partsOf } from "./model/parts.js";
import { Refusal, namesOf, remembered } from "./model/plan.js";
import { sightOf } from "./model/sights.js";
import { tapesOf } from "./model/tapes.js";
import { tasksOf } from "./model/tasks.js";
import { tell } from "./panels/notices.js";
import { Placer } from "./placer.js";

export class Editor {
  constructor(session, vocabulary, redraw) {
    Object.assign(this, {
      session,
      vocabulary,
      redraw,
      file: null,
      square: true,
      units: "metres",
      fixtureKind: vocabulary.fixtures[0],
    });
    this.namesIn = remembered((plan) => namesOf(plan, vocabulary.rooms));
    this.tasksIn = remembered((plan) => tasksOf(plan, this.file.facts));
    this.placer = new Placer(this);
  }

  open(file) {
    Object.assign(this, { file, preview: null, tool: null, storey: 0, storeysSeen: new Set(), sights: [] });
    if (!file) return;
    this.storey = file.plan.rooms[0].storey;
    this.goOn();
  }

  /** As it is shown, which during a drag is not yet as it is saved. */
  get plan() {
    return this.preview ?? this.file.plan;
  }

  get isLone() {
    return this.plan.kind === "room";
  }

  /** What `find` gives for the selected part: null once that is gone, as it may be after an undo. */
  get found() {
    return find(this.plan, this.part);
  }

  get selected() {
    return this.found && this.part;
  }

  /** The one that is being worked on, if any. */
  get room() {
    return this.isLone ? this.plan.rooms[0] : this.found?.room;
  }

  get tasks() {
    return this.isLone ? [] : this.tasksIn(this.file.plan);
  }

  get task() {
    return this.tasks.find((task) => isSame(task.part, this.selected));
  }

  nameOf(room) {
    return this.namesIn(this.file.plan).get(room.id) ?? "Room";
  }

  /** The photo turns to it, unless it was chosen `inPhoto`. */
  select(part, { inPhoto = false } = {}) {
    this.part = part;
    const { found, plan } = this;
    this.storey = found?.room?.storey ?? part?.storey ?? this.storey;
    this.placer.reset();
    if (found && !inPhoto && !this.isLone) this.sights = this.placer.sights() ?? [this.sightOfSelected()].filter(Boolean);
    if (!this.sights.length || (!found && this.sights.length > 1)) this.sights = this.anySight(plan);
    this.redraw();
  }

  sightOfSelected() {
    const sight = sightOf(this.plan, this.found, { storey: this.storey });
    const isWhole = ["room", "ceiling"].includes(this.part.type) && sight?.room === this.part.room;
    return isWhole ? { ...sight, point: null } : sight;
  }

  anySight(plan) {
    const room = plan.rooms.find((each) => each.storey === this.storey && each.cameras.length) ?? (this.isLone && plan.rooms[0]);
    return room ? [{ room: room.id, camera: room.cameras[0]?.id }] : [];
  }

  show(...sights) {
    this.sights = sights;
    this.redraw();
  }

  showStorey(storey) {
    Object.assign(this, { storey, sights: [], tool: null });
    this.select(null);
  }

  /** To the first thing that needs a person, or with `step` to the one after this. */
  goOn(step = 0) {
    const tasks = this.tasks.filter((task) => task.kind !== "scale");
    const next = tasks[step ? (tasks.indexOf(this.task) + 1) % tasks.length : 0];
    this.select(next?.part ?? null);
  }

  /** Through one room's parts and on to the next room. */
  selectNext(step) {
    const rooms = this.plan.rooms.filter((room) => room.storey === this.storey);
    const parts = rooms.flatMap((room) => [...(this.isLone ? [] : [{ type: "room", room: room.id }]), ...partsOf(room)]);
    const at = parts.findIndex((part) => isSame(part, this.selected));
    this.select(parts.at(((at < 0 && step < 0 ? 0 : at) + step) % parts.length) ?? null);
  }

  take(tool) {
    this.tool = tool;
    this.redraw();
  }

  putDown() {
    const wasJoining = this.tool === "join";
    this.take(null);
    if (wasJoining) this.select(this.selected);
  }

  /** Another tab, or an undo, may have taken away the storey that is shown or the room that is being joined. */
  keepSound() {
    this.storey = Math.min(this.storey, this.plan.storeys.length - 1);
    if (this.tool === "join" && !this.placer.room) this.tool = null;
  }

  /** Gives what `change` gives, or null once the user has been told why not. */
  attempt(change) {
    try {
      return change(this.file.plan);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      tell(error.message);
      return null;
    }
  }

  /** `change(plan)` gives the new plan. Says whether that was allowed. */
  apply(change, run = null) {
    const plan = this.attempt(change);
    if (plan) this.session.commit(this.file, plan, run);
    return Boolean(plan);
  }

  /** As `apply`, for a change of walls, which may take away one that was taped. */
  reshape(change, run) {
    const lengths = () => tapesOf(this.file.plan).map(({ tape }) => tape.metres);
    const before = lengths();
    const isDone = this.apply(change, run);
    if (lengths().some((metres) => !before.includes(metres)))
      tell("A taped wall has changed. The scale stays, held by the wall that is there now.");
    else if (lengths().length < before.length) tell("A taped length went with its wall.");
    return isDone;
  }

  /**
   * A gesture, for which `change(plan, shift, event)` gives the plan as the pointer has it. Nothing is saved if it is
   * cancelled, or ends where the change is refused.
   */
  drag(change, done = () => {}) {
    const { file } = this;
    let last = null;
    const move = (...now) => {
      last = now;
      if (this.file === file) this.preview = this.attempt((plan) => change(plan, ...now));
      this.redraw();
    };
    const cancel = () => {
      this.preview = null;
      this.redraw();
    };
    const end = () => {
      const isAllowed = this.preview && this.file === file;
      cancel();
      if (isAllowed && this.reshape((plan) => change(plan, ...last))) done();
    };
    return { move, end, cancel };
  }

  /** `movement(shift)` turns pixels into what `movePart` takes. */
  dragPart(part, movement, reach = 0) {
    return this.drag((plan, shift, event) =>
      movePart(plan, part, movement(shift), { free: event.altKey, square: this.square, reach }),
    );
  }
}
