"""A page's blogrolls: lists of other people's sites, which stand outside any entry."""

import re
from collections import defaultdict
from typing import NamedTuple

from blogtrawl.models.links.citing import signs
from blogtrawl.models.links.citing.texts import web_address
from blogtrawl.models.reading.links import MAX_ANCHOR_CHARS
from blogtrawl.models.reading.page import read_page
from blogtrawl.models.reading.records import Anchor, Box, Reading
from blogtrawl.models.urls.sites import platform_of, site_of
from blogtrawl.storage.records import Document, Link, Refused

LEAST_UNNAMED = 4  # sites, in a list that nothing calls a blogroll
LEAST_FRONT_PAGES = 0.6  # of such a list's links
MOST_LEVELS = 5  # of boxes between a link and its list
LONGEST_HEADING = 40

_WORDS = re.compile(r"[^\W\d_]+")
_FRONT_PAGE = re.compile(r"https?://[^/]+/(?:(?:~\w+|\w*blog\w*|journal|wp|wordpress)/?)*(?:index\.\w+)?")
_PROFILE = re.compile(r"https?://[^/]+/(?:@|users?/|profiles?/|people/)")


class _Item(NamedTuple):
    url: str
    site: str
    anchor: Anchor

    @property
    def may_be_blog(self) -> bool:
        if {"me", "sponsored", "designer", "generator", "license"}.intersection(self.anchor.rel.split()):
            return False
        is_service = self.site in signs.SERVICES or _PROFILE.match(self.url) or signs.BUTTON.match(self.url)
        return bool(platform_of(self.url)) or not is_service


def blogroll_of(document: Document, is_list_page: bool) -> list[Link]:
    """One link for each site. On a page such as /links/, the main text is a blogroll too."""
    try:
        reading = read_page(document)
    except Refused:  # by a limit that is newer than the page
        return []
    found: dict[str, Link] = {}
    for box, items in _lists(_items(reading, is_list_page)).items():
        is_main = is_list_page and reading.places[items[0].anchor.line] == "main"
        for item in items if _is_blogroll(box, items, reading, is_main) else ():
            if item.may_be_blog:
                found.setdefault(item.site, Link(item.url, item.anchor.text[:MAX_ANCHOR_CHARS]))
    return list(found.values())


def _items(reading: Reading, is_list_page: bool) -> list[_Item]:
    """The links to other sites that are in no entry, comment or sentence."""
    content, own_site = reading.content, site_of(reading.url)
    texts = [] if is_list_page else [entry.text for entry in content.listed] or [content.text]
    in_entries = {line.lstrip("- ") for text in texts for line in text.split("\n")}
    items = []
    for anchor in reading.anchors if reading.lines else ():
        line, place = reading.lines[anchor.line], reading.places[anchor.line]
        if place == "comments" or (place == "main" and line.text in in_entries):
            continue
        is_main = is_list_page and place == "main"
        opens_line = anchor.text and (line.text.find(anchor.text) in range(4) or 2 * line.link_chars > len(line.text))
        url = web_address(reading.resolve(anchor.href) or "", reading.url) if opens_line or is_main else None
        if url and (site := site_of(url)) != own_site:
            items.append(_Item(url, site, anchor))
    return items


def _lists(items: list[_Item]) -> dict[Box, list[_Item]]:
    """An item's list is the innermost box that leads to another site too."""
    sites: dict[Box, set[str]] = defaultdict(set)
    for item in items:
        for box in item.anchor.box.outwards(MOST_LEVELS):
            sites[box].add(item.site)
    lists = defaultdict(list)
    for item in items:
        around = item.anchor.box.outwards(MOST_LEVELS)
        if shared := next((box for box in around if len(sites[box]) > 1 or box.tag in ("ul", "ol")), None):
            lists[shared].append(item)
    return lists


def _is_blogroll(box: Box, items: list[_Item], reading: Reading, is_main: bool) -> bool:
    first = items[0].anchor.line
    above = reading.lines[max(0, min(first, box.start + 1) - 1)]
    heading = above.text if len(above.text) <= LONGEST_HEADING and not above.link_chars else ""
    in_heading = set(_WORDS.findall(heading.lower()))
    in_markup = set(_WORDS.findall(" ".join(outer.names for outer in box.outwards(3)).lower()))
    if in_heading & signs.NO_BLOGROLL:
        return False
    likely = [item for item in items if item.may_be_blog]
    if is_main or any(signs.RELATIONS.intersection(item.anchor.rel.split()) for item in likely):
        return True
    if in_heading & signs.BLOGROLL or any(word.endswith(("blogroll", "bloglist", "linkcat")) for word in in_markup):
        return 2 * len(likely) >= len(items)
    fronts = {item.site for item in likely if _FRONT_PAGE.fullmatch(item.url) or platform_of(item.url)}
    if reading.places[first] in ("footer", "navigation") and not any(platform_of(item.url) for item in likely):
        return False
    least = max(LEAST_UNNAMED, LEAST_FRONT_PAGES * len({item.site for item in items}))
    return len(fronts) >= least and not in_markup & signs.NO_BLOGROLL
