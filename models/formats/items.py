"""From a feed's items, in whatever format, to entries and links."""

import re
from typing import NamedTuple
from urllib.parse import quote

from blogtrawl.models.formats.records import Listing, refuse_too_many, resolve
from blogtrawl.models.reading.text import html_to_text
from blogtrawl.models.text.stamps import parse_stamp
from blogtrawl.storage.records import Entry, Link, Refused

_CONTEXT_LENGTH = 300
_LONGEST_SUMMARY = 1500  # Hugo's 70 words and WordPress's 55 stay well under this

# WordPress appends "The post <a>Title</a> appeared first on <a>Blog</a>." in the blog's language.
_FOOTER = re.compile(r"<p>[^<]{0,30}<a [^<>]*+>[^<]*+</a>[^<]{3,40}<a [^<>]*+>[^<]*+</a>\.?</p>\s*+\Z")
_READ_MORE = (
    r"(?:read|continue|keep) (?:more|reading|on|the (?:rest|full))|weiterlesen|mehr lesen|lire la suite|leer más"
    r"|(?:sigue|seguir|continuar) leyendo|leia mais|continue lendo|continua a leggere|leggi tutto|lees (?:meer|verder)"
    r"|czytaj (?:dalej|więcej)|читать (?:далее|дальше)|läs mer|devamını oku|続きを読む|阅读全文|继续阅读|더 보기"
)
_TEASER_END = re.compile(
    rf"(?:\[(?:…|\.\.\.)\]|\(more…\)|(?:^|[.…!?。\]] ?)\W{{0,3}}(?:{_READ_MORE})[^\n]*)\Z", re.I | re.M
)
_EMAIL = re.compile(r"(?:mailto:)?[^\s<>()@]++@[^\s<>()@]+\.[^\s<>()@]++")


class Body(NamedTuple):
    value: str
    is_html: bool = True

    def text(self) -> str:
        return html_to_text(self.value) if self.is_html else self.value.strip()


class Item(NamedTuple):
    url: str | None
    title: str
    date: str
    author: str
    content: Body | None
    summary: Body | None


def entry_url(href: str | None, base: str) -> str | None:
    """An item's address with its fragment, which `feed_listing` drops unless other items share the page."""
    url = resolve(href, base)
    fragment = (href or "").strip().partition("#")[2]
    return f"{url}#{quote(fragment, safe='%/:=', errors='replace')}" if url and fragment else url


def feed_listing(title: str, home: str | None, older: str | None, items: list[Item], url: str) -> Listing:
    """`older` is the feed's next page."""
    refuse_too_many(len(items))
    title = _one_line(title)
    entries = [entry for entry in map(_entry, items) if entry.url or entry.title or entry.text]
    links = _link_to_pages(entries, title)
    if home := resolve(home, url):
        links.append(Link(home, title, place="feed", rel="home"))
    if older := resolve(older, url):
        links.append(Link(older, place="feed", rel="feed"))
    return Listing("feed", title or None, links, entries, home)


def _link_to_pages(entries: list[Entry], heading: str) -> list[Link]:
    """One link for each page. An entry that has its page to itself loses its fragment."""
    by_page: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.url:
            by_page.setdefault(entry.url.partition("#")[0], []).append(entry)
    links = []
    for page, (first, *others) in by_page.items():
        if not others:
            first.url = page
        links.append(Link(page, first.title or "", _one_line(first.text[:_CONTEXT_LENGTH]), heading, "feed"))
    return links


def _entry(item: Item) -> Entry:
    text, complete = _text(item)
    published = parse_stamp(item.date) if item.date else None
    return Entry(item.url, _one_line(item.title) or None, published, text, complete, _name(item.author))


def _text(item: Item) -> tuple[str, bool]:
    """The fullest text, and whether it is the whole post. In doubt it is not, so that the page is preferred."""
    try:
        if item.content and (text := _without_footer(item.content, item.url).text()):
            return text, not _is_teaser(text, is_summary=False)
        text = _without_footer(item.summary, item.url).text() if item.summary else ""
    except Refused:
        return "", False
    # RSS has one field for both a summary and a whole post.
    return text, len(text) > _LONGEST_SUMMARY and not _is_teaser(text, is_summary=True)


def _without_footer(body: Body, url: str | None) -> Body:
    footer = _FOOTER.match(body.value, max(body.value.rfind("<p>"), 0))
    return Body(body.value[: footer.start()]) if footer and url and f'href="{url}' in footer[0] else body


def _is_teaser(text: str, is_summary: bool) -> bool:
    if text.endswith(("…", "...")) and (is_summary or "\n" not in text):
        return True
    return _TEASER_END.search(text, max(len(text) - 200, 0)) is not None


def _name(author: str) -> str | None:
    """The name in "ann@example.org (Ann)" or "Ann <ann@example.org>". An e-mail address is never kept."""
    name = _one_line(author[:200])
    if "@" in name:
        name = _EMAIL.sub("", name).strip(" <>()")
    return name or None


def _one_line(text: str) -> str:
    return " ".join(text.split())
