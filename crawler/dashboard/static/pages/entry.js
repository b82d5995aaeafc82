// One entry as an export gives it, and what was taken off it. It is drawn from blocks of text: no image is loaded.

import { get } from "../api.js";
import { h, outLink, route } from "../dom.js";
import { counted, day } from "../format.js";
import { facts } from "../parts/evidence.js";
import { card, heading, notice } from "../parts/widgets.js";

export const NOT_EXPORTED = { teaser: "a teaser, not exported", empty: "no text, not exported" };
const INLINE_TAGS = { emphasis: "em", strong: "strong", struck: "s", code: "code", formula: "code", note: "sup" };

export async function showEntry(root, site, id) {
  const { entry, body, template, around, ...fields } = await get("entry", { site, entry: id });
  const text = body.length ? prose(body) : h("div.prose", h("p", { dir: "auto" }, fields.text));
  const record = facts(
    ["Published", entry.published ? day(entry.published) : "unknown"],
    ["Authors", fields.authors.join(", ") || "unknown"],
    ["Tags", fields.tags.join(", ") || "none"],
    !entry.page && ["Listed on", outLink(fields.found_on)],
  );
  const review = entry.page && h("a.button", { href: route("label", { page: entry.page }) }, "Review");
  const taken = template.length ? prose(template) : h("p.muted", "The blog's template took nothing off this entry.");
  const near = h("details", h("summary", counted(around.length, "block")), prose(around));
  const sides = [
    card("Record", null, record),
    card("Taken off", "as the blog's template", taken),
    around.length > 0 && card("Around it", "never part of the text", near),
  ];
  root.append(
    h("a.small", { href: route("blog", { site }) }, `← ${site}`),
    heading(entry.title || "Untitled entry", outLink(entry.url), review),
    entry.left_out ? notice("plain", `This entry: ${NOT_EXPORTED[entry.left_out]}.`) : "",
    h("div.desk.entry", card("Text", counted(fields.words, "word"), text), h("div.stack", sides)),
  );
}

/** Blocks, inlines and nests arrive as arrays, in the order of the fields in storage/records.py. */
function prose(blocks) {
  const top = h("div.prose");
  const open = []; // the quotations, items and notes around the last block
  for (const [text, kind, detail, inlines, nests] of blocks) {
    const shared = open.findIndex(({ name }, depth) => name !== String(nests[depth]));
    if (shared >= 0) open.length = shared;
    for (const nest of nests.slice(open.length)) {
      const element = nested(nest);
      (open.at(-1)?.element ?? top).append(element);
      open.push({ name: String(nest), element });
    }
    (open.at(-1)?.element ?? top).append(block(text, kind, detail, inlines));
  }
  return top;
}

function nested([kind, , label]) {
  if (kind === "quotation") return h("blockquote");
  return h("div.item", { "data-mark": kind === "note" ? `[${label}]` : label ? `${label}.` : "•" });
}

function block(text, kind, detail, inlines) {
  if (kind === "rule") return h("hr");
  if (kind === "code" || kind === "formula") return h("pre", { title: detail || null }, text);
  if (kind === "table") {
    const cells = (row, place) => row.split("\t").map((cell) => h(detail && !place ? "th" : "td", cell));
    const rows = text.split("\n").map((row, place) => h("tr", cells(row, place)));
    return h("div.scrolls", h("table", h("tbody", rows)));
  }
  const letters = [...text]; // the offsets count code points
  const tag = kind === "heading" ? `h${Math.min(6, Math.max(3, Number(detail) + 1))}` : "p";
  return h(tag, { dir: "auto" }, spans(letters, 0, letters.length, inlines.toReversed()));
}

/** The letters from `at` to `end`. It takes the inlines that lie among them off the end of `waiting`. */
function spans(letters, at, end, waiting) {
  const parts = [];
  while (waiting.length && waiting.at(-1)[2] <= end) {
    const [kind, start, stop, target, label] = waiting.pop();
    const inner = kind === "image" ? `[${label ? `image: ${label}` : "image"}]` : spans(letters, start, stop, waiting);
    const shown = kind in INLINE_TAGS ? h(INLINE_TAGS[kind], inner) : outLink(target, inner);
    parts.push(letters.slice(at, start).join(""), shown);
    at = Math.max(at, stop);
  }
  return [parts, letters.slice(at, end).join("")];
}
