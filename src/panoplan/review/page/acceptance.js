// Accepting makes a label, so nothing is accepted that the user cannot have looked at.

import { byId } from "../viewer/dom.js";
import { storeyName } from "./model/plan.js";
import { press } from "./panels/controls.js";
import { tell } from "./panels/notices.js";
import { counted } from "./panels/words.js";

const LOOK = 500; // milliseconds that a photo must have been on show
const AFTER_TYPING = 1200; // in which Enter is taken for a second press of the one that ended the typing

export class Acceptance {
  constructor(page) {
    Object.assign(this, { page, shown: null, typedAt: -Infinity });
    press(byId("accept-anyway"), () => {
      byId("unfinished").close();
      this.accept();
    });
  }

  /** The id of the file whose photo has just come on show, or null while another is being opened. */
  show(id) {
    if (id === this.shown) return;
    Object.assign(this, { shown: id, shownAt: performance.now() });
    if (id) document.body.dataset.shown = id;
    else delete document.body.dataset.shown;
  }

  holdOff() {
    this.typedAt = performance.now();
  }

  request(event) {
    const [{ editor }, now] = [this.page, performance.now()];
    if (event.key && now - this.typedAt < AFTER_TYPING) return this.holdOff();
    if (this.shown !== editor.file.id || now - this.shownAt < LOOK) return;
    const unseen = editor.plan.rooms.find((room) => room.status !== "accepted" && !editor.storeysSeen.has(room.storey));
    const pressing = editor.tasks.filter((task) => task.pressing).length;
    if (unseen) {
      this.shownAt = now;
      editor.showStorey(unseen.storey);
      tell(`Have a look at ${storeyName(editor.plan, unseen.storey)} too, before you accept the plan.`);
    } else if (pressing) {
      byId("unfinished-count").textContent = `${counted(pressing, "thing")} still to check`;
      byId("unfinished").showModal();
    } else this.accept();
  }

  accept() {
    const { editor, files } = this.page;
    editor.apply((plan) => ({ ...plan, rooms: plan.rooms.map((room) => ({ ...room, status: "accepted" })) }));
    const [next, left] = [editor.isLone && files.nextToCheck(), files.unaccepted];
    if (next) this.page.open(next);
    else if (!editor.isLone) this.page.offerDownloads();
    else if (left)
      tell(`Accepted. That was the last of those in the list, and the folder has ${left.toLocaleString()} more to check.`);
    else tell("Every room is accepted. Train on them with panoplan train --labelled.");
  }
}
