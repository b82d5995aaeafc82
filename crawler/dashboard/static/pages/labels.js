// Your labels: those that stand, or every change, as the folder keeps them.

import { get, keepFresh, newName, post } from "../api.js";
import { fill, h, outLink } from "../dom.js";
import { counted, moment } from "../format.js";
import { toast } from "../parts/notices.js";
import { badge, empty, heading, labelBadge, pager, select, table } from "../parts/widgets.js";
import { labelTabs } from "./label.js";

const AMONG = { standing: "Labels in force", all: "Every change" };
const ORIGINS = { queue: "most doubtful", sample: "random sample", page: "review", site: "whole site", withdrawal: "" };

export function showLabels(root, _, signal) {
  const restart = () => go(0);
  const about = { placeholder: "Search by address", "aria-label": "Search labels" };
  const search = h("input.search", { type: "search", maxlength: 300, oninput: restart, ...about });
  const among = select({ "aria-label": "Labels shown", onchange: restart }, AMONG);
  const [count, results] = [h("span", { role: "status" }), h("section.card")];
  let offset = 0;
  const refresh = keepFresh(draw, 2, signal);

  function go(place) {
    offset = place;
    refresh();
  }

  async function draw() {
    const query = { text: search.value, among: among.value, offset };
    const found = await get("labels", query);
    if (query.offset && !found.changes.length) return go(Math.max(0, query.offset - found.step));
    fill(count, counted(found.total, query.among === "all" ? "change" : "label"));
    const rows = [table(columns(button), found.changes), pager(found, query.offset, go)];
    fill(results, found.total ? rows : empty(query.text ? "Nothing matches" : "No labels", "Those you give appear here."));
  }

  const undo = (name) => post("undo", { undo: name }).finally(refresh);

  async function withdraw({ url, name }) {
    const answer = await post("withdraw", { url, withdraws: name, name: newName() }).finally(refresh);
    toast(`Withdrew your label for ${url}`, { undo: () => undo(answer.undo) });
  }

  function button(change) {
    if (!change.is_latest) return h("span.muted", change.undone ? "undone" : "replaced");
    const [text, onclick] = isLabel(change) ? ["Withdraw", () => withdraw(change)] : ["Undo", () => undo(change.name)];
    // The value keeps `fill` from taking it for the button of an earlier change.
    return h("button.quiet", { "aria-label": `${text} ${change.url}`, value: change.name, onclick }, text);
  }

  root.append(heading("Your labels", count, search, among, labelTabs("labels")), results);
}

function isLabel({ label, author_type }) {
  return Boolean(label ?? author_type);
}

function columns(button) {
  const said = ({ label, kind, author_type }) => [label && labelBadge(label, kind), author_type && badge(author_type)];
  const address = ({ url }) => h("div.clipped", { title: url }, url.includes("://") ? outLink(url) : `all of ${url}`);
  return [
    { title: "Address", cell: address },
    { title: "Label", cell: (change) => (isLabel(change) ? said(change) : badge("withdrawal", "warn")), kind: "tight" },
    { title: "Given in", cell: ({ origin }) => ORIGINS[origin] ?? origin, kind: "tight" },
    { title: "Time", cell: ({ at }) => moment(at), kind: "tight" },
    { title: "", cell: button, kind: "tight" },
  ];
}
