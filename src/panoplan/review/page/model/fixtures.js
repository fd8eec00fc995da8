// What is built into a room. A fixture is { kind, outline, direction, leads }.

import { add, dot, subtract, times } from "../../viewer/vectors.js";
import { areaOf, distanceAlong, pointOn } from "../../viewer/walls.js";
import { moveWall } from "./outline.js";
import { best, refuseIf, withRooms } from "./plan.js";
import {
  angleOf,
  behind,
  cornersOf,
  crossesItself,
  gapTo,
  holds,
  linesOf,
  middleOf,
  nearestWall,
  shapeOf,
  turned,
} from "./polygon.js";

// Metres along the wall, and out from it.
const SIZES = {
  toilet: [0.4, 0.7],
  basin: [0.6, 0.45],
  bath: [1.7, 0.75],
  shower: [0.9, 0.9],
  kitchen_units: [1.8, 0.6],
  sink: [0.8, 0.5],
  cooker: [0.6, 0.6],
  fridge: [0.7, 0.7],
  wardrobe: [1.2, 0.6],
  fireplace: [1.2, 0.4],
  stairs: [0.9, 2.6],
};

const withFixture = (plan, room, index, changes) =>
  withRooms(plan, { ...room, fixtures: room.fixtures.with(index, { ...room.fixtures[index], ...changes }) });

/** With its back to the wall that is nearest to a point. */
export function addFixture(plan, room, kind, point) {
  const line = linesOf(room)[nearestWall(linesOf(room), point)];
  const [width, depth] = SIZES[kind] ?? [0.6, 0.6];
  const start = Math.max(Math.min(distanceAlong(line, point) - width / 2, line.length - width), 0);
  const back = [start, Math.min(start + width, line.length)].map((distance) => pointOn(line, distance));
  const outline = [...back, ...back.toReversed().map((corner) => add(corner, times(line.out, -depth)))];
  const fixture = {
    kind,
    outline,
    direction: angleOf(times(line.out, kind === "stairs" ? 1 : -1)),
    leads: kind === "stairs" ? "up" : null,
  };
  return withRooms(plan, { ...room, fixtures: [...room.fixtures, fixture] });
}

export const removeFixture = (plan, room, index) => withRooms(plan, { ...room, fixtures: room.fixtures.toSpliced(index, 1) });

export function changeFixture(plan, room, index, changes) {
  const { kind, leads } = { ...room.fixtures[index], ...changes };
  return withFixture(plan, room, index, { kind, leads: kind === "stairs" ? (leads ?? "up") : null });
}

/** The shift that brings an outline against the walls that are within `reach` of it. */
function againstWalls(room, outline, reach) {
  const pulls = linesOf(room).flatMap((line) => {
    const corner = best(outline, (point) => behind(line, point));
    const isNear = Math.abs(behind(line, corner)) < reach && outline.some((point) => gapTo(line, point) < reach);
    return isNear ? [{ out: line.out, pull: times(line.out, -behind(line, corner)) }] : [];
  });
  const second = pulls.find(({ out }) => Math.abs(dot(out, pulls[0].out)) < 0.1);
  return [pulls[0], second].reduce((sum, each) => (each ? add(sum, each.pull) : sum), [0, 0]);
}

/** Moves the side with the index `edge`, or else all of it. */
export function moveFixture(plan, room, index, edge, shift, reach) {
  const shape = shapeOf(room.fixtures[index].outline);
  if (edge !== undefined) {
    const resized = {
      walls: moveWall({ walls: shape.walls.map((wall) => ({ ...wall, id: "" })) }, edge, dot(shift, linesOf(shape)[edge].out)),
    };
    refuseIf(
      resized.walls.length < 3 || areaOf(resized) < 0.02 || crossesItself(linesOf(resized)),
      "That would leave nothing of it.",
    );
    return withFixture(plan, room, index, { outline: cornersOf(resized) });
  }
  const moved = cornersOf(shape).map((corner) => add(corner, shift));
  refuseIf(
    !holds(linesOf(room), middleOf(moved)) && holds(linesOf(room), middleOf(cornersOf(shape))),
    "It must stay in its room.",
  );
  const pull = againstWalls(room, moved, reach);
  return withFixture(plan, room, index, { outline: moved.map((corner) => add(corner, pull)) });
}

/** A quarter turn to the right. */
export function turnFixture(plan, room, index) {
  const { outline, direction } = room.fixtures[index];
  const middle = middleOf(outline);
  const corners = outline.map((corner) => add(middle, turned(subtract(corner, middle), -Math.PI / 2)));
  return withFixture(plan, room, index, { outline: corners, direction: direction === null ? null : direction - Math.PI / 2 });
}
