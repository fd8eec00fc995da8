// The files that this tab has opened, and its own changes to them, for undo and redo.
// A file is { id, plan, facts, aside }. Its plan shows a change at once, and the server's answer then takes its place.

import { editsBetween, reversed, withDrafts, withEdits } from "../model/edits.js";
import { ask } from "./api.js";
import { Outbox } from "./outbox.js";

export class Session {
  /** `listener` has `changed(file)`, `refused(file, error, change)`, `rescaled(file, factor)` and `overtaken(file)`. */
  constructor(folder, listener) {
    Object.assign(this, { listener, files: new Map(), past: [], future: [] });
    this.outbox = new Outbox(folder, {
      answered: (letter, answer) => this.answered(letter, answer),
      refused: (letter, error) => this.refused(letter, error),
      changed: () => listener.changed(),
    });
  }

  isSaved(file) {
    return !this.outbox.waitingFor(file.id).length;
  }

  /** Delivers what other tabs have left, which this one can then undo. */
  async adopt(age) {
    const letters = this.outbox.adopt(age);
    this.past.push(...letters.map(({ file, change }) => ({ file, changes: [change] })));
    if (letters.length) await this.outbox.deliver();
  }

  /** Takes up what is on disk, unless this tab has changed it meanwhile. */
  async load(id) {
    const known = this.files.get(id);
    const asked = known?.plan;
    const { aside, units, ...facts } = await ask("GET", `files/${id}`);
    const file = Object.assign(this.files.get(id) ?? { id }, { aside, units });
    this.files.set(id, file);
    if (!file.plan || (this.isSaved(file) && file.plan === asked && (file.isAhead || facts.version !== file.facts.version))) {
      const isNews = known && !file.isAhead;
      this.take(file, facts);
      if (isNews) this.listener.overtaken(file);
    }
    this.listener.changed(file);
    return file;
  }

  /** A room that is as it was stays the same object, and so keeps all that has been worked out about it. */
  take(file, { sketch, ...facts }) {
    const known = new Map(file.plan?.rooms.map((room) => [JSON.stringify(room), room]));
    const rooms = sketch.rooms.map((room) => known.get(JSON.stringify(room)) ?? room);
    Object.assign(file, { plan: { ...sketch, rooms }, facts, isAhead: false });
  }

  /** Changes in one `run`, such as the steps of an arrow key, are undone together. Gives whether anything changed. */
  commit(file, plan, run = null) {
    const edits = editsBetween(file.plan, withDrafts(file.plan, plan));
    if (!edits.length) return false;
    const [change, last] = [this.send(file, { unit: file.plan.unit, edits }), this.past.at(-1)];
    if (run && last?.run === run && last.file === file.id && !this.future.length) last.changes.push(change);
    else this.past.push({ file: file.id, run, changes: [change] });
    this.future = [];
    this.listener.changed(file);
    return true;
  }

  send(file, fields) {
    const base = this.outbox.waitingFor(file.id).at(-1)?.change.id ?? file.facts.version;
    const change = { ...fields, id: crypto.randomUUID(), base };
    const isInScale = Math.abs(change.unit / file.plan.unit - 1) < 1e-6;
    Object.assign(file, { plan: isInScale ? withEdits(file.plan, change.edits) : { ...file.plan }, isAhead: true });
    this.outbox.post(file.id, change);
    return change;
  }

  /** A step that the server took for this tab, such as making the plan again. */
  remember(file, id) {
    this.past.push({ file: file.id, changes: [{ id, unit: file.plan.unit, edits: [] }] });
    this.future = [];
  }

  /** Takes back the last step of `from`, whose file must be open. */
  travel(from, to) {
    const step = from.pop();
    const file = this.files.get(step.file);
    const changes = step.changes
      .toReversed()
      .map(({ id, unit, edits }) => this.send(file, { unit, edits: reversed(edits), undoes: id }));
    to.push({ file: step.file, changes });
    this.listener.changed(file);
  }

  /** An answer of null means that another tab delivered it. */
  answered(letter, answer) {
    const file = this.files.get(letter.file);
    if (!file || !this.isSaved(file)) return;
    if (!answer) return void this.load(file.id).catch(() => {});
    const factor = answer.sketch.unit / file.plan.unit;
    this.take(file, answer);
    if (Math.abs(factor - 1) > 1e-3 && !letter.change.undoes) this.listener.rescaled(file, factor);
    this.listener.changed(file);
  }

  refused({ file: id, change }, error) {
    const without = (steps) => steps.map((step) => ({ ...step, changes: step.changes.filter((each) => each.id !== change.id) }));
    [this.past, this.future] = [this.past, this.future].map((steps) => without(steps).filter((step) => step.changes.length));
    this.listener.refused(id, error, change);
    if (error.status !== 404) this.load(id).catch(() => {});
  }

  /** What was set aside is forgotten only once it is saved. */
  async useAside(file) {
    const { aside } = file;
    const changes = aside.map(({ change }) => this.send(file, { unit: change.unit, edits: change.edits, force: true }));
    this.past.push({ file: file.id, changes });
    await this.outbox.deliver();
    if (this.isSaved(file) && this.past.at(-1)?.changes.length === changes.length) await this.discardAside(file, aside);
  }

  async discardAside(file, aside = file.aside) {
    await Promise.all(aside.map(({ change }) => ask("DELETE", `files/${file.id}/aside/${change.id}`)));
    await this.load(file.id);
  }
}
