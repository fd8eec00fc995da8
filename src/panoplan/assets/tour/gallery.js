// Every photo, storey by storey.

import { html } from "../viewer/dom.js";
import { block } from "./blocks.js";
import { chapters } from "./home.js";

export class Gallery {
  constructor(element, page) {
    Object.assign(this, { element, page, cards: new Map() });
  }

  async show(current) {
    if (!this.cards.size) {
      const lists = chapters.map(({ name, stops }) => [name && html("h3", {}, name), html("ul", {}, ...stops.map((stop) => html("li", {}, this.cardOf(stop))))]);
      this.element.append(...lists.flat());
    }
    this.cards.forEach((card, stop) => card.setAttribute("aria-current", stop === current));
    this.element.scrollTop = (this.cards.get(current)?.offsetTop ?? 0) - this.element.clientHeight / 2;
    const thumbnails = JSON.parse(await block("thumbnails"));
    this.cards.forEach((card, stop) => (card.firstChild.src ||= `data:image/jpeg;base64,${thumbnails[stop.index]}`));
  }

  cardOf(stop) {
    const detail = [stop.room?.size, stop.room?.placement === "guessed" && stop.room.note].filter(Boolean).join(" · ");
    const card = html("button", {}, html("img", { alt: "" }), html("b", {}, stop.name), html("small", {}, detail));
    card.addEventListener("click", () => this.page.go(stop));
    this.cards.set(stop, card);
    return card;
  }
}
