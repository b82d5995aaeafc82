// Talking to the server. A failure is an Error whose message is fit to show.

import { authorisation } from "./token.js";

const UNREACHABLE = "The dashboard's server does not answer. Is blogtrawl serve still running?";

export function get(path, query = {}) {
  return send(`${path}?${new URLSearchParams(query)}`);
}

export function post(path, body = {}) {
  return send(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
}

/** Call `refresh` now and then every few seconds, while the tab is in view and until `signal` ends it. */
export async function keepFresh(refresh, seconds, signal) {
  const trouble = document.getElementById("trouble");
  let complaint = "";
  const withdraw = () => trouble.textContent === complaint && trouble.replaceChildren();
  signal?.addEventListener("abort", withdraw);
  for (let isFirst = true; !signal?.aborted; isFirst = false) {
    try {
      if (isFirst || !document.hidden) await refresh();
      withdraw();
    } catch (error) {
      trouble.textContent = complaint = error.message;
    }
    await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  }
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

async function send(path, options = {}) {
  const headers = { ...options.headers, ...authorisation() };
  const response = await fetch(`/api/${path}`, { ...options, headers }).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response.json();
}
