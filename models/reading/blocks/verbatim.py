"""The parts of a text that Markdown writes whole: code, formulas and references to footnotes."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from blogtrawl.models.reading.blocks.escaping import MARKUP, NOTE, fence_for, inline_formula
from blogtrawl.storage.records import Inline

# TeX that an author left in the text for MathJax. Between single dollars it must look like TeX, and not like prices.
_AUTHORS_TEX = re.compile(
    r"\$\$(?P<dollars>[^$\0]++)\$\$|\\\[(?P<brackets>(?:[^\\\0]|\\[^\[\]\0])++)\\\]"
    r"|\\\((?P<parentheses>(?:[^\\\0]|\\[^()\0])++)\\\)"
    r"|(?<![\w$\\])\$(?P<dollar>(?=[^$\\^_=]*+[\\^_=]|[A-Za-z]\$)[^$\s\0][^$\n\0]*+(?<!\s))\$(?![\w${(])"
    r"|(?P<environment>\\begin\{(?P<name>align|equation|gather|eqnarray|multline)\*?\}"
    r"(?:(?!\\begin\{(?P=name)\b)[^\0]){1,2000}?\\end\{(?P=name)\*?\})"
)
_DISPLAYED = ("dollars", "brackets", "environment")
_NOTE_MARK = re.compile(r"\W*+(?:\d++|\w{0,2}+)\W*+")  # as opposed to words that link to a footnote


class Verbatim(NamedTuple):
    start: int
    end: int
    markup: str
    stand_in: str = MARKUP  # and the text that stays before it


def displayed_tex(text: str) -> str | None:
    """Of a paragraph that is one formula for MathJax."""
    match = _AUTHORS_TEX.fullmatch(text)
    return match[match.lastgroup] if match and match.lastgroup in _DISPLAYED else None


def verbatim_parts(text: str, inlines: Sequence[Inline], notes: Container[str]) -> Iterator[Verbatim]:
    """In order."""
    for inline in _joined([*inlines, *_authors_tex(text, inlines)], notes):
        shown = text[inline.start : inline.end]
        if inline.kind == "code":
            markup = _code(shown.replace("\n", " "))
        elif inline.kind == "formula":
            markup = inline_formula(inline.label or shown, inline.target or "$")
        else:
            kept = "" if _NOTE_MARK.fullmatch(shown) else shown
            yield Verbatim(inline.start, inline.end, f"[^{inline.target}]", kept + NOTE)
            continue
        if markup:
            yield Verbatim(inline.start, inline.end, markup)


def _authors_tex(text: str, inlines: Sequence[Inline]) -> Iterator[Inline]:
    """Each has its TeX as its label, and its dollars as its target. Two at the start of a block would open a block."""
    if "$" not in text and "\\" not in text:
        return
    prose = list(text)
    for inline in inlines:
        if inline.kind in ("code", "formula", "note", "link"):
            prose[inline.start : inline.end] = "\0" * (inline.end - inline.start)
    indent = len(text) - len(text.lstrip())
    for match in _AUTHORS_TEX.finditer("".join(prose)):
        dollars = "$$" if match.lastgroup in _DISPLAYED and match.start() > indent else "$"
        yield Inline("formula", *match.span(), dollars, match[match.lastgroup or 0])


def _joined(inlines: list[Inline], notes: Container[str]) -> list[Inline]:
    """The outermost ones. Code that touches code is one span, as their delimiters would run together."""
    joined: list[Inline] = []
    for inline in sorted(inlines, key=lambda each: each.start):
        is_verbatim = inline.kind in ("code", "formula") or (inline.kind == "note" and inline.target in notes)
        last = joined[-1] if joined else None
        if not is_verbatim or inline.start == inline.end or (last and inline.start < last.end):
            continue
        if last and last.end == inline.start and last.kind == inline.kind != "note":
            if not (last.label or inline.label):
                joined[-1] = Inline(last.kind, last.start, inline.end)
        else:
            joined.append(inline)
    return joined


def _code(text: str) -> str:
    if text.isspace():
        return ""
    fence, padding = fence_for(text, 1), " " if text[0] in "` " or text[-1] in "` " else ""
    return f"{fence}{padding}{text}{padding}{fence}"
