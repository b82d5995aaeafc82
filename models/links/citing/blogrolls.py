"""A page's blogrolls: lists of other people's sites, which stand outside any entry.

The page's reading says which links lie outside its entries. The lists are taken from the tree, since the reading
flattens a side column that holds only links, and so loses its headings and its lists' names.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from blogtrawl.models.links.citing import signs
from blogtrawl.models.links.citing.texts import web_address
from blogtrawl.models.reading.links import MAX_ANCHOR_CHARS
from blogtrawl.models.reading.page import read_page
from blogtrawl.models.reading.records import Anchor, Reading
from blogtrawl.models.reading.tree.parsing import decode, parse
from blogtrawl.models.urls.sites import platform_of, site_of
from blogtrawl.storage.records import Document, Link, Refused

LEAST_UNNAMED = 4  # sites, in a list that nothing calls a blogroll
LEAST_FRONT_PAGES = 0.6  # of such a list's links
MOST_LEVELS = 6  # of elements between a link and its list
MOST_STEPS = 40  # from a list's first link back to its heading
LONGEST_HEADING = 40
LONGEST_BULLET = 3

_WORDS = re.compile(r"[^\W\d_]+")
_FRONT_PAGE = re.compile(r"https?://[^/]+/(?:(?:~\w+|\w{0,30}blog\w*|journal|wp|wordpress)(?:/|$)){0,2}(?:index\.\w+)?")
_PROFILE = re.compile(r"https?://[^/]+/(?:@|users?/|profiles?/|people/)")
_TO_A_COMMENT = 'a[href*="#comment"], a[href*="showComment="]'


class _Item(NamedTuple):
    url: str
    site: str
    anchor: Anchor
    place: str  # as in the reading, or "text" for a line of an entry

    @property
    def may_be_blog(self) -> bool:
        if {"me", "sponsored", "ugc", "designer", "generator", "license"}.intersection(self.anchor.rel.split()):
            return False
        is_service = self.site in signs.SERVICES or _PROFILE.match(self.url) or signs.BUTTON.match(self.url)
        return bool(platform_of(self.url)) or not is_service


class _List(NamedTuple):
    box: LexborNode
    first_link: LexborNode
    items: list[_Item]


def blogroll_of(document: Document, is_list_page: bool) -> list[Link]:
    """One link for each site. On a page such as /links/, the main text is a blogroll too, unless it lists entries."""
    try:
        reading = read_page(document)
    except Refused:  # by a limit that is newer than the page
        return []
    is_list_page = is_list_page and not any(entry.published for entry in reading.content.listed)
    items = _items(reading, is_list_page)
    links = parse(decode(document)).css("a[href]") if items else []
    found: dict[str, Link] = {}
    for each in _lists([(link, items[href]) for link in links if (href := link.attributes["href"]) in items]):
        for item in each.items if _is_blogroll(each, is_list_page) else ():
            if item.may_be_blog:
                found.setdefault(item.site, Link(item.url, item.anchor.text[:MAX_ANCHOR_CHARS]))
    return list(found.values())


def _items(reading: Reading, is_list_page: bool) -> dict[str | None, _Item]:
    """The links to other sites that are in no comment or sentence, by their targets as written."""
    content, own_site = reading.content, site_of(reading.url)
    texts = [] if is_list_page else [entry.text for entry in content.listed] or [content.text]
    rows = [line.lstrip("- ") for text in texts for line in text.split("\n")]
    in_entries = {*rows, *(cell.strip("| ") for row in rows for cell in row.split(" | "))}
    items: dict[str | None, _Item] = {}
    for anchor in reading.anchors if reading.lines else ():
        line, place = reading.lines[anchor.line], reading.places[anchor.line]
        start = line.text[: LONGEST_BULLET + len(anchor.text)]
        opens_line = anchor.text and (anchor.text in start or 2 * line.link_chars > len(line.text))
        is_wanted = place != "comments" and (opens_line or (is_list_page and place == "main"))
        url = web_address(reading.resolve(anchor.href) or "", reading.url) if is_wanted else None
        if url and (site := site_of(url)) != own_site:
            item = _Item(url, site, anchor, "text" if place == "main" and line.text in in_entries else place)
            if anchor.href not in items or items[anchor.href].place == "text":
                items[anchor.href] = item
    return items


def _lists(links: list[tuple[LexborNode, _Item]]) -> list[_List]:
    """A link's list is the innermost element that leads to another site too."""
    sites: dict[int, set[str]] = defaultdict(set)
    for link, item in links:
        for box in islice(_outwards(link.parent), MOST_LEVELS):
            sites[box.mem_id].add(item.site)
    lists: dict[int, _List] = {}
    for link, item in links:
        around = islice(_outwards(link.parent), MOST_LEVELS)
        if shared := next((box for box in around if len(sites[box.mem_id]) > 1 or box.tag in ("ul", "ol")), None):
            lists.setdefault(shared.mem_id, _List(shared, link, [])).items.append(item)
    return list(lists.values())


def _is_blogroll(candidate: _List, is_list_page: bool) -> bool:
    box, first_link, items = candidate
    in_heading = set(_WORDS.findall(_heading(first_link, box).lower()))
    markup = " ".join(_names(outer) for outer in islice(_outwards(box), 3) if outer.tag != "body")
    is_in_text = 2 * sum(item.place == "text" for item in items) >= len(items)
    if (is_in_text and signs.BESIDE_TEXT.isdisjoint(_names(box).split())) or in_heading & signs.NO_BLOGROLL:
        return False
    if (is_list_page and items[0].place == "main") or signs.ROLL_MARKUP.search(markup):
        return True
    likely = [item for item in items if item.may_be_blog]
    if any(signs.RELATIONS.intersection(item.anchor.rel.split()) for item in likely):
        return True
    if in_heading & signs.BLOGROLL:
        return 2 * len(likely) >= len(items)
    fronts = {item.site for item in likely if _FRONT_PAGE.fullmatch(item.url) or platform_of(item.url)}
    if items[0].place in ("footer", "navigation") and not any(platform_of(item.url) for item in likely):
        return False
    if len(fronts) < max(LEAST_UNNAMED, LEAST_FRONT_PAGES * len({item.site for item in items})):
        return False
    is_of_readers = signs.READERS_MARKUP.search(markup) or box.css_first(_TO_A_COMMENT)
    return not is_of_readers and signs.NO_BLOGROLL.isdisjoint(_WORDS.findall(markup))


def _heading(link: LexborNode, box: LexborNode) -> str:
    """The last words before a list's first link, past any other links that open the list."""
    node, is_within = link, True
    for _ in range(MOST_STEPS):
        is_within = is_within and node.mem_id != box.mem_id
        if (before := node.prev) is None:
            node = node.parent or node
            continue
        node = before
        text = "" if node.is_comment_node or node.tag in ("script", "style") else node.text().strip()
        has_link = node.is_element_node and node.css_first("a[href]") is not None
        if _WORDS.search(text) and not (has_link and is_within):
            return text if len(text) <= LONGEST_HEADING and not has_link else ""
    return ""


def _outwards(node: LexborNode | None) -> Iterator[LexborNode]:
    while node is not None and node.is_element_node:
        yield node
        node = node.parent


def _names(node: LexborNode) -> str:
    attributes = node.attributes
    return f"{attributes.get('class') or ''} {attributes.get('id') or ''}".lower()
