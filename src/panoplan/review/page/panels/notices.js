// What the user is told: briefly, or until it is dealt with or dismissed.

import { byId, html } from "../../viewer/dom.js";
import { button, fill } from "./controls.js";

let fading;

export function tell(message) {
  Object.assign(byId("toast"), { textContent: message, hidden: false });
  clearTimeout(fading);
  fading = setTimeout(() => (byId("toast").hidden = true), 2500 + 30 * message.length);
}

export const sentence = (message) => `${message[0].toUpperCase()}${message.slice(1).replace(/\.?$/, ".")}`;
export const complain = (error) => tell(sentence(error.message));

function failureText({ message, status, kept }) {
  const where = kept ? "Your work is kept in this browser" : "Keep this tab open";
  const cure =
    status === 401
      ? "Open the new link, and it is saved."
      : status
        ? ""
        : "If panoplan review has stopped, run it again and open its link.";
  return `Not saved: ${message}. ${where}, and saving is being tried again. ${cure}`;
}

export class Notices {
  constructor(session, redraw) {
    Object.assign(this, { session, redraw, told: new Set(), dismissed: new Set() });
  }

  /** It stays until it is dismissed. */
  add(text) {
    this.told.add(text);
    this.dismissed.delete(text);
    this.redraw();
  }

  /** `lost` is why the server cannot be reached, if so. */
  draw(file, lost) {
    const { session } = this;
    const failure = session.outbox.letters.length && session.outbox.failure;
    const differences = [...new Set(file?.aside.flatMap((each) => each.differences))];
    const choices = { "Use the change made here": () => session.useAside(file), "Discard it": () => session.discardAside(file) };
    const all = [
      failure ? { text: failureText(failure) } : lost?.status === 401 && { text: `This tab is out of date: ${lost.message}.` },
      differences.length && {
        text: `This was changed in two places at once, so one change was set aside. ${differences.join(" ")}`,
        choices,
      },
      ...[...this.told].map((text) => ({ text })),
    ].filter(Boolean);
    this.dismissed = new Set(all.map(({ text }) => text).filter((text) => this.dismissed.has(text)));
    const shown = all.filter(({ text }) => !this.dismissed.has(text));
    fill(byId("notices"), [file?.id, shown.map(({ text }) => text)], () => shown.map((notice) => this.element(notice)));
  }

  element({ text, choices = {} }) {
    const dismiss = () => {
      if (!this.told.delete(text)) this.dismissed.add(text);
      this.redraw();
    };
    const buttons = Object.entries(choices).map(([label, act]) => button({ label, act: () => act().catch(complain) }));
    return html(
      "div",
      { class: "notice" },
      html("p", {}, text),
      ...buttons,
      button({ title: "Dismiss", icon: "close", act: dismiss }),
    );
  }
}
