// Blogs: the searchable table.

import { get, latestOnly } from "../api.js";
import { fill, h, route } from "../dom.js";
import { counted, moment, percent, whole } from "../format.js";
import { empty, heading, meter, pager, select, siteLink, table } from "../parts/widgets.js";

const ORDERS = {
  posts: "Most posts",
  pages: "Most pages",
  share: "Fewest blog pages, as a share",
  fetched: "Fetched last",
  name: "By address",
};
const COLUMNS = [
  { title: "Blog", cell: (blog) => [siteLink(blog.site, blog.title || blog.site), h("div.muted.small", blog.site)] },
  { title: "Platform", cell: (blog) => blog.platform ?? "" },
  { title: "Posts", cell: (blog) => whole(blog.posts), kind: "number" },
  { title: "Pages", cell: (blog) => whole(blog.pages), kind: "number" },
  { title: "Blog pages", cell: (blog) => share(blog.blog_pages / blog.pages), kind: "number" },
  { title: "Last fetched", cell: (blog) => moment(blog.last_fetched_at), kind: "number" },
];

export async function showBlogs(root, parameters, signal) {
  const restart = () => refresh(0);
  const search = h("input.search", { type: "search", value: parameters.text, maxlength: 300, placeholder: "Search by title or address", "aria-label": "Search blogs", oninput: restart });
  const order = select({ "aria-label": "Order", onchange: restart }, ORDERS, parameters.order);
  const [count, results] = [h("span", { role: "status" }), h("section.card")];
  const latest = latestOnly();

  async function refresh(offset) {
    const query = { text: search.value, order: order.value, offset };
    const found = await latest(get("blogs", query));
    if (signal.aborted) return;
    history.replaceState(null, "", route("blogs", query)); // so that Back returns here
    fill(count, `${counted(found.total, "site")} with a blog page${query.text && ` for “${query.text}”`}`);
    fill(results, found.total ? [table(COLUMNS, found.blogs), pager(found, offset, refresh)] : nothing(query.text));
  }

  function focusSearch(event) {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  }

  document.addEventListener("keydown", focusSearch, { signal });
  await refresh(Number(parameters.offset) || 0);
  root.append(heading("Blogs", count, search, order), results);
}

function share(value) {
  return [meter(value), h("span.share", percent(value))];
}

function nothing(text) {
  if (text) return empty("No blog matches", "Try a part of its title or of its address.");
  return empty("No blogs yet", "A site appears here as soon as one of its pages is labelled blog.");
}
