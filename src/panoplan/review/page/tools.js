// What a click does with each tool in hand, in the plan or the photo.

import { clamp } from "../viewer/vectors.js";
import { addOpening } from "./model/doors.js";
import { addFixture } from "./model/fixtures.js";
import { faceBehind } from "./model/partitions.js";
import { find, partOfWall } from "./model/parts.js";
import { newId, refuseIf, roomOf } from "./model/plan.js";
import { addCorner } from "./model/reshaping.js";
import { drawRoom, mergeRooms, splitRoom } from "./model/rooms.js";

/** Each `act(editor, found, at)` makes its change, and gives the part to select if that was allowed. */
const TOOLS = {
  door: onWall("Click the wall where the door is, in the plan or the photo.", opening("door")),
  window: onWall("Click the wall where the window is, in the plan or the photo.", opening("window")),
  opening: onWall("Click the wall where the opening is, in the plan or the photo.", opening("opening")),
  corner: onWall("Click a wall to add a corner. Then drag either half to make a step.", (editor, { room, wall }, distance) => {
    return (
      editor.reshape((plan) => addCorner(plan, room, wall, distance)) &&
      partOfWall(roomOf(editor.plan, room.id), wall + 1, "corner")
    );
  }),
  merge: onWall("Click the wall between two rooms, to make them one.", (editor, { room, wall }, distance) => {
    const other = faceBehind(editor.plan, room, wall, distance)?.room;
    const isDone = editor.reshape((plan) => {
      refuseIf(!other, "There is no room behind that wall.");
      return mergeRooms(plan, room, other);
    });
    return isDone && { type: "room", room: (roomOf(editor.plan, room.id) ?? other).id };
  }),
  fixture: onFloor("Click where it stands, beside its wall.", (editor, { room }, point) => {
    return (
      editor.apply((plan) => addFixture(plan, room, editor.fixtureKind, point)) && {
        type: "fixture",
        room: room.id,
        index: room.fixtures.length,
      }
    );
  }),
  split: onFloor("Click in a room where a wall should cross it.", (editor, { room }, point) => {
    const id = newId("r");
    return editor.reshape((plan) => splitRoom(plan, room, point, id)) && { type: "room", room: id };
  }),
  draw: { hint: "Drag a rectangle where a room has no photo." },
  join: { hint: "Click the same door in both photos. Click a room in the plan to see its photo." },
};

function onWall(hint, act) {
  const at = (part, { line }) => clamp(part.distance ?? line.length / 2, line.length * 0.03, line.length * 0.97);
  return { hint, act, at, takes: (part, found) => found.line && part.type !== "corner" };
}

function onFloor(hint, act) {
  return { hint, act, at: (part, found) => part.point ?? found.point, takes: (part, found) => found.room };
}

function opening(kind) {
  return (editor, { room, wall }, distance) => {
    const id = newId("o");
    return editor.apply((plan) => addOpening(plan, room, wall, distance, kind, id)) && { type: "opening", room: room.id, id };
  };
}

export const hintOf = (tool) => TOOLS[tool].hint;

/** Says whether the tool could be used on that part. */
function useTool(editor, name, part, options) {
  const [tool, found] = [TOOLS[name], find(editor.plan, part)];
  if (!found || !tool.takes?.(part, found)) return false;
  const made = tool.act(editor, found, tool.at(part, found));
  if (made) {
    editor.tool = null;
    editor.select(made, options);
  }
  return true;
}

/** At once if a wall is selected and the tool is for walls. Otherwise it waits for a click. */
export function takeTool(editor, name) {
  const isForWalls = !["fixture", "split", "draw"].includes(name);
  if (!(isForWalls && editor.selected?.type === "wall" && useTool(editor, name, editor.selected)))
    editor.take(editor.tool === name ? null : name);
}

export function addRoom(editor, storey, corners) {
  const id = newId("r");
  if (!editor.apply((plan) => drawRoom(plan, storey, corners, id))) return;
  editor.tool = null;
  editor.select({ type: "room", room: id });
}

/** A click on a part, or on nothing. */
export function click(editor, part, { isDouble, inPhoto = false }) {
  if (editor.tool === "join") return editor.placer.pick(part);
  if (editor.tool === "draw" && part?.type === "space") return addRoom(editor, part.storey, part.outline);
  if (editor.tool) return useTool(editor, editor.tool, part, { inPhoto });
  if (isDouble && part?.type === "wall") return useTool(editor, "corner", part, { inPhoto });
  editor.select(part, { inPhoto });
}
