// Every format that the open file can be had in.

import { byId, html } from "../../viewer/dom.js";
import { request } from "../store/api.js";
import { press } from "./controls.js";
import { complain } from "./notices.js";

export function offerDownloads(editor) {
  const row = (format) => {
    const element = html(
      "button",
      { "data-format": format.id, title: format.lacking ?? "" },
      html("b", {}, format.ending.split(".").at(-1)),
      html("span", {}, format.about),
    );
    const act = async () => {
      element.ariaBusy = true;
      await download(editor, format.id).catch(complain);
      element.ariaBusy = false;
    };
    return Object.assign(press(element, act), { disabled: Boolean(format.lacking) });
  };
  byId("downloads").append(...editor.vocabulary.formats.map(row));
}

/** Of the file as the page shows it, so every change is saved first. */
async function download({ session, file, units }, format) {
  await session.outbox.deliver();
  if (!session.isSaved(file)) throw new Error("the last change is not saved yet");
  const response = await request("GET", `files/${file.id}/download/${format}/${units}`);
  const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  const href = URL.createObjectURL(await response.blob());
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
