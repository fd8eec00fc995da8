// Changes on their way to the server. Each waits in the browser's storage from before it is sent until it is answered,
// so that it outlives the tab, and any tab may deliver it: the server takes a change once, by its id.

import { ask } from "./api.js";

const RETRY = 2000; // milliseconds
const PATIENCE = 6000; // for an answer, and before another tab's change is taken for abandoned
const REFUSALS = [404, 409, 413, 422];

export class Outbox {
  /** `listener` has `answered(letter, answer)`, `refused(letter, error)` and `changed()`. A letter is { file, change }. */
  constructor(folder, listener) {
    Object.assign(this, { prefix: `panoplan ${folder} `, listener, letters: [], failure: null, count: 0 });
  }

  waitingFor(file) {
    return this.letters.filter((letter) => letter.file === file);
  }

  post(file, change) {
    const key = `${this.prefix}${Date.now()} ${String(this.count++).padStart(9, "0")} ${change.id}`;
    const kept = withStorage((storage) => storage.setItem(key, JSON.stringify({ file, change })) ?? true);
    this.letters.push({ key, kept, file, change });
    this.deliver();
  }

  /** Takes over what other tabs have left for longer than `age`, and gives it. */
  adopt(age = PATIENCE) {
    const isLeft = (key) =>
      key.startsWith(this.prefix) && Date.now() - key.split(" ")[2] >= age && !this.letters.some((each) => each.key === key);
    const keys = (withStorage(Object.keys) || []).filter(isLeft).sort();
    const letters = keys
      .map((key) => ({ key, kept: true, ...withStorage((storage) => JSON.parse(storage.getItem(key))) }))
      .filter(({ change }) => change);
    this.letters.push(...letters);
    return letters;
  }

  /** One at a time, in order. It resolves when all are answered, or when one has failed and will be tried again. */
  deliver() {
    this.delivering ??= Promise.resolve().then(() => this.send());
    return this.delivering;
  }

  async send() {
    const hadFailed = this.failure;
    clearTimeout(this.retry);
    try {
      while (this.letters.length) await this.sendFirst();
    } catch (error) {
      this.failure = Object.assign(error, { kept: this.letters.every((letter) => letter.kept) });
      this.retry = setTimeout(() => this.deliver(), RETRY);
    }
    this.delivering = null;
    if (this.failure || hadFailed) this.listener.changed();
  }

  async sendFirst() {
    const [letter] = this.letters;
    const isTaken = letter.kept && withStorage((storage) => storage.getItem(letter.key) === null);
    const answer = isTaken ? null : await ask("POST", `files/${letter.file}`, letter.change, PATIENCE).catch((error) => error);
    if (answer instanceof Error && !REFUSALS.includes(answer.status)) throw answer;
    withStorage((storage) => storage.removeItem(letter.key));
    this.letters.shift();
    this.failure = null;
    if (answer instanceof Error) this.listener.refused(letter, answer);
    else this.listener.answered(letter, answer);
  }
}

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return false;
  }
}
