// Label: one page at a time, one key for each answer.

import { keepFresh } from "../api.js";
import { fill, h, route } from "../dom.js";
import { counted } from "../format.js";
import { accuracy, reasons, verdicts } from "../parts/evidence.js";
import { preview } from "../parts/preview.js";
import { labelSite } from "../parts/sites.js";
import { badge, card, empty, heading, labelBadge } from "../parts/widgets.js";
import { sessionFor } from "./label-session.js";

const MODES = {
  queue: {
    name: "Most doubtful",
    about: "The pages that the model is least sure of, or disagrees with the heuristic on, spread over sites.",
  },
  sample: {
    name: "Random sample",
    about: "Pages drawn at random, to measure how often this crawl's labels are right.",
  },
};

const FOREIGN_KEY = /^(Process|[^\p{Script=Latin}\p{ASCII}]+)$/u;

export function labelTabs(current) {
  const tab = (name, page, mode) => h("a", { href: route(page, { mode }), "aria-current": (mode ?? page) === current }, name);
  const modes = Object.entries(MODES).map(([mode, { name }]) => tab(name, "label", mode));
  return h("div.tabs", modes, tab("Your labels", "labels"));
}

export async function showLabel(root, parameters, signal) {
  const session = sessionFor(parameters.mode === "sample" ? "sample" : "queue", parameters.page);
  const actions = actionsOf(session);
  const [bar, stage, side] = [h("div.actions"), h("div"), h("div.stack")];
  const last = h("div.last-step", { role: "status" });
  let isBusy = false;

  /** A key pressed while the next page loads is dropped: it would label a page that the user has not seen. */
  async function perform(action) {
    // Space is for scrolling, and must not find a button to press.
    document.querySelector("main").focus({ preventScroll: true });
    if (isBusy || !action.isOffered()) return focusText();
    isBusy = true;
    document.querySelector(".toast.bad")?.remove(); // which spoke of an earlier key
    try {
      await session.inTurn(action.run);
    } finally {
      isBusy = false;
      draw();
    }
  }

  function focusText() {
    if (document.activeElement.matches("main, body")) stage.querySelector(".reading")?.focus({ preventScroll: true });
  }

  function draw() {
    const button = (action) =>
      h(
        action.selector,
        {
          disabled: !action.isOffered(),
          "aria-keyshortcuts": action.key,
          onclick: () => perform(action),
          onmousedown: (event) => event.preventDefault(), // which would give it the focus
        },
        action.text,
        h("kbd", { "aria-hidden": true }, action.key),
      );
    fill(bar, actions.map(button));
    fill(stage, session.page ? preview(session.page) : finished(session));
    fill(side, session.mode === "sample" ? measured(session) : judged(session.page), guide(session.tally));
    fill(last, session.history.length > 0 && lastStep(session.history.at(-1)));
    focusText();
  }

  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || document.querySelector("dialog")) return;
    // On a keyboard for another script, the key's place stands for its letter.
    const letter = FOREIGN_KEY.test(event.key) ? event.code.replace("Key", "") : event.key.toUpperCase();
    const action = actions.find(({ key }) => key === letter);
    if (action) perform(action);
  }

  await session.inTurn(() => session.open());
  document.addEventListener("keydown", onKey, { signal });
  // The connection may come back, and a running crawl stores more pages.
  keepFresh(() => !session.page && !isBusy && session.inTurn(() => session.load()).then(draw), 2, signal);
  const about =
    MODES[session.mode]?.about ?? "One page. Your label beats the model's, and the next model learns from it.";
  root.append(
    heading("Label", about, labelTabs(session.mode)),
    h("div.desk", h("div.stack", h("div.actions", bar, last), stage), side),
  );
  draw();
}

function actionsOf(session) {
  const hasPage = () => session.page !== null;
  const wholeSite = () => labelSite(session.page.site, (change) => session.labelSite(change));
  return [
    { key: "B", text: "Blog", selector: "button.primary", isOffered: hasPage, run: () => session.label("blog") },
    {
      key: "N",
      text: "Non-blog",
      selector: "button.contrast",
      isOffered: hasPage,
      run: () => session.label("non-blog"),
    },
    session.mode !== "page" && {
      key: "S",
      text: "Skip",
      selector: "button",
      isOffered: hasPage,
      run: () => session.skip(),
    },
    {
      key: "U",
      text: "Undo",
      selector: "button",
      isOffered: () => session.history.length > 0,
      run: () => session.undo(),
    },
    // A random page that went with its site would be missing from the sample.
    session.mode !== "sample" && {
      key: "W",
      text: "Whole site",
      selector: "button",
      isOffered: hasPage,
      run: wholeSite,
    },
  ].filter(Boolean);
}

function finished(session) {
  if (session.problem) return h("section.card", empty("The page cannot be loaded", session.problem));
  const next = h("a", { href: route("learning") }, "See what the models learn");
  if (session.tally?.labels || session.history.length) {
    return h("section.card", empty("Nothing is left to label", "Every page has your label, or was skipped.", next));
  }
  return h("section.card", empty("No pages yet", "Come back when the crawl has stored some."));
}

function judged(page) {
  return page && card("What the crawl thinks", null, h("div.stack", verdicts(page), reasons(page)));
}

function measured({ tally, skipped }) {
  const advice =
    "Label some 100 pages for a useful figure. The crawl's own label is hidden here, so that it cannot sway you.";
  const caveat = skipped.length > 0 && h("p.muted.small", `${counted(skipped.length, "skipped page")} left out.`);
  return card(
    "This crawl's accuracy",
    null,
    h("div.stack", tally?.accuracy.length ? accuracy(tally.accuracy) : h("p.muted", advice), caveat),
  );
}

/** What Undo would take back. */
function lastStep({ page, label, site, isUnconfirmed }) {
  return [
    isUnconfirmed && badge("not confirmed", "bad"),
    label ? labelBadge(label) : badge("skipped", "warn"),
    h("span.clipped.muted", site ? `all of ${site}` : page.title || page.site),
  ];
}

function guide(tally) {
  return card(
    "What counts",
    tally && `${counted(tally.labels, "label")} saved`,
    h(
      "p.muted.small",
      h("b", "Blog: "),
      "one dated entry in a person's or a group's own voice, or a page that lists such entries. ",
    ),
    h("p.muted.small", h("b", "Non-blog: "), "news, forums, shops, manuals, and a blog's own about or contact page."),
  );
}
