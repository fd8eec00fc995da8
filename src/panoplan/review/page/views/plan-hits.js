// What lies under the pointer in the plan. Small things come before large ones.

import { add, mix, norm, subtract, times } from "../../viewer/vectors.js";
import { distanceAlong } from "../../viewer/walls.js";
import { endsOf } from "../model/openings.js";
import { isSame, partOfDoor, partOfWall } from "../model/parts.js";
import { boundsOfRooms } from "../model/placing.js";
import { THICKNESS, best, partyOf } from "../model/plan.js";
import { gapTo, heartOf, holds, linesOf, shapeOf } from "../model/polygon.js";
import { spacesOf } from "../model/tasks.js";

/** The `point` of the knob by which some rooms are turned about their `middle`. */
export function turnHandleOf(view, rooms) {
  const { middle, size } = boundsOfRooms(rooms);
  return { middle, point: add(middle, [0, size[1] / 2 + THICKNESS + 22 / view.scale]) };
}

/** The grips of what is selected, each a hit with a `point`. */
export function gripsOf(view) {
  const { selected, found, room, plan, isLone, tool, preview } = view.editor;
  if (tool || !room) return [];
  const corners = room.walls.map(({ corner }, wall) => ({ point: corner, part: partOfWall(room, wall, "corner") }));
  const edge = (point, name) => ({ point, handle: "edge", part: { ...selected, edge: name } });
  if (found?.opening)
    return endsOf(found.line, found.opening)
      .map((point, index) => edge(point, index ? "end" : "start"))
      .concat(isLone ? corners : []);
  if (found?.fixture)
    return linesOf(shapeOf(found.fixture.outline)).map((line, index) =>
      edge(add(mix(line.start, line.end, 0.5), times(line.out, 5 / view.scale)), index),
    );
  if (isLone || selected.type !== "room" || preview) return corners;
  return [...(view.editor.placer.room ? [] : corners), { ...turnHandleOf(view, partyOf(plan, room)), handle: "turn" }];
}

/** The numbered marks of a loose room's possible places, each a hit with a `point`. */
export function badgesOf({ editor, scale }) {
  const badges = [];
  for (const [index, spot] of editor.tool || editor.preview ? [] : editor.placer.places.entries()) {
    let point = heartOf(linesOf(spot.rooms.find(({ id }) => id === editor.room.id)));
    while (badges.some((other) => norm(subtract(other.point, point)) < 22 / scale)) point = add(point, [24 / scale, 0]);
    if (spot.storey === editor.storey) badges.push({ point, spot, index, handle: "spot" });
  }
  return badges;
}

/** Gives { part }, or a `handle`, a `spot` to put the selected room, or a camera's `sight`. `pixels` is how near will do. */
export function hitAt(view, pixel, pixels) {
  const { plan, storey, tool, file, isLone, placer, selected } = view.editor;
  const [point, reach] = [view.pointAt(pixel), pixels / view.scale];
  const rooms = plan.rooms.filter((room) => room.storey === storey).reverse();
  const nearest = (hits, within) =>
    best(
      hits.filter((hit) => norm(subtract(hit.point, point)) < within),
      (hit) => -norm(subtract(hit.point, point)),
    );
  const cameras = rooms.flatMap((room) =>
    room.cameras.map((camera) => ({ point: camera.position, handle: "camera", sight: { room: room.id, camera: camera.id } })),
  );
  const floor = rooms.find((room) => holds(linesOf(room), point));
  const index = floor?.fixtures.findLastIndex(({ outline }) => holds(linesOf(shapeOf(outline)), point)) ?? -1;
  const isProposed =
    !tool && placer.proposal?.storey === storey && placer.proposal.rooms.some((room) => holds(linesOf(room), point));
  const space = () =>
    spacesOf(plan, file.facts).find((part) => part.storey === storey && holds(linesOf(shapeOf(part.outline)), point));
  const fixture = index >= 0 && !tool ? { part: { type: "fixture", room: floor.id, index } } : null;
  return (
    (isSame(fixture?.part, selected) ? fixture : null) ??
    nearest(badgesOf(view), Math.max(reach, 12 / view.scale)) ??
    nearest(gripsOf(view), reach * 1.2) ??
    (["split", "fixture"].includes(tool) ? null : wallAt(rooms, floor, point, reach)) ??
    (tool || isLone ? null : nearest(cameras, reach)) ??
    fixture ??
    (isProposed && !floor ? { spot: placer.proposal, handle: "spot" } : null) ?? {
      part: floor ? { type: "room", room: floor.id, point } : space(),
    }
  );
}

/** Of the two faces of a wall, the nearer. */
function wallAt(rooms, floor, point, reach) {
  const faces = rooms.flatMap((room) =>
    linesOf(room).map((line, wall) => ({ room, wall, line, gap: gapTo(line, add(point, times(line.out, -THICKNESS / 3))) })),
  );
  const face = best(
    faces.filter(({ gap }) => gap < reach + THICKNESS / 3),
    ({ room, gap }) => (room === floor ? reach / 4 : 0) - gap,
  );
  if (!face) return null;
  const distance = distanceAlong(face.line, point);
  const opening = face.room.walls[face.wall].openings.find(({ start, end }) => start <= distance && distance <= end);
  return { part: { ...(opening ? partOfDoor({ ...face, opening }) : partOfWall(face.room, face.wall)), distance } };
}
