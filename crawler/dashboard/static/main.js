// The frame: the header, the theme, and the page that the address names.

import { get, keepFresh } from "./api.js";
import { fill, h } from "./dom.js";
import { sentence } from "./format.js";
import { showBlog } from "./pages/blog.js";
import { showBlogs } from "./pages/blogs.js";
import { showExport } from "./pages/export.js";
import { showLabel } from "./pages/label.js";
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
  learning: { show: showLearning, tab: "Learning" },
  export: { show: showExport, tab: "Export" },
};
const STATE_TONES = { running: "good", paused: "warn", interrupted: "bad", stuck: "bad", unreadable: "bad" };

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
    fill(root, h("section.card", empty("This cannot be shown", error.message)));
  }
}

async function refreshHeader() {
  const { folder, state } = await get("state");
  fill(document.getElementById("folder"), folder);
  fill(document.getElementById("state"), badge(sentence(state), STATE_TONES[state]));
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
  const wasGiven = takeToken();
  const answer = await get("state").catch((error) => error);
  if (answer.status === 401) {
    main.classList.add("narrow");
    main.replaceChildren(tokenForm(wasGiven));
    main.querySelector("input").focus();
    return;
  }
  addEventListener("hashchange", navigate);
  navigate();
  keepFresh(refreshHeader, 2);
}

addEventListener("unhandledrejection", (event) => toast(event.reason.message, { tone: "bad" }));
document.getElementById("skip").addEventListener("click", () => main.focus());
setUpTheme();
start();
