// Change rooms' walls within a plan. A wall between two rooms moves in both.

import { add, dot, norm, subtract } from "../../viewer/vectors.js";
import { areaOf, around, distanceAlong, pointOn, stretchesInView } from "../../viewer/walls.js";
import { carryOpenings } from "./openings.js";
import * as outline from "./outline.js";
import { backing, faceBehind, partitionOf } from "./partitions.js";
import { THICKNESS, best, isLoose, neighbourhood, refuseIf, roomOf, wallIndex, withRooms } from "./plan.js";
import { behind, clearance, crossesItself, heartOf, holds, linesOf, mainAxis } from "./polygon.js";
import { carryTapes } from "./tapes.js";

const CLEARANCE = 0.1; // metres, between a lone room's camera and its walls, and between any camera and the ceiling
const LONGEST = 100;
const HIGHEST = 30;

/** A lone room is seen from its origin, even if it names no photo. */
const eyeOf = (plan, room) => (plan.kind === "room" ? [0, 0, room.camera_height] : null);
const axisOf = (plan, room) => (plan.kind === "room" ? 0 : mainAxis([room, ...neighbourhood(plan, room)]));

export function checkFloor(room) {
  refuseIf(room.walls.length < 3, "A room needs at least three corners.");
  const lines = linesOf(room);
  refuseIf(!lines.every((line) => line.length < LONGEST), "That would put a corner too far away.");
  refuseIf(!lines.every((line) => line.length > 1e-4), "That would leave a wall with no length.");
  refuseIf(crossesItself(lines) || areaOf(room) <= 0, "Walls cannot cross each other.");
}

/** The room with other walls. `tapes` says how they follow, as `carryTapes` takes it. */
function reshaped(plan, room, walls, tapes) {
  const [after, eye] = [{ ...room, walls, alternative: null }, eyeOf(plan, room)];
  checkFloor(after);
  if (eye) {
    const least = Math.min(CLEARANCE, clearance(linesOf(room), eye) * 0.999);
    refuseIf(!holds(linesOf(after), eye) || clearance(linesOf(after), eye) < least, "The camera must stay inside the room.");
    const inView = stretchesInView(linesOf(around(after, eye)));
    after.walls = walls.map((wall, index) => ({ ...wall, seen: inView[index].length > 0 }));
  }
  return { ...after, walls: carryOpenings([room], after, { eye }), tapes: carryTapes(room, after, tapes) };
}

const reshape = (plan, room, walls, tapes) => rehoused(withRooms(plan, reshaped(plan, room, walls, tapes)), room.id);

/** With each camera that has left its room in the one where it now stands, among a room and its neighbours. */
export function rehoused(plan, id) {
  const rooms = [roomOf(plan, id), ...neighbourhood(plan, roomOf(plan, id))];
  const homes = rooms.flatMap((own) =>
    own.cameras.map((camera) => ({
      camera,
      own,
      home: [own, ...rooms].find((room) => holds(linesOf(room), camera.position)) ?? own,
    })),
  );
  const changed = new Set(homes.filter(({ own, home }) => own !== home).flatMap(({ own, home }) => [own, home]));
  return withRooms(
    plan,
    ...[...changed].map((room) => ({ ...room, cameras: homes.filter(({ home }) => home === room).map(({ camera }) => camera) })),
  );
}

/** Out of its room by `offset`. `alone` leaves the faces behind it where they are. */
export function moveWall(plan, room, wall, offset, alone = false) {
  if (Math.abs(offset) < 1e-3) return plan;
  const faces = alone ? [{ room, wall, side: 1 }] : partitionOf(plan, room, wall);
  const moved = [...Map.groupBy(faces, (face) => face.room)].map(([each, own]) => {
    const push = (walls, face) => {
      const index = wallIndex({ walls }, each.walls[face.wall].id);
      return index < 0 ? walls : outline.moveWall({ walls }, index, face.side * offset);
    };
    return { room: each, walls: own.reduce(push, each.walls), grows: own[0].side * offset > 0 };
  });
  const rooms = moved.map((each) => reshaped(plan, each.room, each.grows ? withThickSteps(each, moved) : each.walls));
  return rehoused(withRooms(plan, ...rooms), room.id);
}

/** A step that two rooms get at once needs a thickness, which comes out of the one that grows. */
function withThickSteps({ room, walls }, moved) {
  const others = moved.filter((other) => other.room !== room);
  return walls.reduce((now, { id }) => {
    const index = wallIndex({ walls: now }, id);
    const isThin =
      wallIndex(room, id) < 0 && backing(linesOf({ walls: now })[index], others).some(({ gap }) => Math.abs(gap) < 0.01);
    return isThin ? outline.moveWall({ walls: now }, index, -THICKNESS) : now;
  }, walls);
}

/** The offset near `offset` that brings a wall in line with another, or a wall's thickness from one. */
export function snappedOffset(plan, room, wall, offset, within) {
  const [line, moving] = [linesOf(room)[wall], partitionOf(plan, room, wall)];
  const offsets = [room, ...neighbourhood(plan, room)].flatMap((each) =>
    linesOf(each).flatMap((other, index) => {
      const way = dot(other.out, line.out);
      if (Math.abs(way) < 0.9999 || moving.some((face) => face.room === each && face.wall === index)) return [];
      return way > 0 ? [behind(line, other.start)] : each === room ? [] : [behind(line, other.start) - THICKNESS];
    }),
  );
  return (
    best(
      offsets.filter((each) => Math.abs(each - offset) < within),
      (each) => -Math.abs(each - offset),
    ) ?? offset
  );
}

/** With `square`, a right angle stays one, and any other corner is drawn to where it would become one. */
export function moveCorner(plan, room, wall, shift, square) {
  const lines = linesOf(room);
  if (!square || !outline.isSquare(room, wall)) {
    return reshape(plan, room, outline.moveCorner(room, wall, add(lines[wall].start, shift), square ? axisOf(plan, room) : null));
  }
  return [(wall || lines.length) - 1, wall].reduce((now, index) => {
    const current = roomOf(now, room.id);
    const at = wallIndex(current, room.walls[index].id);
    return at < 0 ? now : moveWall(now, current, at, dot(shift, lines[index].out));
  }, plan);
}

/** The face behind it gets one too, so that either half can be pushed. */
export function addCorner(plan, room, wall, distance) {
  const [face, point] = [faceBehind(plan, room, wall, distance), pointOn(linesOf(room)[wall], distance)];
  const isClear = face && [face.line.start, face.line.end].every((end) => norm(subtract(end, point)) > face.gap + 0.1);
  const cuts = [[room, wall, distance], ...(isClear ? [[face.room, face.wall, distanceAlong(face.line, point)]] : [])];
  return withRooms(plan, ...cuts.map((cut) => reshaped(plan, cut[0], outline.addCorner(...cut))));
}

export const removeCorner = (plan, room, wall) => reshape(plan, room, outline.removeCorner(room, wall));

/** A step between two rooms goes from both. */
export function removeWall(plan, room, wall) {
  const isStep = (each, index) => each.walls[index].id.includes(":");
  const faces = isStep(room, wall)
    ? partitionOf(plan, room, wall).filter((face) => isStep(face.room, face.wall))
    : [{ room, wall }];
  const rooms = faces.map((face) => reshaped(plan, face.room, outline.removeWall(face.room, face.wall)));
  return rehoused(withRooms(plan, ...rooms), room.id);
}

export const square = (plan, room) => reshape(plan, room, outline.squared(room, axisOf(plan, room)), "restart");

export function box(plan, room) {
  const from = eyeOf(plan, room) ?? heartOf(linesOf(room));
  return reshape(plan, room, outline.boxed(room, isLoose(room) ? mainAxis([room]) : axisOf(plan, room), from), "restart");
}

/** The other floor that the photo allows. */
export function useAlternative(plan, room) {
  return reshape(
    plan,
    room,
    room.alternative.map((corner) => outline.wallFrom(corner)),
  );
}

export function moveCeiling(plan, room, up) {
  const facets = room.facets.map((facet) => ({ ...facet, height: facet.height + up }));
  const after = { ...room, facets, ceiling_height: room.ceiling_height + up };
  refuseIf(!(after.ceiling_height > room.camera_height + CLEARANCE), "The ceiling must stay above the camera.");
  refuseIf(after.ceiling_height > HIGHEST, "That would put the ceiling too high.");
  return withRooms(plan, { ...after, walls: carryOpenings([room], after) });
}
