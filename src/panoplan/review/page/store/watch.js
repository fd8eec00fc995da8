// Keep up with what happens outside this tab: other tabs' changes, exports, and a plan that is being made.

import { ask } from "./api.js";

const [IDLE, BUSY] = [1000, 250]; // milliseconds between two looks

export class Watch {
  /** `listener` has `opened()`, which gives the id of the file that is shown, and `heard(news)`. */
  constructor(seen, listener) {
    Object.assign(this, { seen, listener, failure: null });
    addEventListener("visibilitychange", () => this.look());
    addEventListener("hashchange", () => this.look());
    this.timer = setTimeout(() => this.look(), IDLE);
  }

  async look() {
    clearTimeout(this.timer);
    if (document.hidden || this.looking) return;
    this.looking = true;
    const open = this.listener.opened();
    const news = await ask("POST", "news", { since: this.seen, open }, 10 * IDLE).catch((error) => error);
    this.looking = false;
    this.failure = news instanceof Error ? news : null;
    this.timer = setTimeout(() => this.look(), news.job && !news.job.plan && !news.job.error ? BUSY : IDLE);
    this.seen = news.seen ?? this.seen;
    this.listener.heard(this.failure ? null : { ...news, open });
  }
}
