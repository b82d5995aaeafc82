"""Seed lists: plain, from a spreadsheet, or a feed, a sitemap, an OPML file or a page of links."""

import re
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

from blogtrawl.crawler.actions.inputs.addresses import (
    find_addresses,
    has_credentials,
    parse_address,
    quoted,
    split_list,
)
from blogtrawl.crawler.actions.inputs.tables import Problems, Row, Table, find_separator, read_table
from blogtrawl.crawler.base.text import text_of
from blogtrawl.models.formats.opml import outlines
from blogtrawl.models.formats.records import resolve
from blogtrawl.models.formats.xml import find_root
from blogtrawl.models.urls.normalise import looks_like_file
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.records import Document, Refused, UserError

_CREDENTIALS_DROPPED = "the user name and password were removed: the crawl never logs in"
_NOWHERE = "http://seeds.invalid/"  # what the relative links of a local file resolve against, to be left out
_STRUCTURED = re.compile(r"\s*+(?:<(?!https?:|www\.)|\{)")
_JSON_LIST = re.compile(r'\s*+\[\s*+["{]')
_LISTING_ROOTS = ("rss", "rdf", "feed", "urlset", "sitemapindex")


class SeedList(NamedTuple):
    urls: list[str]  # normalised, each once, in the list's order
    problems: list[str]  # such as 'line 7: "ask Ann" is not a web address'


def seed_url(text: str) -> str:
    """The normalised URL for an address that the user typed. Raises `UserError` if it is none."""
    if url := parse_address(text):
        return url
    raise UserError(f"{quoted(text)} is not a web address. Write it like https://example.org/ or example.org.")


def parse_seeds(data: bytes, name: str) -> SeedList:
    """The seeds in a file's bytes. `name` is its path or URL. Raises `UserError` if the whole file is unusable."""
    base = (resolve(name, None) if "://" in name else None) or _NOWHERE
    try:
        if data.startswith(b"\x1f\x8b") and (urls := _from_listing(Document(base, data))):
            return _seeds(urls)
        text = text_of(data, name)
        if _STRUCTURED.match(text) and (urls := _from_structure(text, Document(base, data))):
            return _seeds(urls, [_CREDENTIALS_DROPPED] if has_credentials(text) else [])
    except Refused as refusal:
        raise UserError(f"Cannot read {name}: {refusal.detail}. Pass its addresses as a plain list.") from refusal
    if _STRUCTURED.match(text) and (root := find_root(text)) and root.name in (*_LISTING_ROOTS, "opml", "html"):
        return SeedList([], [f"this {root.name} document links to no site"])
    if _JSON_LIST.match(text):
        return _seeds(find_addresses(text.replace("\\/", "/")))
    return _from_table(read_table(text, find_separator(text, may_be_list=not name.lower().endswith(".csv"))))


def _seeds(urls: Iterable[str], problems: Iterable[str] = ()) -> SeedList:
    return SeedList([url for url in dict.fromkeys(urls) if not url.startswith(_NOWHERE)], list(problems))


def _from_structure(text: str, document: Document) -> list[str]:
    root = find_root(text)
    if root and root.name == "opml":
        chosen = (outline.page or outline.feed or outline.included for outline in outlines(text, document.url))
        return list(filter(None, chosen))
    if root and root.name not in _LISTING_ROOTS:
        return _from_page(text, document.url)
    return _from_listing(document)


def _from_listing(document: Document) -> list[str]:
    from blogtrawl.models.formats.listings import read_listing  # loads the page reader, which plain lists do not need

    listing = read_listing(document)
    if listing is None:
        return []
    links = sorted(listing.links, key=lambda link: link.rel != "home")
    return [link.url for link in links if link.rel != "feed" or listing.kind == "opml"]


def _from_page(html: str, url: str) -> list[str]:
    """The links that lead off a blogroll, a directory or a browser's bookmarks."""
    from blogtrawl.models.reading.tree.parsing import parse

    targets = (resolve(anchor.attributes["href"], url) for anchor in parse(html).css("a[href]"))
    return [target for target in targets if target and site_of(target) != site_of(url) and not looks_like_file(target)]


def _from_table(table: Table) -> SeedList:
    urls: list[str] = []
    problems = Problems()
    is_list = not (table.headings or _has_column_of_words(table.sample))
    for row in table.rows:
        cells = [cell for cell in (row.cells if is_list else [row.cell(table.address_column)]) if cell]
        items = [(item, find_addresses(item)) for cell in cells for item in split_list(cell)]
        if found := [url for _, each in items for url in each]:
            bad = [item for item, each in items if not each]
        else:
            found = _elsewhere(row)
            bad = [] if found else [" ".join(cells or filter(None, row.cells))]
        urls += found
        for item in bad:
            problems.add(row.line, f"{quoted(item)} is not a web address")
        if found and not (is_list or table.headings):
            for url in _of_other_sites(row, set(map(site_of, found))):
                problems.add(row.line, f"{url} was passed over, since a table has one column of seeds")
        if found and any(map(has_credentials, cells)):
            problems.add(row.line, _CREDENTIALS_DROPPED)
    return _seeds(urls, problems.listed())


def _has_column_of_words(rows: list[Row]) -> bool:
    """Names or notes beside the addresses make a table. Without them, it is a list with several on a line."""
    columns = zip_longest(*(row.cells[:100] for row in rows), fillvalue="")
    filled = (list(filter(None, column)) for column in columns)
    return any(len(cells) > max(1, len(rows) / 2) and not any(map(parse_address, cells)) for cells in filled)


def _of_other_sites(row: Row, sites: set[str]) -> list[str]:
    return [url for url in map(parse_address, row.cells) if url and site_of(url) not in sites]


def _elsewhere(row: Row) -> list[str]:
    """An address in another column: the row has slipped, or gives only the blog's feed."""
    return list(filter(None, map(parse_address, row.cells)))[:1]
