// The placing of the selected room: which of its possible places is on show, and which doors were picked to join it by.

import { times } from "../viewer/vectors.js";
import { addOpening, doorOf, freeDoors } from "./model/doors.js";
import { find, partOfDoor } from "./model/parts.js";
import {
  STILL,
  about,
  boundsOfRooms,
  isSamePlace,
  joinAt,
  leaveLoose,
  meetingDoors,
  motionTo,
  movedRoom,
  place,
  placesFor,
  setApart,
  setPhotoApart,
  snapped,
} from "./model/placing.js";
import { isLoose, newId, partyOf, placedOn, refuseIf, roomOf } from "./model/plan.js";
import { heartOf, linesOf } from "./model/polygon.js";
import { sightOf } from "./model/sights.js";
import { ask } from "./store/api.js";

const LOOK = 700; // milliseconds

export class Placer {
  constructor(editor) {
    Object.assign(this, { editor, changedAt: -Infinity });
    this.reset();
  }

  reset() {
    Object.assign(this, { choice: 0, picks: [null, null] });
  }

  /** The selected room, if its place is in question. */
  get room() {
    const { room, selected } = this.editor;
    return selected?.type === "room" && ["loose", "guessed"].includes(room.placement)
      ? roomOf(this.editor.file.plan, room.id)
      : null;
  }

  /** Those of a loose room. */
  get places() {
    const [{ room }, { plan }] = [this, this.editor.file];
    if (!room || !isLoose(room)) return [];
    if (this.known?.plan !== plan || this.known.room !== room)
      this.known = { plan, room, places: placesFor(plan, room, this.freshFor(room)) };
    return this.known.places;
  }

  freshFor(room) {
    const { file } = this.editor;
    const { unit, spots, storey } = this.fresh?.file === file && this.fresh.storey === room.storey ? this.fresh : {};
    const camera = partyOf(file.plan, room)
      .flatMap(({ cameras }) => cameras)
      .find(({ id }) => spots?.[id]);
    const scaled = (spot) => ({ ...spot, position: times(spot.position, file.plan.unit / unit) });
    return camera
      ? spots[camera.id].map((spot) => ({ move: motionTo(camera, scaled(spot)), probability: spot.probability, storey }))
      : [];
  }

  /** Once a room is placed, the photos may tell where the rest go. One request is under way at a time. */
  async askAgain(storey) {
    const { file, session } = this.editor;
    this.wanted = { file, storey };
    if (this.asking) return;
    this.asking = true;
    while (this.wanted) {
      await session.outbox.deliver();
      const { wanted } = this;
      this.wanted = null;
      const isOpen = wanted.file.plan.rooms.some((room) => isLoose(room) && room.storey === wanted.storey);
      const answer = isOpen && (await ask("POST", `files/${wanted.file.id}/spots/${wanted.storey}`).catch(() => null));
      if (answer && wanted.file === this.editor.file) this.take({ ...wanted, ...answer });
    }
    this.asking = false;
  }

  /** The place on show stays, if the user chose it. Otherwise a new first one takes over, and must be seen to be taken. */
  take(fresh) {
    const [{ editor }, shown] = [this, this.proposal];
    Object.assign(this, { fresh, known: null });
    const at = shown ? this.places.findIndex((spot) => isSamePlace(spot, shown)) : -1;
    if (!this.places.length || editor.tool || editor.preview) return;
    if (at >= 0 && (this.choice || !at)) return Object.assign(this, { choice: at }).editor.redraw();
    this.changedAt = performance.now();
    this.choose(0);
  }

  get proposal() {
    return this.places[Math.min(this.choice, this.places.length - 1)];
  }

  /** The two sides of the door by which the room meets the plan, or would. */
  sights() {
    const [{ room }, { plan }] = [this, this.editor.file];
    const spot = room && (isLoose(room) ? this.proposal : { move: STILL, storey: room.storey });
    if (!spot) return null;
    const doors = meetingDoors(plan, room, spot);
    if (doors) return doors.map((door) => (door.opening ? this.sightOfDoor(door) : sightOf(plan, door))).filter(Boolean);
    const hosts = { ...plan, rooms: plan.rooms.filter((each) => !partyOf(plan, room).includes(each)) };
    const there = sightOf(hosts, { point: heartOf(linesOf(movedRoom(room, spot.move))) }, spot);
    return [this.editor.sightOfSelected(), there].filter(Boolean);
  }

  sightOfDoor(door) {
    const [{ plan }, part] = [this.editor.file, partOfDoor(door)];
    const sight = sightOf(plan, find(plan, part), { ownSide: true });
    return sight && { ...sight, door: part };
  }

  choose(index) {
    this.choice = (index + this.places.length) % this.places.length;
    this.editor.show(...this.sights());
  }

  /** Each of these goes on to the next thing to check. */
  settle(change) {
    const { editor } = this;
    if (!editor.apply(change)) return;
    editor.tool = null;
    this.askAgain(editor.room.storey);
    editor.goOn();
  }

  put(spot = this.proposal) {
    if (performance.now() - this.changedAt < LOOK) return;
    this.settle((plan) => place(plan, this.room, spot.move, spot.storey));
  }

  confirm() {
    this.settle((plan) => place(plan, this.room));
  }

  setApart(storey) {
    const { editor } = this;
    const part = { type: "room", room: editor.room.id };
    if (editor.apply((plan) => setApart(plan, editor.room, storey))) editor.select(part);
  }

  setPhotoApart(room, photo) {
    const [{ editor }, id] = [this, newId("r")];
    if (editor.apply((plan) => setPhotoApart(plan, roomOf(plan, room.id), photo, id))) editor.select({ type: "room", room: id });
  }

  /** A loose room is placed once it meets the plan, and any other stays placed. */
  moved(plan, id, motion, reach) {
    const room = roomOf(plan, id);
    refuseIf(!room, "That room has just been removed.");
    const landing = reach ? snapped(plan, room, motion, reach) : { motion };
    return isLoose(room) && !landing.joins ? leaveLoose(plan, room, landing.motion) : place(plan, room, landing.motion);
  }

  turned(plan, id, angle) {
    return this.moved(plan, id, about(boundsOfRooms(partyOf(plan, roomOf(plan, id))).middle, angle), 0);
  }

  /** The doors that can be picked: the room's own on side 0, and the plan's on side 1. */
  doorsOn(side) {
    const [{ room }, { plan }] = [this, this.editor.file];
    const party = partyOf(plan, room);
    const rooms = side ? placedOn(plan, room.storey).filter((each) => !party.includes(each)) : party;
    return freeDoors(plan, rooms);
  }

  beginJoining() {
    const { editor } = this;
    const any = (side) => editor.file.plan.rooms.find((room) => room.cameras.length && this.sideOf(room) === side);
    const first = (side) =>
      this.doorsOn(side)
        .map((door) => this.sightOfDoor(door))
        .find(Boolean);
    const sights = [0, 1].map((side) => first(side) ?? (any(side) && { room: any(side).id, camera: any(side).cameras[0].id }));
    this.picks = [null, null];
    editor.tool = "join";
    editor.show(...sights.filter(Boolean).map((sight) => ({ ...sight, door: null })));
  }

  /** 0 for a room that moves, 1 for one that it can join, and -1 for any other. */
  sideOf(room) {
    return partyOf(this.editor.file.plan, this.room).some(({ id }) => id === room.id) ? 0 : isLoose(room) ? -1 : 1;
  }

  /** A door, or a place on a wall where the photo shows one that was missed. A room brings up its photo. */
  pick(part) {
    const { editor } = this;
    let found = find(editor.file.plan, part);
    const side = found?.room ? this.sideOf(found.room) : -1;
    if (side < 0) return;
    const show = (sight) => sight && editor.show(...editor.sights.toSpliced(side, 1, sight));
    if (!["wall", "opening"].includes(part.type)) {
      const door = this.doorsOn(side).find((each) => each.room === found.room);
      return show(door ? { ...this.sightOfDoor(door), door: null } : sightOf(editor.file.plan, found));
    }
    if (part.type === "wall") {
      const id = newId("o");
      if (!editor.apply((plan) => addOpening(plan, found.room, found.wall, part.distance, "door", id))) return;
      found = doorOf(roomOf(editor.file.plan, part.room), id);
    }
    this.picks[side] = partOfDoor(found);
    const doors = this.picks.map((each) => find(editor.file.plan, each));
    if (doors.every(Boolean)) this.settle((plan) => joinAt(plan, ...doors));
    else if (editor.sights[side]?.room === part.room) editor.redraw();
    else show(this.sightOfDoor(found));
  }
}
