"""From bytes to a tree, refusing first the markup on which the parser would take quadratic time."""

import re
from codecs import BOM_UTF8

import numpy as np
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode
from w3lib.encoding import html_encoding, to_unicode

from blogtrawl.models.reading.tree.nesting import TAG, is_slow_to_parse, most_open_tags
from blogtrawl.storage.records import Document, Fate, Refused

MAX_ATTRIBUTES = 1000

_SUSPICIOUS = 800  # open tags

_ALWAYS_SCANNED = 90_000  # tags; the quick count can be misled on purpose, which with fewer costs only seconds

_CROWDED_TAG = re.compile(
    rb"""<[a-zA-Z][\w-]*+(?:[\s/]*+[^\s/>=]++(?:=(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+){%d}""" % (MAX_ATTRIBUTES + 1)
)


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


def _refuse_quadratic_markup(html: bytes) -> None:
    """Scanning a page's tags costs more than parsing it, so only what a quick count finds suspicious is scanned."""
    codes = np.frombuffer(html, np.uint8)
    starts = (codes[:-3] == ord("<")).nonzero()[0]
    tags = len(starts)
    is_suspicious = tags > _ALWAYS_SCANNED or (tags > _SUSPICIOUS and most_open_tags(codes, starts) > _SUSPICIOUS)
    if is_suspicious and is_slow_to_parse(html.decode("latin-1")):
        raise Refused(Fate.TOO_NESTED, "so many of its elements stay open that parsing it would take long")
    long_tags = starts[:-1][starts[1:] - starts[:-1] > 2 * MAX_ATTRIBUTES].tolist() + starts[-1:].tolist()
    # The parser compares each attribute with all before it. What looks like such a tag may be a script or a value.
    if any(_CROWDED_TAG.match(html, start) for start in long_tags) and any(
        _CROWDED_TAG.match(html, tag.start()) for tag in TAG.finditer(html.decode("latin-1")) if tag[3]
    ):
        raise Refused(Fate.TOO_LARGE, f"a tag has more than {MAX_ATTRIBUTES:,} attributes")
