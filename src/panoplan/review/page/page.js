// Which room is open, and every view of it kept in step.

import { byId } from "../viewer/dom.js";
import { SolidView } from "../viewer/solid.js";
import { addressed, ask, photoName, photoOf } from "./api.js";
import { Editor } from "./editor.js";
import { RoomHistory } from "./history.js";
import { Inspector } from "./inspector.js";
import { RoomList, STATUS_WORDS } from "./list.js";
import { showNotices, tell } from "./notices.js";
import { PhotoEditor } from "./photo-editor.js";
import { PlanEditor } from "./plan-editor.js";

const SET_ASIDE = "Has a version set aside";

export class Page {
  constructor({ folder, rooms, aside }, unsent) {
    Object.assign(this, { units: folder.units, unsent, histories: new Map() });
    this.editor = new Editor(() => this.draw(), tell);
    this.list = new RoomList(rooms, (id) => this.open(id));
    this.photo = new PhotoEditor(byId("photo"), this.editor);
    this.plan = new PlanEditor(byId("plan"), this.editor);
    this.solid = new SolidView(byId("solid"));
    this.inspector = new Inspector(this.editor, this);
    aside.filter((id) => this.list.byId.has(id)).forEach((id) => this.list.update(id, { trouble: SET_ASIDE }));
    byId("name").addEventListener("input", (event) => this.rename(event.target.value));
    addEventListener("focus", () => this.editor.history?.load().catch(() => {}));
    addEventListener("beforeunload", (event) => [...this.histories.values()].some((h) => !h.isSaved) && event.preventDefault());
  }

  async open(id) {
    const opening = (this.opening = {});
    if (!this.histories.has(id)) this.histories.set(id, new RoomHistory(id, this));
    const room = this.histories.get(id);
    this.list.mark(id);
    history.replaceState(null, "", `#${addressed()[0]}/${id}`);
    delete document.body.dataset.shown;
    const failure = await room.load().catch((error) => (room.isSaved ? error : null));
    if (opening !== this.opening) return;
    this.editor.open(failure ? null : room);
    Object.assign(this, { image: null, imageName: null });
    byId("room").hidden = Boolean(failure);
    Object.assign(byId("nothing"), { hidden: !failure, textContent: `This room cannot be opened: ${failure?.message}` });
    if (failure) return;
    this.photo.setImage(null);
    this.frame();
  }

  async loadPhoto({ id, sketch }) {
    const name = (this.imageName = photoName(id, sketch));
    byId("no-photo").textContent = "";
    const photo = await photoOf(id, sketch).catch((error) => error);
    if (name !== this.imageName) return;
    if (photo instanceof Error) byId("no-photo").textContent = `No photo: ${photo.message}`;
    else this.photo.setImage((this.image = photo));
    this.draw();
    if (id === this.list.current) document.body.dataset.shown = id;
    for (const next of new Set([this.list.nextToCheck(), this.list.beside(1), this.list.beside(2)].filter(Boolean))) {
      if (name !== this.imageName) return;
      await ask("GET", `rooms/${next}`).then((room) => photoOf(next, room.sketch)).catch(() => {});
    }
  }

  frame() {
    const { room } = this.editor;
    this.photo.frame(room, Math.atan2(room.photo_to_room[0][1], room.photo_to_room[1][1]));
    this.plan.frame();
    this.solid.reset();
    this.draw();
  }

  /** A room cannot be accepted before it has been shown. */
  accept() {
    const { history: room } = this.editor;
    if (document.body.dataset.shown !== room.id) return;
    room.change({ ...room.sketch, status: "accepted" });
    const next = this.list.nextToCheck();
    if (next) this.open(next);
    else tell("Every room in the list is accepted. Train on them with panoplan train --labelled.");
  }

  /** A name changes nothing that was accepted. */
  rename(name) {
    const { history: room } = this.editor;
    room.change({ ...room.sketch, name, status: room.sketch.status === "accepted" ? "accepted" : "draft" }, "name");
  }

  step(rows) {
    const id = this.list.beside(rows);
    if (id) this.open(id);
  }

  toggleSnap() {
    this.editor.square = !this.editor.square;
    this.draw();
  }

  toggleUnits() {
    this.units = this.units === "metres" ? "feet" : "metres";
    this.draw();
  }

  /** Any room's history calls this, since saving goes on after the user has moved to the next. */
  changed(room) {
    const trouble = room.failure ? "Not saved" : Object.keys(room.aside).length ? SET_ASIDE : "";
    if (trouble === SET_ASIDE && room.id !== this.list.current) tell("A room was changed elsewhere too: see the list.");
    this.list.update(room.id, { name: room.sketch.name, status: (room.isSaved ? room.facts : room.sketch).status, trouble });
    this.draw();
  }

  draw() {
    const { editor, units } = this;
    const { history: current } = editor;
    showNotices([...this.histories.values()], current);
    if (!current) return;
    const { room } = editor;
    if (this.imageName === null || (current.isSaved && this.imageName !== photoName(current.id, room))) this.loadPhoto(current);
    this.photo.show(room, units);
    this.plan.show(room, units);
    this.drawSolid(room, Boolean(editor.preview));
    this.inspector.show();
    this.drawHeader(current, this.list.byId.get(current.id));
  }

  /** Only when it would differ, since a computer with no GPU takes long over it. It stands still during a drag. */
  drawSolid(room, isDragged) {
    const { image } = this;
    const state = [room.walls, room.ceiling_height, image, isDragged];
    if (state.every((value, index) => value === this.solidState?.[index])) return;
    this.solidState = state;
    if (!isDragged) this.solid.fit([room]);
    this.solid.show([room], image ? [{ position: [0, 0, room.camera_height], room: 0, image }] : []);
  }

  drawHeader(current, { file, status }) {
    if (byId("name").value !== current.sketch.name) byId("name").value = current.sketch.name;
    byId("file").textContent = `${file}.json`;
    Object.assign(byId("status"), { textContent: STATUS_WORDS[status], className: status });
    byId("saved").textContent = current.failure ? "Not saved" : current.isSaved ? "Saved" : "Saving…";
    byId("undo").disabled = !current.past.length;
    byId("redo").disabled = !current.future.length;
    byId("snap").setAttribute("aria-pressed", this.editor.square);
    byId("units").textContent = this.units === "metres" ? "Metres" : "Feet";
  }
}
