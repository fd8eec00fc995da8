// One of the editor's sights: a photo with its room's lines, and what the pointer does in it.

import { html, svg } from "../../viewer/dom.js";
import { add, bearingOf, longitudeOf, norm, subtract, times, wrap } from "../../viewer/vectors.js";
import { around, meet, wallAt } from "../../viewer/walls.js";
import { endsOf } from "../model/openings.js";
import { find, isSame, partOfDoor, partOfWall } from "../model/parts.js";
import { refuseIf, roomOf, wallIndex } from "../model/plan.js";
import { ceilingAt, holds, linesOf, shapeOf } from "../model/polygon.js";
import { sightsIn } from "../model/sights.js";
import { button } from "../panels/controls.js";
import { photoOf } from "../store/api.js";
import { click } from "../tools.js";
import { Panorama } from "./panorama.js";
import { marksBeyond, photoMarks } from "./photo-marks.js";
import { followPointers } from "./pointers.js";

const FARTHER = 3; // times its distance that a line can be dragged at once, since near the horizon a pixel is metres

export class PhotoView {
  /** `index` is that of its sight. `onShown` is called when a photo has come, or cannot. */
  constructor(element, editor, index, onShown) {
    const [canvas, overlay, caption, problem] = [html("canvas"), svg("svg"), html("span"), html("p", { class: "problem" })];
    const steps = [
      ["Previous photo", -1, "left"],
      ["Next photo", 1, "right"],
    ].map(([title, step, icon]) => button({ title, icon, repeats: true, act: () => this.step(step) }));
    const act = () => editor.placer.setPhotoApart(this.room, editor.sights[index].camera);
    this.apart = button({ title: "This photo is of another room: set it apart", icon: "loose", act });
    this.bar = html("div", { class: "chip" }, caption, ...steps, this.apart);
    element.append(canvas, overlay, problem, this.bar);
    Object.assign(this, { element, editor, index, onShown, overlay, caption, problem, panorama: new Panorama(canvas) });
    followPointers(overlay, this);
    new ResizeObserver(() => {
      Object.assign(this.panorama, { width: element.clientWidth, height: element.clientHeight });
      this.frame();
      this.draw();
    }).observe(element);
  }

  frame() {
    this.framed = null;
  }

  /** So that its photo is fetched anew. */
  forget() {
    this.wanted = null;
  }

  /** Its sight's camera is looked for in every room, since an edit may have moved it to another. */
  draw() {
    const { editor, panorama } = this;
    const sight = editor.file && editor.sights[this.index];
    this.element.hidden = this.index > 0 && !sight;
    const room =
      sight &&
      (editor.plan.rooms.find(({ cameras }) => cameras.some(({ id }) => id === sight.camera)) ?? roomOf(editor.plan, sight.room));
    const camera = room?.cameras.find(({ id }) => id === sight.camera);
    this.room = camera || (room && editor.isLone) ? room : null;
    if (editor.file) this.load(editor.file.id, camera?.id);
    this.bar.hidden = !camera || editor.isLone;
    this.apart.hidden = !room?.cameras[1] || Boolean(editor.tool);
    if (this.room && panorama.height) {
      Object.assign(panorama, { eye: camera?.position ?? [0, 0, room.camera_height], heading: camera?.heading ?? 0 });
      if (this.framed !== sight) this.aim(sight);
      this.caption.textContent = `${editor.nameOf(room)} · ${editor.file.facts.photos[camera?.id] ?? ""}`;
    }
    panorama.paint();
    this.overlay.replaceChildren(...(this.room && panorama.height ? this.marks(sight) : []));
  }

  marks(sight) {
    const { editor, panorama, room } = this;
    const [marked, beyond] = [[editor.selected, sight.door, ...editor.placer.picks], roomOf(editor.plan, sight.beyond)];
    return [...(beyond ? marksBeyond(panorama, beyond, marked) : []), ...photoMarks(panorama, editor, room, marked)];
  }

  async load(file, id) {
    const wanted = `${file} ${id}`;
    if (wanted === this.wanted) return;
    Object.assign(this, { wanted }).panorama.image = null;
    this.problem.textContent = "";
    const photo = id ? await photoOf(file, id).catch((error) => error) : await new Error("none was taken here");
    if (wanted !== this.wanted) return;
    if (photo instanceof Error) this.problem.textContent = `No photo: ${photo.message}.`;
    else this.panorama.image = photo;
    if (id || !this.index) this.onShown(file);
  }

  /** At the sight's point, wide enough for what is selected there, or else at the whole room. */
  aim(sight) {
    const { panorama, room, editor } = this;
    const [{ eye }, found] = [panorama, find(editor.plan, sight.door ?? editor.selected)];
    this.framed = sight;
    if (!sight.point) {
      const nearest = Math.min(...room.walls.map((wall) => norm(subtract(wall.corner, eye))));
      return panorama.frame(
        -panorama.heading,
        Math.min(nearest, 1.6),
        room.ceiling_height,
        editor.isLone ? 2 * Math.PI : Math.min((2.7 * panorama.width) / panorama.height, 2 * Math.PI),
      );
    }
    const ends = found?.opening
      ? endsOf(found.line, found.opening)
      : found?.line && editor.part.type === "wall"
        ? [found.line.start, found.line.end]
        : [];
    const [from, to = from] = (ends.length ? ends : [sight.point]).map((end) => longitudeOf(subtract(end, eye)));
    const across = Math.max(Math.abs(wrap(to - from)) + 0.7, editor.sights[1] ? 2.4 : 0);
    panorama.frame(from + wrap(to - from) / 2, Math.min(norm(subtract(sight.point, eye)), 2.6), room.ceiling_height, across);
  }

  /** Through the storey's photos, or while joining through the doors that can be picked. */
  step(by) {
    const { editor, index } = this;
    const { placer, plan, storey, tool, sights } = editor;
    const rooms = plan.rooms.filter((room) => room.storey === storey && (tool !== "join" || placer.sideOf(room) === index));
    const doors =
      tool === "join"
        ? placer
            .doorsOn(index)
            .map((door) => placer.sightOfDoor(door))
            .filter(Boolean)
        : [];
    const all = [
      ...doors.map((sight) => ({ ...sight, door: null })),
      ...sightsIn(rooms).filter(({ camera }) => !doors.some((door) => door.camera === camera)),
    ];
    const now = sights[index];
    const exact = all.findIndex((each) => each.camera === now.camera && String(each.point) === String(now.point));
    const at = exact < 0 ? all.findIndex((each) => each.camera === now.camera) : exact;
    if (all.length) editor.show(...sights.with(index, all.at((at + by) % all.length)));
  }

  pan(shift) {
    this.panorama.pan(shift);
    this.draw();
  }

  zoom(factor, pixel) {
    this.panorama.zoom(factor, pixel);
    this.draw();
  }

  /** Where a pixel's ray meets a level, about the camera, or null if it never does. */
  onLevel(pixel, height) {
    const [longitude, latitude] = this.panorama.anglesAt(pixel);
    const range = (height - this.panorama.eye[2]) / Math.tan(latitude);
    return range > 0 ? times(bearingOf(longitude), range) : null;
  }

  /** Where a pixel's ray meets a wall, as [distance along it, height]. */
  onWall(pixel, room, wall) {
    const [{ eye }, [longitude, latitude]] = [this.panorama, this.panorama.anglesAt(pixel)];
    const { range, distance } = meet(linesOf(around(room, eye))[wall], longitude);
    return [distance, range > 0 ? eye[2] + range * Math.tan(latitude) : NaN];
  }

  /** The surface that a pixel shows. */
  partAt(pixel) {
    const [{ room }, { eye }] = [this, this.panorama];
    const wall = wallAt(linesOf(around(room, eye)), this.panorama.anglesAt(pixel)[0]);
    if (wall < 0) return null;
    const [distance, height] = this.onWall(pixel, room, wall);
    if (height > room.ceiling_height) return { type: "ceiling", room: room.id };
    if (height < 0) {
      const point = add(eye, this.onLevel(pixel, 0));
      const index = room.fixtures.findLastIndex(({ outline }) => holds(linesOf(shapeOf(outline)), point));
      return index < 0 ? { type: "room", room: room.id, point } : { type: "fixture", room: room.id, index, point };
    }
    const opening = room.walls[wall].openings.find(
      (o) => o.start < distance && distance < o.end && o.bottom < height && height < o.top,
    );
    return { ...(opening ? partOfDoor({ room, opening }) : partOfWall(room, wall)), distance };
  }

  /** A line or a grip is dragged, and so is the face of the selected door or window. Any other drag looks round. */
  press(pixel, event) {
    const { editor, room } = this;
    if (!room) return {};
    const gripped = event.target.holds;
    const wall = gripped ? (find(editor.plan, gripped).wall ?? wallIndex(room, gripped.wall)) : -1;
    const part = gripped
      ? { ...gripped, distance: wall < 0 ? undefined : this.onWall(pixel, room, wall)[0] }
      : this.partAt(pixel);
    const isHeld =
      !editor.tool && !editor.placer.room && (gripped || (part?.type === "opening" && isSame(part, editor.selected)));
    const begin = () => {
      editor.select(part, { inPhoto: true });
      return editor.dragPart(part, this.movementOf(part, pixel, gripped ? wall : find(editor.plan, part).wall));
    };
    return { click: (isDouble) => click(editor, part, { isDouble, inPhoto: true }), begin: isHeld ? begin : null };
  }

  /** From the pointer's shift to what `movePart` takes. */
  movementOf(part, pixel, wall) {
    const { room } = this;
    if (part.type === "opening" || part.type === "ceiling") {
      return (shift) => {
        const [along, up] = subtract(this.onWall(add(pixel, shift), room, wall), this.onWall(pixel, room, wall));
        refuseIf(Number.isNaN(up), "That is past the end of the wall.");
        return { along, up };
      };
    }
    const corner = part.type === "corner" && room.walls[wall].corner;
    const height = part.level === "ceiling" ? ceilingAt(room, corner) : 0;
    const start = corner ? this.panorama.pixelOf([...corner, height]) : pixel;
    return (shift) => {
      const [from, to] = [start, add(start, shift)].map((each) => this.onLevel(each, height));
      refuseIf(!from || !to || norm(to) > FARTHER * Math.max(norm(from), 2), "That is too near the horizon, or past it.");
      return { shift: subtract(to, from) };
    };
  }
}
