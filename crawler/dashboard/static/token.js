// The token lives in the browser's storage, which belongs to this port alone. A cookie would be sent to every other
// user's server on localhost.

import { h } from "./dom.js";

/** Keep the token that the address holds, and take it out of the address bar. */
export function takeToken() {
  const given = new URLSearchParams(location.search).get("token");
  if (given === null) return false;
  localStorage.token = given.replace(/[^!-~]/g, "");
  history.replaceState(null, "", location.pathname + location.hash);
  return true;
}

export function authorisation() {
  return { Authorization: `Bearer ${localStorage.token ?? ""}` };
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
