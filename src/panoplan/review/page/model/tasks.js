// What a person should look at, the most pressing first. A task is { kind, part }, and is `pressing` unless the plan
// is right without it.

import { areaOf } from "../../viewer/walls.js";
import { twinOf } from "./doors.js";
import { openingsOf } from "./openings.js";
import { partOfDoor, partOfWall } from "./parts.js";
import { best, groupOf, isLoose, neighbourhood, partyOf, placedOn } from "./plan.js";
import { linesOf, shapeOf, shareInside } from "./polygon.js";

const DOUBTFUL = 0.5; // the confidence below which a door or window is asked about
const OVERLAPPING = 0.1; // as a share of a floor

export const isDoubtful = (opening) => (opening.confidence ?? 1) < DOUBTFUL;

/** Those of `facts.unsurveyed` that are not rooms by now, each as a part. */
export function spacesOf(plan, facts) {
  return facts.unsurveyed.flatMap((outlines, storey) => {
    const floors = placedOn(plan, storey).map(linesOf);
    return outlines.filter((outline) => shareInside(linesOf(shapeOf(outline)), floors) < 0.3).map((outline) => ({ type: "space", storey, outline }));
  });
}

export function tasksOf(plan, facts) {
  const ofRoom = (kind, pressing) => (room) => ({ kind, pressing, part: { type: "room", room: room.id } });
  const leaders = plan.rooms.filter((room) => room === best(partyOf(plan, room), areaOf));
  const chance = (room) => groupOf(plan, room)?.suggestions[0]?.probability ?? 0;
  const unchecked = plan.rooms.filter((room) => room.status !== "accepted");
  const doubtful = unchecked.flatMap(openingsOf).filter(({ opening }) => isDoubtful(opening));
  const isFirstFace = (door) => {
    const twin = twinOf(plan, door);
    return !twin || !isDoubtful(twin.opening) || plan.rooms.indexOf(door.room) < plan.rooms.indexOf(twin.room);
  };
  const overlaps = (room) => shareInside(linesOf(room), neighbourhood(plan, room).filter((r) => areaOf(r) > areaOf(room)).map(linesOf)) > OVERLAPPING;
  return [
    ...leaders.filter((room) => room.placement === "guessed").map(ofRoom("guess", true)),
    ...leaders.filter(isLoose).sort((a, b) => chance(b) - chance(a)).map((room) => ofRoom("loose", room.kind !== "outdoors")(room)),
    ...unchecked.filter(overlaps).map(ofRoom("overlap", true)),
    ...doubtful.filter(isFirstFace).map((door) => ({ kind: "door", pressing: true, part: partOfDoor(door) })),
    ...unchecked.filter((room) => room.alternative).map(ofRoom("alternative", false)),
    ...spacesOf(plan, facts).map((part) => ({ kind: "space", pressing: false, part })),
    ...(facts.scale_from === "estimated" ? [{ kind: "scale", pressing: false, part: longestWall(plan) }] : []),
  ];
}

function longestWall(plan) {
  const walls = plan.rooms.flatMap((room) => linesOf(room).map((line, wall) => ({ room, wall, score: line.length * (room.walls[wall].seen && !isLoose(room) ? 1 : 0.1) })));
  const { room, wall } = best(walls, ({ score }) => score);
  return partOfWall(room, wall);
}
