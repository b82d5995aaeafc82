// Line and bar charts. The drawing stretches to its box; the labels are HTML, so they keep their shape.

import { fill, h, svg } from "../dom.js";
import { counted, whole } from "../format.js";

const BOX = { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" };
const MOST_BARS = 180;

/**
 * A chart that is drawn again by `update(points)`. `series` are `{name, y}`, where `y` may give null for a gap.
 * The pointer and the arrow keys pick the point that the read-out shows; otherwise it is the last.
 */
export function lineChart({ title, x, spellX, series, spellY, fromZero = true, waiting }) {
  const readout = h("span.readout");
  const cursor = h("div.cursor", { hidden: true });
  const drawing = h("div.drawing");
  const plot = h("div.plot", { tabindex: 0, role: "img" }, drawing, cursor);
  const [yAxis, xAxis] = [h("div.y-axis"), h("div.x-axis")];
  const element = h("section.card", h("header", h("h2", title), readout), h("div.chart", yAxis, plot, xAxis));
  let points = [];
  let picked = null;

  const across = (point) =>
    points.length > 1 ? (100 * (x(point) - x(points[0]))) / (x(points.at(-1)) - x(points[0])) : 50;

  function pick(index) {
    picked = index === null || !points.length ? null : Math.max(0, Math.min(points.length - 1, index));
    const point = points.at(picked ?? -1);
    const values = series.map(({ name, y }, number) => [
      name && h(`span.key.series-${number}`, name),
      h("strong", !point || y(point) === null ? "–" : spellY(y(point))),
    ]);
    fill(readout, picked !== null && h("span.muted", spellX(point)), values);
    plot.ariaLabel = `${title}: ${readout.textContent}`;
    cursor.hidden = picked === null;
    if (point) cursor.style.left = `${across(point)}%`;
  }

  function update(fresh) {
    points = fresh;
    const values = series.flatMap(({ y }) => points.map(y)).filter((value) => value !== null);
    const [low, high] = fromZero ? [0, roundUp(Math.max(0, ...values))] : around(values);
    const up = (value) => 100 - (100 * (value - low)) / (high - low);
    const lines = series.map(({ y }, number) => {
      const corners = points.filter((point) => y(point) !== null).map((point) => [across(point), up(y(point))]);
      return line(corners, number, fromZero);
    });
    fill(drawing, values.length ? svg("svg", BOX, lines.reverse()) : h("p.muted", waiting));
    fill(yAxis, values.length > 0 && [high, (low + high) / 2, low].map((value) => h("span", spellY(value))));
    fill(
      xAxis,
      points.length > 0 && [...new Set([points[0], points.at(-1)])].map((point) => h("span", spellX(point))),
    );
    pick(picked);
  }

  plot.addEventListener("pointermove", (event) => {
    const box = plot.getBoundingClientRect();
    const distances = points.map((point) => Math.abs(across(point) - (100 * (event.clientX - box.left)) / box.width));
    pick(distances.indexOf(Math.min(...distances)));
  });
  plot.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) pick((picked ?? points.length - 1) + step);
  });
  for (const leaving of ["pointerleave", "blur"]) plot.addEventListener(leaving, () => pick(null));
  return { element, update };
}

/** Entries by month, given as `{"2024-03": 2}`. A long history is drawn by year. */
export function historyChart(months) {
  const numbers = Object.keys(months).map((month) => 12 * month.slice(0, 4) + (month.slice(5) - 1));
  const last = Math.max(...numbers);
  const first = Math.min(...numbers, last - 11);
  const bars = new Map();
  for (let number = first; number <= last; number++) {
    const month = `${Math.floor(number / 12)}-${String((number % 12) + 1).padStart(2, "0")}`;
    const name = last - first < MOST_BARS ? month : month.slice(0, 4);
    bars.set(name, (bars.get(name) ?? 0) + (months[month] ?? 0));
  }
  const names = [...bars.keys()];
  const high = 2 * Math.ceil(roundUp(Math.max(...bars.values())) / 2);
  const drawn = [...bars].map(([name, count]) =>
    h(
      "div",
      { title: `${name}: ${counted(count, "entry", "entries")}` },
      h("div", { style: { height: `${(100 * count) / high}%` } }),
    ),
  );
  return h(
    "div.chart",
    h(
      "div.y-axis",
      [high, high / 2, 0].map((value) => h("span", whole(value))),
    ),
    h("div.plot.bars", { role: "img", "aria-label": `Entries from ${names[0]} to ${names.at(-1)}` }, drawn),
    h(
      "div.x-axis",
      [0, names.length >> 1, -1].map((index) => h("span", names.at(index))),
    ),
  );
}

function line(corners, number, isFilled) {
  if (!corners.length) return null;
  const path = `M${corners.join("L")}`;
  return svg(
    "g",
    { class: `series-${number}` },
    isFilled && svg("path", { class: "area", d: `${path}V100H${corners[0][0]}Z` }),
    svg("path", { class: "line", d: path }),
    svg("path", {
      class: "dots",
      d: (isFilled ? corners.slice(-1) : corners).map((corner) => `M${corner}h0`).join(""),
    }),
  );
}

/** The next number whose half is round too. */
function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value || 1));
  return unit * [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10].find((times) => times * unit >= value);
}

/** Whole percentages on either side of some shares. */
function around(shares) {
  return [
    Math.floor(100 * Math.min(...shares) - 0.2) / 100,
    Math.min(1, Math.ceil(100 * Math.max(...shares) + 0.2) / 100),
  ];
}
