// One room that has been opened: its versions for undo and redo, and the saving of each.

import { ask } from "./api.js";

const RETRY = 2000; // milliseconds

export class RoomHistory {
  /** `session` has the `units`, the `unsent` store, and `changed(history)`, which is told of everything. */
  constructor(id, session) {
    Object.assign(this, { id, session, past: [], future: [], problems: [], aside: {} });
  }

  get isSaved() {
    return this.sketch === this.saved;
  }

  /** Takes up what is on disk, unless there is a change to save first. The version that it replaces can be undone to. */
  async load() {
    const asked = this.facts;
    const { sketch, aside, ...facts } = await ask("GET", `rooms/${this.id}`);
    this.aside = aside;
    if (this.isSaved && this.facts === asked && facts.version !== asked?.version) {
      if (this.sketch) this.past.push(this.sketch);
      Object.assign(this, { sketch, saved: sketch, facts, future: [], run: null });
    }
    this.session.changed(this);
  }

  /** Changes in one `run`, such as the letters of a name, are undone together. */
  change(sketch, run = null) {
    if (JSON.stringify(sketch) === JSON.stringify(this.sketch)) return Promise.resolve();
    if (run === null || run !== this.run) this.past.push(this.sketch);
    Object.assign(this, { sketch, future: [], run });
    return this.save();
  }

  undo() {
    this.travel(this.past, this.future);
  }

  redo() {
    this.travel(this.future, this.past);
  }

  travel(from, to) {
    if (!from.length) return;
    to.push(this.sketch);
    Object.assign(this, { sketch: from.pop(), run: null });
    this.save();
  }

  /** One request at a time, each with the whole room. */
  save() {
    this.saving ??= this.sendUntilSaved().finally(() => (this.saving = null));
    this.session.changed(this);
    return this.saving;
  }

  async sendUntilSaved() {
    clearTimeout(this.retry);
    let lost = false;
    // After a failure the disk may hold anything, so even a room that was undone to its saved state is sent.
    while (!this.isSaved || this.failure) {
      const { sketch } = this;
      try {
        this.facts = await ask("PUT", `rooms/${this.id}`, this.request());
      } catch (error) {
        if (error.status !== 409) return this.fail(error);
        lost = true;
      }
      Object.assign(this, { saved: sketch, failure: null });
    }
    this.session.unsent.drop(this.id);
    this.session.changed(this);
    (lost ? this.load() : this.checkExports()).catch(() => {}); // the next save reports a server that has gone
  }

  request() {
    return { version: this.facts.version, sketch: this.sketch, units: this.session.units };
  }

  fail(error) {
    this.failure = Object.assign(error, { kept: this.session.unsent.keep(this.id, this.request()) });
    this.retry = setTimeout(() => this.save(), RETRY);
    this.session.changed(this);
  }

  async checkExports() {
    if (this.checking) return void (this.checkAgain = true);
    Object.assign(this, { checking: true, checkAgain: false });
    const unknown = (error) => ({ problems: [`A changed room's exports may be out of date: ${error.message}.`] });
    const { problems } = await ask("POST", `rooms/${this.id}/exports`).catch(unknown);
    this.checking = false;
    this.problems = [...new Set([...this.problems, ...problems])];
    this.session.changed(this);
    if (this.checkAgain) await this.checkExports();
  }

  async dismissProblems() {
    this.problems = [];
    this.session.changed(this);
  }

  /** The version that was set aside is forgotten only once it is saved. */
  async useAside(key) {
    const sketch = this.aside[key];
    const { version } = this.facts;
    await this.change({ ...sketch, status: sketch.status === "measured" ? "draft" : sketch.status });
    if (this.isSaved && this.facts.version !== version) await this.discardAside(key);
  }

  async discardAside(key) {
    await ask("DELETE", `rooms/${this.id}/aside/${key}`);
    await this.load();
  }
}
