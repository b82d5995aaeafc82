"""A post's tags and categories: not those of a side bar's cloud, a menu or another post."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from urllib.parse import unquote

from blogtrawl.models.reading.addresses import as_folder
from blogtrawl.models.reading.fields.terms import LABEL, MOST_TAGS, clean_tags, split_tags
from blogtrawl.models.reading.fields.vicinity import Vicinity
from blogtrawl.models.reading.fields.words import folded
from blogtrawl.models.reading.json_ld import as_list, own_items
from blogtrawl.models.reading.paths import path_of, path_within
from blogtrawl.models.reading.records import Anchor, Box, Line, Reading
from blogtrawl.models.reading.roles import POST, SIDE, TABLES
from blogtrawl.storage.records import Clue, Trust

KEYWORDS = path_within(None, "keywords")  # as often written for search engines as they are the post's tags
LONGEST_LIST = 12  # a longer one is a cloud, unless it says rel="tag" or stands in the post's own box

_META = ("article:tag", "article:section", "parsely-tags")
_SEGMENTS = "|".join(sorted(set(TABLES["addresses"]["terms"].split()) - set(TABLES["addresses"]["authors"].split())))
_TERM_LINK = re.compile(rf"/(?:{_SEGMENTS})(?:/|(?:\.html|/index\.html)?#)(?!index\.html)[^/?]")
_TERM_QUERY = re.compile(r"[?&](?:cat|tag|category)=")
_TERM_BOX = re.compile(r"(?<![a-z])(?:tags|taglist|categories|cat-links|labels|post-terms)(?![a-z])", re.IGNORECASE)
_TERM_CLASS = re.compile(r"(?<!\S)(?:tag|category)-(?!hash-)(\d*[a-z][\w-]*)")
_COUNTED = re.compile(r"^[^|·,]{1,40}[(（]\d+[)）]$")  # a line of a side bar's list
_BESIDE_TAGS = 100  # characters; in a longer line, a link to a tag is a mention
_MOST_LINKS = 100  # the nearest
_LIST_BOXES = 3


def tag_clues(vicinity: Vicinity) -> Iterator[Clue]:
    reading = vicinity.reading
    clues = [*_linked(vicinity)]
    if not any(clue.trust != "faint" for clue in clues):
        clues += _unlinked(vicinity)
    clues += _declared(reading)
    yield from clues
    if vicinity.article and not any(clue.values and clue.trust != "faint" for clue in clues):
        # WordPress and Ghost copy them into the post's class, as they are spelled in addresses.
        yield _clue(path_within(None, "class"), clean_tags(_TERM_CLASS.findall(vicinity.article.names)), "fair")
    yield _clue(KEYWORDS, split_tags(reading.meta.get("keywords", "")), "faint")


def listed_tags(reading: Reading, anchors: Iterable[Anchor]) -> list[str]:
    """The tags of an entry on an index page, among its links."""
    return clean_tags(_name(link) for link in anchors if _is_term_link(link, reading) and not _is_in_side_bar(link))


def _is_in_side_bar(link: Anchor) -> bool:
    """A page's last entry may seem to run on into it."""
    return any(
        box.roles & SIDE and box.end - box.start > LONGEST_LIST and not box.roles & POST for box in link.box.outwards(3)
    )


def _clue(path: int, tags: list[str], trust: Trust) -> Clue:
    return Clue("tags", path, tags, trust)


def _declared(reading: Reading) -> Iterator[Clue]:
    for name in _META:
        if name in reading.meta:
            yield _clue(path_within(None, name), split_tags(reading.meta[name]), "fair")
    for item in own_items(reading.json_ld, reading.url)[:1]:
        for name in ("articleSection", "keywords"):
            values = [value for value in as_list(item.get(name))[:MOST_TAGS] if isinstance(value, str)]
            yield _clue(path_within(None, f"json-ld-{name}"), split_tags(",".join(values)), "fair")


def _linked(vicinity: Vicinity) -> Iterator[Clue]:
    reading = vicinity.reading
    lists: dict[int, tuple[Box, list[Anchor]]] = {}
    likely = [anchor for anchor in reading.anchors if anchor.rel or _leads_to_term(anchor.href)]
    links = [anchor for anchor in likely if _is_term_link(anchor, reading)]
    for anchor in sorted(links, key=lambda link: vicinity.distance(link.line))[:_MOST_LINKS]:
        box = _list_around(anchor.box)
        lists.setdefault(id(box), (box, []))[1].append(anchor)
    is_found = False
    for box, anchors in lists.values():
        anchors.sort(key=lambda link: link.line)
        if trust := _trust(vicinity, anchors, is_found):
            is_found |= trust == "firm"
            yield _clue(path_of(box), clean_tags(map(_name, anchors)), trust)


def _is_term_link(anchor: Anchor, reading: Reading) -> bool:
    href = anchor.href
    if not ("tag" in anchor.rel or "category" in anchor.rel or _leads_to_term(href)) or anchor.end != anchor.line + 1:
        return False
    if _is_prose(reading.lines[anchor.line]):
        return "tag" in anchor.rel and len(reading.lines[anchor.line].text) < 5 * _BESIDE_TAGS
    return "tag" in anchor.rel or "//" not in href or _is_on_site(href, reading)


@lru_cache(maxsize=4096)  # a site repeats its links
def _leads_to_term(href: str) -> bool:
    return _TERM_LINK.search("/" + href) is not None or ("?" in href and _TERM_QUERY.search(href) is not None)


def _is_prose(line: Line) -> bool:
    return len(line.text) - line.link_chars > _BESIDE_TAGS


def _is_on_site(href: str, reading: Reading) -> bool:
    host = as_folder(href).partition("/")[0]
    return any(as_folder(url).startswith(host + "/") for url in (reading.url, reading.canonical) if url)


def _list_around(inner: Box) -> Box:
    """Each tag may have a box to itself."""
    for box in inner.outwards(_LIST_BOXES):
        if box.end - box.start > 1 or box.parent is None:
            is_list = box.tag in ("ul", "ol") or _TERM_BOX.search(box.names)
            return box if is_list else inner
    return inner


def _trust(vicinity: Vicinity, anchors: list[Anchor], is_found: bool) -> Trust | None:
    """Where the theme marks the post's own links with rel="tag", other lists are menus."""
    line = anchors[0].line
    standing = vicinity.standing(line)
    says_so = all("tag" in anchor.rel for anchor in anchors)
    if standing == "foreign" or (not says_so and _COUNTED.search(vicinity.reading.lines[line].text)):
        return None
    if standing == "far" or vicinity.is_amid_text(line):
        return "faint" if len(anchors) <= LONGEST_LIST else None
    if says_so:
        return "firm"
    is_inside = vicinity.article is not None and vicinity.article.start <= line < vicinity.article.end
    return "fair" if is_inside or (len(anchors) <= LONGEST_LIST and not is_found) else "faint"


def _name(anchor: Anchor) -> str:
    """The link's text, without a count that the address shows to be no part of the name."""
    name = anchor.text.rstrip("0123456789 ")
    if name == anchor.text:
        return name
    slug = unquote(as_folder("//" + anchor.href)).rstrip("/").rpartition("/")[2]
    return name if name and folded(name.lstrip("#")) == folded(slug) else anchor.text


def _unlinked(vicinity: Vicinity) -> Iterator[Clue]:
    """Tags whose links do not give them away, or that have none: under a label, in a named box, or marked singly."""
    reading = vicinity.reading
    found: dict[int, list[str]] = {}
    for index in vicinity.edges():
        line = reading.lines[index]
        box = _list_around(line.box)
        label = LABEL.match(line.text)
        if (label or (line.link_chars and _TERM_BOX.search(box.names))) and vicinity.standing(index) == "near":
            links = [anchor.text for anchor in reading.anchors if anchor.line == index < anchor.end]
            written = split_tags(line.text[label.end() :]) if label and not _is_prose(line) else []
            after_label = [text for text in links if not label or text in line.text[label.end() :]]
            found.setdefault(path_of(box), []).extend(after_label or written)
    if not any(found.values()):
        for stamp in reading.terms[:_MOST_LINKS]:
            is_one = stamp.names.startswith(("span", "li")) and not LABEL.match(stamp.text)
            if is_one and not vicinity.is_amid_text(stamp.line) and vicinity.standing(stamp.line) == "near":
                found.setdefault(path_of(vicinity.box_at(stamp.line)), []).extend(split_tags(stamp.text))
    for path, tags in found.items():
        yield _clue(path, clean_tags(tags), "fair")
