// A plan as the server sketches it (review/sketch.py). Nothing is changed in place: each edit gives a new plan.

import { areaOf } from "../../viewer/walls.js";

/** Thrown by a change that would leave no valid plan. Its message is for the user. */
export class Refusal extends Error {}

export function refuseIf(wrong, message) {
  if (wrong) throw new Refusal(message);
}

export const THICKNESS = 0.12; // metres, of a wall that a person makes

export const newId = (prefix) => prefix + Math.random().toString(36).slice(2, 8);
export const roomOf = (plan, id) => plan.rooms.find((room) => room.id === id);
export const groupOf = (plan, room) => plan.groups.find((group) => group.rooms.includes(room.id));
export const wallIndex = (room, id) => room.walls.findIndex((wall) => wall.id === id);
export const isLoose = (room) => room.placement === "loose";
export const placedOn = (plan, storey) => plan.rooms.filter((room) => room.storey === storey && !isLoose(room));

/** Works something out once for each object, which never changes. */
export function remembered(work) {
  const known = new WeakMap();
  return (key) => known.get(key) ?? known.set(key, work(key)).get(key);
}

/** The thing with the highest score, if any has one above minus infinity. */
export function best(things, score) {
  let [found, highest] = [undefined, -Infinity];
  for (const thing of things) {
    const own = score(thing);
    if (own > highest) [found, highest] = [thing, own];
  }
  return found;
}

export function withRooms(plan, ...changed) {
  return { ...plan, rooms: plan.rooms.map((room) => changed.find(({ id }) => id === room.id) ?? room) };
}

/** The rooms that move with one: its group's, if it is loose or a guess. */
export function partyOf(plan, room) {
  return (
    groupOf(plan, room)
      ?.rooms.map((id) => roomOf(plan, id))
      .filter(Boolean) ?? [room]
  );
}

/** The other rooms that can share a wall with one. */
export function neighbourhood(plan, room) {
  return (isLoose(room) ? partyOf(plan, room) : placedOn(plan, room.storey)).filter(({ id }) => id !== room.id);
}

export function withoutInGroups(groups, ids) {
  return groups
    .map((group) => ({ ...group, rooms: group.rooms.filter((id) => !ids.includes(id)) }))
    .filter(({ rooms }) => rooms.length);
}

export const indoorArea = (rooms) =>
  rooms.reduce((sum, room) => sum + (isLoose(room) || room.kind === "outdoors" ? 0 : areaOf(room)), 0);

/** What each room is shown as, by id, as `Plan.names` has it. `labels` are those of the kinds. */
export function namesOf(plan, labels) {
  const taken = new Set(plan.rooms.map((room) => room.name.toLowerCase()));
  const nameOf = (room) => {
    if (room.name) return room.name;
    if (room.kind === "other") return plan.rooms.length > 1 ? `Room ${plan.rooms.indexOf(room)}` : "Room";
    const alike = plan.rooms.filter((other) => !other.name && other.kind === room.kind);
    for (let number = Number(alike.length > 1); ; number++) {
      const name = number ? `${labels[room.kind]} ${number}` : labels[room.kind];
      if (!taken.has(name.toLowerCase())) return taken.add(name.toLowerCase()) && name;
    }
  };
  return new Map(plan.rooms.toSorted((a, b) => a.storey - b.storey).map((room) => [room.id, nameOf(room)]));
}

export const storeyName = (plan, index) => plan.storeys[index] || `Floor ${index + 1}`;
