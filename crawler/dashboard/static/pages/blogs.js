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
const AMONG = { blogs: "Blogs", others: "Other sites" };
const COLUMNS = [
  { title: "Site", cell: (blog) => [siteLink(blog.site, blog.title || blog.site), h("div.muted.small", blog.site)] },
  { title: "Platform", cell: (blog) => blog.platform ?? "" },
  { title: "Posts", cell: (blog) => whole(blog.posts), kind: "number" },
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
    fill(results, found.total ? [table(COLUMNS, found.blogs), pager(found, offset, refresh)] : nothing(query));
  }

  function focusSearch(event) {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  }

  document.addEventListener("keydown", focusSearch, { signal });
  await refresh(Number(parameters.offset) || 0);
  root.append(heading("Blogs", count, search, among, order), results);
}

function share(value) {
  return [meter(value), h("span.share", percent(value))];
}

function nothing({ text, among }) {
  if (text) return empty("Nothing matches", "Try a part of the site's title or of its address.");
  if (among === "others") return empty("No other sites", "Every site so far has a page that is labelled blog.");
  return empty("No blogs yet", "A site appears here as soon as one of its pages is labelled blog.");
}
