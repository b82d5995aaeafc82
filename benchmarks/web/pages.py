"""The pages of a generated web: front pages, lists, items, feeds and fixed pages, for six kinds of site."""

import random
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from benchmarks.web.plan import Plan, Site

PER_LIST = 10
_FIXED = ("about", "contact", "privacy")
_SECTIONS = {
    "blog": "tag",
    "news": "category",
    "shop": "collections",
    "docs": "topics",
    "forum": "c",
    "company": "sectors",
}
_DATED = ("blog", "news", "forum")
_NOUNS = """
    garden river bread window engine market letter season camera kitchen bridge method signal harbour winter museum
    pattern journey budget network village ladder recipe orchard station fabric lantern compass meadow battery
""".split()  # noqa: SIM905
_VERBS = ["changes", "needs", "follows", "improves", "keeps", "shows", "covers", "replaces", "joins", "explains"]
_OPENINGS = {
    "blog": ("I think the", "Last week my", "I wrote that our", "To be honest my"),
    "news": ("Officials said the", "A spokesman said the", "According to the council the"),
    "shop": ("This durable", "With free shipping the", "Our best-selling"),
    "docs": ("By default the", "If this option is set the", "Note that the"),
    "forum": ("Does anyone know why the", "Thanks, now my", "Same here, the"),
    "company": ("For our clients the", "Our team ensures the", "With our solution your"),
}


class Item(NamedTuple):
    path: str
    title: str
    day: date


class Page(NamedTuple):
    body: str
    media_type: str = "text/html"
    is_item: bool = False


class Pages:
    def __init__(self, plan: Plan, port: int) -> None:
        self._plan = plan
        self._port = port
        self._items = lru_cache(maxsize=512)(self._make_items)

    def home(self, number: int) -> str:
        return f"http://{self._plan.name(number)}.localhost:{self._port}"

    def get(self, site: Site, path: str) -> Page | None:
        items, chance = self._items(site), self._plan.dice("page", site.number, path)
        lists = {"/": items, **{f"/{_SECTIONS[site.kind]}/{noun}/": items[n::5] for n, noun in enumerate(_NOUNS[:5])}}
        lists |= {f"/page/{start // PER_LIST + 1}/": items[start:] for start in range(PER_LIST, len(items), PER_LIST)}
        if path in lists:
            return Page(self._frame(site, site.name.title(), self._list(site, path, lists)))
        if path == "/feed.xml" and site.has_feed:
            return Page(self._feed(site), "application/rss+xml")
        if path.strip("/") in _FIXED:
            title = path.strip("/").title()
            return Page(self._frame(site, title, f"<h1>{title}</h1>{self._paragraphs(site, chance, 2)}"))
        for place, item in enumerate(items):
            if item.path == path:
                return Page(self._frame(site, item.title, self._item(site, place, chance)), is_item=True)
        return None

    def _make_items(self, site: Site) -> list[Item]:
        return [self._make_item(site, place) for place in range(site.items)]

    def _make_item(self, site: Site, place: int) -> Item:
        chance = self._plan.dice("item", site.number, place)
        first, second, third = chance.sample(_NOUNS, 3)
        title = f"The {first} {chance.choice(_VERBS)} a {second} {third}"
        day = date(2025, 6, 30) - timedelta(days=9 * place + site.number % 9)
        slug = title.lower().replace(" ", "-")
        return Item(site.item_path.format(year=day.year, month=day.month, slug=slug, number=1000 - place), title, day)

    def _frame(self, site: Site, title: str, main: str) -> str:
        feed = '<link rel="alternate" type="application/rss+xml" href="/feed.xml">' * site.has_feed
        menu = ["/", *(f"/{_SECTIONS[site.kind]}/{noun}/" for noun in _NOUNS[:5]), *(f"/{name}/" for name in _FIXED)]
        navigation = "".join(f'<li><a href="{path}">{_last_name(path)}</a></li>' for path in menu)
        listed = "".join(f"<li>{self._link_home(number)}</li>" for number in site.listed)
        side = f'<aside class="sidebar"><h3>{site.list_heading}</h3><ul>{listed}</ul></aside>' if listed else ""
        return (
            f'<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{title}</title>{feed}</head><body>'
            f"<header><nav><ul>{navigation}</ul></nav></header><main>{main}</main>{side}"
            f"<footer>{' · '.join(map(self._link_home, site.credited))}</footer></body></html>"
        )

    def _list(self, site: Site, path: str, lists: dict[str, list[Item]]) -> str:
        tag, name = (
            ("article", "post" if site.kind == "blog" else "story") if site.kind in _DATED[:2] else ("div", "card")
        )
        shown = "".join(
            f'<{tag} class="{name}"><h2><a href="{item.path}">{item.title}</a></h2>{_detail(site, item)}'
            f"<p>{_sentences(site, self._plan.dice('text', site.number, item.path), 2)}</p></{tag}>"
            for item in lists[path][:PER_LIST]
        )
        number = 1 if path == "/" else int(path.split("/")[2]) if path.startswith("/page/") else -1
        return shown + f'<a href="/page/{number + 1}/">Next page</a>' * (f"/page/{number + 1}/" in lists)

    def _item(self, site: Site, place: int, chance: random.Random) -> str:
        items = self._items(site)
        item = items[place]
        opening = _sentences(site, self._plan.dice("text", site.number, item.path), 4)
        text = f"<p>{opening}</p>{self._paragraphs(site, chance, 5)}"
        others = "".join(f'<li><a href="{other.path}">{other.title}</a></li>' for other in chance.sample(items, 2))
        if site.kind == "blog":
            body = f'<div class="post-content">{text}</div></article><div id="comments"><h3>Leave a comment</h3></div>'
            return f'<article class="post"><h1>{item.title}</h1>{_detail(site, item)}{body}<nav><ul>{others}</ul></nav>'
        body = f'<h1>{item.title}</h1>{_detail(site, item)}<div class="{site.kind}-body">{text}</div>'
        return f"<article>{body}</article><nav><ul>{others}</ul></nav>"

    def _paragraphs(self, site: Site, chance: random.Random, count: int) -> str:
        """A third of them cite another site: its front page or an item, under words that tell nothing of its kind."""
        paragraphs = []
        for _ in range(count):
            cited = ""
            if chance.random() < 1 / 3:
                other = self._plan.site(self._plan.target(site.kind, chance))
                item = self._make_item(other, chance.randrange(other.items))
                path, anchor = chance.choice(
                    [("/", _title_of(other.name)), (item.path, item.title), (item.path, "this")]
                )
                cited = f' See <a href="{self.home(other.number)}{path}">{anchor}</a> for more.'
            paragraphs.append(f"<p>{_sentences(site, chance, 4)}{cited}</p>")
        return "".join(paragraphs)

    def _feed(self, site: Site) -> str:
        entries = "".join(
            f"<item><title>{item.title}</title><link>{self.home(site.number)}{item.path}</link>"
            f"<pubDate>{item.day:%a, %d %b %Y} 09:00:00 GMT</pubDate></item>"
            for item in self._items(site)[: 2 * PER_LIST]
        )
        return f'<?xml version="1.0"?><rss version="2.0"><channel><title>{site.name}</title>{entries}</channel></rss>'

    def _link_home(self, number: int) -> str:
        return f'<a href="{self.home(number)}/">{_title_of(self._plan.name(number))}</a>'


def _detail(site: Site, item: Item) -> str:
    if site.kind in _DATED:
        who = {"blog": "Posted on", "news": "By our staff reporter,", "forum": "Thread started"}[site.kind]
        return f'<p class="meta">{who} <time datetime="{item.day}">{item.day:%B %d, %Y}</time></p>'
    return f'<p class="price">${item.day.day}.99</p><button>Add to cart</button>' if site.kind == "shop" else ""


def _sentences(site: Site, chance: random.Random, count: int) -> str:
    pick = chance.choice
    return " ".join(
        f"{pick(_OPENINGS[site.kind])} {pick(_NOUNS)} {pick(_VERBS)} the {pick(_NOUNS)} near a {pick(_NOUNS)}."
        for _ in range(count)
    )


def _title_of(name: str) -> str:
    return name.partition("-")[0].title()


def _last_name(path: str) -> str:
    return path.strip("/").rpartition("/")[2].title() or "Home"
