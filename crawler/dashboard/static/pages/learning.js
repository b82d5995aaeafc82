// Learning: the models that were tried, the one in use, and a link's predicted content.

import { get, keepFresh, post } from "../api.js";
import { fill, h, prose, route } from "../dom.js";
import { counted, moment, percent, sentence, whole } from "../format.js";
import { lineChart } from "../parts/charts.js";
import { accuracy } from "../parts/evidence.js";
import { command } from "../parts/notices.js";
import { badge, card, empty, field, heading, meter, notice, stat, table } from "../parts/widgets.js";

const modelName = (number) => (number ? `Model ${number}` : "Shipped model");
const inSentence = (number) => (number ? `model ${number}` : "the shipped model");

export function showLearning(root, _, signal) {
  const [top, sampled, trials] = [h("div.page"), h("div.stack"), h("div.page")];
  const chart = lineChart({
    title: "Accuracy by round",
    x: (round) => round.number,
    spellX: ({ number }) => `round ${number}`,
    series: [
      { name: "New model", y: (round) => round.candidate_accuracy },
      { name: "In use before", y: (round) => round.incumbent_accuracy },
    ],
    spellY: (share) => percent(share, 1),
    fromZero: false,
    waiting: "Drawn once a model has been tried",
  });
  const refresh = keepFresh(draw, 1.5, signal);
  const act = (path, body) => () => command(path, body).finally(refresh);

  async function draw() {
    const learning = await get("learning");
    const about =
      "Each new model is tested on labelled sites that it has not seen, and promoted only if it does no worse.";
    fill(top, heading("Learning", about, buttons(learning, act)), activity(learning), h("div.stats", totals(learning)));
    chart.update(learning.trials);
    fill(sampled, ownAccuracy(learning.accuracy));
    fill(trials, trialTable(learning, act), changeTable(learning.changes));
    if (!root.firstChild) root.append(top, h("div.desk", chart.element, sampled), predictor(), trials);
  }
}

function buttons({ state, rolls_back_to, detector, training, is_relabelling, has_given_model }, act) {
  const isAtWork = training?.state === "running";
  const pin = (model) => h("button", { onclick: act("pin", { model }) }, `Pin ${inSentence(model)}`);
  const back = { onclick: act("roll-back", { model: state.in_use }) };
  return [
    state.pinned && h("button", { onclick: act("unpin") }, "Unpin"),
    (has_given_model || (detector === "model" && !state.pinned)) && pin(state.in_use),
    rolls_back_to > 0 && pin(0),
    rolls_back_to !== null && h("button", back, `Roll back to ${inSentence(rolls_back_to)}`),
    h(
      "button.primary",
      { disabled: isAtWork || detector !== "model", onclick: act("train") },
      isAtWork && !is_relabelling ? "Training…" : "Train now",
    ),
  ];
}

function activity({ detector, training, is_relabelling, has_worker, has_work, state }) {
  const [job, said] = [is_relabelling ? "Updating the pages' labels" : "Training", prose(training?.line ?? "")];
  if (detector !== "model") {
    return notice(
      "warn",
      prose("This crawl is labelled by the heuristic, which learns nothing. Resume it with `--detector model`."),
    );
  }
  if (training?.state === "running") return notice("good", h("strong", `${job}. `), said);
  if (training?.state === "failed") return notice("bad", h("strong", `${job} failed. `), said);
  if (state.relabel_laps && has_worker) return notice("good", "The worker is labelling the stored pages again.");
  if (state.relabel_laps)
    return notice("warn", "Some pages still have an earlier model's label. “Train now” labels them again.");
  if (state.pinned)
    return notice("plain", `${sentence(inSentence(state.in_use))} is pinned. No other is tried until you unpin it.`);
  if (has_worker && has_work) return notice("good", "The crawl's worker is learning in the background.");
  if (has_work) return notice("plain", "New pages or labels are waiting to be learned from.");
  return training?.state === "done" && !is_relabelling && notice("plain", said);
}

function totals({ state, latest, trials, labels, has_new_labels, has_given_model }) {
  const promoted = trials.filter((round) => round.decision === "promoted").length;
  const waiting = has_new_labels ? "some not learned from yet" : "none is waiting";
  return [
    stat(
      "In use",
      has_given_model ? "Given model" : modelName(state.in_use),
      state.pinned ? "pinned: none is promoted" : `learning by ${state.method}`,
    ),
    stat("Rounds", whole(latest?.number ?? 0), latest ? `the last at ${moment(latest.at)}` : "none yet"),
    stat(
      "Models tried",
      whole(trials.length),
      `${whole(promoted)} promoted, ${whole(trials.length - promoted)} refused`,
    ),
    stat("Your labels", whole(labels), state.pinned ? "a pinned model learns from none" : waiting),
  ];
}

function ownAccuracy(tallies) {
  const sample = h("a", { href: route("label", { mode: "sample" }) }, "Label a random sample");
  const content = tallies.length
    ? h("div.stack", accuracy(tallies), sample)
    : empty("Not measured", "Your labels on random pages give it.", sample);
  return card("This crawl's accuracy", null, content);
}

function trialTable({ trials, state }, act) {
  if (!trials.length) {
    return card(
      "Models",
      null,
      empty(
        "No model has been tried yet",
        "Label some pages, then choose “Train now”. A running crawl trains by itself.",
      ),
    );
  }
  const choice = ({ number, decision }) => {
    if (number === state.in_use) return h("strong", "in use");
    return (
      decision === "promoted" &&
      h("button.quiet", { "aria-label": `Pin model ${number}`, onclick: act("pin", { model: number }) }, "Pin")
    );
  };
  const columns = [
    { title: "Round", cell: (round) => round.number, kind: "tight" },
    { title: "Time", cell: (round) => moment(round.at), kind: "tight" },
    {
      title: "Decision",
      cell: (round) => badge(round.decision, round.decision === "promoted" ? "good" : "warn"),
      kind: "tight",
    },
    { title: "Why", cell: (round) => sentence(round.reason) },
    { title: "Machine labels", cell: (round) => `+${whole(round.added)} −${whole(round.revoked)}`, kind: "number" },
    { title: "", cell: choice, kind: "number" },
  ];
  return card("Models", counted(trials.length, "trial"), table(columns, trials.toReversed()));
}

function changeTable(changes) {
  const columns = [
    { title: "Time", cell: (change) => moment(change.at), kind: "tight" },
    { title: "Change", cell: (change) => sentence(change.action), kind: "tight" },
    { title: "In use after it", cell: (change) => modelName(change.model) },
  ];
  return changes.length > 0 && card("Changes of model", null, table(columns, changes.toReversed()));
}

function predictor() {
  const text = h("input", { name: "text", maxlength: 2000, placeholder: "Baking rye bread" });
  const url = h("input", {
    name: "url",
    maxlength: 2000,
    spellcheck: "false",
    placeholder: "https://example.org/2024/05/rye",
  });
  const result = h("div.stack.prediction", { role: "status" });

  async function predict(event) {
    event.preventDefault();
    fill(result, h("p.muted", "Predicting…"));
    try {
      fill(result, prediction(await post("predict", { text: text.value, url: url.value })));
    } catch (error) {
      fill(result, h("p.problem", error.message));
    }
  }

  const form = h(
    "form.inline",
    { onsubmit: predict },
    field("Link text", text),
    field("Address (optional)", url),
    h("button", "Predict"),
  );
  return card("Predict a link's content", "what the crawl expects before it fetches", h("div.stack", form, result));
}

function prediction({ words, knows_enough, post_chance, caveats }) {
  const terms = words.map((word) => h("li", word));
  return [
    h("p", meter(post_chance), ` ${percent(post_chance)} chance of a blog post`),
    knows_enough && h("ul.words", { "aria-label": "Expected words" }, terms),
    caveats.map((caveat) => h("p.muted", caveat)),
  ];
}
