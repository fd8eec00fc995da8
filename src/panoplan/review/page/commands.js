// Every command, once: its keys, its buttons and its line in the list of keys.

import { byId, html } from "../viewer/dom.js";
import { boxed, squared } from "./shape.js";

const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, 1], arrowdown: [0, -1] };
const CONTROL = navigator.platform.startsWith("Mac") ? "⌘" : "Ctrl";

/** By name: the keys, how they are shown, what it does in words, and the act. */
function commandsOf(editor, page) {
  const nudge = (event) => editor.nudge(...ARROWS[event.key.toLowerCase()].map((step) => step * (event.shiftKey ? 0.1 : 0.01)));
  return {
    accept: [["enter"], "Enter", "Accept, and go on", (event) => event.repeat || page.accept()],
    next: [["j", "pagedown"], "J", "Next room", () => page.step(1)],
    previous: [["k", "pageup"], "K", "Previous room", () => page.step(-1)],
    undo: [["ctrl+z"], `${CONTROL} Z`, "Undo", () => editor.history.undo()],
    redo: [["ctrl+shift+z", "ctrl+y"], `${CONTROL} Shift Z`, "Redo", () => editor.history.redo()],
    select: [["]", "["], "] [", "Select the next or previous part", (event) => editor.selectNext(event.key === "]" ? 1 : -1)],
    nudge: [Object.keys(ARROWS), "← ↑ ↓ →", "Move it 1 cm, or 10 with Shift", nudge],
    deselect: [["escape"], "Esc", "Select nothing", () => editor.select(null)],
    corner: [["c"], "C", "Add a corner to the selected wall", () => editor.addCorner()],
    door: [["d"], "D", "Add a door", () => editor.addOpening("door")],
    window: [["w"], "W", "Add a window", () => editor.addOpening("window")],
    opening: [["o"], "O", "Add an opening with no door", () => editor.addOpening("opening")],
    remove: [["delete", "backspace"], "Del", "Remove what is selected", () => editor.remove()],
    snap: [["s"], "S", "Keep right angles, or not", () => page.toggleSnap()],
    square: [["r"], "R", "Snap all walls to right angles", () => editor.reshape(squared)],
    box: [["b"], "B", "Start again from a box", () => editor.reshape(boxed)],
    length: [["l"], "L", "Type a known length", () => byId("known-length").focus()],
    name: [["n"], "N", "Name the room", () => byId("name").select()],
    units: [["u"], "U", "Metres or feet", () => page.toggleUnits()],
    lines: [["h"], "H", "Hide or show the lines", () => byId("photo").classList.toggle("bare")],
    fit: [["f"], "F", "Fit the views to the room", () => page.frame()],
    search: [["/"], "/", "Find a room", () => byId("search").focus()],
    help: [["?"], "?", "This list", () => byId("help").showModal()],
  };
}

const NEED_NO_ROOM = ["next", "previous", "search", "help"];

export function bindCommands(editor, page) {
  const commands = commandsOf(editor, page);
  const isOpen = () => editor.history?.id === page.list.current;
  const run = (name, event) => (NEED_NO_ROOM.includes(name) || isOpen()) && !editor.preview && commands[name][3](event);
  for (const button of document.querySelectorAll("[data-command]")) {
    const [, shown, words] = commands[button.dataset.command];
    button.title = `${words} (${shown})`;
    button.querySelector("kbd")?.append(shown);
    button.addEventListener("click", (event) => run(button.dataset.command, event));
    // A clicked button must not take the focus, or Enter would press it again.
    button.addEventListener("mousedown", (event) => {
      event.preventDefault();
      document.activeElement.blur();
    });
  }
  byId("keys").append(...Object.values(commands).map(([, shown, words]) => html("p", {}, html("kbd", {}, shown), words)));
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (byId("help").open || event.isComposing) return;
    if (target.matches("input, select")) return (key === "Escape" || (key === "Enter" && !target.form)) && target.blur();
    if (key === "Enter" && target.matches("button, summary")) return;
    // Some keyboards type [ and ] with AltGr, which Windows reports as Ctrl and Alt.
    const control = (event.ctrlKey || event.metaKey) && !event.altKey;
    const chord = (control ? `ctrl+${event.shiftKey ? "shift+" : ""}` : "") + key.toLowerCase();
    const name = Object.keys(commands).find((name) => commands[name][0].includes(chord));
    if (!name || (event.altKey && name !== "select")) return;
    event.preventDefault();
    run(name, event);
  });
}
