// What a person should look at, the most pressing first. A task is { kind, part }, and is `pressing` unless the plan
// is right without it.

import { areaOf } from "../../viewer/walls.js";
import { twinOf } from "./doors.js";
import { openingsOf } from "./openings.js";
import { backing } from "./partitions.js";
import { partOfDoor, partOfWall } from "./parts.js";
import { best, groupOf, isLoose, neighbourhood, partyOf, placedOn } from "./plan.js";
import { clearance, heartOf, linesOf, shapeOf, shareInside } from "./polygon.js";

const DOUBTFUL = 0.5; // the confidence below which a door or window is asked about
const NARROWEST = 0.55; // metres, of a space that is offered as a room
const OVERLAPPING = 0.1; // as a share of a floor

export const isDoubtful = (opening) => (opening.confidence ?? 1) < DOUBTFUL;

/** A window between two rooms is more often a mirror or a picture. */
function looksIndoors(plan, { room, line, opening }) {
  const covers = (face) =>
    face.room.kind !== "outdoors" && Math.min(face.to, opening.end) - Math.max(face.from, opening.start) > 0.2;
  return (
    opening.kind === "window" &&
    opening.confidence !== 1 &&
    room.kind !== "outdoors" &&
    backing(line, neighbourhood(plan, room)).some(covers)
  );
}

/** Those of `facts.unsurveyed` that are not rooms by now, each as a part. */
export function spacesOf(plan, facts) {
  return facts.unsurveyed.flatMap((outlines, storey) => {
    const floors = placedOn(plan, storey).map(linesOf);
    return outlines
      .filter((outline) => shareInside(linesOf(shapeOf(outline)), floors) < 0.3)
      .map((outline) => ({ type: "space", storey, outline }));
  });
}

function isRoomy({ outline }) {
  const lines = linesOf(shapeOf(outline));
  return 2 * clearance(lines, heartOf(lines)) > NARROWEST;
}

export function tasksOf(plan, facts) {
  const ofRoom = (kind, pressing) => (room) => ({ kind, pressing, part: { type: "room", room: room.id } });
  const leaders = plan.rooms.filter((room) => room === best(partyOf(plan, room), areaOf));
  const chance = (room) => groupOf(plan, room)?.suggestions[0]?.probability ?? 0;
  const unchecked = plan.rooms.filter((room) => room.status !== "accepted");
  const doubtful = unchecked.flatMap(openingsOf).filter((door) => isDoubtful(door.opening) || looksIndoors(plan, door));
  const isFirstFace = (door) => {
    const twin = twinOf(plan, door);
    return (
      !twin ||
      !doubtful.some(({ opening }) => opening === twin.opening) ||
      plan.rooms.indexOf(door.room) < plan.rooms.indexOf(twin.room)
    );
  };
  const overlaps = (room) =>
    shareInside(
      linesOf(room),
      neighbourhood(plan, room)
        .filter((r) => areaOf(r) > areaOf(room))
        .map(linesOf),
    ) > OVERLAPPING;
  return [
    ...leaders.filter((room) => room.placement === "guessed").map(ofRoom("guess", true)),
    ...leaders
      .filter(isLoose)
      .sort((a, b) => chance(b) - chance(a))
      .map((room) => ofRoom("loose", room.kind !== "outdoors")(room)),
    ...unchecked.filter(overlaps).map(ofRoom("overlap", true)),
    ...doubtful.filter(isFirstFace).map((door) => ({ kind: "door", pressing: true, part: partOfDoor(door) })),
    ...unchecked.filter((room) => room.alternative).map(ofRoom("alternative", false)),
    ...spacesOf(plan, facts)
      .filter(isRoomy)
      .map((part) => ({ kind: "space", pressing: false, part })),
    ...(facts.scale_from === "estimated" ? [{ kind: "scale", pressing: false, part: longestWall(plan) }] : []),
  ];
}

function longestWall(plan) {
  const walls = plan.rooms.flatMap((room) =>
    linesOf(room).map((line, wall) => ({ room, wall, score: line.length * (room.walls[wall].seen && !isLoose(room) ? 1 : 0.1) })),
  );
  const { room, wall } = best(walls, ({ score }) => score);
  return partOfWall(room, wall);
}
