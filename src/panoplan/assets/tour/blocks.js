// The page starts before all of its file has arrived. The model and the photos follow the script, each in a block.

import { byId } from "../viewer/dom.js";

export const scene = JSON.parse(byId("scene").textContent);

/** A block's text, once it is whole. */
export function block(id) {
  return new Promise((resolve, reject) => {
    const look = () => {
      const element = byId(`block-${id}`);
      if (element?.nextSibling) resolve(element.textContent);
      else if (document.readyState === "loading") setTimeout(look, 20);
      else reject(new Error("This file is cut short. Copy or download it again."));
    };
    look();
  });
}

export async function blobOf(id) {
  const text = atob(await block(id));
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Blob([bytes], { type: text.startsWith("RIFF") ? "image/webp" : "image/jpeg" });
}
