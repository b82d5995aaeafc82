"""Crawl folders whose pages, labels and entries a test states outright, stored by the crawl's own writer."""

import asyncio
import sqlite3
from contextlib import closing

import msgspec
from msgspec.structs import replace

from blogtrawl.crawler.actions.exporting.reading import open_corpus, open_folders, read_records
from blogtrawl.crawler.stores.opt_outs import review
from blogtrawl.crawler.stores.wide_labels import label_arrivals
from blogtrawl.models.reading.blocks.plain import plain_text
from blogtrawl.models.urls.normalise import fold
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.export.filters import parse_filters
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id, url_id
from blogtrawl.storage.packing import Dictionary, Source, pack_content, unpack_content
from blogtrawl.storage.records import Block, Content, Entry, Inline
from blogtrawl.storage.rows import EntryRow, PackedPage, PageRow, SiteRow
from blogtrawl.storage.writing.database import open_database
from blogtrawl.storage.writing.pages import add_pages

FETCHED_AT = 1_700_000_000.75
DICTIONARY = Dictionary.of_page(b"<html><body><p></p></body></html>")


def page(url, kind=None, *, text=None, title="A title", published=None, listed=(), headers=(), html=None, **columns):
    """`kind` is "post", "index", "feed", or None for a non-blog. `columns` are those of the table `pages`."""
    fields = {
        name: columns.pop(name)
        for name in ("blocks", "author", "authors", "tags", "comments", "comments_claimed")
        if name in columns
    }
    if text is None:
        text = plain_text(fields["blocks"]) if "blocks" in fields else f"The text of {url}"
    content = Content(title, text, columns.pop("lang", "en"), published, listed=list(listed), **fields)
    site = site_of(url)
    is_feed = kind == "feed"
    label, kind = ("blog", kind) if kind and not is_feed else ("non-blog", None)
    if "score" in columns:
        columns = {"model": "m1", "model_label": label, "model_kind": kind or "post"} | columns
    row = {
        "id": url_id(url),
        "url": url,
        "site_id": name_id(site),
        "fetched_at": FETCHED_AT,
        "is_feed": is_feed,
        "folded_id": url_id(fold(url)),
        "canonical_id": None,
        "fingerprint": name_id(url),
        "lang": content.lang,
        "published": published,
        "length": len(text),
        "heuristic_label": label,
        "heuristic_kind": kind,
        "heuristic_rule": "feed" if is_feed else "a-rule",
        "promising": bool(kind),
        "has_comments": bool(content.comments),
    }
    wishes = {"noindex": False, "noai": False, "tdm_reserved": False, "content_signal": None, "licence": None}
    entries = [EntryRow(0, row["folded_id"], True, len(text), published)] + [
        EntryRow(position, url_id(fold(each.url or f"{url}#{position}")), each.complete, len(each.text), each.published)
        for position, each in enumerate(listed, 1)
    ]
    return PackedPage(
        PageRow(**row | wishes | columns),
        SiteRow(name_id(site), site, title, "http://dead.link/feed" if is_feed else None, None, FETCHED_AT),
        entries,
        pack_content(content),
        DICTIONARY.pack(Source((html or f"<html><body><p>{text}</p></body></html>").encode(), list(headers), 200, [])),
        name_id(site),
        DICTIONARY.packed,
        [],
    )


def post(url, **details):
    return page(url, "post", **details)


def linking(*urls, text="a link"):
    """Blocks with a link to each address."""
    return [Block(f"{text} to {n}", inlines=[Inline("link", 0, len(text), url)]) for n, url in enumerate(urls)]


def entry(url, text="A listed text", complete=True, published=None, title="A listed title"):
    return Entry(url, title, published, text, complete)


def store(path, *pages):
    """Add the pages to the crawl folder at `path`, which is started if need be."""

    async def write():
        async with open_database(Folder.create(path)) as database:
            await add_pages(database, pages)
            await label_arrivals(database, pages)
            await review(database, [each.row.id for each in pages])
            await database.commit()

    asyncio.run(write())
    return path


def change(path, sql, *parameters):
    with closing(sqlite3.connect(Folder(path).crawl_file)) as connection, connection:
        connection.execute(sql, parameters)


def exported(folders, unit="pages", **filters):
    """The records as dicts, and the number that each reason left out."""
    with open_corpus(open_folders(folders), unit, parse_filters(filters)) as corpus:
        return msgspec.to_builtins(list(read_records(corpus))), corpus.left_out


def urls(records):
    return {record["url"] for record in records}


def varied(path):
    """Every kind of record, with the texts that break careless writers."""
    return store(
        path,
        post(
            "https://ann.org/first",
            title='=HYPERLINK("http://evil.test","x")',
            text='Two lines,\n"quoted"; naïve 日本語 \\ 🙂',
            published="2020-03-04T05:06:07+01:00",
            score=0.875,
            spam=0.125,
            model_author_type="personal",
            licence="CC-BY-4.0",
        ),
        page(
            "https://ann.org/",
            "index",
            listed=[
                entry("https://ann.org/first", "Two…", False),
                entry("https://ann.org/old", published="2019-01-02"),
            ],
        ),
        page("https://ann.org/feed.xml", "feed", listed=[entry("https://ann.org/fed")]),
        post("https://bob.org/post", title="<script>&\x1b[31m\x9b", lang="no"),
        page("https://shop.org/", title=None, text="", lang=None),
    )


def commented(url, *comments):
    packed = post(url, has_comments=True)
    return replace(packed, content=pack_content(replace(unpack_content(packed.content), comments=list(comments))))
