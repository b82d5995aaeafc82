"""Text that a page spells in markup: formulas, emoji drawn as pictures, and ids made from headings."""

import re
from typing import Literal

from selectolax.lexbor import LexborNode

from blogtrawl.models.reading.phrases import CLOSING
from blogtrawl.models.reading.records import Attributes, Box, Line
from blogtrawl.models.reading.roles import HEADING, TABLES

_EMOJI = re.compile("[\u203c-\u2bff\U0001f000-\U0001faff\u200d\ufe0f\U000e0020-\U000e007f]{1,12}")
_SMILEY = re.compile(r"[:;8]-?[()DPpOo|?/x]|:[\w+-]+:|.\ufe0f?\u20e3")
_FORMULA = re.compile(rf"(?<![a-z])(?:{'|'.join(TABLES['pictures']['formulas'].split())})(?![a-z])")
_DRAWER = re.compile(r"(?:latex|mimetex|mathtex)(?:\.php|\.cgi|\.codecogs.*)?$")  # draws the TeX in its query
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_CDATA = re.compile(r"% <!\[CDATA\[|%\]\]>")  # as kramdown wraps TeX


def tex_of(formula: LexborNode) -> str | None:
    """The source of a formula, where the page gives it. Otherwise it is read as the text that it shows."""
    if formula.tag == "script":
        return _CDATA.sub("", formula.text()).strip()
    if (annotation := formula.css_first("annotation[encoding*=tex]")) is not None:
        return annotation.text().strip()
    math = formula.css_first("math")
    return None if math is None else math.attrs.get("alttext") or " ".join(math.text(separator=" ").split())


def spelled_picture(attributes: Attributes) -> Literal["emoji", "formula"] | None:
    """What the picture is, if its `alt` holds the very text that it draws."""
    alt = attributes.get("alt")
    if not alt:
        return None
    classes = attributes.get("class") or ""
    if _EMOJI.fullmatch(alt) or (("smiley" in classes or "emoji" in classes) and _SMILEY.fullmatch(alt)):
        return "emoji"
    service, has_query, _ = (attributes.get("src") or "")[:100].partition("?")
    return "formula" if _FORMULA.search(classes) or (has_query and _DRAWER.search(service)) else None


def is_named_after(box: Box, first: Line) -> bool:
    """Whether its id was made from its heading, and so says nothing of its part in the page."""
    if not first.box.roles & HEADING or CLOSING.fullmatch(first.text.lower()):
        return False
    letters = _NOT_LETTERS.sub("", first.text).lower()
    return _NOT_LETTERS.sub("", box.attributes["id"] or "").lower() in (letters, f"sec{letters}", f"section{letters}")
