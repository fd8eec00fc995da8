// From photos to a plan: take them in, sort them into storeys, and watch the plan being made.

import { byId, html } from "../../viewer/dom.js";
import { ask, askImage } from "../store/api.js";
import { button, fill, press } from "./controls.js";
import { droppedFiles } from "./dropped.js";
import { sentence } from "./notices.js";
import { counted } from "./words.js";

const PHOTO = "application/x-panoplan-photo"; // the type of one that is dragged between storeys
const SPARE = -1;
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

export class Album {
  /** `page` has the `editor`, and `makingBegan(job)`. */
  constructor(page) {
    Object.assign(this, { page, dialog: byId("album"), storeys: [], spare: [], pictures: new Map(), queue: Promise.resolve() });
    byId("chooser").addEventListener("change", ({ target }) => {
      this.add(
        [...target.files].map((file) => ({ file, folder: "" })),
        this.target,
      );
      target.value = "";
    });
    press(byId("add-storey"), () => {
      this.storeys.push({ name: this.freeName(), photos: [] });
      this.draw();
    });
    press(byId("make"), () => this.make());
    press(byId("close-album"), () => this.dialog.close());
    this.dialog.addEventListener("cancel", (event) => page.editor.file || event.preventDefault());
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => this.drop(event));
  }

  get path() {
    return this.plan ? `files/${this.plan}/album` : "album";
  }

  async open() {
    const { file } = this.page.editor;
    if (this.dialog.open) return;
    this.plan = file?.plan.kind === "plan" ? file.id : null;
    Object.assign(this, await ask("GET", this.path), { problems: [], busy: null });
    this.dialog.showModal();
    this.draw();
  }

  freeName() {
    for (let number = this.storeys.length + 1; ; number++)
      if (!this.storeys.some(({ name }) => name === `Floor ${number}`)) return `Floor ${number}`;
  }

  async drop(event) {
    event.preventDefault();
    const [id, storey] = [event.dataTransfer.getData(PHOTO), event.target.closest?.("[data-storey]")?.dataset.storey];
    if (this.busy) return;
    if (id) return storey && this.move(id, Number(storey));
    const files = await droppedFiles(event.dataTransfer);
    if (!files.length) return;
    await this.open();
    await this.add(files, Math.max(Number(storey ?? 0), 0));
  }

  /** Photos from several folders go to a storey for each. */
  async add(files, storey) {
    const folders = [...new Set(files.map(({ folder }) => folder))].sort(byName);
    this.problems = [];
    for (const folder of folders) {
      const own = files
        .filter((each) => each.folder === folder)
        .map(({ file }) => file)
        .sort((a, b) => byName(a.name, b.name));
      const photos = await this.upload(own);
      if (photos.length && folders.length > 1 && folder) this.storeyCalled(folder).photos.push(...photos);
      else this.storeys[storey].photos.push(...photos);
    }
    this.busy = null;
    this.draw();
  }

  storeyCalled(name) {
    const blank = this.storeys.find((storey) => !storey.name && !storey.photos.length);
    const storey =
      this.storeys.find((each) => each.name === name) ?? blank ?? this.storeys[this.storeys.push({ photos: [] }) - 1];
    return Object.assign(storey, { name });
  }

  /** Gives those that are on no storey yet. The server lists them anew, since six faces of a cube are one photo. */
  async upload(files) {
    const sent = new Set();
    for (const [done, file] of files.entries()) {
      this.busy = { doing: "Copying", done, total: files.length };
      this.draw();
      const photo = await ask("PUT", `uploads/${encodeURIComponent(file.name)}`, file).catch((error) =>
        this.fail(`${file.name}: ${error.message}`),
      );
      sent.add(photo?.id);
    }
    const now = (await ask("GET", this.path).catch((error) => this.fail(error.message))) ?? { storeys: [], spare: [] };
    const sorted = new Set(this.storeys.flatMap(({ photos }) => photos.map(({ id }) => id)));
    this.spare = this.spare.filter(({ id }) => !sent.has(id));
    return [...now.storeys.flatMap(({ photos }) => photos), ...now.spare].filter(({ id }) => sent.has(id) && !sorted.has(id));
  }

  fail(message) {
    this.problems.push(sentence(message));
  }

  move(id, to) {
    const lists = [...this.storeys.map(({ photos }) => photos), this.spare];
    const from = lists.find((photos) => photos.some((photo) => photo.id === id));
    if (from)
      lists.at(to).push(
        ...from.splice(
          from.findIndex((photo) => photo.id === id),
          1,
        ),
      );
    this.draw();
  }

  async make() {
    const { editor } = this.page;
    const storeys = this.storeys.map(({ name, photos }, index) => ({
      name: name || (this.storeys[1] ? `Floor ${index + 1}` : ""),
      photos: photos.map(({ id }) => id),
    }));
    Object.assign(this, { problems: [], busy: { doing: "Getting ready", done: 0, total: 0 } }).draw();
    await editor.session.outbox.deliver();
    const job = await ask("POST", "plans", { storeys, units: editor.units, replaces: this.plan }).catch((error) =>
      this.follow({ error: error.message }),
    );
    if (job) this.page.makingBegan(job);
  }

  /** How the making of the plan goes. */
  follow(job) {
    this.busy = job.plan || job.error ? null : job;
    if (job.error) this.fail(job.error);
    if (job.plan) this.dialog.close();
    this.draw();
  }

  draw() {
    const { storeys, spare, busy, plan, problems } = this;
    const count = storeys.flatMap(({ photos }) => photos).length;
    byId("album-title").textContent = plan ? "The plan's photos" : "Make a floor plan";
    byId("album-note").textContent = plan
      ? "Add photos, and the plan is made again. Your corrections stay."
      : "From 360° photos: one or two in each room, with the doors open.";
    byId("close-album").hidden = !this.page.editor.file;
    Object.assign(byId("make"), {
      textContent: plan ? "Make the plan again" : "Make the plan",
      disabled: !count || Boolean(busy),
    });
    byId("shelves").inert = byId("add-storey").disabled = Boolean(busy);
    byId("doing").textContent = busy
      ? `${busy.doing}${busy.total ? `, ${busy.done} of ${busy.total}` : ""}…`
      : counted(count, "photo");
    byId("making").hidden = !busy;
    if (busy?.total) byId("making").value = busy.done / busy.total;
    else byId("making").removeAttribute("value");
    fill(byId("album-problems"), problems, () => problems.map((text) => html("p", {}, text)));
    const shelves = () => [
      ...storeys.map((storey, index) => this.shelf(storey, index)),
      ...(spare.length ? [this.spareShelf()] : []),
    ];
    fill(byId("shelves"), [storeys.map(({ photos }) => photos), spare, this.order], shelves);
    const measured = !busy || busy.doing === "Copying" ? count : busy.doing === "Measuring" ? busy.done : busy.total ? count : 0;
    this.dialog
      .querySelectorAll(".photo")
      .forEach((photo, index) =>
        photo.classList.toggle("waiting", index >= measured && Boolean(busy) && busy.doing !== "Drawing the plan"),
      );
  }

  shelf(storey, index) {
    const name = html("input", {
      value: storey.name,
      placeholder: `Floor ${index + 1}`,
      maxlength: 200,
      "aria-label": "The storey's name",
    });
    name.addEventListener("input", () => (storey.name = name.value.trim()));
    name.addEventListener("change", () =>
      this.dialog
        .querySelectorAll(`option[value="${index}"]`)
        .forEach((option) => (option.textContent = storey.name || name.placeholder)),
    );
    const lower = () => {
      this.storeys.splice(index - 1, 2, storey, this.storeys[index - 1]);
      Object.assign(this, { order: (this.order ?? 0) + 1 }).draw();
    };
    const choose = () => {
      this.target = index;
      byId("chooser").click();
    };
    const heading = [
      name,
      html("small", {}, index ? "" : this.storeys[1] ? "the lowest" : ""),
      ...(index ? [button({ label: "It lies lower", kind: "quiet", act: lower })] : []),
    ];
    const more = button({
      label: storey.photos.length ? "Add photos" : "Drop photos here, or choose them",
      icon: "photos",
      kind: "more",
      act: choose,
    });
    const photos = html("div", { class: "photos" }, ...storey.photos.map((photo) => this.card(photo, index)), more);
    return html("section", { "data-storey": index }, html("header", {}, ...heading), photos);
  }

  spareShelf() {
    const all = () => {
      this.storeys[0].photos.push(...this.spare.splice(0));
      this.draw();
    };
    const heading = html("header", {}, html("h3", {}, "Left out"), button({ label: "Add them all", kind: "quiet", act: all }));
    return html(
      "section",
      { "data-storey": SPARE },
      heading,
      html("div", { class: "photos" }, ...this.spare.map((photo) => this.card(photo, SPARE))),
    );
  }

  card({ id, name }, storey) {
    const options = [...this.storeys.map((each, index) => [index, each.name || `Floor ${index + 1}`]), [SPARE, "Leave out"]];
    const select = html(
      "select",
      { "aria-label": `The storey of ${name}` },
      ...options.map(([value, label]) => html("option", { value }, label)),
    );
    Object.assign(select, { value: storey }).addEventListener("change", () => this.move(id, Number(select.value)));
    const card = html(
      "figure",
      { class: "photo", draggable: true },
      this.pictureOf(id),
      html("figcaption", { title: name }, html("span", {}, name), select),
    );
    card.addEventListener("dragstart", (event) => event.dataTransfer.setData(PHOTO, id));
    return card;
  }

  /** They are fetched one at a time, so that they hold up nothing else. One that cannot be used says why. */
  pictureOf(id) {
    if (!this.pictures.has(id)) {
      const [canvas, picture] = [html("canvas", { width: 256, height: 128 }), html("div", { class: "picture" })];
      const paint = (image) => {
        canvas.getContext("2d").drawImage(image, 0, 0);
        picture.append(canvas);
      };
      this.queue = this.queue
        .then(() => askImage(`album/${id}`))
        .then(paint, (error) => picture.append(html("p", { title: error.message }, sentence(error.message))));
      this.pictures.set(id, picture);
    }
    return this.pictures.get(id);
  }
}
