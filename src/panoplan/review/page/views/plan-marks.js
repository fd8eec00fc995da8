// The drawing of one storey, from the bottom layer up.

import { svg } from "../../viewer/dom.js";
import { areaText } from "../../viewer/figures.js";
import { add, times } from "../../viewer/vectors.js";
import { areaOf, boundsOf, pointOn } from "../../viewer/walls.js";
import { endsOf, openingsOf } from "../model/openings.js";
import { backing, partitionOf } from "../model/partitions.js";
import { find } from "../model/parts.js";
import { THICKNESS, isLoose, neighbourhood, partyOf, roomOf } from "../model/plan.js";
import { angleOf, cornersOf, heartOf, linesOf, middleOf } from "../model/polygon.js";
import { lineOfTape } from "../model/tapes.js";
import { spacesOf } from "../model/tasks.js";
import { lengthOf, roughly } from "../panels/words.js";
import { badgesOf, gripsOf } from "./plan-hits.js";
import { doorMarks, fixtureMarks } from "./symbols.js";

const LETTER = 6.4; // pixels, across

/** Draws in metres. */
function penOf(view) {
  const at = (point) =>
    view
      .pixelAt(point)
      .map((value) => value.toFixed(1))
      .join(" ");
  const d = (points) => `M${points.map(at).join("L")}`;
  return {
    scale: view.scale,
    line: (name, points, attributes) => svg("path", { class: name, d: d(points), ...attributes }),
    shape: (name, points, attributes) => svg("path", { class: name, d: `${d(points)}Z`, ...attributes }),
    /** `children` are in pixels about the point, with x at `angle`. */
    group: (name, point, angle, ...children) =>
      svg("g", { class: name, transform: `translate(${at(point)}) rotate(${(-angle * 180) / Math.PI})` }, ...children),
  };
}

export function marksOf(view) {
  const [{ editor }, pen] = [view, penOf(view)];
  const { plan, storey } = editor;
  const rooms = plan.rooms.filter((room) => room.storey === storey);
  const layer = (some) => [
    ...some.flatMap((room) => wallMarks(pen, plan, room)),
    ...some.map((room) => pen.shape(`floor ${room.kind} ${room.placement}`, cornersOf(room), { "data-room": room.id })),
    ...some.flatMap((room) => room.fixtures.flatMap((fixture) => fixtureMarks(pen, fixture))),
    ...some.flatMap(openingsOf).flatMap((door) => doorMarks(pen, plan, door)),
  ];
  const spaces = spacesOf(plan, editor.file.facts).filter((space) => space.storey === storey);
  return [
    ...spaces.map(({ outline }) => pen.shape("space", outline)),
    ...layer(rooms.filter((room) => !isLoose(room))),
    ...layer(rooms.filter(isLoose)),
    ...(editor.preview ? [] : highlight(pen, editor, view.hovered, "hovered")),
    ...highlight(pen, editor, editor.selected, "selected"),
    ...rooms.flatMap((room) => room.cameras.map((camera) => cameraMark(pen, editor, camera))),
    ...rooms.flatMap((room) => [...nameMarks(pen, editor, room), ...lengthMarks(pen, editor, room)]),
    ...placingMarks(pen, view),
    ...gripsOf(view).map(({ point, handle = "corner", part }) => gripMark(pen, point, handle, part, editor)),
    ...(view.guide ? guideMarks(pen, editor, view.guide) : []),
  ];
}

/** A band round the floor, which the floors then cover, and whatever more lies between two rooms. */
function wallMarks(pen, plan, room) {
  const [others, width] = [neighbourhood(plan, room), Math.max(2 * THICKNESS * pen.scale, 5)];
  const beyond = linesOf(room).flatMap((line, wall) => {
    const band = (from, to, depth) => [
      pointOn(line, from),
      pointOn(line, to),
      ...[to, from].map((at) => add(pointOn(line, at), times(line.out, depth))),
    ];
    const faces = backing(line, others);
    const thick = faces
      .filter(({ gap }) => gap > 2 * THICKNESS)
      .map(({ from, to, gap }) => pen.shape(`core ${room.placement}`, band(from, to, gap)));
    return room.walls[wall].seen || faces.length ? thick : [pen.shape("unseen", band(0, line.length, THICKNESS))];
  });
  return [pen.shape(`walls ${room.placement}`, cornersOf(room), { "stroke-width": width }), ...beyond];
}

function highlight(pen, editor, part, name) {
  const found = find(editor.plan, part);
  if (!found || (editor.isLone && part.type === "room")) return [];
  const { room, wall, line, opening, fixture } = found;
  const band = (face, ends) =>
    pen.line(
      `${name} band`,
      ends.map((end) => add(end, times(face.out, THICKNESS / 2))),
      { "stroke-width": THICKNESS * pen.scale + 5 },
    );
  if (opening) return [band(line, endsOf(line, opening))];
  if (part.type === "wall") {
    const faces =
      name === "selected" ? partitionOf(editor.plan, room, wall).map((face) => linesOf(face.room)[face.wall]) : [line];
    return [svg("g", { class: "bands" }, ...faces.map((face) => band(face, [face.start, face.end])))];
  }
  if (part.type === "room") return partyOf(editor.plan, room).map((each) => pen.shape(`${name} area`, cornersOf(each)));
  return fixture || part.outline ? [pen.shape(`${name} area`, (fixture ?? part).outline)] : [];
}

/** Where a loose room may go, the other floor that a room may have, and the doors that can join rooms. */
function placingMarks(pen, view) {
  const { placer, tool, preview, storey, task, room, plan, sights } = view.editor;
  const doorMark = (name) => (door) => pen.line(name, endsOf(door.line, door.opening));
  const marked = (parts) =>
    parts
      .map((part) => find(plan, part))
      .filter((door) => door?.room.storey === storey)
      .map(doorMark("link picked"));
  if (tool === "join") return [...[0, 1].flatMap((side) => placer.doorsOn(side).map(doorMark("link"))), ...marked(placer.picks)];
  if (tool || preview) return [];
  const ghosts = placer.proposal?.storey === storey ? placer.proposal.rooms : [];
  const badge = ({ point, spot, index }) =>
    pen.group(
      `badge ${spot === placer.proposal ? "chosen" : ""}`,
      point,
      0,
      svg("circle", { r: 10.5 }),
      svg("text", {}, String(index + 1)),
    );
  return [
    ...(task?.kind === "alternative" && room.alternative ? [pen.shape("ghost", room.alternative)] : []),
    ...ghosts.map((ghost) => pen.shape("ghost", cornersOf(ghost))),
    ...marked(sights.map((sight) => sight.door)),
    ...badgesOf(view).map(badge),
  ];
}

/** One whose photo is shown has a wedge towards where that looks. */
function cameraMark(pen, editor, camera) {
  const sight = editor.sights.find((each) => each.camera === camera.id);
  const gaze = sight?.point
    ? angleOf([sight.point[0] - camera.position[0], sight.point[1] - camera.position[1]])
    : camera.heading + Math.PI / 2;
  const wedge = sight ? [svg("path", { d: "M0 0L21 -14A25 25 0 0 1 21 14Z" })] : [];
  return pen.group(`camera ${sight ? "shown" : ""}`, camera.position, gaze, ...wedge, svg("circle", { r: sight ? 4.5 : 3 }));
}

/** As much as fits. A narrow room's name runs along it. */
function nameMarks(pen, editor, room) {
  if (editor.isLone) return [];
  const [name, [width, height]] = [editor.nameOf(room), times(boundsOf(cornersOf(room)).size, pen.scale)];
  const isUpright = name.length * LETTER > width && height > width;
  const letters = Math.floor((isUpright ? height : width) / LETTER);
  const area = roughly(editor) + areaText(areaOf(room), editor.units);
  const hasArea = area.length <= letters && (isUpright ? width : height) > 34;
  const texts = [
    svg("text", { y: hasArea ? -6 : 0 }, name.length > letters ? `${name.slice(0, letters - 1)}…` : name),
    ...(hasArea ? [svg("text", { class: "area", y: 8 }, area)] : []),
  ];
  const uses = room.uses
    .filter(({ kind }) => kind !== room.kind)
    .map(({ kind, at }) => pen.group("name use", at, 0, svg("text", {}, editor.vocabulary.rooms[kind])));
  const heart = room.uses.find(({ kind }) => kind === room.kind)?.at ?? heartOf(linesOf(room));
  return letters > 3 ? [pen.group("name", heart, isUpright ? Math.PI / 2 : 0, ...texts), ...uses] : [];
}

/** Every taped length, and every wall's of the room that is being worked on. */
function lengthMarks(pen, editor, room) {
  const taped = room.tapes.filter((tape) => tape.of === "wall" && lineOfTape(room, tape));
  const isActive = editor.room === roomOf(editor.plan, room.id) && !editor.placer.room;
  const others = isActive ? linesOf(room).filter((_, wall) => !taped.some((tape) => tape.wall === room.walls[wall].id)) : [];
  const offset = editor.isLone ? THICKNESS + 12 / pen.scale : -11 / pen.scale;
  return [
    ...taped.flatMap((tape) => lengthMark(pen, "length known", lineOfTape(room, tape), lengthOf(editor, tape.metres), offset)),
    ...others.flatMap((line) => lengthMark(pen, "length", line, lengthOf(editor, line.length), offset)),
  ];
}

function lengthMark(pen, name, line, text, offset) {
  if (line.length * pen.scale < text.length * 5.6) return [];
  const upright = ((angleOf(line.along) + 2.5 * Math.PI - 0.02) % Math.PI) - Math.PI / 2 + 0.02;
  return [pen.group(name, add(pointOn(line, line.length / 2), times(line.out, offset)), upright, svg("text", {}, text))];
}

function gripMark(pen, point, handle, part, editor) {
  const isSelected = handle === "corner" && editor.selected?.type === "corner" && editor.selected.wall === part.wall;
  const r = handle === "turn" ? 10 : editor.room.walls.length > 24 ? 2.5 : 5;
  const arrow = handle === "turn" ? [svg("path", { d: "M4.2 -1.2A4.4 4.4 0 1 0 2.6 3.6M4.6 -4.6V-1H1" })] : [];
  return pen.group(`grip ${handle} ${isSelected ? "chosen" : ""}`, point, 0, svg("circle", { r }), ...arrow);
}

/** The cut that a click would make, or the rectangle that is being drawn. */
function guideMarks(pen, editor, points) {
  if (points.length === 2) return [pen.line("cut", points, { "stroke-width": Math.max(THICKNESS * pen.scale, 3) })];
  const sides = [1, 3].map((corner) =>
    lengthOf(editor, Math.hypot(points[corner][0] - points[0][0], points[corner][1] - points[0][1])),
  );
  return [pen.shape("ghost", points), pen.group("length", middleOf(points), 0, svg("text", {}, sides.join(" × ")))];
}
