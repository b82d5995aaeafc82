"""What markdown-it makes of a text, in a form that two spellings of the same document share."""

from itertools import count
from typing import NamedTuple

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PARSER.use(footnote_plugin, move_to_end=False).use(dollarmath_plugin, double_inline=True)

_STYLES = {"em": "emphasis", "strong": "strong", "s": "struck"}
_VERBATIM = {"code_inline": "code", "math_inline": "formula", "math_inline_double": "formula", "html_inline": "html"}
_LITERAL_BLOCKS = {"fence": "code", "code_block": "code", "math_block": "formula", "hr": "rule", "html_block": "html"}


class Parsed(NamedTuple):
    kind: str
    detail: str  # a heading's level, or the language of code
    nests: tuple  # each is a kind, a serial number and a label
    content: list  # characters, each with the set of its marks; a tab ends a cell, and a line feed a row


def parse(markdown):
    blocks, nests, numbers, serials = [], [], [], count()
    for token in PARSER.parse(markdown):
        name = token.type.removesuffix("_open").removesuffix("_close")
        if name in ("bullet_list", "ordered_list"):
            start = count(token.attrs.get("start", 1)) if name == "ordered_list" else None
            numbers = [*numbers, start] if token.nesting > 0 else numbers[:-1]
        elif name in ("blockquote", "list_item", "footnote_reference"):
            nests = [*nests, _nest(token, next(serials), numbers)] if token.nesting > 0 else nests[:-1]
        elif name in _LITERAL_BLOCKS:
            text = token.content.strip() if name == "math_block" else token.content.removesuffix("\n")
            blocks.append(Parsed(_LITERAL_BLOCKS[name], token.info, tuple(nests), _marked(text, ())))
        elif name in ("paragraph", "heading", "table") and token.nesting > 0:
            blocks.append(Parsed(name, token.tag[1:] if name == "heading" else "", tuple(nests), []))
        elif name == "inline":
            blocks[-1].content.extend(_characters(token.children))
        elif name in ("td", "th", "tr") and token.nesting < 0:
            blocks[-1].content.extend(_marked("\n" if name == "tr" else "\t", ()))
    return blocks


def _nest(token, serial, numbers):
    if token.type == "list_item_open":
        return "item", serial, str(next(numbers[-1])) if numbers[-1] else ""
    return ("quotation", serial, "") if token.type == "blockquote_open" else ("note", serial, token.meta["label"])


def _characters(tokens):
    marks = []
    for token in tokens:
        if token.nesting:
            marks = (
                [*marks, _STYLES.get(token.tag) or ("link", token.attrs.get("href"))]
                if token.nesting > 0
                else marks[:-1]
            )
        elif token.type == "image":
            label = "".join(child.content for child in token.children or ())
            yield from _marked("\ufffc", [*marks, ("image", token.attrs["src"], label)])
        elif token.type == "footnote_ref":
            yield from _marked("\ufffc", [*marks, ("note", token.meta.get("label"))])
        elif token.type in _VERBATIM:
            yield from _marked(token.content, [*marks, _VERBATIM[token.type]])
        else:
            yield from _marked({"hardbreak": "\n", "softbreak": " "}.get(token.type, token.content), marks)


def _marked(text, marks):
    return [(character, frozenset(marks)) for character in text]
