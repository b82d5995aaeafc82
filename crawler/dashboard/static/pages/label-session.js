// A sitting at the Label page: which page is up, and what can be undone.

import { get, post } from "../api.js";

const MOST_SKIPPED = 5000;

const sessions = {};

/** A mode's session lasts while the tab does, so a look at another page loses no skip and no undo. */
export function sessionFor(mode, page) {
  if (page) return new Session("page", [page]);
  return (sessions[mode] ??= new Session(mode, []));
}

class Session {
  page = null;
  tally = null;
  history = []; // of {page, label, wholeSite, undo}, the latest last; a skip has no label

  constructor(mode, waiting) {
    this.mode = mode;
    this.waiting = waiting;
  }

  get skipped() {
    return this.history.filter((step) => !step.label).map((step) => step.page.page);
  }

  /** Bring up the first page that waits. One that has left the crawl meanwhile is passed over. */
  async load() {
    if (this.mode === "page") {
      this.page = await get("page", { page: this.waiting[0] });
      return;
    }
    this.page = null;
    if (!this.waiting.length) {
      this.tally = await post("queue", { mode: this.mode, skipped: this.skipped.slice(-MOST_SKIPPED) });
      this.waiting = this.tally.pages;
    }
    while (this.waiting.length && !this.page) {
      try {
        this.page = await get("page", { page: this.waiting[0] });
      } catch (error) {
        this.waiting.shift();
        if (!this.waiting.length) throw error;
      }
    }
  }

  async label(label) {
    this.tally = await post("label", { page: this.page.page, label, origin: this.mode });
    await this.#advance({ ...this.tally, label });
  }

  async skip() {
    await this.#advance({});
  }

  /** The whole site has been labelled, so others of its pages must not stay in line. */
  async siteLabelled(answer) {
    this.tally = answer;
    this.waiting.length = 1;
    await this.#advance(answer);
  }

  async undo() {
    const step = this.history.pop();
    if (step.undo) this.tally = await post("undo", { undo: step.undo });
    this.waiting = [step.page.page, ...this.waiting.filter((page) => page !== step.page.page)];
    await this.load();
  }

  async #advance({ label, site: wholeSite, undo }) {
    const { page, title, site } = this.page;
    this.history.push({ page: { page, title, site }, label, wholeSite, undo });
    if (this.mode !== "page") this.waiting.shift();
    await this.load();
  }
}
