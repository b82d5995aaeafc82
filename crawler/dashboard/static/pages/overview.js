// Overview: is the crawl healthy?

import { get, keepFresh } from "../api.js";
import { fill, h, prose } from "../dom.js";
import { compact, counted, duration, moment, percent, sentence, size, whole } from "../format.js";
import { lineChart } from "../parts/charts.js";
import { command } from "../parts/notices.js";
import { blockSite } from "../parts/sites.js";
import { card, empty, heading, meter, notice, select, siteLink, stat, table } from "../parts/widgets.js";
import { controls } from "./controls.js";

const CHARTS = [
  { title: "Pages per second", name: "pages_per_second", spellY: compact },
  { title: "Posts per request", name: "posts_per_request", spellY: (share) => share.toFixed(2) },
  { title: "Frontier", name: "waiting", spellY: compact },
  { title: "Disk use", name: "disk_bytes", spellY: size },
];
const SPANS = { 0: "The whole crawl", 300: "Last 5 minutes", 3600: "Last hour", 86400: "Last day" };

export function showOverview(root, _, signal) {
  const [top, notices, stats, lists] = [h("div"), h("div.stack"), h("div.stats"), h("div.columns")];
  const span = select({ "aria-label": "Time shown", onchange: () => refresh() }, SPANS, "0");
  const charts = CHARTS.map(({ title, name, spellY }) => {
    const series = [{ y: (point) => point[name] }];
    const spellX = (point) => moment(point.at, true);
    return lineChart({ title, series, spellY, x: (point) => point.clock, spellX, waiting: "Drawn as the crawl runs" });
  });
  const trend = h("div.subheading", h("h2", "Over time"), span);
  const refresh = keepFresh(draw, 1.5, signal);

  async function draw() {
    const overview = await get("overview", { seconds: span.value });
    fill(top, heading("Overview", prose(overview.headline), controls(overview, refresh)));
    fill(notices, explanations(overview));
    fill(stats, totals(overview));
    for (const chart of charts) chart.update(overview.points);
    fill(
      lists,
      h("div.stack", errors(overview), otherFates(overview.fates)),
      h("div.stack", busiest(overview.busiest, refresh), stalled(overview.status.troubled_hosts), blocked(overview.blocked, refresh)),
    );
    if (!root.firstChild)
      root.append(
        top,
        notices,
        stats,
        trend,
        h(
          "div.charts",
          charts.map((chart) => chart.element),
        ),
        lists,
      );
  }
}

function explanations({ status, is_stuck, next_steps, resumed }) {
  return [
    is_stuck && notice("bad", h("strong", "The crawl has saved nothing for minutes. "), "Check its log and the disk."),
    status.activity && notice("warn", h("strong", "The crawl is idle. "), prose(`${sentence(status.activity)}.`)),
    resumed?.state === "failed" && notice("bad", h("strong", "The crawl failed. "), prose(resumed.line)),
    next_steps.length > 0 &&
      notice(
        "plain",
        next_steps.map((line) => h("div", prose(line))),
      ),
  ];
}

function totals({ status, points }) {
  const blogShare = status.pages ? `${percent(status.blog_pages / status.pages)} labelled blog` : "none stored yet";
  const left = status.seconds_left === null ? "" : `, ${duration(status.seconds_left)} left`;
  // While the crawl runs, its folder also holds a log that comes and goes. The chart leaves that out.
  const bytes = status.pid && points.length ? points.at(-1).disk_bytes : status.disk_bytes;
  const leftOut = (count) => (count ? `; an export leaves out ${whole(count)}` : "");
  const grows = status.projected_disk_bytes > bytes;
  return [
    stat("Pages", whole(status.pages), `${blogShare}${leftOut(status.left_out_pages)}`),
    stat("Posts", whole(status.posts), `${whole(status.usable_posts)} usable`),
    stat("Blogs", whole(status.blogs), `among ${counted(status.sites, "site")}${leftOut(status.left_out_blogs)}`),
    stat("Requests", whole(status.requests), `in ${duration(status.seconds)}${left}`),
    stat("Waiting", whole(status.waiting), "URLs in the frontier"),
    stat(
      "Disk",
      size(bytes),
      grows ? `heading for ${size(status.projected_disk_bytes)}` : "pages, frontier and models",
    ),
  ];
}

function fateTable(fates, tone) {
  const columns = [
    { title: "Reason", cell: (row) => [row.fate, h("div.muted.small", prose(row.meaning))] },
    { title: "", cell: (row) => meter(row.count / fates[0].count, tone), kind: "tight" },
    { title: "URLs", cell: (row) => whole(row.count), kind: "number" },
  ];
  return table(columns, fates);
}

function errors({ fates, status }) {
  const failed = fates.filter((row) => row.is_error);
  if (!failed.length) return card("Errors by reason", null, empty("No errors", "URLs that fail are counted here."));
  const total = failed.reduce((sum, row) => sum + row.count, 0);
  return card(
    "Errors by reason",
    `${whole(total)} in ${counted(status.requests, "request")}`,
    fateTable(failed, "warn"),
  );
}

function otherFates(fates) {
  const others = fates.filter((row) => !row.is_error && !["stored", "waiting"].includes(row.fate));
  return others.length > 0 && card("Other URLs", "that gave no page of their own", fateTable(others, "plain"));
}

function busiest(sites, refresh) {
  if (!sites.length)
    return card("Busiest sites", null, empty("No pages yet", "The sites that gave the latest pages appear here."));
  const block = ({ site }) =>
    h("button.quiet", { "aria-label": `Block ${site}`, onclick: () => blockSite(site).then(refresh) }, "Block");
  const columns = [
    { title: "Site", cell: (row) => siteLink(row.site) },
    { title: "Recent", cell: (row) => whole(row.recent), kind: "number" },
    { title: "Pages", cell: (row) => whole(row.pages), kind: "number" },
    { title: "Posts", cell: (row) => whole(row.posts), kind: "number" },
    { title: "", cell: block, kind: "tight" },
  ];
  return card("Busiest sites", "“recent” is among the last 1,000 pages", table(columns, sites));
}

function stalled(hosts) {
  if (!hosts.length)
    return card(
      "Stalled sites",
      null,
      empty("None is stalled", "A host that fails, or asks the crawl to wait, appears here."),
    );
  const nextTry = ({ retry_at, set_aside }) =>
    set_aside ? "set aside" : retry_at > Date.now() / 1000 ? moment(retry_at, true) : "due";
  const columns = [
    { title: "Host", cell: (row) => [row.host, h("div.muted.small", row.problem)] },
    { title: "Waiting", cell: (row) => row.waiting.toLocaleString(), kind: "number" },
    { title: "Next try", cell: nextTry, kind: "number" },
  ];
  return card("Stalled sites", null, table(columns, hosts));
}

function blocked(sites, refresh) {
  const unblock = ({ site }) =>
    h(
      "button.quiet",
      { "aria-label": `Unblock ${site}`, onclick: () => command("unblock", { site }).then(refresh) },
      "Unblock",
    );
  const columns = [
    { title: "Site", cell: (row) => row.site },
    { title: "", cell: unblock, kind: "tight" },
  ];
  return sites.length > 0 && card("Blocked sites", null, table(columns, sites));
}
