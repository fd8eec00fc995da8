// The folder's plans and rooms, the most doubtful first. Only the rows in view exist, since there may be thousands.

import { byId, html } from "../../viewer/dom.js";
import { fill } from "./controls.js";
import { STATUS_WORDS, counted, percent } from "./words.js";

const ROW = 44; // pixels, as in panels.css
const SET_ASIDE = "Has a change set aside";

export class FileList {
  constructor(choose) {
    Object.assign(this, { entries: [], shown: [], byId: new Map(), scroller: byId("files"), rows: byId("rows") });
    this.scroller.addEventListener("scroll", () => this.draw());
    this.rows.addEventListener("click", (event) => {
      const id = event.target.closest("[data-id]")?.dataset.id;
      if (id) choose(id);
    });
    byId("search").addEventListener("input", () => this.filter());
    byId("search").addEventListener("keydown", ({ key }) => key === "Enter" && this.shown.length && choose(this.shown[0].id));
    byId("filter").addEventListener("change", ({ target }) => {
      this.filter();
      target.blur();
    });
    new ResizeObserver(() => this.draw()).observe(this.scroller);
  }

  /** A file keeps its place until the page is loaded again, and new ones come last. */
  take({ files, notes, aside }) {
    const ids = new Set(files.map(({ id }) => id));
    this.entries = this.entries.filter(({ id }) => ids.has(id));
    this.byId = new Map(this.entries.map((entry) => [entry.id, entry]));
    this.update(files.map((entry) => ({ ...entry, trouble: aside.includes(entry.id) ? SET_ASIDE : "" })));
    byId("passed-over").hidden = !notes.length;
    fill(byId("passed-over"), notes, () => [
      html("summary", {}, `${counted(notes.length, "file")} passed over`),
      ...notes.map((note) => html("p", {}, note)),
    ]);
  }

  update(entries) {
    for (const entry of entries) {
      if (this.byId.has(entry.id)) Object.assign(this.byId.get(entry.id), entry);
      else if (entry.file) this.entries.push(this.byId.set(entry.id, entry).get(entry.id));
    }
    this.filter();
  }

  /** As this tab has it, which may be ahead of the server. */
  follow({ id, plan, aside }, status, isUnsaved) {
    const trouble = isUnsaved ? "Not saved" : aside.length ? SET_ASIDE : "";
    const [entry, fields] = [
      this.byId.get(id),
      { id, status, trouble, name: plan.kind === "room" ? plan.rooms[0].name : plan.title },
    ];
    if (entry && Object.keys(fields).some((key) => entry[key] !== fields[key])) this.update([fields]);
  }

  /** The open file stays in the list while it is worked on, whatever its state becomes. */
  filter() {
    const [words, wanted] = [byId("search").value.trim().toLowerCase(), byId("filter").value];
    const isWanted = (entry) => wanted.includes(entry.status) || (entry.id === this.current && this.shown.includes(entry));
    this.shown = this.entries.filter((entry) => isWanted(entry) && `${entry.name} ${entry.file}`.toLowerCase().includes(words));
    this.draw();
  }

  /** The id that is `step` rows from the current one, if any. */
  beside(step) {
    return this.shown[this.shown.findIndex((entry) => entry.id === this.current) + step]?.id;
  }

  /** The next that is not accepted, going round to the top. */
  nextToCheck() {
    const at = this.shown.findIndex((entry) => entry.id === this.current);
    return [...this.shown.slice(at + 1), ...this.shown.slice(0, Math.max(at, 0))].find((entry) => entry.status !== "accepted")
      ?.id;
  }

  get unaccepted() {
    return this.entries.filter((entry) => entry.status !== "accepted").length;
  }

  mark(id) {
    this.current = id;
    this.filter();
    const [{ scroller }, top] = [this, this.shown.findIndex((entry) => entry.id === id) * ROW];
    if (top >= 0) scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, top + 2 * ROW - scroller.clientHeight), top);
  }

  draw() {
    const { entries, shown, scroller, current } = this;
    byId("folder-list").hidden = entries.length < 2 && entries.every((entry) => entry.rooms);
    const first = Math.floor(scroller.scrollTop / ROW);
    const inView = shown.slice(first, first + Math.ceil(scroller.clientHeight / ROW) + 1);
    Object.assign(this.rows.style, { height: `${shown.length * ROW}px`, paddingTop: `${first * ROW}px` });
    fill(this.rows, [inView, current], () => inView.map((entry) => this.row(entry)));
    byId("no-match").hidden = shown.length > 0;
    const accepted = entries.length - this.unaccepted;
    byId("tally").textContent = `${accepted.toLocaleString()} of ${entries.length.toLocaleString()} accepted`;
    Object.assign(byId("progress"), { max: entries.length || 1, value: accepted });
  }

  row({ id, file, name, doubt, status, trouble, rooms }) {
    const state = status === "measured" && !rooms ? `Doubt ${percent(doubt)}` : STATUS_WORDS[status];
    const note = trouble || (rooms ? `Plan of ${counted(rooms, "room")} · ${state}` : state);
    const attributes = {
      class: `row ${trouble ? "trouble" : status}`,
      "data-id": id,
      title: file,
      role: "option",
      "aria-selected": id === this.current,
    };
    return html("div", attributes, html("b", {}, name || file), html("small", {}, note));
  }
}
