"""A post that runs over several pages, and a page that only frames another.

Its parts have the first page's address with a number. So do a blog's numbered posts, and a second post under the same
slug, so a link must also be a pager's. Storage joins the parts, and only if the first page claims them.
"""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from blogtrawl.models.reading.addresses import is_archive, is_front_page
from blogtrawl.models.reading.records import Anchor, Attributes, Line, Reading
from blogtrawl.models.reading.roles import CHROME, HIDDEN, roles_of
from blogtrawl.models.reading.wholeness.signs import SIGNS, around_the_end, take_off
from blogtrawl.models.text.phrases import Phrases
from blogtrawl.models.text.words import words
from blogtrawl.models.urls.normalise import fold
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.records import Part

_LONGEST_FRAME = 200  # characters; a page with so much text of its own is more than a frame

_MOST_FRAMES = 10
_LONGEST_LABEL = 40
_NUMBER = r"([1-9]\d?)"
_OFFSETS = SIGNS["pager"]["offsets"].split()
_PARAMETERS = SIGNS["pager"]["parameters"].split() + _OFFSETS
_PARAMETER = re.compile(rf"(?<=[?&])({'|'.join(_PARAMETERS)})={_NUMBER}(?:&|$)", re.I)
_IN_PATH = re.compile(rf"(?:([/_,-]page[/_-]?|[/_,-]p)|[/_,-]){_NUMBER}(?=(?:\.[a-z]{{3,5}})?(?:$|\?))")
_MAY_BE_NUMBERED = re.compile(r"(?<!\d)[1-9]\d?(?:/|/index\.html|\.[a-z]{3,5})?(?:$|[?&#])")
_NEXT_PAGE = Phrases(SIGNS["pager"]["next"])
_PAGER_WORDS = frozenset(words(SIGNS["pager"]["words"]))
_OTHER_FRAME = re.compile(rf"[/_-](?:{'|'.join(SIGNS['frame']['others'].split())})(?:$|[/.?])", re.I)
_FRAME_NAMES = SIGNS["frame"]["names"].split()


class _Numbered(NamedTuple):
    first: str  # the address without the number, folded
    number: int
    is_page: bool = False  # the address itself calls it a page
    is_slug: bool = False  # as in /hello-2/


class _Lead(NamedTuple):
    """A link to another part."""

    url: str
    number: int
    is_sure: bool
    line: int | None


def take_off_pager(reading: Reading) -> None:
    """Note the page's place among its post's parts, and the others as sequels."""
    url = reading.url
    anchors, rels = _pager_anchors(reading), _head_links(reading)
    if not any(_MAY_BE_NUMBERED.search(href) for href in [url, *rels, *(anchor.href for anchor in anchors)]):
        return
    if is_front_page(url) or is_archive(_PARAMETER.sub("", url).rstrip("?&").partition("/page/")[0]):
        return
    # An address that ends in a number may be a first page too: /archives/12/2/ follows /archives/12/.
    as_first, as_later = _Numbered(fold(url), 1), _numbered(url)
    for own in filter(None, (as_first, as_later)):
        leads = _leads(reading, own, anchors, rels)
        is_sure = any(lead.is_sure for lead in leads)
        if is_sure or (own.number > 1 and (leads or not own.is_slug)):
            if lines := _pager_lines(reading, {lead.line for lead in leads if lead.line is not None}):
                take_off(reading, lines)
            reading.sequels += [lead.url for lead in leads if is_sure]
            reading.content.part = Part(own.first, own.number, max([own.number, *(lead.number for lead in leads)]))
            reading.content.complete = not is_sure
            return


def forget_parts(reading: Reading) -> None:
    """An index has a pager too."""
    if part := reading.content.part:
        reading.content.complete, reading.content.part, reading.sequels = not part.is_gated, None, []


def find_frame(reading: Reading, root: LexborNode) -> Part | None:
    """The page of the same site that a page with next to no text shows in a frame."""
    if len(reading.content.text) >= _LONGEST_FRAME or not ("iframe" in reading.tags or "frame" in reading.tags):
        return None
    site, frames = site_of(reading.url), map(_attributes_of, root.css("iframe, frame")[:_MOST_FRAMES])
    resolved = [(reading.resolve(each.get("src")), f"{each.get('name')} {each.get('id')}") for each in frames if each]
    own = [(url, name) for url, name in resolved if url and url != reading.url and site_of(url) == site]
    reading.sequels += [url for url, _ in own]
    if not own or is_front_page(reading.url):  # which shows another post tomorrow
        return None
    url, _ = max(reversed(own), key=lambda frame: any(name in frame[1].lower() for name in _FRAME_NAMES))
    return Part(fold(url), 0, 0)


def _attributes_of(frame: LexborNode) -> Attributes | None:
    """None for a counter, a widget, the comments, or WordPress's card for another post."""
    attributes, around = frame.attributes, frame.parent.attributes if frame.parent else {}
    names = " ".join(each.get(name) or "" for each in (attributes, around) for name in ("class", "id"))
    is_unseen = any(attributes.get(side) in ("0", "1") for side in ("width", "height"))
    is_other = roles_of(names) & (CHROME | HIDDEN) or _OTHER_FRAME.search(attributes.get("src") or "")
    return None if is_unseen or is_other else attributes


def _numbered(url: str) -> _Numbered | None:
    url = fold(url)  # which drops the number of a page of comments
    if match := _PARAMETER.search(url):
        first = (url[: match.start()] + url[match.end() :]).rstrip("?&")
        return _Numbered(fold(first), int(match[2]) + (match[1] in _OFFSETS), is_page=True)
    if match := _IN_PATH.search(url, url.find("/", len("https://")) + 1):
        first, is_slug = url[: match.start()] + url[match.end() :], match[0][0] != "/" and not match[1]
        is_a_post = match[0] == "/1" or is_front_page(first) or is_archive(first)  # /posts/1/, or a day of a month
        return None if is_a_post else _Numbered(fold(first), int(match[2]), bool(match[1]), is_slug)
    return None


def _pager_anchors(reading: Reading) -> list[Anchor]:
    """A pager stands at the text's end, or under the title. One among the comments is theirs."""
    near, title = around_the_end(reading), reading.title_line or 0
    start, stop, top = near.start, near.stop, title + 6
    return [
        anchor
        for anchor in reading.anchors
        if (start <= anchor.line < stop or title < anchor.line < top) and "comment" not in anchor.href
    ]


def _head_links(reading: Reading) -> dict[str, str]:
    links = (link for link in reading.head_links if link.get("rel") in ("next", "prev"))
    return {link.get("href") or "": link["rel"] or "" for link in links}


def _leads(reading: Reading, own: _Numbered, anchors: list[Anchor], rels: dict[str, str]) -> list[_Lead]:
    if own.number == 1:
        anchors = [anchor for anchor in anchors if _MAY_BE_NUMBERED.search(anchor.href)]
    links = [(anchor.href, anchor.text, anchor.rel, anchor.line) for anchor in anchors if not _is_comments(anchor)]
    leads = []
    for href, text, rel, line in [*links, *((href, "", rel, None) for href, rel in rels.items())]:
        url = reading.resolve(href)
        other = url and (_Numbered(own.first, 1) if fold(url) == own.first else _numbered(url))
        if not (url and other and other.first == own.first and other.number != own.number):
            continue
        is_sure = _is_pagers_link(own, other, text, rel)
        if is_sure and other.is_slug:  # a second post may have such an address, and a link to it says more
            is_sure = line is not None and _is_pagers(text) and _is_only_a_link(reading.lines[line])
        if is_sure or rel in ("next", "prev") or _is_pagers(text) or _NEXT_PAGE.find(words(text)):
            leads.append(_Lead(url, other.number, is_sure, line))
    return leads


def _is_pagers_link(own: _Numbered, other: _Numbered, text: str, rel: str) -> bool:
    """From one numbered address to the next may as well be from post to post, and so is never sure."""
    is_page, said = own.is_page or other.is_page, words(text)
    if not (is_page or 1 in (own.number, other.number)):
        return False
    if str(other.number) in said and _is_pagers(text):
        return True
    if own.is_slug and own.number == 1:
        return False
    if _NEXT_PAGE.find(said):
        return True
    is_step = rel in ("next", "prev") or (bool(text) and _is_pagers(text) and (is_page or own.number == 1))
    return is_step and abs(own.number - other.number) == 1 and not (own.is_slug or other.is_slug)


def _is_comments(anchor: Anchor) -> bool:
    return any("comment" in box.names.lower() for box in anchor.box.outwards(3) if box.end - box.start < 20)


def _is_pagers(text: str) -> bool:
    return len(text) < 3 * _LONGEST_LABEL and all(word.isdigit() or word in _PAGER_WORDS for word in words(text))


def _is_only_a_link(line: Line) -> bool:
    return len(line.text) - line.link_chars <= len("Next page: ")


def _pager_lines(reading: Reading, linking: set[int]) -> list[int]:
    """Those with its links, and the numbers and labels next to them."""
    lines, found = reading.lines, set()
    for start in linking:
        if start < len(lines) and start != reading.title_line and _is_only_a_link(lines[start]):
            found.add(start)
        for step in (-1, 1):
            at = start + step * (start in found)
            while 0 <= at < len(lines) and at != reading.title_line and _is_pagers(lines[at].text):
                found.add(at)
                at += step
    return sorted(found)
