// A crawled page, redrawn from its text alone.

import { h, outLink } from "../dom.js";
import { counted, day } from "../format.js";
import { badge, siteLink } from "./widgets.js";

// These parts of a page are shown in a line or two, and open on request.
const SURROUNDINGS = { navigation: "Menu", side: "Sidebar", footer: "Footer", comments: "Comments" };

export function preview(page) {
  const byline = [page.published && day(page.published), page.author && `by ${page.author}`, page.lang];
  return h(
    "article.card.preview",
    h(
      "div.masthead",
      h("div.address", outLink(page.url)),
      h("h2", { dir: "auto" }, page.title ?? "Untitled page"),
      h(
        "p.muted",
        siteLink(page.site),
        byline.filter(Boolean).map((part) => ` · ${part}`),
        page.withheld && [" ", badge(`${page.withheld === "noindex" ? "noindex" : "opted out"}, not exported`, "warn")],
      ),
    ),
    h(
      "div.reading",
      { lang: page.lang, tabindex: 0, role: "region", "aria-label": "The page's text" },
      page.entries.length > 1 && listing(page.entries),
      page.stretches.length ? page.stretches.map(stretch) : h("p.muted", "This page shows no text."),
    ),
  );
}

function listing(entries) {
  const rows = entries.map((entry) =>
    h("li", h("time.muted", day(entry.published)), h("span", { dir: "auto" }, entry.title ?? entry.excerpt)),
  );
  return h(
    "details.listing",
    { open: true },
    h("summary", h("b", "Lists"), counted(entries.length, "entry", "entries")),
    h("ul", rows),
  );
}

function stretch({ place, lines }) {
  const blocks = lines.map((line) => h(line.is_heading ? "h3" : "p", { dir: "auto" }, line.text));
  if (!(place in SURROUNDINGS)) return h(place === "text" ? "div.text" : "div.around", blocks);
  const digest = lines
    .slice(0, 30)
    .map((line) => line.text.slice(0, 80))
    .join(" · ");
  return h("details", h("summary", h("b", SURROUNDINGS[place]), h("span", digest)), h("div.around", blocks));
}
