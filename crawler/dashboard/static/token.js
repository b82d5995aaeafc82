// The token lives in the browser's storage, which belongs to this port alone. A cookie would be sent to every other
// user's server on localhost.

import { h } from "./dom.js";

let offered = null;

/**
 * Take the token out of the address bar, and keep it unless `isRefused` finds it wrong: an old bookmark must not lock
 * the other tabs out. Resolves to whether it was wrong.
 */
export async function takeToken(isRefused) {
  offered = new URLSearchParams(location.search).get("token")?.replace(/[^!-~]/g, "") ?? null;
  if (offered === null) return false;
  history.replaceState(null, "", location.pathname + location.hash);
  const isWrong = await isRefused();
  if (!isWrong) localStorage.token = offered;
  offered = null;
  return isWrong;
}

export function authorisation() {
  return { Authorization: `Bearer ${offered ?? localStorage.token ?? ""}` };
}

export function tokenForm(wasWrong) {
  const place = "It is at the end of the address that blogtrawl serve printed when it last started.";
  return h(
    "form.card.stack",
    { action: `/${location.hash}` },
    h("h1", "This dashboard needs its token"),
    wasWrong && h("p.problem", { role: "alert" }, "That token is wrong, or is from an earlier start."),
    h("p.muted", `${place} With Docker, see docker compose logs dashboard.`),
    h("label.field", "Token", h("input", { name: "token", type: "password", required: true })),
    h("div", h("button.primary", "Open")),
  );
}
