// Changes that could not be saved wait in the browser's storage, so that they outlive the tab.

import { ask } from "./api.js";

const TAB = crypto.randomUUID();

export class Unsent {
  constructor(folder) {
    this.prefix = `panoplan ${folder} `;
  }

  /** Whether the browser had room for it, and allowed it. */
  keep(id, change) {
    return withStorage((storage) => storage.setItem(`${this.prefix}${id} ${TAB}`, JSON.stringify(change)) ?? true);
  }

  drop(id) {
    withStorage((storage) => storage.removeItem(`${this.prefix}${id} ${TAB}`));
  }

  /** Sends what other tabs left. The server saves each, or sets it aside if the room has moved on. Gives how many. */
  async sendAll() {
    const left = (withStorage(Object.entries) || []).filter(([key]) => key.startsWith(this.prefix));
    let sent = 0;
    for (const [key, change] of left) {
      const request = ask("PUT", `rooms/${key.split(" ")[2]}`, JSON.parse(change));
      if (await request.catch((error) => error.status === 409)) {
        localStorage.removeItem(key);
        sent += 1;
      }
    }
    return sent;
  }
}

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return false;
  }
}
