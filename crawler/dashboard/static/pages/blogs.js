// Blogs: the searchable table.

import { get, latestOnly } from "../api.js";
import { fill, h, route } from "../dom.js";
import { counted, moment, percent, whole } from "../format.js";
import { empty, heading, meter, pager, select, siteLink, table } from "../parts/widgets.js";

const ORDERS = {
  posts: "Most posts",
  pages: "Most pages",
  share: "Least blog-like",
  fetched: "Fetched last",
  name: "By address",
};
const MOST_PAGES_READ = 5000; // a larger blog is read only when its own page is opened
const AMONG = { blogs: "Blogs", others: "Other sites" };
const COLUMNS = [
  { title: "Site", cell: (blog) => [siteLink(blog.site, blog.title || blog.site), h("div.muted.small", blog.site)] },
  { title: "Platform", cell: (blog) => blog.platform ?? "" },
  { title: "Posts", cell: posts, kind: "number" },
  { title: "Entries exported", cell: entries, kind: "number" },
  { title: "Pages", cell: (blog) => whole(blog.pages), kind: "number" },
  { title: "Left out", cell: (blog) => (blog.left_out ? counted(blog.left_out, "page") : ""), kind: "number" },
  { title: "Blog pages", cell: (blog) => share(blog.blog_share), kind: "number" },
  { title: "Last fetched", cell: (blog) => moment(blog.last_fetched_at), kind: "number" },
];

export async function showBlogs(root, parameters, signal) {
  const restart = () => refresh(0);
  const search = h("input.search", {
    type: "search",
    value: parameters.text,
    maxlength: 300,
    placeholder: "Search by title or address",
    "aria-label": "Search blogs",
    oninput: restart,
  });
  const order = select({ "aria-label": "Order", onchange: restart }, ORDERS, parameters.order);
  const among = select({ "aria-label": "Sites shown", onchange: restart }, AMONG, parameters.among);
  const [count, results] = [h("span", { role: "status" }), h("section.card")];
  const latest = latestOnly();

  async function refresh(offset) {
    const query = { text: search.value, among: among.value, order: order.value, offset };
    const found = await latest(get("blogs", query));
    if (signal.aborted) return;
    history.replaceState(null, "", route("blogs", query)); // so that Back returns here
    fill(count, counted(found.total, "site"), query.among === "blogs" ? " with a blog page" : " with no blog page");
    const rows = table(COLUMNS, found.blogs);
    results.replaceChildren(h("div", found.total ? [rows, pager(found, offset, refresh)] : nothing(query)));
    askExport(found.blogs, rows.querySelector("tbody"));
  }

  /** The export's figures need a blog's posts read, so they come a row at a time, while the rows are on show. */
  async function askExport(blogs, body) {
    for (const [place, blog] of blogs.entries()) {
      if (blog.pages > MOST_PAGES_READ) continue;
      const exported = blog.blog_share ? await get("blog/exported", { site: blog.site }) : null;
      if (signal.aborted || !results.contains(body)) return;
      const known = { ...blog, posts: 0, entries: null, ...exported };
      COLUMNS.forEach(({ cell }, column) => fill(body.rows[place].cells[column], cell(known)));
    }
  }

  function focusSearch(event) {
    const isSlash = event.key === "/" || event.code === "Slash"; // many layouts have another sign in its place
    if (!isSlash || event.ctrlKey || event.metaKey || event.target === search) return;
    event.preventDefault();
    search.focus();
  }

  document.addEventListener("keydown", focusSearch, { signal });
  await refresh(Number(parameters.offset) || 0);
  root.append(heading("Blogs", count, search, among, order), results);
}

function posts({ posts, entries }) {
  return entries === undefined ? h("span.muted", `about ${whole(posts)}`) : whole(posts);
}

function entries({ entries }) {
  if (entries === undefined) return h("span.muted", "…");
  return entries === null ? h("span.muted", "not exported") : whole(entries);
}

function share(value) {
  return [meter(value), h("span.share", percent(value))];
}

function nothing({ text, among }) {
  if (text) return empty("Nothing matches", "Try a part of the site's title or of its address.");
  if (among === "others") return empty("No other sites", "Every site so far has a page that is labelled blog.");
  return empty("No blogs yet", "A site appears here as soon as one of its pages is labelled blog.");
}
