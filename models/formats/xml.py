"""XML as feeds really come: read by expat if it is well-formed, and tag by tag if it is not.

No DTD is ever read, so no entity can expand or be fetched. libxml2's recovery mode is no substitute:
after the first error it drops every `&amp;` and `&lt;` that follows.
"""

import html
import re
from contextlib import suppress
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from blogtrawl.storage.records import Fate, Refused

MAX_TAGS = 500_000
MAX_DEPTH = 400

_NAME = r"[A-Za-z_][\w.:-]*+"
# What may come first: declarations, comments, a DTD, and a server script's warnings.
_PROLOGUE = re.compile(
    rf"""(?:[^<]++|<\?[^>]*+>|<!--.*?(?:-->|\Z)|<!(?:[^<>"'\[]++|"[^"]*+"|'[^']*+')*+[>\[]|</?(?:br|b)\s*+/?>)*+<({_NAME})""",
    re.DOTALL,
)
_TOKEN = re.compile(
    r"<!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<[?!][^<>]*+>"
    rf"""|</(?P<end>{_NAME})\s*+>|<(?P<start>{_NAME})(?P<attributes>(?:[^<>"]++|"[^"<]*+"|")*+)>|(?P<text><?[^<]*+)""",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"""(?<![\w.:-])({_NAME})\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'<>]++))""")
_REFERENCE = re.compile(r"&#?\w{1,32};")
_VOID = frozenset({"br", "hr", "img", "input", "wbr"})


class Root(NamedTuple):
    prefix: str  # "" or such as "rdf:"
    name: str
    offset: int


def find_root(text: str) -> Root | None:
    match = _PROLOGUE.match(text)
    if match is None:
        return None
    prefix, colon, name = match[1].rpartition(":")
    return Root(prefix + colon, name.lower(), match.start(1) - 1)


def unescape(text: str) -> str:
    """Resolve references, but only those that end in a semicolon: `?a=1&copy=2` stays as it is."""
    return _REFERENCE.sub(lambda match: html.unescape(match[0]), text) if "&" in text else text


def attributes_in(tag: str) -> dict[str, str]:
    """The attributes in a tag's text, however its quotes are broken. The first of a name counts."""
    found = reversed(_ATTRIBUTE.findall(tag))
    return {name: unescape(double or single or bare) for name, double, single, bare in found}


def parse(text: str) -> Element:
    """The tree of a text that starts at its root element. Names keep their prefixes."""
    refuse_too_many_elements(text.count("<"))
    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    with suppress(expat.ExpatError):
        parser.Parse(text, True)
        return _refuse_deep_nesting(builder.close())
    return _refuse_deep_nesting(_parse_broken(text))


def refuse_too_many_elements(count: int) -> None:
    if count > MAX_TAGS:
        raise Refused(Fate.TOO_LARGE, f"it has more than {MAX_TAGS:,} tags or nested values")


def _refuse_deep_nesting(root: Element) -> Element:
    level = [root]
    for _ in range(MAX_DEPTH):
        level = [child for element in level for child in element]
        if not level:
            return root
    raise _too_nested()


def _too_nested() -> Refused:
    return Refused(Fate.TOO_NESTED, f"elements are nested more than {MAX_DEPTH} deep")


def _parse_broken(text: str) -> Element:
    """An end tag closes all that was opened inside it, a stray one is ignored, and a stray < or & is text."""
    builder = TreeBuilder()
    builder.start("", {})
    opened: list[str] = []
    for token in _TOKEN.finditer(text):
        if name := token["start"]:
            builder.start(name, attributes_in(token["attributes"]))
            opened.append(name)
            if token["attributes"].endswith("/") or name in _VOID:
                builder.end(opened.pop())
            elif len(opened) > MAX_DEPTH:
                raise _too_nested()
        elif name := token["end"]:
            closed = None if name in opened else name
            while closed != name:
                closed = builder.end(opened.pop()).tag
        else:
            builder.data(token["cdata"] or unescape(token["text"] or ""))
    for name in reversed(opened):
        builder.end(name).set("cut-off", "yes")
    top = builder.end("")
    return top[0] if len(top) else top


def is_cut_off(element: Element) -> bool:
    """Whether the text ended inside this element."""
    return "cut-off" in element.attrib
