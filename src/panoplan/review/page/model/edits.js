// What differs between two plans, as the edits that the server takes (review/changes.py).

import { roomOf } from "./plan.js";

const OF_PLAN = ["title", "storeys", "groups", "warnings"];

const differ = (a, b) => a !== b && JSON.stringify(a) !== JSON.stringify(b);

export function editsBetween(before, after) {
  const fields = (room, old, now, names) =>
    names
      .filter((field) => differ(old[field], now[field]))
      .map((field) => ({ room, field, before: old[field], after: now[field] }));
  const gone = before.rooms.flatMap((room, at) =>
    roomOf(after, room.id) ? [] : [{ room: room.id, field: null, before: room, after: null, at }],
  );
  const others = after.rooms.flatMap((room, at) => {
    const old = roomOf(before, room.id);
    return old ? fields(room.id, old, room, Object.keys(room)) : [{ room: room.id, field: null, before: null, after: room, at }];
  });
  return [...gone, ...others, ...fields(null, before, after, OF_PLAN)];
}

export const reversed = (edits) => edits.map((edit) => ({ ...edit, before: edit.after, after: edit.before })).reverse();

export function withEdits(plan, edits) {
  return edits.reduce((now, { room, field, after, at }) => {
    if (room === null) return { ...now, [field]: after };
    if (field) return { ...now, rooms: now.rooms.map((each) => (each.id === room ? { ...each, [field]: after } : each)) };
    return { ...now, rooms: now.rooms.filter(({ id }) => id !== room).toSpliced(at, 0, ...(after ? [after] : [])) };
  }, plan);
}

/** A room that was changed is a draft. A name changes nothing that was accepted. */
export function withDrafts(before, after) {
  const edits = editsBetween(before, after).filter(({ field }) => field && field !== "warnings");
  const isDraft = (room) => {
    const own = edits.filter((edit) => edit.room === room.id).map(({ field }) => field);
    return !own.includes("status") && own.some((field) => field !== "name" || room.status !== "accepted");
  };
  return { ...after, rooms: after.rooms.map((room) => (isDraft(room) ? { ...room, status: "draft" } : room)) };
}

export function statusOf(plan) {
  const statuses = new Set(plan.rooms.map((room) => room.status));
  return statuses.size > 1 ? "draft" : plan.rooms[0].status;
}
