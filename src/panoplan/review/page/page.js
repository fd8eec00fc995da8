// Which file is open, and every view of it kept in step.

import { byId } from "../viewer/dom.js";
import { Acceptance } from "./acceptance.js";
import { Commands } from "./commands.js";
import { Editor } from "./editor.js";
import { statusOf } from "./model/edits.js";
import { Album } from "./panels/album.js";
import { offerDownloads } from "./panels/downloads.js";
import { FileList } from "./panels/files.js";
import { Guide } from "./panels/guide.js";
import { Inspector } from "./panels/inspector.js";
import { Notices, sentence, tell } from "./panels/notices.js";
import { STATUS_WORDS } from "./panels/words.js";
import { addressed, ask, forgetPhotos, photoOf } from "./store/api.js";
import { Session } from "./store/session.js";
import { Watch } from "./store/watch.js";
import { PhotoView } from "./views/photo-view.js";
import { PlanView } from "./views/plan-view.js";
import { SolidView } from "./views/solid-view.js";

export class Page {
  constructor(listing) {
    const redraw = () => (this.waiting ||= Promise.resolve().then(() => this.draw()));
    const session = new Session(listing.folder.id, this);
    const editor = new Editor(session, listing.vocabulary, redraw);
    Object.assign(this, { session, editor, redraw, chosenUnits: listing.folder.units });
    editor.units = this.chosenUnits ?? editor.units;
    this.files = new FileList((id) => this.open(id));
    this.notices = new Notices(session, redraw);
    this.plan = new PlanView(byId("plan"), editor);
    this.photos = [...byId("photos").querySelectorAll(".view")].map(
      (pane, index) => new PhotoView(pane, editor, index, (id) => this.photoShown(id)),
    );
    this.solid = new SolidView(byId("solid"), editor);
    this.guide = new Guide(editor, () => this.typeLength());
    this.inspector = new Inspector(byId("inspector"), byId("title"), editor, new Commands(editor, this), this.notices);
    this.acceptance = new Acceptance(this);
    this.album = new Album(this);
    this.watch = new Watch(listing.seen, { heard: (news) => this.heard(news), opened: () => editor.file?.id ?? null });
    this.files.take(listing);
    offerDownloads(editor);
    addEventListener("focus", () => this.listAgain().catch(() => {}));
    addEventListener("beforeunload", (event) => {
      document.activeElement.blur();
      if (session.outbox.failure && session.outbox.letters.length) event.preventDefault();
    });
  }

  async start() {
    await this.session.adopt(0);
    const { entries, byId: known } = this.files;
    if (entries.length) return this.open(known.has(addressed()[1]) ? addressed()[1] : entries[0].id);
    byId("nothing").textContent = "This folder has no plan yet.";
    await this.album.open();
  }

  async listAgain() {
    this.files.take(await ask("GET", "files"));
    this.session.files.forEach((file) => this.session.isSaved(file) || this.changed(file));
  }

  async open(id) {
    const [opening, { session, editor }] = [(this.opening = {}), this];
    this.files.mark(id);
    this.acceptance.show(null);
    history.replaceState(null, "", `#${addressed()[0]}/${id}`);
    const file = await session.load(id).catch((error) => (error.status ? error : (session.files.get(id) ?? error)));
    if (opening !== this.opening) return;
    const failure = file instanceof Error && file;
    byId("work").hidden = Boolean(failure);
    Object.assign(byId("nothing"), {
      hidden: !failure,
      textContent: failure ? `This file cannot be opened: ${failure.message}` : "",
    });
    Object.assign(document.body.dataset, { kind: file.plan?.kind ?? "", view: "plan" });
    byId("photos").classList.remove("bare");
    editor.units = this.chosenUnits ?? file.units ?? editor.units;
    editor.open(failure ? null : file);
    this.photos.forEach((view) => view.forget());
    this.frame();
  }

  /** The photos that are likely to be wanted next are fetched ahead. */
  async photoShown(id) {
    const { editor, files } = this;
    this.draw();
    if (id !== files.current || this.acceptance.shown === id) return;
    this.acceptance.show(id);
    const fetchAhead = (file, { rooms }) =>
      rooms
        .flatMap(({ cameras }) => cameras)
        .slice(0, 20)
        .map((camera) => () => photoOf(file, camera.id));
    const ofFile = (next) => async () => fetchAhead(next, (await ask("GET", `files/${next}`)).sketch)[0]?.();
    const nexts = [...new Set([files.nextToCheck(), files.beside(1), files.beside(2)].filter(Boolean))];
    for (const fetchOne of editor.isLone ? nexts.map(ofFile) : fetchAhead(id, editor.plan)) {
      if (id === files.current) await fetchOne().catch(() => {});
    }
  }

  frame() {
    for (const view of [this.plan, this.solid, ...this.photos]) view.frame();
    this.redraw();
  }

  step(rows) {
    const id = this.files.beside(rows);
    if (id) this.open(id);
  }

  /** Undo or redo, in whichever file this tab's last step was. */
  async travel(from, to) {
    const [{ session, editor }, id] = [this, this.session[from].at(-1)?.file];
    if (id && (id !== editor.file?.id || id !== this.files.current)) await this.open(id);
    if (!id || editor.file?.id !== id || session[from].at(-1)?.file !== id) return;
    editor.tool = null;
    session.travel(session[from], session[to]);
    if (!editor.isLone) editor.select(editor.selected);
  }

  toggleUnits() {
    this.editor.units = this.chosenUnits = this.editor.units === "metres" ? "feet" : "metres";
    this.redraw();
  }

  toggleSolid() {
    document.body.dataset.view = document.body.dataset.view === "solid" ? "plan" : "solid";
    this.redraw();
  }

  offerDownloads() {
    tell("The plan is accepted.");
    byId("downloads").showPopover();
  }

  focusField(name) {
    this.draw();
    const input = document.querySelector(`[data-field="${name}"]`);
    if (!input) return tell("Select a wall first, and then type its length.");
    input.focus();
    input.select();
  }

  typeLength() {
    const fields = { wall: "wall", ceiling: "ceiling_height", opening: "width" };
    this.focusField(fields[this.editor.selected?.type] ?? (this.editor.isLone ? "camera_height" : "wall"));
  }

  makingBegan(job) {
    this.job = job;
    this.watch.look();
  }

  /** Null if the server did not answer. */
  async heard(news) {
    const { session, editor } = this;
    this.notices.draw(editor.file, this.watch.failure);
    if (!news) return;
    if (news.files.length) this.files.update(news.files.filter(({ id }) => !session.outbox.waitingFor(id).length));
    news.problems.forEach((problem) => this.notices.add(problem));
    session.adopt();
    if (news.job && !news.job.plan && !news.job.error && this.album.dialog.open) this.job ??= news.job; // as after a reload
    if (this.job && news.job?.id === this.job.id) return this.followMaking(news.job);
    const { file } = editor;
    if (file?.id === news.open && session.isSaved(file) && news.version !== file.facts.version)
      await session.load(file.id).catch(() => {});
  }

  async followMaking(job) {
    const earlier = this.session.files.get(job.plan);
    this.album.follow(job);
    if (job.plan || job.error) this.job = null;
    if (!job.plan) return;
    if (earlier) this.session.remember(earlier, job.id);
    forgetPhotos();
    await this.listAgain();
    await this.open(job.plan);
  }

  // What the session tells of. It may be of any file, since saving goes on after the user has moved to the next.

  changed(file) {
    const { session } = this;
    for (const each of file ? [file] : session.files.values()) {
      this.files.follow(each, statusOf(each.plan), Boolean(session.outbox.failure) && !session.isSaved(each));
    }
    this.redraw();
  }

  refused(id, error, change) {
    if (error.status !== 409) this.notices.add(sentence(`that change was not saved: ${error.message}`));
    else if (change.undoes) this.notices.add(`That cannot be undone, as it has been changed elsewhere since. ${error.message}`);
    else if (id !== this.files.current) tell("A file was changed elsewhere too: see the list.");
  }

  rescaled(file, factor) {
    if (file === this.editor.file)
      tell(
        `Everything is now ${(100 * Math.abs(factor - 1)).toFixed(1)}% ${factor > 1 ? "larger" : "smaller"}, to suit the known lengths.`,
      );
  }

  overtaken(file) {
    if (file === this.editor.file && !this.job && this.acceptance.shown === file.id) {
      tell("This was changed elsewhere, and now shows that too.");
      this.acceptance.holdOff();
    }
  }

  draw() {
    const { editor, session } = this;
    this.waiting = null;
    this.notices.draw(editor.file, this.watch.failure);
    byId("undo").disabled = !session.past.length;
    byId("redo").disabled = !session.future.length;
    if (!editor.file) return;
    editor.keepSound();
    for (const view of [this.guide, this.plan, ...this.photos, this.solid, this.inspector]) view.draw();
    const [{ file }, status] = [editor, statusOf(editor.plan)];
    byId("file").textContent = `${this.files.byId.get(file.id)?.file ?? ""}.json`;
    Object.assign(byId("status"), { textContent: STATUS_WORDS[status], className: status });
    byId("saved").textContent = session.isSaved(file)
      ? file.isAhead
        ? "Saving…"
        : "Saved"
      : session.outbox.failure
        ? "Not saved"
        : "Saving…";
    byId("units").textContent = editor.units === "metres" ? "m" : "ft";
    byId("snap").ariaPressed = editor.square;
    byId("to-solid").ariaPressed = document.body.dataset.view === "solid";
    for (const element of byId("tools").children) element.ariaPressed = element.dataset.command === editor.tool;
  }
}
