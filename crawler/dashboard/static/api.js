// Talking to the server. A `Failure`'s message is fit to show.

import { authorisation } from "./token.js";

const UNREACHABLE = "The dashboard's server does not answer. Is blogtrawl serve still running?";
const UNCONFIRMED = "The server did not answer, so this may or may not have been done. It is safe to try again.";
const PATIENCE_SECONDS = 120;

export class Failure extends Error {}

export function get(path, query = {}, seconds = PATIENCE_SECONDS) {
  return send(`${path}?${new URLSearchParams(query)}`, {}, seconds, UNREACHABLE);
}

export function post(path, body = {}) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return send(path, options, PATIENCE_SECONDS, UNCONFIRMED);
}

/** For a change of labels, which the server makes once however often it is sent, and undoes by this name. */
export function newName() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(16).padStart(16, "0");
}

/**
 * Call `refresh` now and then every few seconds, while the tab is in view and until `signal` ends it.
 * Returns a function that brings the next call forward. Calls never overlap, so no old answer follows a newer one.
 */
export function keepFresh(refresh, seconds, signal) {
  const trouble = document.getElementById("trouble");
  let complaint = "";
  let isWanted = true;
  let wake = () => {};
  const withdraw = () => trouble.textContent === complaint && trouble.replaceChildren();

  async function loop() {
    while (!signal?.aborted) {
      const isDue = isWanted || !document.hidden;
      isWanted = false;
      try {
        if (isDue) await refresh();
        withdraw();
      } catch (error) {
        if (!signal?.aborted) trouble.textContent = complaint = error.message;
      }
      if (!isWanted) await new Promise((resolve) => setTimeout((wake = resolve), 1000 * seconds));
    }
  }

  signal?.addEventListener("abort", withdraw);
  loop();
  return () => {
    isWanted = true;
    wake();
  };
}

/** A wrapper for requests of which only the last one matters: an answer that was overtaken never arrives. */
export function latestOnly() {
  let latest;
  return (request) => {
    latest = request;
    return new Promise((resolve, reject) => {
      request.then(
        (answer) => latest === request && resolve(answer),
        (error) => latest === request && reject(error),
      );
    });
  };
}

/** A link cannot send the token, and a downloaded file remembers its address, so it gets a ticket that expires. */
export async function download(path) {
  location.assign(`/api/${path}?${new URLSearchParams(await get("ticket"))}`);
}

/** A failure has a `status` only if the server answered. */
async function send(path, options, seconds, silence) {
  const headers = { ...authorisation(), ...options.headers };
  const signal = AbortSignal.timeout(1000 * seconds);
  const lost = () => Promise.reject(new Failure(silence));
  const response = await fetch(`/api/${path}`, { ...options, headers, signal }).catch(lost);
  const text = await response.text().catch(lost);
  if (!response.ok) throw Object.assign(new Failure(text), { status: response.status });
  return JSON.parse(text);
}
