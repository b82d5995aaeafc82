// The small pieces that every page is made of.

import { h, prose, route } from "../dom.js";
import { whole } from "../format.js";

export function heading(title, subtitle, ...actions) {
  return h("div.heading", h("div", h("h1", title), h("div.muted", subtitle)), h("div.actions", actions));
}

export function card(title, note, ...content) {
  return h("section.card", h("header", h("h2", title), note && h("span.muted", note)), content);
}

export function stat(name, value, note) {
  return h("div.stat", h("span.muted", name), h("strong", value), h("span.muted", note));
}

export function badge(text, tone = "plain") {
  return h(`span.badge.${tone}`, text);
}

export function labelBadge(label, kind) {
  return badge(kind ? `${label} ${kind}` : label, label === "blog" ? "good" : "plain");
}

export function empty(title, advice, ...actions) {
  return h("div.empty", h("strong", title), h("p.muted", prose(advice)), actions);
}

export function notice(tone, ...content) {
  return h(`div.notice.${tone}`, ...content);
}

export function meter(share, tone = "good") {
  return h(`span.meter.${tone}`, h("span", { style: { width: `${100 * share}%` } }));
}

export function siteLink(site, text = site) {
  return h("a", { href: route("blog", { site }) }, text);
}

export function field(name, control, help) {
  return h("label.field", name, control, help && h("small.muted", help));
}

/** `choices` maps each value to its words. */
export function select(attributes, choices, chosen) {
  const options = Object.entries(choices).map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text),
  );
  return h("select", attributes, options);
}

/** Each column is `{title, cell, kind}`: `cell` draws a row's value, and `kind` is a class such as "number". */
export function table(columns, rows) {
  const head = columns.map(({ title, kind }) => h("th", { scope: "col", class: kind }, title));
  const body = rows.map((row) =>
    h(
      "tr",
      columns.map(({ cell, kind }) => h("td", { class: kind }, cell(row))),
    ),
  );
  return h("div.scrolls", h("table", h("thead", h("tr", head)), h("tbody", body)));
}

export function pager({ total, step }, offset, go) {
  if (total <= step) return null;
  const last = Math.min(total, offset + step);
  return h(
    "div.pager",
    h("span.muted", `${whole(offset + 1)}–${whole(last)} of ${whole(total)}`),
    h("button", { disabled: offset === 0, onclick: () => go(Math.max(0, offset - step)) }, "Previous"),
    h("button", { disabled: last === total, onclick: () => go(offset + step) }, "Next"),
  );
}
