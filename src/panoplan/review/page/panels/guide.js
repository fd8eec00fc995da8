// The question that the page is asking, under the plan, and the list of all that there is to check.

import { byId, html } from "../../viewer/dom.js";
import { areaOf } from "../../viewer/walls.js";
import { changeKind, changeOpening, removeOpening } from "../model/doors.js";
import { find } from "../model/parts.js";
import { groupOf, newId, partyOf, storeyName, withRooms } from "../model/plan.js";
import { useAlternative } from "../model/reshaping.js";
import { drawRoom } from "../model/rooms.js";
import { hintOf } from "../tools.js";
import { button, fill, icon, press } from "./controls.js";
import { areaWords, capital, counted, percent } from "./words.js";

function titleOf(editor, { kind, part }) {
  const found = find(editor.file.plan, part);
  const others = found.room ? partyOf(editor.file.plan, found.room).length - 1 : 0;
  const name = found.room && editor.nameOf(found.room);
  const party = `${name}${others ? ` and ${others} more` : ""}`;
  return {
    guess: () => [party, "Placed by a guess"],
    loose: () => [party, "Not placed yet"],
    overlap: () => [name, "Lies over another room"],
    door: () => [`${capital(found.opening.kind)} in ${name}`, "In doubt"],
    alternative: () => [name, "May end elsewhere"],
    space: () => ["A space with no photo", "Add it as a room"],
    scale: () => ["Tape one wall", "The scale is an estimate"],
  }[kind]();
}

/** { text, buttons }, of which the one with the key Y is the likely answer, and the one with X its opposite. */
function questionOf(editor) {
  const { tool, placer, found, selected, task, plan } = editor;
  if (tool) return { text: hintOf(tool), buttons: [{ label: "Cancel", key: "Esc", act: () => editor.putDown() }] };
  const skip = editor.tasks.filter(({ kind }) => kind !== "scale").length > 1 && {
    label: "Later",
    kind: "quiet",
    act: () => editor.goOn(1),
  };
  const yes = (label, act) => ({ label, act, key: "Y", kind: "primary" });
  const answer = (change) => () => editor.reshape(change) && editor.goOn();
  const ask = (text, ...buttons) => ({ text, buttons: [...buttons, skip].filter(Boolean) });
  if (placer.room?.placement === "guessed") {
    const chance = groupOf(plan, placer.room)?.probability;
    const text = `${editor.nameOf(placer.room)} is here by a guess${chance ? ` (${percent(chance)})` : ""}. Do the two photos agree?`;
    return ask(
      text,
      yes("Confirm", () => placer.confirm()),
      { label: "Set apart", key: "X", act: () => placer.setApart() },
    );
  }
  if (placer.room) {
    const [{ places, proposal }, name] = [placer, editor.nameOf(placer.room)];
    const join = { label: "Pick doors", icon: "door", act: () => placer.beginJoining() };
    const stay = { label: "It is here", title: "Place it where it is drawn now", kind: "quiet", act: () => placer.confirm() };
    if (!proposal)
      return ask(
        `${name} is not placed. Pick a door in two photos, or drag it to one.`,
        { ...join, key: "Y", kind: "primary" },
        stay,
      );
    const at = places.indexOf(proposal);
    const where = proposal.storey === editor.storey ? "" : ` on ${storeyName(plan, proposal.storey)}`;
    const next = places.length > 1 && { label: "Next place", key: "X", repeats: true, act: () => placer.choose(at + 1) };
    const why = proposal.probability ? percent(proposal.probability) : "a door fits";
    return ask(
      `${name} at place ${at + 1}${where}? (${why})`,
      yes("Put it there", () => placer.put()),
      next,
      join,
      stay,
    );
  }
  if (selected?.type === "space" && task)
    return ask(
      "No photo shows this space.",
      yes(
        "Add it as a room",
        answer((now) => drawRoom(now, selected.storey, task.part.outline, newId("r"))),
      ),
    );
  if (task?.kind === "door") {
    const { kind } = found.opening;
    const other = kind === "door" ? "opening" : "door";
    return ask(
      `Is this ${kind === "opening" ? "an" : "a"} ${kind}?`,
      yes(
        "Yes",
        answer((now) => changeOpening(now, found, {})),
      ),
      { label: other === "door" ? "It is a door" : "It has no door", act: answer((now) => changeKind(now, found, other)) },
      { label: "Nothing is there", key: "X", act: answer((now) => removeOpening(now, found)) },
    );
  }
  if (task?.kind === "alternative") {
    const keep = answer((now) => withRooms(now, { ...found.room, alternative: null }));
    return ask("This room may end at the dashed line instead.", yes("It is right as it is", keep), {
      label: "Use the dashed line",
      key: "X",
      act: answer((now) => useAlternative(now, found.room)),
    });
  }
  return task?.kind === "overlap" ? ask("This room lies over another. Drag a wall of either, or set it apart.") : null;
}

export class Guide {
  /** `typeLength()` brings the keyboard to the selected wall's length. */
  constructor(editor, typeLength) {
    Object.assign(this, { editor, typeLength });
    byId("fixture-kind").append(...editor.vocabulary.fixtures.map((kind) => html("option", { value: kind }, capital(kind))));
    byId("fixture-kind").addEventListener("change", ({ target }) => {
      editor.fixtureKind = target.value;
      target.blur();
    });
  }

  answer(key) {
    questionOf(this.editor)
      ?.buttons.find((each) => each.key === key)
      ?.act();
  }

  draw() {
    const { editor } = this;
    if (editor.preview) return;
    const question = questionOf(editor);
    byId("question").hidden = !question;
    byId("fixture-kind").hidden = editor.tool !== "fixture";
    byId("asked").textContent = question?.text ?? "";
    const live = (each, index) => button({ ...each, act: () => questionOf(editor)?.buttons[index]?.act() });
    fill(byId("answers"), question?.buttons ?? [], () => question?.buttons.map(live) ?? []);
    byId("outline").hidden = editor.isLone;
    if (editor.isLone) return;
    this.drawTasks();
    this.drawRooms();
  }

  drawTasks() {
    const { editor } = this;
    const rows = editor.tasks.map((task) => ({ ...task, words: titleOf(editor, task), isChosen: task === editor.task }));
    const pressing = rows.filter((task) => task.pressing).length;
    byId("to-check").textContent = pressing ? `${counted(pressing, "thing")} to check` : "Nothing is in doubt";
    byId("to-check").classList.toggle("done", !pressing);
    const choose = ({ part, kind }) => {
      editor.tool = null;
      editor.select(part);
      if (kind === "scale") this.typeLength();
    };
    const row = (task) => {
      const attributes = { class: `task ${task.kind} ${task.pressing ? "" : "optional"}`, "aria-pressed": task.isChosen };
      return press(
        html("button", attributes, icon(task.kind), html("b", {}, task.words[0]), html("small", {}, task.words[1])),
        () => choose(task),
        true,
      );
    };
    fill(byId("tasks"), rows, () => rows.map(row));
  }

  drawRooms() {
    const { editor } = this;
    const { plan, storey } = editor;
    const rows = plan.rooms
      .filter((room) => room.storey === storey)
      .map((room) => {
        const part = { type: "room", room: room.id };
        return {
          part,
          kind: room.kind,
          name: editor.nameOf(room),
          area: areaWords(editor, areaOf(room)),
          isChosen: room.id === editor.room?.id,
        };
      });
    const choose = (part) => (editor.tool === "join" ? editor.placer.pick(part) : editor.select(part));
    const row = ({ part, kind, name, area, isChosen }) =>
      press(
        html(
          "button",
          { class: "room", "aria-pressed": isChosen },
          html("i", { class: kind }),
          html("b", {}, name),
          html("small", {}, area),
        ),
        () => choose(part),
        true,
      );
    fill(byId("rooms"), rows, () => rows.map(row));
    const names = plan.storeys.length > 1 ? plan.storeys.map((_, index) => storeyName(plan, index)) : [];
    const tab = (name, index) =>
      press(html("button", { "aria-pressed": index === storey }, name), () => editor.showStorey(index), true);
    fill(byId("storeys"), [names, storey], () => names.map(tab));
  }
}
