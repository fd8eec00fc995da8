// The figures and fields of what is selected, of its room, and of the plan's scale.

import { areaText, lengthText } from "../../viewer/figures.js";
import { areaOf } from "../../viewer/walls.js";
import { changeKind, changeOpening, moveOpening, nextSwing } from "../model/doors.js";
import { changeFixture, turnFixture } from "../model/fixtures.js";
import { widthOf } from "../model/openings.js";
import { faceBehind } from "../model/partitions.js";
import { find, keyOf, partOfWall } from "../model/parts.js";
import { indoorArea, isLoose, refuseIf, roomOf, storeyName, withRooms } from "../model/plan.js";
import { linesOf } from "../model/polygon.js";
import { removeTape, setTape, tapesOf } from "../model/tapes.js";
import { ask } from "../store/api.js";
import { Form } from "./form.js";
import { areaWords, capital, counted, lengthOf, spanOf } from "./words.js";

const named = (kinds) => Object.fromEntries(kinds.map((kind) => [kind, capital(kind)]));

export class Inspector {
  /** `commands.button(name)` gives the description of a command's button. */
  constructor(element, title, editor, commands, notices) {
    Object.assign(this, { editor, commands, notices, form: new Form(element), title: new Form(title) });
  }

  draw() {
    const { file, selected, found, room, isLone, plan } = this.editor;
    const keyed = (rows, owner) =>
      rows.filter(Boolean).map((row, index) => ({ ...row, key: `${file.id} ${owner} ${row.type} ${row.name ?? index}` }));
    const own = { wall: this.wallRows, opening: this.openingRows, fixture: this.fixtureRows, corner: this.cornerRows }[
      selected?.type
    ];
    this.title.show(keyed([isLone ? this.nameRow(room) : this.titleRow(plan)], "title"));
    this.form.show([
      ...keyed(own?.call(this, found) ?? [], keyOf(selected)),
      ...(room ? keyed(this.roomRows(room), room.id) : keyed(this.planRows(plan), "plan")),
      ...keyed(this.scaleRows(plan), "scale"),
    ]);
  }

  /** The server's, and so blank until a change is saved. */
  rangesOf(room) {
    const { file, preview } = this.editor;
    return file.isAhead || preview ? null : file.facts.ranges[room.id];
  }

  buttons(...names) {
    return { type: "buttons", buttons: names.filter(Boolean).map((name) => (name.act ? name : this.commands.button(name))) };
  }

  /** `change(plan, found)` is given the part as it is by then, in the file that it is of. */
  changing(part, change) {
    const { editor } = this;
    const { file } = editor;
    return (...given) => {
      const apply = (plan) => {
        refuseIf(part && !find(plan, part), "That has just been removed.");
        return change(plan, find(plan, part), ...given);
      };
      return editor.file === file && editor.apply(apply);
    };
  }

  /** `of` says which known length it is, if it sets the scale. */
  lengthRow(name, label, metres, { of = null, part, change, ...rest }) {
    const apply = this.changing(part, change);
    const set = async (text) => apply((await ask("POST", "length", { of, text, units: this.editor.units })).metres);
    return { type: "length", name, label, value: lengthOf(this.editor, metres), set, ...rest };
  }

  tapeRow(label, room, of, metres, range, wall) {
    const part = of === "wall" ? partOfWall(room, wall) : { type: "room", room: room.id };
    const isKnown = room.tapes.some(
      (tape) => tape.of === of && (of !== "wall" || (tape.wall === part.wall && Math.abs(tape.metres - metres) < 0.005)),
    );
    const change = (plan, found, typed) => setTape(plan, found.room, of, typed, found.wall);
    return this.lengthRow(of, label, metres, { of, part, change, isKnown, range: spanOf(range, this.editor.units) });
  }

  /** What another tab put there while this one was typing is not lost in silence. */
  textRow(name, label, value, placeholder, apply) {
    const set = (text, began) => {
      if (began !== value && text !== value)
        this.notices.add(`While you typed “${text}”, another tab made it “${value}”. Undo brings that back.`);
      apply(text);
    };
    return { type: "text", name, label, value, placeholder, set };
  }

  nameRow(room) {
    const rename = this.changing({ type: "room", room: room.id }, (plan, found, name) =>
      withRooms(plan, { ...found.room, name }),
    );
    return this.textRow("name", "Name", room.name, this.editor.isLone ? "Name this room" : this.editor.nameOf(room), rename);
  }

  titleRow({ title }) {
    return this.textRow(
      "title",
      "Title",
      title,
      "Name this plan",
      this.changing(null, (plan, _, text) => ({ ...plan, title: text })),
    );
  }

  wallRows({ room, wall, line }) {
    const isShared = faceBehind(this.editor.plan, room, wall, this.editor.part.distance ?? line.length / 2);
    return [
      { type: "heading", label: isShared ? `Wall to ${this.editor.nameOf(isShared.room)}` : "Wall" },
      this.tapeRow("Length", room, "wall", line.length, this.rangesOf(room)?.walls[wall], wall),
      this.buttons(isShared && "merge", "remove"),
    ];
  }

  cornerRows() {
    return [{ type: "heading", label: "Corner" }, this.buttons("remove")];
  }

  openingRows({ opening }) {
    const { part } = this.editor;
    const size = (name, metres, edge, movement) =>
      this.lengthRow(name, capital(name), metres, {
        part,
        change: (plan, door, typed) => moveOpening(plan, door, edge, ...movement(typed, door)),
      });
    const widen = (plan, door, typed) => {
      const start = Math.max(door.opening.start - (typed - widthOf(door.opening)) / 2, 0);
      const wider = moveOpening(plan, door, "start", start - door.opening.start, 0);
      const now = find(wider, part);
      return moveOpening(wider, now, "end", typed - widthOf(now.opening), 0);
    };
    const mechanism = (plan, door, value) => changeOpening(plan, door, { mechanism: value || undefined });
    const isDoor = opening.kind === "door";
    return [
      { type: "heading", label: capital(opening.kind) },
      {
        type: "choice",
        name: "kind",
        label: "Is a",
        options: named(["door", "window", "opening"]),
        value: opening.kind,
        set: this.changing(part, changeKind),
      },
      isDoor && {
        type: "choice",
        name: "mechanism",
        label: "Opens",
        value: opening.mechanism ?? "",
        set: this.changing(part, mechanism),
        options: { "": "Not known", ...named(["hinged", "sliding", "folding"]) },
      },
      this.lengthRow("width", "Width", widthOf(opening), { part, change: widen }),
      size("height", opening.top - opening.bottom, "top", (typed, door) => [0, typed - (door.opening.top - door.opening.bottom)]),
      opening.kind === "window" && size("sill", opening.bottom, null, (typed, door) => [0, typed - door.opening.bottom]),
      this.buttons(
        isDoor && { label: "Swing", icon: "turn", key: "T", repeats: true, act: this.changing(part, nextSwing) },
        "remove",
      ),
    ];
  }

  fixtureRows({ fixture }) {
    const { part, vocabulary } = this.editor;
    const set = (field) =>
      this.changing(part, (plan, { room }, value) => changeFixture(plan, room, part.index, { [field]: value }));
    const turn = this.changing(part, (plan, { room }) => turnFixture(plan, room, part.index));
    return [
      { type: "heading", label: capital(fixture.kind) },
      { type: "choice", name: "kind", label: "Is a", options: named(vocabulary.fixtures), value: fixture.kind, set: set("kind") },
      fixture.kind === "stairs" && {
        type: "choice",
        name: "leads",
        label: "Lead",
        options: named(["up", "down"]),
        value: fixture.leads,
        set: set("leads"),
      },
      this.buttons({ label: "Turn", icon: "turn", key: "T", repeats: true, act: turn }, "remove"),
    ];
  }

  roomRows(room) {
    const { editor } = this;
    const [{ isLone, plan, units, selected }, ranges, part] = [editor, this.rangesOf(room), { type: "room", room: room.id }];
    const setKind = this.changing(part, (now, found, kind) => withRooms(now, { ...found.room, kind, uses: [] }));
    const storeys = Object.fromEntries(plan.storeys.map((_, index) => [index, storeyName(plan, index)]));
    const perimeter = linesOf(room).reduce((sum, line) => sum + line.length, 0);
    const isWhole = !isLone && selected.type === "room";
    const dismiss = (text) =>
      this.changing(part, (now, found) =>
        withRooms(now, { ...found.room, warnings: found.room.warnings.filter((each) => each !== text) }),
      );
    return [
      { type: "heading", label: isLone ? "Room" : editor.nameOf(room) },
      !isLone && this.nameRow(room),
      {
        type: "choice",
        name: "room-kind",
        label: "Kind",
        options: { ...editor.vocabulary.rooms, other: "Other" },
        value: room.kind,
        set: setKind,
      },
      isWhole &&
        plan.storeys.length > 1 && {
          type: "choice",
          name: "storey",
          label: "Storey",
          options: storeys,
          value: room.storey,
          set: (index) => editor.placer.setApart(Number(index)),
        },
      {
        type: "figure",
        name: "area",
        label: "Area",
        value: areaWords(editor, areaOf(room)),
        range: spanOf(ranges?.area, units, areaText),
      },
      {
        type: "figure",
        name: "perimeter",
        label: "Perimeter",
        value: lengthOf(editor, perimeter),
        range: spanOf(ranges?.perimeter, units),
      },
      this.tapeRow("Ceiling", room, "ceiling_height", room.ceiling_height, ranges?.ceiling_height),
      (isLone || room.cameras.length > 0) &&
        this.tapeRow("Camera", room, "camera_height", room.camera_height, ranges?.camera_height),
      ...room.warnings.map((text) => warningRow(text, dismiss(text))),
      (isLone || isWhole) && {
        ...this.buttons("square", "box", isWhole && !isLoose(room) && "apart", isWhole && "remove"),
        name: "acts",
      },
    ];
  }

  planRows(plan) {
    const { editor } = this;
    const [here, several] = [plan.rooms.filter((room) => room.storey === editor.storey), plan.storeys.length > 1];
    const rename = this.changing(null, (now, _, name) => ({ ...now, storeys: now.storeys.with(editor.storey, name) }));
    const figure = (label, value) => ({ type: "figure", name: label, label, value });
    return [
      { type: "heading", label: "Plan" },
      several &&
        this.textRow(`storey-${editor.storey}`, "Storey", plan.storeys[editor.storey], storeyName(plan, editor.storey), rename),
      several && figure("Its area", areaWords(editor, indoorArea(here))),
      figure(several ? "In all" : "Area", areaWords(editor, indoorArea(plan.rooms))),
      figure(
        "Made of",
        `${counted(plan.rooms.length, "room")}, ${counted(Object.keys(editor.file.facts.photos).length, "photo")}`,
      ),
      ...editor.file.facts.refused.map((text) => ({ type: "note", name: text, label: `Not used: ${text}` })),
    ];
  }

  scaleRows(plan) {
    const { editor } = this;
    const { scale, scale_from } = editor.file.facts;
    const tapeRow = ({ room, tape }) => {
      const what = { wall: "Wall", ceiling_height: "Ceiling", camera_height: "Camera" }[tape.of];
      const label = `${what}${editor.isLone || tape.of === "camera_height" ? "" : ` of ${editor.nameOf(room)}`}: ${lengthText(tape.metres, editor.units)}`;
      const act = () =>
        editor.apply((now) =>
          removeTape(
            now,
            roomOf(now, room.id).tapes.find((each) => each.of === tape.of && each.wall === tape.wall),
          ),
        );
      return {
        type: "note",
        kind: "tape",
        name: `${room.id} ${tape.of} ${tape.wall}`,
        label,
        dismiss: { title: "Forget this length", act },
      };
    };
    const dismiss = (text) => this.changing(null, (now) => ({ ...now, warnings: now.warnings.filter((each) => each !== text) }));
    const isEstimate = scale_from === "estimated";
    return [
      { type: "heading", label: "Scale" },
      {
        type: "note",
        name: "scale",
        kind: isEstimate ? "scale alert" : "scale",
        label: isEstimate ? "Estimated from the photos. Select a wall and type its taped length to fix it." : scale,
      },
      ...tapesOf(plan).map(tapeRow),
      ...plan.warnings.map((text) => warningRow(text, dismiss(text))),
    ];
  }
}

const warningRow = (text, act) => ({
  type: "note",
  kind: "warning",
  name: text,
  label: text,
  dismiss: { title: "Dismiss", act },
});
