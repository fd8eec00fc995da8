// What the user is told: briefly, or until it is dealt with.

import { byId, html } from "../viewer/dom.js";

let fading;

export function tell(message) {
  Object.assign(byId("toast"), { textContent: message, hidden: false });
  clearTimeout(fading);
  fading = setTimeout(() => (byId("toast").hidden = true), 3500);
}

function notice(text, actions = {}) {
  const buttons = Object.entries(actions).map(([label, act]) => {
    return Object.assign(html("button", {}, label), { onclick: () => act().catch((error) => tell(error.message)) });
  });
  return html("div", { class: "notice" }, html("p", {}, text), ...buttons);
}

function failureText({ message, status, kept }) {
  const again = `Run panoplan review again with --port ${location.port}, and open its link.`;
  const where = kept ? "Your work is kept in this browser" : "Keep this tab open";
  return `Not saved: ${message}. ${where}, and saving is being tried again. ${!status || status === 401 ? again : ""}`;
}

/** Trouble in any of `histories`, and the work that was set aside for the `current` one. */
export function showNotices(histories, current) {
  const failure = histories.find((history) => history.failure)?.failure;
  const troubled = histories.findLast((history) => history.problems.length);
  const aside = Object.keys(current?.aside ?? {});
  const notices = [
    ...(failure ? [notice(failureText(failure))] : []),
    ...aside.map((key) =>
      notice("This room was changed in two places at once. One version is shown, and the other was set aside.", {
        "Use the other": () => current.useAside(key),
        "Discard the other": () => current.discardAside(key),
      }),
    ),
    ...(troubled ? [notice(troubled.problems.join(" "), { Dismiss: () => troubled.dismissProblems() })] : []),
  ];
  const signature = [current?.id, ...aside, ...notices.map((element) => element.textContent)].join();
  if (signature !== byId("notices").signature) Object.assign(byId("notices"), { signature }).replaceChildren(...notices);
}
