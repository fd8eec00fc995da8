// The storey in 3D, with its photos thrown on it.

import { photoOf } from "../store/api.js";
import { Orbit } from "./orbit.js";

const MOST_PHOTOS = 20;

export class SolidView {
  constructor(element, editor) {
    Object.assign(this, { element, editor, images: new Map() });
  }

  frame() {
    this.view?.reset();
    this.images.clear();
    this.state = null;
  }

  /** Only while it is on show and when it would differ, since a computer with no GPU takes long over it. */
  draw() {
    const { plan, storey, preview, file } = this.editor;
    if (!this.element.checkVisibility()) return;
    const rooms = plan.rooms.filter((room) => room.storey === storey);
    const wanted = rooms.flatMap((room, index) => room.cameras.map((camera, rank) => ({ camera, rank, room: index })));
    const chosen = wanted.sort((a, b) => a.rank - b.rank).slice(0, MOST_PHOTOS);
    const cameras = chosen.map(({ camera, room }) => ({
      position: camera.position,
      room,
      image: this.imageOf(file.id, camera, chosen.length),
    }));
    const shown = cameras.filter(({ image }) => image);
    const state = JSON.stringify([
      rooms.map((room) => [room.walls, room.ceiling_height, room.fixtures]),
      shown.length,
      Boolean(preview),
    ]);
    if (state === this.state || !rooms.length) return;
    this.state = state;
    this.view ??= new Orbit(this.element);
    if (!preview) this.view.fit(rooms);
    this.view.show(rooms, shown);
  }

  /** Turned to have its centre along +y. Undefined until it has come. */
  imageOf(file, { id, heading }, count) {
    const key = `${file} ${id} ${heading.toFixed(4)}`;
    if (!this.images.has(key)) {
      this.images.set(key, undefined);
      const turn = (photo) => {
        const width = Math.min(photo.width, count > 1 ? 1024 : 2048);
        const canvas = new OffscreenCanvas(width, width / 2);
        const shift = Math.round((-heading / (2 * Math.PI)) * width);
        for (const left of [shift - width, shift, shift + width])
          canvas.getContext("2d").drawImage(photo, left, 0, width, width / 2);
        this.images.set(key, canvas.transferToImageBitmap());
        this.editor.redraw();
      };
      photoOf(file, id).then(turn, () => {});
    }
    return this.images.get(key);
  }
}
