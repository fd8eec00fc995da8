// Put rooms in their place, or take them out of it. A motion is { turn, shift }: a turn about the origin, and then a shift.

import { add, dot, subtract, times, wrap } from "../../viewer/vectors.js";
import { boundsOf } from "../../viewer/walls.js";
import { freeDoors, gapBetween, twinOf } from "./doors.js";
import { centreOf, openingsOf, widthOf } from "./openings.js";
import { backing } from "./partitions.js";
import {
  THICKNESS,
  best,
  groupOf,
  isLoose,
  newId,
  partyOf,
  placedOn,
  refuseIf,
  roomOf,
  withRooms,
  withoutInGroups,
} from "./plan.js";
import { angleOf, cornersOf, linesOf, mainAxis, shareInside, turned } from "./polygon.js";

export const STILL = { turn: 0, shift: [0, 0] };
const ASIDE = 1.5; // metres between the plan and a room that is set apart
const SNAP_TURN = Math.PI / 6;
const SQUARE_WITHIN = 0.08; // radians
const NEAREST_DOOR = 3; // metres, across a lobby that has no photo
const UNLIKELY = 0.02; // a suggestion's probability, under which any door that fits is a better bet
const MOST_PLACES = 5;
const IN_THE_WAY = 0.3; // the share of a floor that may lie in other rooms, since one photo often runs on through a door

const moving =
  ({ turn, shift }) =>
  (point) =>
    add(turned(point, turn), shift);
const composed = (first, second) => ({ turn: first.turn + second.turn, shift: moving(second)(first.shift) });
const inverse = ({ turn, shift }) => ({ turn: -turn, shift: times(turned(shift, -turn), -1) });
export const about = (point, turn) => ({ turn, shift: subtract(point, turned(point, turn)) });
export const boundsOfRooms = (rooms) => boundsOf(rooms.flatMap(cornersOf));

export function movedRoom(room, motion) {
  const move = moving(motion);
  const facet = ({ outline, height, slope }) => {
    const now = turned(slope, motion.turn);
    return { outline: outline.map(move), height: height - dot(now, motion.shift), slope: now };
  };
  return {
    ...room,
    walls: room.walls.map((wall) => ({ ...wall, corner: move(wall.corner) })),
    cameras: room.cameras.map((c) => ({
      ...c,
      position: [...move(c.position), c.position[2]],
      heading: wrap(c.heading + motion.turn),
    })),
    fixtures: room.fixtures.map((f) => ({
      ...f,
      outline: f.outline.map(move),
      direction: f.direction === null ? null : f.direction + motion.turn,
    })),
    uses: room.uses.map((use) => ({ ...use, at: move(use.at) })),
    facets: room.facets.map(facet),
    alternative: room.alternative?.map(move) ?? null,
  };
}

const withPlacement = (room, placement) => ({
  ...room,
  placement,
  cameras: room.cameras.map((camera) => ({ ...camera, placement })),
});

/** A room and those that move with it, whose doors are no longer those of the rooms that they leave. */
function lifted(plan, room, motion) {
  const party = partyOf(plan, room);
  if (motion === STILL) return party;
  const left = plan.rooms
    .filter((other) => !party.includes(other))
    .flatMap(openingsOf)
    .map(({ opening }) => opening.id);
  const own = (opening) => (left.includes(opening.id) ? { ...opening, id: newId("o") } : opening);
  return party.map((each) =>
    movedRoom({ ...each, walls: each.walls.map((wall) => ({ ...wall, openings: wall.openings.map(own) })) }, motion),
  );
}

export function place(plan, room, motion = STILL, storey = room.storey) {
  const rooms = lifted(plan, room, motion).map((each) => withPlacement({ ...each, storey }, "corrected"));
  return {
    ...withRooms(plan, ...rooms),
    groups: withoutInGroups(
      plan.groups,
      rooms.map(({ id }) => id),
    ),
  };
}

/** Loose, wherever the motion leaves them. Their suggestions still lead to the same places. */
export function leaveLoose(plan, room, motion, storey = room.storey) {
  const rooms = lifted(plan, room, motion).map((each) => withPlacement({ ...each, storey }, "loose"));
  const ids = rooms.map(({ id }) => id);
  const suggestions = (groupOf(plan, room)?.suggestions ?? []).map((each) => ({
    ...each,
    move: composed(inverse(motion), each.move),
  }));
  return {
    ...withRooms(plan, ...rooms),
    groups: [...withoutInGroups(plan.groups, ids), { rooms: ids, probability: 0, suggestions }],
  };
}

/** Loose, and clear of everything on a storey. */
export function setApart(plan, room, storey = room.storey) {
  const party = partyOf(plan, room);
  refuseIf(
    !plan.rooms.some((other) => !isLoose(other) && !party.includes(other)),
    "Some room must stay, for the others to join.",
  );
  const there = plan.rooms.filter((other) => other.storey === storey);
  const [own, all] = [party, there.length ? there : party].map(boundsOfRooms);
  const right = all.middle[0] + all.size[0] / 2 + ASIDE + own.size[0] / 2;
  return leaveLoose(plan, room, { turn: 0, shift: subtract([right, all.middle[1]], own.middle) }, storey);
}

/** For a photo that is of another room than the rest: it gets a loose room of its own, with `id`, of the same shape. */
export function setPhotoApart(plan, room, photo, id) {
  const walls = room.walls.map((wall) => ({
    ...wall,
    openings: wall.openings.map((opening) => ({ ...opening, id: newId("o") })),
  }));
  const copy = {
    ...room,
    id,
    walls,
    name: "",
    status: "draft",
    tapes: [],
    warnings: [],
    cameras: room.cameras.filter((camera) => camera.id === photo),
  };
  const { rooms } = withRooms(plan, { ...room, cameras: room.cameras.filter((camera) => camera.id !== photo) });
  return setApart({ ...plan, rooms: [...rooms, copy] }, copy);
}

/** The motion that lays one door behind another. */
function doorToDoor(own, other) {
  const turn = wrap(angleOf(other.line.out) + Math.PI - angleOf(own.line.out));
  const behind = add(centreOf(other.line, other.opening), times(other.line.out, THICKNESS));
  return { turn, shift: subtract(behind, turned(centreOf(own.line, own.opening), turn)) };
}

/** The placed rooms that a room's party could join. */
const hostsOf = (plan, room, storey) => placedOn(plan, storey).filter((other) => !partyOf(plan, room).includes(other));

/** The doors that lead out of some rooms. */
const exitsOf = (plan, rooms) =>
  rooms.flatMap(openingsOf).filter(
    (door) =>
      door.opening.kind !== "window" &&
      !twinOf(
        plan,
        door,
        rooms.filter((r) => r !== door.room),
      ),
  );

/** The motion near this one that brings a door to a door, or else a wall to a wall. `joins` says whether one did. */
export function snapped(plan, room, given, reach) {
  const motion = squaredUp(plan, room, { move: given, storey: room.storey });
  const [party, hosts] = [partyOf(plan, room).map((each) => movedRoom(each, motion)), hostsOf(plan, room, room.storey)];
  const theirs = exitsOf(plan, hosts);
  const pairs = exitsOf(plan, party).flatMap((own) => theirs.map((other) => [own, other]));
  const near = pairs.filter((pair) => gapBetween(...pair) < reach + THICKNESS && Math.abs(doorToDoor(...pair).turn) < SNAP_TURN);
  const doors = best(near, (pair) => -gapBetween(...pair));
  if (doors) return { motion: composed(motion, doorToDoor(...doors)), joins: true };
  const faces = party.flatMap(linesOf).flatMap((line) => backing(line, hosts, reach).map((face) => ({ ...face, out: line.out })));
  const face = best(
    faces.filter(({ gap }) => Math.abs(gap - THICKNESS) < reach),
    ({ from, to }) => to - from,
  );
  return {
    motion: face ? composed(motion, { turn: 0, shift: times(face.out, face.gap - THICKNESS) }) : motion,
    joins: Boolean(face),
  };
}

/**
 * The party's door and the plan's that would come nearest to facing each other, each where it is drawn now. Where a
 * door would meet a bare wall, the second is that wall and the `point` on it.
 */
export function meetingDoors(plan, room, { move, storey }) {
  const [party, hosts] = [partyOf(plan, room), hostsOf(plan, room, storey)];
  const [drawn, theirs] = [exitsOf(plan, party), exitsOf(plan, hosts)];
  const pairs = exitsOf(
    plan,
    party.map((each) => movedRoom(each, move)),
  ).flatMap((own, index) => {
    const point = centreOf(own.line, own.opening);
    const doors = theirs.map((other) => ({ other, cost: gapBetween(own, other) + dot(own.line.out, other.line.out) + 1 }));
    const walls = backing(own.line, hosts).filter(({ from, to }) => from < own.opening.end && own.opening.start < to);
    const all = [...doors, ...walls.map((face) => ({ other: { ...face, point }, cost: 1 }))];
    const doubt = ({ room: host }) =>
      Number(!own.room.cameras.length || !host.cameras.length) + (host.placement === "guessed" ? 0.3 : 0);
    return all.map(({ other, cost }) => ({ pair: [drawn[index], other], cost: cost + doubt(other) }));
  });
  return (
    best(
      pairs.filter(({ pair, cost }) => pair[0] && cost < NEAREST_DOOR),
      ({ cost }) => -cost,
    )?.pair ?? null
  );
}

/** The motion that takes a camera to a { position, heading }. */
export function motionTo(camera, { position, heading }) {
  const turn = wrap(heading - camera.heading);
  return { turn, shift: subtract(position, turned(camera.position, turn)) };
}

/** A place's motion, without a small turn against the walls that are there. */
function squaredUp(plan, room, { move, storey }) {
  const rooms = partyOf(plan, room).map((each) => movedRoom(each, move));
  const skew = wrap(4 * (mainAxis(hostsOf(plan, room, storey)) - mainAxis(rooms))) / 4;
  return Math.abs(skew) < SQUARE_WITHIN ? composed(move, about(boundsOfRooms(rooms).middle, skew)) : move;
}

/**
 * Where a room's party may belong, as { move, storey, probability }: first what its photos suggest, and then wherever
 * one of its doors fits a free one. `fresh` suggestions come before those in the plan. Places that other rooms have taken since are left out.
 */
export function placesFor(plan, room, fresh = []) {
  const party = partyOf(plan, room);
  const judged = (each) => {
    const [rooms, hosts] = [party.map((own) => movedRoom(own, each.move)), hostsOf(plan, room, each.storey)];
    const taken = Math.max(...rooms.map((own) => shareInside(linesOf(own), hosts.map(linesOf))));
    const shared = rooms
      .flatMap(linesOf)
      .flatMap((line) => backing(line, hosts))
      .reduce((sum, { from, to }) => sum + to - from, 0);
    return { ...each, rooms, taken, fit: (each.fit ?? 0) + 0.05 * shared - 5 * taken };
  };
  const theirs = exitsOf(plan, hostsOf(plan, room, room.storey));
  const fitting = (isLoose(room) ? freeDoors(plan, party) : []).flatMap((own) =>
    theirs.map((other) => ({
      move: doorToDoor(own, other),
      storey: room.storey,
      fit: -Math.abs(Math.log(widthOf(own.opening) / widthOf(other.opening))),
    })),
  );
  const suggestions = [...fresh, ...(groupOf(plan, room)?.suggestions ?? [])]
    .filter(({ probability }) => probability > UNLIKELY)
    .map((each) => ({ ...each, move: squaredUp(plan, room, each) }));
  const ranked = [
    ...suggestions.map(judged),
    ...fitting
      .filter(({ fit }) => fit > -0.5)
      .map(judged)
      .sort((a, b) => b.fit - a.fit),
  ];
  const free = ranked.filter(({ taken }) => taken < IN_THE_WAY);
  return free.filter((each, index) => free.findIndex((other) => isSamePlace(each, other)) === index).slice(0, MOST_PLACES);
}

export function isSamePlace(a, b) {
  const apart = Math.hypot(...subtract(...[a, b].map(({ rooms }) => rooms[0].walls[0].corner)));
  return a.storey === b.storey && Math.abs(wrap(a.move.turn - b.move.turn)) < 0.2 && apart < 0.5;
}

/** `own` and `other` are doors. The first one's party goes behind the second. */
export function joinAt(plan, own, other) {
  return place(plan, roomOf(plan, own.room.id), doorToDoor(own, other), other.room.storey);
}
