import { byId, html } from "../viewer/dom.js";
import { addressed, ask } from "./api.js";
import { bindCommands } from "./commands.js";
import { Page } from "./page.js";
import { Unsent } from "./unsent.js";

async function start() {
  let listing = await ask("GET", "rooms");
  const unsent = new Unsent(listing.folder.id);
  if (await unsent.sendAll()) listing = await ask("GET", "rooms");
  if (!listing.rooms.length) throw new Error("the folder holds no rooms any more");
  const { folder, notes, rooms } = listing;
  document.title = `${folder.name} · panoplan review`;
  byId("folder").textContent = folder.name;
  byId("passed-over").hidden = !notes.length;
  byId("passed-over").append(
    html("summary", {}, `${notes.length} file${notes.length === 1 ? "" : "s"} passed over`),
    ...notes.map((note) => html("p", {}, note)),
  );
  const page = new Page(listing, unsent);
  bindCommands(page.editor, page);
  await page.open(page.list.byId.has(addressed()[1]) ? addressed()[1] : rooms[0].id);
}

start().catch((error) => {
  byId("nothing").textContent = `The rooms cannot be listed: ${error.message}.`;
  addEventListener("hashchange", () => location.reload());
});
