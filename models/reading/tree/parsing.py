"""From bytes to a tree, refusing first the markup on which the parser would take quadratic time."""

import re

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from blogtrawl.storage.records import Document, Fate, Refused

MAX_DEPTH = 400  # the pass over the tree takes two of Python's 1,000 frames for each level
MAX_ATTRIBUTES = 1000

# Scanning a page's tags costs as much as parsing it, so it is spent only on pages with this many.
_MANY_TAGS = 10_000
_MANY_UNCLOSED = 1000
_LONG_TAG = 8192

_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)"
    r"|(script|style|textarea|title)\b.*?(?:</\1|\Z)"
    r"|(/?)([a-z][^\s/<>]*+)[^<>]*+>)",
    re.DOTALL | re.IGNORECASE,
)
_CROWDED_TAG = re.compile(
    rf"""<[a-zA-Z][\w-]*+(?:[\s/]*+[^\s/>=]++(?:=(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+){{{MAX_ATTRIBUTES + 1}}}"""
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


def decode(document: Document) -> str:
    """The page's markup, in the encoding that a browser would choose."""
    return html_to_unicode(document.header("content-type"), document.body, url=document.url)[1]


def parse(html: str) -> LexborNode:
    """The root element."""
    tags = html.count("<")
    if tags > _MANY_TAGS or (tags > _MANY_UNCLOSED and tags - 2 * html.count("</") > _MANY_UNCLOSED):
        _refuse_deep_nesting(html)
    _refuse_crowded_tags(html)
    root = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS).root
    assert root is not None  # the parser makes one even for empty input
    return root


def too_nested() -> Refused:
    return Refused(Fate.TOO_NESTED, f"elements are nested more than {MAX_DEPTH} deep")


def _refuse_deep_nesting(html: str) -> None:
    """Estimate the depth from the tags alone, with a margin: the pass over the tree applies the exact limit."""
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
            if len(stack) + formatting > 2 * MAX_DEPTH:
                raise too_nested()
        elif opened.get(name) and name in _FORMATTING:
            opened[name] -= 1
            formatting -= 1
        elif opened.get(name):
            closed = None
            while closed != name:
                closed = stack.pop()
                opened[closed] -= 1


def _refuse_crowded_tags(html: str) -> None:
    """The parser compares each attribute with all before it. Only a very long tag can hold too many."""
    examined = 0
    for offset in range(_LONG_TAG, len(html), _LONG_TAG):
        start = html.rfind("<", examined, offset)
        if 0 <= start < offset - 2 * MAX_ATTRIBUTES and _CROWDED_TAG.match(html, start):
            if _in_script(html, start):
                continue
            raise Refused(Fate.TOO_LARGE, f"a tag has more than {MAX_ATTRIBUTES} attributes")
        examined = offset


def _in_script(html: str, offset: int) -> bool:
    return html.rfind("<script", 0, offset) > html.rfind("</script", 0, offset)
