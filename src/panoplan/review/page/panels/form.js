// Rows of fields, kept from one redraw to the next so that nothing disturbs what is being typed.
// A row is { key, type, label, … }. Its key names the very thing that it is of, so typing cannot land on another.

import { html } from "../../viewer/dom.js";
import { button, fill } from "./controls.js";
import { complain } from "./notices.js";

/** Each gives the row's element, and how to bring that up to date. `now()` gives the row as it is by then. */
const TYPES = {
  heading: () => ({ element: html("h2"), update: (element, { label }) => (element.textContent = label) }),

  note: (now) => ({
    element: html("div"),
    update: (element, { label, kind = "", dismiss }) => {
      element.className = `note ${kind}`;
      const close = () => button({ title: dismiss.title, icon: "close", act: () => now().dismiss.act() });
      fill(element, [label, dismiss?.title], () => [html("p", {}, label), ...(dismiss ? [close()] : [])]);
    },
  }),

  figure: () => ({
    element: html("div", { class: "field" }),
    update: (element, { label, value, range }) =>
      fill(element, [label, value, range], () => [
        html("span", {}, label),
        html("output", {}, value),
        html("small", {}, range ?? ""),
      ]),
  }),

  buttons: (now) => ({
    element: html("div", { class: "buttons" }),
    update: (element, { buttons }) =>
      fill(element, buttons, () => buttons.map((each, index) => button({ ...each, act: () => now().buttons[index].act() }))),
  }),

  choice: (now) => {
    const select = html("select");
    select.addEventListener("change", () => {
      now().set(select.value);
      select.blur();
    });
    const update = (_, { options, value }) => {
      fill(select, options, () => Object.entries(options).map(([key, label]) => html("option", { value: key }, label)));
      if (select.value !== String(value)) select.value = value;
    };
    return { element: html("label", { class: "field" }, html("span", {}, now().label), select), update };
  },

  /** It is set once, whole, when typing ends. `set` is also given the value that typing began from. */
  text: (now) => {
    const input = html("input", { maxlength: 200, autocomplete: "off", "aria-label": now().label, "data-field": now().name });
    let began = null;
    input.addEventListener("input", () => (began ??= now().value));
    input.addEventListener("keydown", (event) => event.key === "Escape" && ([began, input.value] = [null, now().value]));
    input.addEventListener("blur", () => {
      const from = began;
      began = null;
      if (from !== null) now().set(input.value.trim(), from);
    });
    const update = (_, { value, placeholder }) =>
      Object.assign(input, { placeholder }, began === null && input.value !== value && { value });
    return { element: html("label", { class: "field" }, html("span", {}, now().label), input), update };
  },

  /** It shows the figure, and takes one only by Enter or its button. */
  length: (now) => {
    const input = html("input", { autocomplete: "off", required: "", "aria-label": now().label, "data-field": now().name });
    const [range, element] = [html("small"), html("form", { class: "field" })];
    element.append(html("span", {}, now().label), input, range, html("button", { class: "primary" }, "Set"));
    input.addEventListener("keydown", (event) => event.key === "Escape" && (input.value = ""));
    element.addEventListener("submit", (event) => {
      event.preventDefault();
      const done = () => {
        input.value = "";
        document.activeElement.blur();
      };
      now().set(input.value).then(done, complain);
    });
    const update = (_, row) => {
      Object.assign(input, { placeholder: row.value, className: row.isKnown ? "known" : "" });
      range.textContent = row.isKnown ? "taped" : (row.range ?? "");
    };
    return { element, update };
  },
};

export class Form {
  constructor(element) {
    Object.assign(this, { element, rows: new Map() });
  }

  show(all) {
    const [earlier, rows] = [this.rows, all.filter(Boolean)];
    this.rows = new Map();
    for (const row of rows) {
      const kept = Object.assign(earlier.get(row.key) ?? {}, { row });
      if (!kept.element)
        Object.assign(
          kept,
          TYPES[row.type](() => kept.row),
        );
      kept.update(kept.element, row);
      this.rows.set(row.key, kept);
    }
    for (const [key, { element }] of earlier) if (!this.rows.has(key)) element.remove();
    [...this.rows.values()].forEach(({ element }, index) => {
      if (this.element.children[index] !== element) this.element.insertBefore(element, this.element.children[index] ?? null);
    });
  }
}
