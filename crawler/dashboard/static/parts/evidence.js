// Why a page has its label, and how often the crawl's labels are right.

import { h } from "../dom.js";
import { counted, percent, sentence, whole } from "../format.js";
import { labelBadge, meter } from "./widgets.js";

const JUDGES_SHOWN = 4;

/** Rows of a name and a value. */
export function facts(...rows) {
  return h(
    "dl.facts",
    rows.filter(Boolean).map(([name, ...value]) => [h("dt", name), h("dd", value)]),
  );
}

export function verdicts(page) {
  return facts(
    [
      "Label",
      labelBadge(page.label, page.kind),
      ` from ${page.label_source === "user" ? "you" : `the ${page.label_source}`}`,
    ],
    page.model && ["Model", meter(page.score), ` ${percent(page.score)} blog`],
    ["Heuristic", page.heuristic_label, h("div.muted", page.heuristic_rule)],
  );
}

/** What moved the model either way, each with a bar for how far. */
export function reasons(page) {
  if (!page.reasons.length) return null;
  const strongest = Math.max(...page.reasons.map(({ weight }) => Math.abs(weight)));
  const side = (title, sign, tone) => {
    const found = page.reasons.filter(({ weight }) => Math.sign(weight) === sign);
    const rows = found.map(({ text, weight }) => h("li", meter(Math.abs(weight) / strongest, tone), sentence(text)));
    return found.length > 0 && [h("h3.muted", title), h("ul", rows)];
  };
  return h("div.reasons", side("For a blog", 1, "good"), side("Against", -1, "warn"));
}

/** The first tally is of all checks; one for each model follows. */
export function accuracy([all, ...judges]) {
  const interval = ({ low, high }) => `${percent(low, 1)} to ${percent(high, 1)}`;
  const range = h("span", { style: { left: percent(all.low, 1), width: percent(all.high - all.low, 1) } });
  const byJudge = judges
    .slice(0, JUDGES_SHOWN)
    .map((each) => [each.judge, `${whole(each.right)} of ${whole(each.pages)} right`]);
  return h(
    "div.stack.accuracy",
    h(
      "div",
      h("strong.figure", percent(all.right / all.pages, 1)),
      h("span.muted", ` right, of ${counted(all.pages, "random page")}`),
    ),
    h("span.meter.good.range", range),
    h("p.muted", `95% confidence interval: ${interval(all)}`),
    judges.length > 1 && facts(...byJudge),
  );
}
