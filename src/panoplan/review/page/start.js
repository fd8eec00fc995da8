import { byId } from "../viewer/dom.js";
import { Page } from "./page.js";
import { ask } from "./store/api.js";

async function start() {
  const listing = await ask("GET", "files");
  document.title = `${listing.folder.name} · panoplan`;
  byId("folder").textContent = listing.folder.name;
  window.panoplan = new Page(listing); // for the console, tests and benchmarks
  await window.panoplan.start();
}

start().catch((error) => {
  byId("nothing").textContent = `The folder cannot be listed: ${error.message}.`;
  addEventListener("hashchange", () => location.reload());
});
