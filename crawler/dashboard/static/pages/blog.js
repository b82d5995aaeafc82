// One blog: its posting history, the evidence for its label, and its entries.

import { get, post } from "../api.js";
import { fill, h, outLink, route } from "../dom.js";
import { counted, day, percent, whole } from "../format.js";
import { historyChart } from "../parts/charts.js";
import { facts, reasons } from "../parts/evidence.js";
import { toast } from "../parts/notices.js";
import { blockSite, labelSite } from "../parts/sites.js";
import { card, empty, heading, meter, notice, pager, table } from "../parts/widgets.js";
import { NOT_EXPORTED, showEntry } from "./entry.js";

const SOURCES = { user: "you", model: "the model", heuristic: "the heuristic" };
const APPLIED_MILLISECONDS = 1500; // a running crawl takes up new labels once a second
const COLUMNS = [
  { title: "Published", cell: (entry) => h("span.muted", day(entry.published)), kind: "tight" },
  {
    title: "Entry",
    cell: ({ site, id, title, url, excerpt }) => [
      h("a", { href: route("blog", { site, entry: id }) }, title || url),
      h("div.muted.small.clipped", excerpt),
    ],
  },
  {
    title: "",
    cell: ({ page, left_out }) => [
      page ? reviewLink(page, "Review") : h("span.muted.small", "only listed"),
      left_out && h("div.muted.small", NOT_EXPORTED[left_out]),
    ],
    kind: "number",
  },
];
const NON_BLOG_COLUMNS = [
  { title: "Page", cell: (row) => h("div.clipped", outLink(row.url)) },
  { title: "", cell: (row) => (row.is_left_out ? h("span.muted.small", "not exported") : ""), kind: "number" },
  { title: "Chance of blog", cell: (row) => (row.score === null ? "" : percent(row.score)), kind: "number" },
  { title: "", cell: (row) => reviewLink(row.page, "Review"), kind: "number" },
];

export async function showBlog(root, { site, entry }) {
  if (entry) return showEntry(root, site, entry);
  const [top, lists] = [h("div.page"), h("div.page")];

  async function refresh(offset = 0) {
    const blog = await get("blog", { site, offset });
    const { typical_page: page } = blog.evidence;
    const typical = page && (await get("page", { page }));
    const actions = [h("button", { onclick: label }, "Label the whole site"), h("button", { onclick: block }, "Block")];
    fill(
      top,
      h("a.small", { href: route("blogs") }, "← All blogs"),
      heading(blog.title || blog.site, about(blog), actions),
      blog.left_out.length > 0 && leftOut(blog.left_out),
      blog.known_posts > 0 && coverage(blog),
      blog.total > 0 && postingHistory(blog.months),
      evidence(blog.evidence, typical),
    );
    const rows = blog.entries.map((row) => ({ ...row, site }));
    const entries = [table(COLUMNS, rows), pager(blog, offset, refresh)];
    const note = `${counted(blog.total, "entry", "entries")}, ${whole(blog.exported)} exported`;
    fill(lists, blog.total > 0 && card("Entries", note, entries), nonBlog(blog));
  }

  async function refreshWhenApplied() {
    setTimeout(refresh, APPLIED_MILLISECONDS);
    await refresh();
  }

  async function label() {
    const answer = await labelSite(site);
    if (!answer) return;
    const undo = () => post("undo", { undo: answer.undo }).then(refreshWhenApplied);
    toast(`Labelled all of ${site} ${answer.label}.`, { undo });
    await refreshWhenApplied();
  }

  async function block() {
    if (await blockSite(site)) location.hash = route("blogs");
  }

  await refresh();
  root.append(top, lists);
}

function about(blog) {
  const parts = [
    blog.feed && outLink(blog.feed, "feed"),
    blog.platform,
    blog.evidence.languages.join(", "),
    counted(blog.posts, "post"),
  ];
  return [outLink(blog.home, blog.site), parts.filter(Boolean).map((part) => [" · ", part])];
}

function reviewLink(page, text) {
  return h("a", { href: route("label", { page }) }, text);
}

function leftOut(reasons) {
  const parts = reasons.map(([reason, count]) => `${whole(count)} ${reason}`);
  return notice("plain", `An export leaves out pages of this site: ${parts.join("; ")}.`);
}

function nonBlog({ non_blog: closest, evidence: { pages, blog_pages } }) {
  const note = `${whole(closest.length)} of ${whole(pages - blog_pages)}, the most blog-like first`;
  return closest.length > 0 && card("Pages labelled non-blog", note, table(NON_BLOG_COLUMNS, closest));
}

function coverage({ known_posts: known, coverage: parts }) {
  const rows = parts.filter(([, count], place) => count > 0 || place === 0);
  const columns = [
    { title: "What became of them", cell: ([words]) => words },
    { title: "", cell: ([, count]) => meter(count / known), kind: "number" },
    { title: "Posts", cell: ([, count]) => whole(count), kind: "number" },
  ];
  return card("Coverage", `${counted(known, "post")} known from its pages, feeds and sitemaps`, table(columns, rows));
}

function postingHistory(months) {
  const chart = Object.keys(months).length
    ? historyChart(months)
    : empty("No dates", "None of this site's entries shows when it was published.");
  return card("Posting history", "entries by date of publication", chart);
}

function evidence(found, typical) {
  if (!found.blog_pages) {
    return card("Evidence", null, empty("Not a blog", `None of its ${counted(found.pages, "page")} is labelled blog.`));
  }
  const sources = Object.entries(found.sources).map(
    ([source, count]) => `${whole(count)} labelled by ${SOURCES[source]}`,
  );
  const rules = found.rules.map(([rule, count]) => h("div.muted", `${rule} (${whole(count)})`));
  const summary = facts(
    ["Blog pages", `${whole(found.blog_pages)} of ${whole(found.pages)}`, h("div.muted", sources.join(", "))],
    found.mean_score !== null && ["Model", meter(found.mean_score), ` ${percent(found.mean_score)} blog on average`],
    ["Heuristic", `agrees on ${whole(found.heuristic_agrees)}`, rules],
  );
  const why = reasons(typical) ?? h("p.muted", "No model has judged this page.");
  return h(
    "div.columns",
    card("Evidence for its label", null, summary),
    card("What the model sees", reviewLink(typical.page, "on a typical page"), why),
  );
}
