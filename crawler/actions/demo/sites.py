"""The demo's pages, built from the texts in web.toml."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

Pages = dict[str, str]

_WEB = tomllib.loads(Path(__file__).with_name("web.toml").read_text("utf-8"))
SITE_NAMES = ("directory", *_WEB["blogs"], "shop", "forum")


def build_sites(addresses: Mapping[str, str]) -> dict[str, Pages]:
    """Each site's pages by path, given where each site is served."""
    titles = {name: blog["title"] for name, blog in _WEB["blogs"].items()}
    titles |= {name: _WEB[name]["title"] for name in ("shop", "forum")}
    links = {name: f'<li><a href="{addresses[name]}">{title}</a></li>' for name, title in titles.items()}
    first_blog = next(iter(_WEB["blogs"]))
    listed = "".join(links[name] for name in (first_blog, "shop", "forum"))  # the other blogs are in its blogroll
    blogroll = "".join(links[name] for name in _WEB["blogs"])
    return {
        "directory": {"/": _page("Valley web directory", f"<h1>Valley web directory</h1><ul>{listed}</ul>")},
        "shop": _shop(_WEB["shop"]),
        "forum": _forum(_WEB["forum"]),
        **{name: _blog(blog, addresses[name], blogroll) for name, blog in _WEB["blogs"].items()},
    }


def _page(title: str, body: str, head: str = "", lang: str = "en") -> str:
    return f'<!doctype html><html lang="{lang}"><head><title>{title}</title>{head}</head><body>{body}</body></html>'


def _blog(blog: dict[str, Any], address: str, blogroll: str) -> Pages:
    def page(title: str, main: str) -> str:
        body = f"""<header><a class="site-title" href="/">{blog["title"]}</a></header>
            <nav><a href="/about/">{blog["about_title"]}</a> <a href="/feed.xml">RSS</a>
            <a href="/admin/">Admin</a></nav>
            <main>{main}</main>
            <aside class="sidebar"><h3>Blogroll</h3><ul class="blogroll">{blogroll}</ul></aside>
            <footer>Powered by <a href="/colophon/">Hugo</a></footer>"""
        head = (
            '<meta name="generator" content="Hugo"><link rel="alternate" type="application/atom+xml" href="/feed.xml">'
        )
        return _page(f"{title} | {blog['title']}", body, head, blog["lang"])

    pages = {"/robots.txt": "User-agent: *\nDisallow: /admin/\n", "/feed.xml": _feed(blog, address)}
    pages["/about/"] = page(blog["about_title"], f"<h1>{blog['about_title']}</h1><p>{blog['about']}</p>")
    teasers = ""
    for post in blog["posts"]:
        paragraphs = [f"<p>{paragraph}</p>" for paragraph in post["text"].strip().split("\n\n")]
        byline = f'<p class="post-meta"><time>{post["shown"]}</time> <a rel="author">{blog["author"]}</a></p>'
        pages[_path(post)] = page(
            post["title"],
            f"""<article class="post"><h1 class="post-title">{post["title"]}</h1>{byline}
            <div class="post-content">{"".join(paragraphs)}</div></article>
            <section id="comments"><h3>{blog["comments"]}</h3><form><textarea></textarea></form></section>""",
        )
        teasers += f"""<article class="post"><h2 class="post-title"><a href="{_path(post)}">{post["title"]}</a></h2>
            {byline}{paragraphs[0]}<a class="more-link" href="{_path(post)}">{blog["more"]}</a></article>"""
    return pages | {"/": page("Blog", teasers)}


def _path(post: dict[str, Any]) -> str:
    return f"/{post['date']:%Y/%m}/{post['slug']}/"


def _feed(blog: dict[str, Any], address: str) -> str:
    entries = "".join(
        f'<entry><title>{post["title"]}</title><link href="{address}{_path(post)[1:]}"/>'
        f"<published>{post['date']}T09:00:00Z</published></entry>"
        for post in blog["posts"]
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>{blog["title"]}</title>{entries}</feed>'


def _shop(shop: dict[str, Any]) -> Pages:
    menu = '<nav><a href="/">Shop</a> <a href="/cart">Basket (0)</a> Free delivery over £40</nav>'
    pages, tiles = {}, ""
    for number, (name, price, blurb) in enumerate(shop["products"], 1):
        offer = f'<span class="price">£{price}</span> <button class="add-to-cart">Add to cart</button>'
        tiles += f'<li class="product"><a href="/products/{number}">{name}</a> {offer}</li>'
        details = (
            f'<div class="product"><h1>{name}</h1>{offer}<p>{blurb}</p><p>In stock. Returns within 30 days.</p></div>'
        )
        pages[f"/products/{number}"] = _page(f"{name} | {shop['title']}", menu + details)
    return pages | {"/": _page(shop["title"], f'{menu}<h1>{shop["title"]}</h1><ul class="products">{tiles}</ul>')}


def _forum(forum: dict[str, Any]) -> Pages:
    menu = '<nav><a href="/">Board index</a> Register Log in Members Search</nav>'
    pages, topics = {}, ""
    for number, (title, *messages) in enumerate(forum["threads"], 1):
        path = f"/viewtopic.php?t={number}"
        topics += f'<tr class="topic"><td><a href="{path}">{title}</a></td><td>Replies: {len(messages) - 1}</td></tr>'
        thread = "".join(
            f'<div class="forum-post"><div class="postprofile">member{day} Posts: {17 * day} Joined: 2021</div>'
            f'<p class="author">{day} June 2026</p><div class="postbody">{message}</div>Quote Reply</div>'
            for day, message in enumerate(messages, 3)
        )
        pages[path] = _page(f"{title} | {forum['title']}", f"{menu}<h1>{title}</h1>{thread}")
    return pages | {"/": _page(forum["title"], f"{menu}<h1>{forum['title']}</h1><table>{topics}</table>")}
