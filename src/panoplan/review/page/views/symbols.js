// The usual signs for doors, windows and fixtures. `pen` draws in metres.

import { add, dot, mix, times } from "../../viewer/vectors.js";
import { twinOf } from "../model/doors.js";
import { endsOf, widthOf } from "../model/openings.js";
import { faceBehind } from "../model/partitions.js";
import { THICKNESS } from "../model/plan.js";
import { linesOf, shapeOf, turned } from "../model/polygon.js";
import { isDoubtful } from "../model/tasks.js";

const arc = (steps, sweep, at) => Array.from({ length: steps + 1 }, (_, step) => at((step / steps) * sweep));

export function doorMarks(pen, plan, door) {
  const { room, wall, line, opening } = door;
  const [ends, face] = [endsOf(line, opening), faceBehind(plan, room, wall, (opening.start + opening.end) / 2)];
  const depth = face ? Math.max(face.gap, 0) : Math.max(THICKNESS, 2.5 / pen.scale);
  const across = (share, spare = 0) => ends.map((end) => add(end, times(line.out, share * depth + spare / pen.scale)));
  const name = `${opening.kind} ${isDoubtful(opening) ? "doubtful" : ""}`;
  const gap = pen.shape("gap", [...across(0, -0.5), ...across(1, 0.5).reverse()]);
  if (opening.kind === "window")
    return [gap, pen.shape(name, [...across(0), ...across(1).reverse()]), pen.line(name, across(0.5))];
  if (opening.kind === "opening") return [gap, pen.line(name, across(0.5))];
  if (opening.mechanism === "sliding" || opening.mechanism === "folding") {
    const [near, far] = [across(0.25), across(0.75)];
    const zigzag = [0, 1, 2, 3, 4].map((step) => add(mix(...near, step / 4), times(line.out, step % 2 ? -0.15 : 0)));
    const leaves =
      opening.mechanism === "sliding"
        ? [
            [near[0], mix(...near, 0.55)],
            [mix(...far, 0.45), far[1]],
          ]
        : [zigzag];
    return [gap, ...leaves.map((leaf) => pen.line(`${name} leaf`, leaf))];
  }
  if (!opening.hinge || !opening.swing) return [gap, pen.line(`${name} leaf`, across(0.5))];
  if (opening.swing === "out" && twinOf(plan, door)?.opening.swing === "in") return [];
  const [isOut, isAtEnd] = [opening.swing === "out", opening.hinge === "end"];
  const [hinge, shut] = [across(Number(isOut))[Number(isAtEnd)], times(line.along, (isAtEnd ? -1 : 1) * widthOf(opening))];
  const sweep = arc(10, ((isOut === isAtEnd ? 1 : -1) * Math.PI) / 2, (angle) => add(hinge, turned(shut, angle)));
  return [gap, pen.line(`${name} sweep`, sweep), pen.line(`${name} leaf`, [hinge, sweep.at(-1)])];
}

// Lines on a fixture, as shares of its width and of its depth from the back.
const oval = (x, y, across, deep) => arc(16, 2 * Math.PI, (angle) => [x + across * Math.cos(angle), y + deep * Math.sin(angle)]);
const SIGNS = {
  toilet: [
    [
      [0, 0.28],
      [1, 0.28],
    ],
    oval(0.5, 0.62, 0.38, 0.3),
  ],
  basin: [oval(0.5, 0.55, 0.33, 0.3)],
  sink: [oval(0.5, 0.52, 0.36, 0.32)],
  bath: [oval(0.5, 0.5, 0.44, 0.37)],
  shower: [
    [
      [0, 0],
      [1, 1],
    ],
    [
      [1, 0],
      [0, 1],
    ],
  ],
  cooker: [0.28, 0.72].flatMap((x) => [0.28, 0.72].map((y) => oval(x, y, 0.15, 0.15))),
  fridge: [
    [
      [0, 0.85],
      [1, 0.85],
    ],
  ],
  wardrobe: [
    [
      [0.05, 0.5],
      [0.95, 0.5],
    ],
  ],
  fireplace: [
    [
      [0.15, 1],
      [0.3, 0.3],
      [0.7, 0.3],
      [0.85, 1],
    ],
  ],
  stairs: [
    ...arc(10, 1, (y) => [
      [0, y],
      [1, y],
    ]),
    [
      [0.5, 0.05],
      [0.5, 0.95],
      [0.35, 0.86],
      [0.5, 0.95],
      [0.65, 0.86],
    ],
  ],
};

export function fixtureMarks(pen, { kind, outline, direction }) {
  const ahead = direction === null ? times(linesOf(shapeOf(outline))[0].out, -1) : turned([1, 0], direction);
  const axes = [turned(ahead, -Math.PI / 2), ahead];
  const spans = axes.map((axis) => [Math.min, Math.max].map((end) => end(...outline.map((corner) => dot(corner, axis)))));
  const at = (shares) => add(...axes.map((axis, i) => times(axis, spans[i][0] + shares[i] * (spans[i][1] - spans[i][0]))));
  const signs = outline.length === 4 ? (SIGNS[kind] ?? []) : [];
  return [pen.shape("fixture", outline), ...signs.map((sign) => pen.line("sign", sign.map(at)))];
}
