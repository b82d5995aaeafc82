// Export: the command line's filters as a form, which the server describes.

import { download, get, keepFresh, latestOnly, post } from "../api.js";
import { fill, h, prose } from "../dom.js";
import { counted, sentence, whole } from "../format.js";
import { card, field, heading, select, table } from "../parts/widgets.js";

const UNITS = { pages: "Pages", entries: "Entries", comments: "Comments", citations: "Citations", blogs: "Blogs", links: "Links" };
const TEXTS = { plain: "Plain text", markdown: "Markdown" };
const TITLES = { lang: "Languages", site: "Sites", not_site: "Not these sites", tag: "Tags", not_tag: "Not these tags" };
const LEFT_OUT_COLUMNS = [
  { title: "Left out", cell: (row) => whole(row.count), kind: "number" },
  { title: "Why", cell: (row) => prose(row.reason) },
];

export async function showExport(root, _, signal) {
  const { formats, options } = await get("export/form");
  const unit = select({ oninput: offerFormats }, UNITS);
  const format = h("select");
  const [command, outcome] = [h("div", { role: "status" }), h("div.stack", { role: "status" })];
  const start = h("button.primary", "Export");
  const form = h("form.desk", { oninput: check, onsubmit: submit });
  const latest = latestOnly();
  let [job, typed] = [{}, null]; // the latest export, and the command that the form stands for

  function offerFormats() {
    const fitting = Object.entries(formats).filter(([, { units }]) => units.includes(unit.value));
    const chosen = format.value;
    format.replaceChildren(
      ...fitting.map(([value, { description }]) =>
        h("option", { value, selected: value === chosen }, sentence(description)),
      ),
    );
  }

  function order() {
    const given = new FormData(form);
    const filters = Object.fromEntries(options.map(({ name }) => [name, given.getAll(name).join(",").trim()]));
    return { unit: unit.value, format: format.value, filters };
  }

  async function check() {
    try {
      const checked = await latest(post("export/check", order()));
      typed = checked.command;
      fill(command, h("p.muted.small", "The same on the command line:"), h("pre", unbroken(typed)));
    } catch (error) {
      typed = null;
      fill(command, h("p.problem", prose(error.message)));
    }
    draw(job);
  }

  async function submit(event) {
    event.preventDefault();
    draw(await post("export", order()));
  }

  function draw(latestJob) {
    job = latestJob;
    start.disabled = job.state === "running";
    const shown = job.state && progress(job, () => post("export/cancel").then(draw));
    fill(outcome, shown && (job.command === typed ? shown : earlier(job, shown)));
  }

  offerFormats();
  const flags = options
    .filter(({ shape }) => shape === "flag")
    .map(({ name, description }) => tick(name, "true", sentence(description)));
  const filters = options.filter(({ name, shape }) => shape !== "flag" && name !== "text").map(filter);
  const output = [field("Records", unit), field("Format", format), field("Texts", select({ name: "text" }, TEXTS))];
  form.append(
    h(
      "div.stack",
      card("Filters", "leave one empty to let all through", h("div.filters", filters)),
      card("Options", null, h("div.ticks", flags)),
    ),
    h(
      "div.stack.sticky",
      card("Output", null, h("div.stack", output, command, start)),
      outcome,
    ),
  );
  root.append(
    heading("Export", "A consistent snapshot, even while the crawl runs. Pages whose authors opted out are left out."),
    form,
  );
  await check();
  keepFresh(() => get("export").then(draw), 0.7, signal);
}

function filter({ name, description, shape, choices }) {
  const title = TITLES[name] ?? sentence(name.replaceAll("_", " "));
  const help = sentence(description);
  if (!choices.length)
    return field(title, h("input", { name, inputmode: shape === "number" && "decimal", spellcheck: "false" }), help);
  if (shape === "list") {
    return h(
      "fieldset.field",
      h("legend", title),
      h(
        "div.actions",
        choices.map((choice) => tick(name, choice, choice)),
      ),
      h("small.muted", help),
    );
  }
  const named = choices.filter((choice) => choice !== "all").map((choice) => [choice, choice]);
  return field(title, select({ name }, { "": "any", ...Object.fromEntries(named) }), help);
}

/** A line may break between a command's words, but not at their hyphens. */
function unbroken(command) {
  return command.split(" ").map((word, index) => [index > 0 && " ", h("span", word)]);
}

function tick(name, value, text) {
  return h("label.tick", h("input", { type: "checkbox", name, value }), text);
}

/** An export that the form no longer describes stands under its own command. */
function earlier({ command }, shown) {
  return card("An earlier export", "made with other choices", h("div.stack", h("pre", unbroken(command)), shown));
}

function progress({ state, line, name, records, left_out }, cancel) {
  if (state === "running") {
    const stop = h("button", { type: "button", onclick: cancel }, "Cancel");
    return card("Exporting", null, h("div.stack", h("progress"), h("p.muted", line || "Starting"), stop));
  }
  if (state !== "done") return card("The export failed", null, h("p.problem", prose(line || "It was stopped.")));
  const save = (event) => {
    event.preventDefault();
    return download("export/file");
  };
  const link = h("a.button.primary", { href: "#/export", onclick: save }, `Download ${name}`);
  const leftOut = left_out.length > 0 && h("div.small", table(LEFT_OUT_COLUMNS, left_out));
  return card("Ready", counted(records, "record"), h("div.stack", link, leftOut));
}
