// A sitting at the Label page: which page is up, and what can be undone.
//
// A step enters the history before it is sent, and leaves it only when the server has undone or refused it. So whatever
// the connection does, Undo means the step that is on show.

import { get, newName, post } from "../api.js";

const MOST_SKIPPED = 5000;
const REFUSED = 400;

const sessions = {};

/** A mode's session lasts while the tab does, so a look at another page loses no skip and no undo. */
export function sessionFor(mode, page) {
  if (page) return new Session("page", [page]);
  return (sessions[mode] ??= new Session(mode, []));
}

class Session {
  page = null;
  problem = null; // why there is no page, unless none is left
  tally = null;
  history = []; // of {page, name, label, site, isUnconfirmed}, the latest last; a skip has only its page
  #unanswered = null; // the step that the same key would send again
  #turn = Promise.resolve();

  constructor(mode, waiting) {
    this.mode = mode;
    this.waiting = waiting;
  }

  get skipped() {
    return this.history.filter((step) => !step.label).map((step) => step.page.page);
  }

  /** One job at a time, even if the user leaves the page and comes back. */
  inTurn(job) {
    const done = this.#turn.then(job);
    this.#turn = done.catch(() => {});
    return done;
  }

  /** Labels may have changed elsewhere, so all but the page that was up is asked for again. */
  async open() {
    this.waiting.splice(1);
    if (this.mode !== "page") await this.#refill().catch(() => {}); // `load` will say why
    await this.load();
  }

  /** Bring up the first page that waits. One that has left the crawl meanwhile is passed over. */
  async load() {
    this.page = this.problem = null;
    try {
      if (!this.waiting.length) await this.#refill();
      if (this.waiting.length) this.page = await get("page", { page: this.waiting[0] });
    } catch (error) {
      this.problem = error.status ? error.message : "It will come by itself when the server answers again.";
      if (error.status !== REFUSED || this.mode === "page") return;
      this.waiting.shift();
      if (this.waiting.length) await this.load();
    }
  }

  async label(label) {
    const { page } = this.page;
    const earlier = this.#unanswered;
    const isRetry = earlier?.page.page === page && earlier.label === label && !earlier.site;
    await this.#give("label", { page, label, origin: this.mode, name: isRetry ? earlier.name : newName() });
    await this.#advance();
  }

  /** Others of the site's pages must not stay in line. */
  async labelSite(change) {
    await this.#give("label-site", change);
    this.waiting.splice(1);
    await this.#advance();
  }

  async skip() {
    this.#note({});
    await this.#advance();
  }

  async undo() {
    const step = this.history.at(-1);
    this.#unanswered = null;
    if (step.name) {
      step.isUnconfirmed = true;
      this.tally = await post("undo", { undo: step.name });
    }
    this.history.pop();
    this.waiting = [step.page.page, ...this.waiting.filter((page) => page !== step.page.page)];
    await this.load();
  }

  async #give(path, change) {
    const { name, label, site } = change;
    const known = this.history.find((step) => step.name === name);
    const step = (this.#unanswered = known ?? this.#note({ name, label, site, isUnconfirmed: true }));
    try {
      this.tally = await post(path, change);
    } catch (error) {
      if (error.status === REFUSED && !known) this.history.pop();
      throw error;
    }
    step.isUnconfirmed = false;
    this.#unanswered = null;
  }

  #note(step) {
    const { page, title, site } = this.page;
    this.history.push({ ...step, page: { page, title, site } });
    return this.history.at(-1);
  }

  async #advance() {
    if (this.mode !== "page") this.waiting.shift();
    await this.load();
  }

  async #refill() {
    this.tally = await post("queue", { mode: this.mode, skipped: this.skipped.slice(-MOST_SKIPPED) });
    this.waiting = [...new Set([...this.waiting, ...this.tally.pages])];
  }
}
