"""From bytes to a tree, refusing first the markup on which the parser would take quadratic time."""

import re
from codecs import BOM_UTF8

import numpy as np
from numpy.typing import NDArray
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode
from w3lib.encoding import html_encoding, to_unicode

from blogtrawl.storage.records import Document, Fate, Refused

MAX_DEPTH = 400  # the pass over the tree takes two of Python's 1,000 frames for each level
MAX_ATTRIBUTES = 1000

_SUSPICIOUS = 2 * MAX_DEPTH  # open tags; estimates get a margin, and the pass over the tree applies the exact limit

_TAG = 8192

_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)"
    r"|(script|style|textarea|title)\b.*?(?:</\1|\Z)"
    r"|(/?)([a-z][^\s/<>]*+)[^<>]*+>)",
    re.DOTALL | re.IGNORECASE,
)
_CROWDED_TAG = re.compile(
    rb"""<[a-zA-Z][\w-]*+(?:[\s/]*+[^\s/>=]++(?:=(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+){%d}""" % (MAX_ATTRIBUTES + 1)
)
# Void elements, and those that the next of their kind closes.
_NEVER_NESTED = frozenset(
    re.findall(
        r"\w+",
        """a area base body br button col colgroup dd dt embed form frame head hr html img input li link meta nobr
        optgroup option p param source tbody td tfoot th thead tr track wbr""",
    )
)
_SVG_SHAPES = frozenset({"circle", "ellipse", "line", "path", "polygon", "polyline", "rect", "stop", "use"})
# The parser opens these again after the element around them has closed, so only their own end tag ends them.
_FORMATTING = frozenset({"b", "big", "code", "em", "font", "i", "s", "small", "strike", "strong", "tt", "u"})


def decode(document: Document) -> bytes:
    """The page's markup in UTF-8, which the parser reads, from the encoding that a browser would choose."""
    encoding = html_encoding(document.header("content-type"), document.body, url=document.url)
    if encoding == "utf-8":
        return document.body.removeprefix(BOM_UTF8)
    return to_unicode(document.body, encoding).removeprefix("\ufeff").encode()


def parse(html: bytes | str) -> LexborNode:
    """The root element of markup given as text or in UTF-8."""
    if isinstance(html, str):
        html = html.encode(errors="replace")
    if len(html) > 2 * MAX_ATTRIBUTES:
        _refuse_quadratic_markup(html)
    root = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS).root
    assert root is not None  # the parser makes one even for empty input
    return root


def too_nested() -> Refused:
    return Refused(Fate.TOO_NESTED, f"elements are nested more than {MAX_DEPTH} deep")


def _refuse_quadratic_markup(html: bytes) -> None:
    """Scanning a page's tags costs more than parsing it, so only what a quick count finds suspicious is scanned."""
    codes = np.frombuffer(html, np.uint8)
    starts = (codes[:-3] == ord("<")).nonzero()[0]
    if len(starts) > _SUSPICIOUS and _most_open_tags(codes, starts) > _SUSPICIOUS:
        _refuse_deep_nesting(html.decode("latin-1"))
    lengths = np.append(starts[1:], len(html)) - starts
    for start in starts[lengths > 2 * MAX_ATTRIBUTES].tolist():
        # The parser compares each attribute with all before it.
        if _CROWDED_TAG.match(html, start) and not _in_script(html, start):
            raise Refused(Fate.TOO_LARGE, f"a tag has more than {MAX_ATTRIBUTES:,} attributes")


def _most_open_tags(codes: NDArray[np.uint8], starts: NDArray[np.intp]) -> int:
    """How many tags may be open at once, void ones included. A name's first letter stands for the name."""
    is_end = codes[starts + 1] == ord("/")
    steps = np.where(is_end, -1, 1)
    depths = steps.cumsum()
    never_closed = np.bincount(codes[starts + 1 + is_end], steps).clip(0).sum()
    return int(max(never_closed, (depths - np.minimum.accumulate(depths)).max()))


def _refuse_deep_nesting(html: str) -> None:
    """Follow the tags much as the parser will, and stop as soon as too many are open."""
    stack: list[str] = []
    opened: dict[str, int] = {}
    formatting = 0
    for match in _TAG.finditer(html):
        name = (match[3] or "").lower()
        if not name or name in _NEVER_NESTED or name in _SVG_SHAPES:
            continue
        if not match[2]:
            opened[name] = opened.get(name, 0) + 1
            if name not in _FORMATTING:
                stack.append(name)
            else:
                formatting += 1
            if len(stack) + formatting > _SUSPICIOUS:
                raise too_nested()
        elif opened.get(name) and name in _FORMATTING:
            opened[name] -= 1
            formatting -= 1
        elif opened.get(name):
            closed = None
            while closed != name:
                closed = stack.pop()
                opened[closed] -= 1


def _in_script(html: bytes, offset: int) -> bool:
    return html.rfind(b"<script", 0, offset) > html.rfind(b"</script", 0, offset)
