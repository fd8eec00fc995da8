// Every command, once: its keys, its buttons and its line in the list of keys.

import { byId, html } from "../viewer/dom.js";
import { dot } from "../viewer/vectors.js";
import { nextSwing } from "./model/doors.js";
import { turnFixture } from "./model/fixtures.js";
import { keyOf, movePart, removePart } from "./model/parts.js";
import { refuseIf } from "./model/plan.js";
import { box, square } from "./model/reshaping.js";
import { icon, press } from "./panels/controls.js";
import { complain, tell } from "./panels/notices.js";
import { takeTool } from "./tools.js";

const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, 1], arrowdown: [0, -1] };
const CONTROL = navigator.platform.startsWith("Mac") ? "⌘" : "Ctrl";

/** As the plan is drawn. */
function nudge(editor, event) {
  const { selected: part, found, placer } = editor;
  const shift = ARROWS[event.key.toLowerCase()].map((step) => step * (event.shiftKey ? 0.1 : 0.01));
  if (!found?.room || (editor.isLone && part.type === "room")) return tell("Select something first: click it, or press ] or [.");
  if (found.opening && Math.abs(dot(shift, found.line.along)) < 1e-4)
    return tell("It moves along its wall, as the plan shows it.");
  const movement = { shift, up: part.type === "ceiling" ? shift[1] : 0 };
  const change = (plan) =>
    part.type === "room" ? placer.moved(plan, part.room, { turn: 0, shift }, 0) : movePart(plan, part, movement, editor);
  editor.reshape(change, `nudge ${keyOf(part)}`);
}

function turn(editor) {
  const { selected: part, found } = editor;
  editor.apply((plan) => {
    if (found?.opening) return nextSwing(plan, found);
    if (found?.fixture) return turnFixture(plan, found.room, part.index);
    refuseIf(part?.type !== "room" || editor.isLone, "Select a door, a fixture or a room to turn.");
    return editor.placer.turned(plan, part.room, -Math.PI / 2);
  });
  if (part?.type === "room") editor.select(part);
}

function remove(editor) {
  const { selected } = editor;
  if (editor.reshape((plan) => removePart(plan, selected))) editor.select(null);
}

const ofRoom = (editor, change) => () =>
  editor.room ? editor.reshape((plan) => change(plan, editor.room)) : tell("Select a room first.");

/**
 * By name. `keys` are as `chordOf` gives them, and `shown` as they are written. It `repeats` if a held key or a double
 * click may do it again. It is for any open file unless it is for `plans` only or works `always`.
 */
function commandsOf(editor, page) {
  const tool = (name, key, label, words, more) => ({
    keys: [key],
    label,
    words,
    icon: name,
    act: () => takeTool(editor, name),
    ...more,
  });
  return {
    accept: { keys: ["enter"], shown: "Enter", words: "Accept, and go on", act: (event) => page.acceptance.request(event) },
    yes: { keys: ["y"], words: "Answer the question with yes", act: () => page.guide.answer("Y") },
    no: { keys: ["x"], words: "Answer it with no", act: () => page.guide.answer("X") },
    next: { keys: ["j", "pagedown"], words: "Next file", repeats: true, always: true, act: () => page.step(1) },
    previous: { keys: ["k", "pageup"], words: "Previous file", repeats: true, always: true, act: () => page.step(-1) },
    undo: {
      keys: ["ctrl+z"],
      shown: `${CONTROL} Z`,
      words: "Undo",
      icon: "undo",
      repeats: true,
      always: true,
      act: () => page.travel("past", "future"),
    },
    redo: {
      keys: ["ctrl+shift+z", "ctrl+y"],
      shown: `${CONTROL} Shift Z`,
      words: "Redo",
      icon: "redo",
      repeats: true,
      always: true,
      act: () => page.travel("future", "past"),
    },
    select: {
      keys: ["]", "["],
      shown: "] [",
      words: "Select the next or previous part",
      repeats: true,
      act: ({ key }) => editor.selectNext(key === "]" ? 1 : -1),
    },
    nudge: {
      keys: Object.keys(ARROWS),
      shown: "← ↑ ↓ →",
      words: "Move it 1 cm, or 10 with Shift",
      repeats: true,
      act: (event) => nudge(editor, event),
    },
    deselect: {
      keys: ["escape"],
      shown: "Esc",
      words: "Cancel, or select nothing",
      act: () => (editor.tool ? editor.putDown() : editor.select(null)),
    },
    door: tool("door", "d", "Door", "Add a door"),
    window: tool("window", "w", "Window", "Add a window"),
    opening: tool("opening", "o", "Opening", "Add an opening with no door"),
    corner: tool("corner", "c", "Corner", "Add a corner to a wall"),
    fixture: tool("fixture", "i", "Fixture", "Add a fixture"),
    draw: tool("draw", "a", "Room", "Draw a room", { plans: true }),
    split: tool("split", "p", "Split", "Split a room", { plans: true }),
    merge: tool("merge", "m", "Merge", "Merge two rooms", { plans: true }),
    remove: {
      keys: ["delete", "backspace"],
      shown: "Del",
      label: "Remove",
      icon: "remove",
      words: "Remove what is selected",
      act: () => remove(editor),
    },
    turn: { keys: ["t"], words: "Turn a room or fixture, or swing a door", act: () => turn(editor) },
    apart: {
      keys: [],
      label: "Set apart",
      words: "Take the room out of the plan, to place it anew",
      plans: true,
      act: () => editor.placer.setApart(),
    },
    snap: {
      keys: ["s"],
      icon: "snap",
      words: "Keep right angles, or not",
      act: () => Object.assign(editor, { square: !editor.square }).redraw(),
    },
    square: { keys: ["r"], label: "Square", words: "Snap the room's walls to right angles", act: ofRoom(editor, square) },
    box: { keys: ["b"], label: "Box", words: "Start the room again from a box", act: ofRoom(editor, box) },
    length: { keys: ["l"], words: "Type a taped length", act: () => page.typeLength() },
    name: { keys: ["n"], words: "Name the room", act: () => page.focusField(editor.room ? "name" : "title") },
    units: { keys: ["u"], words: "Metres or feet", act: () => page.toggleUnits() },
    lines: { keys: ["h"], words: "Hide or show the lines in the photo", act: () => byId("photos").classList.toggle("bare") },
    solid: { keys: ["3"], words: "Plan or 3D", plans: true, act: () => page.toggleSolid() },
    fit: { keys: ["f"], icon: "fit", words: "Fit the views", act: () => page.frame() },
    photos: {
      keys: [],
      icon: "photos",
      label: "Photos",
      words: "Add photos, and make a plan of them",
      always: true,
      act: () => page.album.open().catch(complain),
    },
    search: { keys: ["/"], words: "Find a file", always: true, act: () => byId("search").focus() },
    help: { keys: ["?"], icon: "help", words: "Keys and gestures", always: true, act: () => byId("help").showModal() },
  };
}

const shownOf = ({ shown, keys }) => shown ?? keys[0]?.toUpperCase();

/** Some keyboards type [ and ] with AltGr, which Windows reports as Ctrl and Alt. */
function chordOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  if (altKey) return "[]".includes(key) ? key : "";
  return (ctrlKey || metaKey ? `ctrl+${shiftKey ? "shift+" : ""}` : "") + key.toLowerCase();
}

export class Commands {
  constructor(editor, page) {
    Object.assign(this, { editor, page, all: commandsOf(editor, page) });
    for (const element of document.querySelectorAll("[data-command]")) {
      const { act, title, icon: picture, label, repeats } = this.button(element.dataset.command);
      Object.assign(element, { title }, !label && !element.textContent && { ariaLabel: title }).prepend(
        ...[picture && icon(picture), label && html("span", {}, label)].filter(Boolean),
      );
      press(element, act, repeats);
    }
    const listed = Object.values(this.all).filter(shownOf);
    byId("keys").append(...listed.map((command) => html("p", {}, html("kbd", {}, shownOf(command)), command.words)));
    addEventListener("keydown", (event) => this.onKey(event));
  }

  button(name) {
    const command = this.all[name];
    const title = shownOf(command) ? `${command.words} (${shownOf(command)})` : command.words;
    return {
      label: command.label,
      icon: command.icon,
      repeats: command.repeats,
      title,
      act: (event) => this.run(command, event),
    };
  }

  run(command, event) {
    const { editor, page } = this;
    const isOpen = editor.file && editor.file.id === page.files.current && !(command.plans && editor.isLone);
    if ((command.always || isOpen) && !editor.preview) command.act(event);
  }

  onKey(event) {
    const { target, key } = event;
    if (document.querySelector("dialog[open], :popover-open") || event.isComposing) return;
    if (target.matches("input, select")) {
      if (key === "Enter") this.page.acceptance.holdOff();
      if (key === "Escape" || (key === "Enter" && !target.form && target.type !== "search")) target.blur();
      return;
    }
    if (key === "Enter" && target.matches("button, summary")) return;
    const command = Object.values(this.all).find(({ keys }) => keys.includes(chordOf(event)));
    if (!command) return;
    event.preventDefault();
    if (command.repeats || !event.repeat) this.run(command, event);
  }
}
