// The page: which view is up, where you stand, and the controls.

import { byId, html } from "../viewer/dom.js";
import { readAddress, writeAddress } from "./address.js";
import { scene } from "./blocks.js";
import { Dollhouse } from "./dollhouse.js";
import { Gallery } from "./gallery.js";
import { chapters, rooms, stopNear, stops, storeys } from "./home.js";
import { Look } from "./look.js";
import { PlanView } from "./plan.js";

const order = chapters.flatMap((chapter) => chapter.stops);
const tabs = Object.fromEntries([...document.querySelectorAll("nav button")].map((tab) => [tab.value, tab]));
const page = { go, show, say, looked };
const [look, plan, map] = [new Look(byId("look"), page), new PlanView(byId("plan"), page), new PlanView(byId("map"), page, true)];
const [dollhouse, gallery] = [new Dollhouse(byId("model"), page), new Gallery(byId("photos"), page)];

let view = "look";
let storey; // that the plan or the model shows. Undefined for all of them
let wanted; // the last place that was asked for, until it is reached

function say(text) {
  byId("hint").textContent = text;
}

function looked(lens) {
  if (look.stop.room) for (const each of [map, plan]) each.follow(lens);
  writeAddress(view, look);
}

/** Of the places that are asked for during a step, only the last is gone to. */
async function go(stop, mark, facing, then = "look") {
  const busy = wanted;
  wanted = { stop, mark, facing, then };
  if (busy) return;
  for (let step, first = true; step !== wanted; first = false) {
    step = wanted;
    const way = first && view === "look" && !facing ? (mark ?? look.stop?.marks.find((each) => each.to === stop && each.kind === "floor")) : undefined;
    try {
      if (step.stop !== look.stop) await look.go(step.stop, way, step.facing);
      else look.face(step.facing ?? {});
      if (!look.ruler.on) say("");
    } catch (error) {
      say(error.message);
    }
    show(step.then);
  }
  wanted = undefined;
}

function show(name, chosen = name === "model" && storeys[1] ? undefined : (look.stop?.room ?? rooms[0]).storey) {
  const focused = byId(view).contains(document.activeElement);
  [view, storey] = [name, chosen ?? undefined];
  const { stop } = look;
  document.body.dataset.view = view;
  for (const [id, tab] of Object.entries(tabs)) {
    tab.setAttribute("aria-current", id === view);
    byId(id).hidden = id !== view;
  }
  if (focused && !byId(view).contains(document.activeElement)) byId(view).focus();
  if (view === "plan") plan.show(storey, stop);
  if (view === "model") dollhouse.show(storey, stop);
  if (view === "photos") gallery.show(stop);
  if (stop?.room) map.show(stop.room.storey, stop);
  if (look.ruler.on && !stop?.room) byId("measure").click();
  for (const id of ["map", "measure", "lines"]) byId(id).hidden = !stop?.room;
  const choices = storeys.map(({ name }, index) => html("option", { value: index }, name)).reverse();
  byId("storey").replaceChildren(...(view === "model" ? [html("option", { value: "" }, "All storeys")] : []), ...choices);
  byId("storey").value = storey ?? "";
  byId("count").textContent = `${order.indexOf(stop) + 1} / ${order.length}`;
  [byId("place").textContent, byId("detail").textContent] = heading(stop).map((parts) => [parts].flat().filter(Boolean).join(" · "));
  document.querySelector("h1").hidden = document.title === byId("place").textContent;
  writeAddress(view, look);
}

function heading(stop) {
  if (view === "photos") return [`${stops.length} photos`, ""];
  if (view === "look") return [stop?.name, stop?.name === stop?.room?.name ? [stop?.room?.size, stop?.room?.area, stop?.room?.note] : stop?.room?.note];
  const whole = storey === undefined || !storeys[1];
  return [whole ? (view === "plan" ? "Floor plan" : "3D model") : storeys[storey].name, (whole ? scene : storeys[storey]).areas];
}

function onToggle(id, changed) {
  byId(id).addEventListener("click", () => {
    const on = byId(id).getAttribute("aria-pressed") !== "true";
    byId(id).setAttribute("aria-pressed", on);
    changed(on);
  });
}

function outline() {
  look.outlines.on = ["lines", "measure"].some((id) => byId(id).getAttribute("aria-pressed") === "true");
  look.repaint();
}

function turn(by) {
  if (order.length) go(order.at((order.indexOf(wanted?.stop ?? look.stop) + by) % order.length), undefined, {});
}

async function openAddress() {
  const { stop = look.stop ?? stops[scene.first], facing, view: asked } = readAddress();
  const name = Object.hasOwn(tabs, asked) && !tabs[asked].hidden ? asked : stop ? "look" : "plan";
  await (stop ? go(stop, undefined, facing, name) : show(name));
}

for (const [name, tab] of Object.entries(tabs)) {
  tab.addEventListener("click", () => {
    if (wanted) wanted.then = name;
    show(name);
  });
}
onToggle("lines", outline);
onToggle("walls", (whole) => Object.assign(dollhouse, { whole }).repaint());
onToggle("measure", (on) => {
  byId("look").classList.toggle("measuring", on);
  say("");
  look.ruler.toggle(on);
  outline();
});
byId("back").addEventListener("click", () => turn(-1));
byId("on").addEventListener("click", () => turn(1));
byId("storey").addEventListener("change", ({ target: { value } }) => {
  const stop = view === "look" && stopNear(Number(value), look.stop.position);
  if (stop) go(stop);
  else show(view === "look" ? "plan" : view, value ? Number(value) : null);
});
byId("full").addEventListener("click", () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()));
addEventListener("fullscreenchange", () => byId("full").setAttribute("aria-pressed", Boolean(document.fullscreenElement)));
addEventListener("hashchange", openAddress);
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && look.ruler.on) byId("measure").click();
  else if (view === "look" && ["PageUp", "PageDown"].includes(event.key)) turn(event.key === "PageUp" ? -1 : 1);
  else if (/^(Arrow|[-+=]$)/.test(event.key) && !event.target.closest("select, main") && view !== "photos") {
    byId(view).focus();
    byId(view).dispatchEvent(new KeyboardEvent("keydown", event));
  }
});

const notes = new Map(rooms.filter((room) => room.note).map((room) => [room.placement, room.note]));
for (const [placement, note] of notes) byId("accuracy").append(" ", html("span", { class: placement }, note));
byId("full").hidden = !document.fullscreenEnabled;
byId("storey").hidden = !storeys[1];
byId("turns").hidden = tabs.photos.hidden = !stops[1];
tabs.look.hidden = !stops[0];
openAddress().then(() => {
  const welcome = `Drag to look round${look.stop?.marks.length ? ", and tap a mark to move" : ""}`;
  if (!byId("hint").textContent) say(welcome);
  const dismiss = () => byId("hint").textContent === welcome && say("");
  addEventListener("pointerdown", dismiss, { once: true });
  setTimeout(dismiss, 5000);
  document.body.dataset.ready = Math.round(performance.now());
});
