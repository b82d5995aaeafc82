// The frame: the header, the theme, and the page that the address names.

import { Failure, get, keepFresh } from "./api.js";
import { fill, h } from "./dom.js";
import { sentence } from "./format.js";
import { showBlog } from "./pages/blog.js";
import { showBlogs } from "./pages/blogs.js";
import { showExport } from "./pages/export.js";
import { showLabel } from "./pages/label.js";
import { showLabels } from "./pages/labels.js";
import { showLearning } from "./pages/learning.js";
import { showOverview } from "./pages/overview.js";
import { toast } from "./parts/notices.js";
import { badge, empty } from "./parts/widgets.js";
import { takeToken, tokenForm } from "./token.js";

const PAGES = {
  overview: { show: showOverview, tab: "Overview" },
  blogs: { show: showBlogs, tab: "Blogs" },
  blog: { show: showBlog, tab: "Blogs" },
  label: { show: showLabel, tab: "Label" },
  labels: { show: showLabels, tab: "Label" },
  learning: { show: showLearning, tab: "Learning" },
  export: { show: showExport, tab: "Export" },
};
const STATE_TONES = { running: "good", paused: "warn", interrupted: "bad", stuck: "bad", unreadable: "bad" };
const HEADER_SECONDS = 10;

const main = document.querySelector("main");
let visit = null;

async function navigate() {
  const [name, query] = location.hash.slice(2).split("?");
  const page = Object.hasOwn(PAGES, name) ? PAGES[name] : PAGES.overview;
  const root = h("div.page");
  main.replaceChildren(root);
  if (visit) main.focus({ preventScroll: true });
  scrollTo(0, 0);
  visit?.abort();
  visit = new AbortController();
  document.title = `${page.tab} · blogtrawl`;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.textContent === page.tab ? "page" : null;
  }
  try {
    await page.show(root, Object.fromEntries(new URLSearchParams(query)), visit.signal);
  } catch (error) {
    const again = h("button", { onclick: navigate }, "Try again");
    fill(root, h("section.card", empty("This cannot be shown", error.message, again)));
  }
}

/** While the server is silent, all that is on show may be out of date. */
async function refreshHeader() {
  let state = "unknown";
  try {
    const answer = await get("state", {}, HEADER_SECONDS);
    state = answer.state;
    fill(document.getElementById("folder"), answer.folder);
  } finally {
    fill(document.getElementById("state"), badge(sentence(state), STATE_TONES[state]));
    main.classList.toggle("stale", state === "unknown");
  }
}

/** The second click of a double click would hit whatever the first has put under the pointer. */
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button") || event.target.closest(".pager")) return;
  event.stopPropagation();
  event.preventDefault();
}

/** The system's theme holds until the user picks the other one. */
function setUpTheme() {
  const button = document.getElementById("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const ofSystem = () => (system.matches ? "dark" : "light");
  const other = () => ((localStorage.theme || ofSystem()) === "dark" ? "light" : "dark");
  const apply = () => {
    document.documentElement.style.colorScheme = localStorage.theme ?? "";
    button.textContent = `${sentence(other())} theme`;
  };
  button.addEventListener("click", () => {
    localStorage.theme = other() === ofSystem() ? "" : other();
    apply();
  });
  system.addEventListener("change", apply);
  apply();
}

async function start() {
  const isRefused = async () => (await get("state").catch((error) => error)).status === 401;
  const wasWrong = await takeToken(isRefused);
  if (await isRefused()) {
    main.classList.add("narrow");
    main.replaceChildren(tokenForm(wasWrong));
    main.querySelector("input").focus();
    return;
  }
  if (wasWrong) toast("That token is wrong, so the one that this browser had kept is used.", { tone: "bad" });
  addEventListener("hashchange", navigate);
  navigate();
  keepFresh(refreshHeader, 2);
}

addEventListener("unhandledrejection", (event) => {
  toast(event.reason.message, { tone: "bad" });
  if (event.reason instanceof Failure) event.preventDefault(); // no fault of the page's
});
addEventListener("click", ignoreSecondClick, { capture: true });
document.getElementById("skip").addEventListener("click", () => main.focus());
setUpTheme();
start();
