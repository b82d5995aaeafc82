// The Overview's buttons: pause, resume, add seeds, block a site.

import { get } from "../api.js";
import { h } from "../dom.js";
import { ask, command } from "../parts/notices.js";
import { blockSite } from "../parts/sites.js";
import { field } from "../parts/widgets.js";

export function controls({ status, can_start, resumed }, refresh) {
  const button = (selector, text, act) => h(selector, { onclick: () => act().finally(refresh) }, text);
  const isStarting = resumed?.state === "running";
  const canResume = status.state === "paused" || (can_start && !isStarting);
  return [
    button("button", "Add seeds", addSeeds),
    button("button", "Block a site", askForSite),
    status.state === "running" && button("button.primary", "Pause", () => command("pause")),
    canResume && button("button.primary", "Resume", () => command("resume")),
    isStarting && h("button.primary", { disabled: true }, "Starting…"),
  ];
}

async function addSeeds() {
  const list = h("textarea", {
    name: "text",
    rows: 8,
    required: true,
    spellcheck: "false",
    placeholder: "https://example.org/",
  });
  const help = "One a line. You can also paste cells from a spreadsheet, or an OPML file.";
  const answer = await ask("Add seeds", field("Addresses", list, help), [
    { text: "Add", run: (seeds) => command("seeds", seeds) },
  ]);
  if (answer?.problems.length) {
    const lines = h(
      "ul",
      answer.problems.map((problem) => h("li", problem)),
    );
    await ask("Some lines need a look", [h("p", answer.message), lines], []);
  }
}

async function askForSite() {
  const name = h("input", { name: "site", required: true, spellcheck: "false", placeholder: "example.org" });
  const form = field("Site", name, "Its name, or any of its addresses.");
  const found = await ask("Block a site", form, [{ text: "Continue", run: (typed) => get("site", typed) }]);
  if (found) await blockSite(found.site);
}
