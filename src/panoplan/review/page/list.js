// The rooms, the most doubtful first. Only the rows in view exist, since there may be thousands.

import { byId, html } from "../viewer/dom.js";

const ROW = 44; // pixels, as in page.css
export const STATUS_WORDS = { measured: "Not checked", draft: "Edited, not accepted", accepted: "Accepted" };

export class RoomList {
  constructor(entries, choose) {
    Object.assign(this, { entries, shown: entries, choose, scroller: byId("rooms"), rows: byId("rows") });
    this.byId = new Map(entries.map((entry) => [entry.id, entry]));
    this.scroller.addEventListener("scroll", () => this.draw());
    this.rows.addEventListener("click", (event) => {
      const id = event.target.closest("[data-id]")?.dataset.id;
      if (id) choose(id);
    });
    byId("search").addEventListener("input", (event) => this.filter(event.target.value.toLowerCase()));
    new ResizeObserver(() => this.draw()).observe(this.scroller);
  }

  filter(words) {
    this.shown = this.entries.filter((entry) => `${entry.name} ${entry.file}`.toLowerCase().includes(words));
    this.draw();
  }

  /** The id that is `step` rows from the current one, if any. */
  beside(step) {
    return this.shown[this.shown.findIndex((entry) => entry.id === this.current) + step]?.id;
  }

  /** The next that is not accepted, going round to the top. */
  nextToCheck() {
    const at = this.shown.findIndex((entry) => entry.id === this.current);
    return [...this.shown.slice(at + 1), ...this.shown.slice(0, Math.max(at, 0))].find((e) => e.status !== "accepted")?.id;
  }

  mark(id) {
    this.current = id;
    const [{ scroller }, top] = [this, this.shown.findIndex((entry) => entry.id === id) * ROW];
    this.draw();
    if (top >= 0) scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, top + 2 * ROW - scroller.clientHeight), top);
  }

  /** A room keeps its place until the page is loaded again. */
  update(id, fields) {
    const entry = this.byId.get(id);
    if (Object.entries(fields).every(([key, value]) => entry[key] === value)) return;
    Object.assign(entry, fields);
    this.draw();
  }

  draw() {
    const first = Math.floor(this.scroller.scrollTop / ROW);
    const inView = this.shown.slice(first, first + Math.ceil(this.scroller.clientHeight / ROW) + 1);
    Object.assign(this.rows.style, { height: `${this.shown.length * ROW}px`, paddingTop: `${first * ROW}px` });
    this.rows.replaceChildren(...inView.map((entry) => this.row(entry)));
    const accepted = this.entries.filter((entry) => entry.status === "accepted").length;
    byId("tally").textContent = `${accepted.toLocaleString()} of ${this.entries.length.toLocaleString()} accepted`;
    Object.assign(byId("progress"), { max: this.entries.length, value: accepted });
  }

  row({ id, file, name, doubt, status, trouble }) {
    const note = trouble || (status === "measured" ? `Doubt ${Math.round(doubt * 100)}%` : STATUS_WORDS[status]);
    const attributes = { class: `row ${trouble ? "trouble" : status}`, "data-id": id, title: file, role: "option" };
    return html("div", { ...attributes, "aria-selected": id === this.current }, html("b", {}, name || file), html("small", {}, note));
  }
}
