// Buttons, and lists that are redrawn only when they differ.

import { html, svg } from "../../viewer/dom.js";

export const icon = (name) => svg("svg", { class: "icon", "aria-hidden": true }, svg("use", { href: `/page/icons.svg#${name}` }));

/** The second half of a double click does nothing, unless the act `repeats`. */
export function press(element, act, repeats = false) {
  element.addEventListener("click", (event) => (repeats || event.detail < 2) && act(event));
  // A clicked button must not take the focus, or Enter would press it again. What is being typed is finished first.
  element.addEventListener("mousedown", (event) => {
    event.preventDefault();
    document.activeElement.blur();
  });
  return element;
}

export function button({ label, title, icon: picture, key, act, repeats, kind = "" }) {
  const attributes = {
    type: "button",
    class: `${kind} ${label ? "" : "bare"}`,
    ...(title && { title }),
    ...(!label && { "aria-label": title }),
  };
  const children = [picture && icon(picture), label, key && html("kbd", {}, key)].filter(Boolean);
  return press(html("button", attributes, ...children), act, repeats);
}

/** `make()` gives an element's children. It is called only for a new `state`, so no click lands on what has just gone. */
export function fill(element, state, make) {
  const signature = JSON.stringify(state);
  if (signature !== element.signature) Object.assign(element, { signature }).replaceChildren(...make());
}
