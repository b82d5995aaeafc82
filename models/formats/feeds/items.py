"""From a feed's items, in whatever format, to entries and links."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import quote
from zlib import crc32

from blogtrawl.models.formats.feeds.paging import batch_at
from blogtrawl.models.formats.records import Listing, refuse_too_many, resolve
from blogtrawl.models.reading.blocks.plain import plain_text
from blogtrawl.models.reading.comments.thread import finished
from blogtrawl.models.reading.fields.names import declared_names, joined_names
from blogtrawl.models.reading.fields.terms import clean_tags
from blogtrawl.models.reading.text import html_to_blocks, html_to_body
from blogtrawl.models.text.read_more import READ_MORE
from blogtrawl.models.text.stamps import parse_stamp
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.records import Batch, Block, Comment, Entry, Link, Refused

_CONTEXT_LENGTH = 300
_LONGEST_SUMMARY = 1500  # Hugo's 70 words and WordPress's 55 stay well under this

# WordPress appends "The post <a>Title</a> appeared first on <a>Blog</a>." in the blog's language.
_FOOTER = re.compile(r"<p>[^<]{0,30}<a [^<>]*+>[^<]*+</a>[^<]{3,40}<a [^<>]*+>[^<]*+</a>\.?</p>\s*+\Z")
_TEASER_END = re.compile(rf"(?:\[(?:…|\.\.\.)\]|\(more…\)|(?:^|[.…!?。\]] ?)\W{{0,3}}{READ_MORE}[^\n]*)\Z", re.I | re.M)
# The items of WordPress's and Blogger's comment feeds bear their post's address.
_COMMENT = re.compile(r"#(?:comment-|c(?=\d{10}))(\d+)$")
_C1_CONTROL = re.compile("[\x80-\x9f]")


class ItemBody(NamedTuple):
    value: str
    is_html: bool = True

    def blocks(self, base: str) -> list[Block]:
        value = _mend_controls(self.value)
        return html_to_body(value, base) if self.is_html else list(map(Block, value.strip().split("\n\n")))


class Item(NamedTuple):
    url: str | None
    title: str
    date: str
    authors: list[str]
    tags: list[str]
    content: ItemBody | None
    summary: ItemBody | None
    updated: str = ""
    is_name_only: bool = False  # as in a roll of a blog's posts
    comments_claimed: int | None = None
    # Of a comment:
    author_url: str | None = None
    reply_to: str = ""
    is_pingback: bool = False


def entry_url(hrefs: list[str], base: str, home: str | None) -> str | None:
    """The first of an item's addresses, but one on the blog before any other: a link blog leads with what it cites."""
    urls = [url for href in hrefs if (url := _with_fragment(href, base))]
    if len(urls) < 2:
        return urls[0] if urls else None
    site = site_of(resolve(home, base) or base)
    return next((url for url in urls if site_of(url) == site), urls[0])


def _with_fragment(href: str, base: str) -> str | None:
    url = resolve(href, base)
    fragment = href.strip().partition("#")[2]
    return f"{url}#{quote(fragment, safe='%/:=', errors='replace')}" if url and fragment else url


def feed_listing(
    title: str, home: str | None, older: str | None, items: list[Item], url: str, batch: Batch | None = None
) -> Listing:
    """`older` is the feed's next page, by its own link."""
    refuse_too_many(len(items))
    title, batch = _one_line(title), batch or batch_at(url, len(items), None)
    has_comments = batch is not None and batch.way == "comments"
    posts = [item for item in items if not (has_comments or item.is_name_only or _COMMENT.search(item.url or ""))]
    entries = _entries(posts)
    comments = list(filter(None, (_comment(item, has_comments) for item in items)))
    links = _link_to_pages(entries, title)
    if home := resolve(home, url):
        links.append(Link(home, title, place="feed", rel="home"))
    if older := resolve(older, url):
        links.append(Link(older, place="feed", rel="feed"))
    if batch:
        _describe(batch, [item for item in items if item.url], entries)
    return Listing("feed", title or None, links, entries, home, batch, comments)


def _comment(item: Item, is_in_bulk: bool) -> Comment | None:
    number, body = _COMMENT.search(item.url or ""), item.content or item.summary
    if not (item.url and body and (number or is_in_bulk)):
        return None
    post = item.url.partition("#")[0]
    try:
        blocks = html_to_blocks(_mend_controls(body.value), post) if body.is_html else body.blocks(post)
    except Refused:
        return None
    author = _one_line(item.authors[0]) if item.authors else None
    comment = Comment(blocks, author or None, resolve(item.author_url, None), parse_stamp(item.date))
    comment.number = number[1] if number else ""
    comment.reply_to, comment.post, comment.seen_in = item.reply_to, post, "api" if is_in_bulk else "feed"
    comment.is_pingback = item.is_pingback
    return finished(comment, None)


def _describe(batch: Batch, items: list[Item], entries: list[Entry]) -> None:
    batch.posts = [item.url or "" for item in items]
    batch.stamps = [_in_utc(item.date if batch.way == "comments" else item.updated) for item in items]
    batch.digest = 1 + crc32(" ".join(batch.posts).encode())
    cut = sum(bool(entry.text) and not entry.complete for entry in entries)
    batch.is_cut = cut > len(entries) / 2


def _in_utc(stamp: str) -> str:
    moment = datetime.fromisoformat(parse_stamp(stamp) or "0001-01-01")
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%S}Z" if moment.tzinfo else ""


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


def _entries(items: list[Item]) -> list[Entry]:
    """In doubt an entry is not complete, so that its page is preferred."""
    texts = [_text(item) for item in items]
    # RSS has one field for both a summary and a whole post. A feed that often fills it at length gives whole posts.
    summaries = [text for text, _, is_summary in texts if is_summary]
    gives_whole_posts = 2 * sum(len(text) > _LONGEST_SUMMARY for text in summaries) >= len(summaries)
    entries = []
    for item, (text, blocks, is_summary) in zip(items, texts, strict=True):
        may_be_whole = not is_summary or gives_whole_posts or len(text) > _LONGEST_SUMMARY
        complete = bool(text) and may_be_whole and not _is_teaser(text, is_summary)
        published = parse_stamp(item.date) if item.date else None
        title, updated = _one_line(item.title) or None, item.updated[:40] or None
        authors = declared_names([_one_line(name) for name in item.authors])
        entry = Entry(
            item.url, title, published, text, complete, joined_names(authors), updated, blocks if complete else []
        )
        entry.authors, entry.tags = authors, clean_tags(map(_one_line, item.tags))
        entry.comments_claimed = item.comments_claimed
        entries.append(entry)
    return [entry for entry in entries if entry.url or entry.title or entry.text]


def _text(item: Item) -> tuple[str, list[Block], bool]:
    """The fullest text, its blocks, and whether it was given as a summary. Past a page's limits there is none."""
    for body, is_summary in ((item.content, False), (item.summary, True)):
        with suppress(Refused):
            blocks = _without_footer(body, item.url).blocks((item.url or "").partition("#")[0]) if body else []
            if text := plain_text(blocks):
                return text, blocks, is_summary
    return "", [], True


def _without_footer(body: ItemBody, url: str | None) -> ItemBody:
    footer = _FOOTER.match(body.value, max(body.value.rfind("<p>"), 0))
    if footer and url and f'href="{url}' in footer[0]:
        return ItemBody(body.value[: footer.start()])
    return body


def _is_teaser(text: str, is_summary: bool) -> bool:
    if text.endswith(("…", "...")) and (is_summary or "\n" not in text):
        return True
    return _TEASER_END.search(text, max(len(text) - 200, 0)) is not None


def _one_line(text: str) -> str:
    return " ".join(_mend_controls(text).split())


def _mend_controls(text: str) -> str:
    """XML takes 128 to 159 for control codes, but whoever wrote them meant windows-1252's quotes and dashes."""
    if text.isascii():
        return text
    return _C1_CONTROL.sub(lambda match: match[0].encode("latin-1").decode("cp1252", errors="ignore"), text)
