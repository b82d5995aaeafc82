"""The one pass over a page's tree.

This is the hottest loop of a crawl. Every access to a node makes Python objects, so each node is asked only
for what its kind needs, and subtrees without readable text are never entered.
"""

from collections.abc import Callable

from selectolax.lexbor import LexborNode

from blogtrawl.models.reading.json_ld import read_json_ld, types_of
from blogtrawl.models.reading.records import Anchor, Box, Line, Reading, Stamp
from blogtrawl.models.reading.roles import (
    ATTRIBUTE_ROLES,
    AUTHOR,
    DATE,
    HEADING,
    HIDDEN,
    TABLES,
    TAG_ROLES,
    roles_of,
)
from blogtrawl.models.reading.tree.parsing import MAX_DEPTH, too_nested

Attributes = dict[str, str | None]

_STAMPED = DATE | AUTHOR
_MAX_STAMP_LINES = 4
_MAX_STAMP_CHARS = 200


def collapse(text: str) -> str:
    """The text with single spaces only. Most text needs no splitting, which costs more than finding that out."""
    text = text.strip()
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def walk(root: LexborNode, reading: Reading) -> None:
    """Fill the reading's gathered fields from the tree."""
    reading.html_lang = root.attributes.get("lang") or root.attributes.get("xml:lang") or ""
    _Walker(reading).children(root, 0)
    for anchor in reading.anchors:
        if not anchor.end:
            _place_picture(anchor)


def _place_picture(anchor: Anchor) -> None:
    """A link without text belongs to the text of its own box, even when it comes after all of it."""
    box = anchor.box
    while box.end <= box.start and box.parent:
        box = box.parent
    anchor.line = anchor.end = max(0, min(anchor.line, box.end - 1))


class _Walker:
    __slots__ = ("anchors", "box", "boxes", "heading", "in_link", "lines", "link_chars", "pieces", "reading", "tags")

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.lines = reading.lines
        self.boxes = reading.boxes
        self.anchors = reading.anchors
        self.tags = reading.tags
        self.box = Box("html", "", 0, None, 0)
        self.pieces: list[str] = []  # of the line being read
        self.link_chars = 0
        self.in_link = False
        self.heading = -1

    def children(self, parent: LexborNode, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise too_nested()
        depth += 1
        pieces = self.pieces
        node = parent.first_child
        while node is not None:
            text = node.text_content
            if text is None:
                tag = node.tag or ""
                self.tags.append(tag)
                if handler := _HANDLERS.get(tag, _Walker.block):
                    handler(self, node, tag, depth)
            elif pieces or not text.isspace():
                pieces.append(text)
            node = node.next

    def end_line(self) -> None:
        if text := collapse("".join(self.pieces)):
            self.lines.append(Line(text, len(text) if self.in_link else self.link_chars, self.box))
        self.pieces.clear()
        self.link_chars = 0

    def describe(self, attributes: Attributes) -> tuple[str, int]:
        """An element's class and id, and the roles that its attributes suggest."""
        names = attributes.get("class") or ""
        if "id" in attributes:
            names = f"{names} {attributes['id'] or ''}"
        roles = 0
        if names:
            self.reading.names.append(names)
            roles = roles_of(names)
        if not _RARE_ATTRIBUTES.isdisjoint(attributes):
            roles |= self.rare_roles(attributes)
        return names, roles

    def rare_roles(self, attributes: Attributes) -> int:
        if item_type := attributes.get("itemtype"):
            self.reading.item_types.append(item_type.rpartition("/")[2])
        style = attributes.get("style") or ""
        if "hidden" in attributes or "display:none" in style or "display: none" in style:
            return HIDDEN
        return ATTRIBUTE_ROLES.get(attributes.get("itemprop") or attributes.get("role") or "", 0)

    def block(self, node: LexborNode, tag: str, depth: int) -> None:
        if self.pieces:
            self.end_line()
        attributes = node.attributes
        names, roles = self.describe(attributes) if attributes else ("", 0)
        roles |= TAG_ROLES.get(tag, 0)
        start = len(self.lines)
        if roles & HEADING:
            self.heading = start
            roles &= ~roles_of(attributes.get("id") or "")  # made from the heading's own words
        outer = self.box
        box = self.box = Box(tag, names, roles, outer, start)
        if tag == "pre":
            self.code(node)
        else:
            self.children(node, depth)
        if self.pieces:
            self.end_line()
        self.box = outer
        box.end = len(self.lines)
        if box.end > start:
            self.boxes.append(box)
            if roles & HEADING:
                self.reading.headings.append(box)
            if roles & _STAMPED and box.end - start <= _MAX_STAMP_LINES:
                self.stamp(tag, names, roles, attributes, self.text_since(start, 0), start)
        if tag == "body":
            self.reading.body_names = names

    def inline(self, node: LexborNode, tag: str, depth: int) -> None:
        attributes = node.attributes
        names, roles = self.describe(attributes) if attributes else ("", 0)
        roles |= TAG_ROLES.get(tag, 0)
        if not roles & (_STAMPED | HIDDEN):
            self.children(node, depth)
        elif roles & _STAMPED:
            line, piece = len(self.lines), len(self.pieces)
            self.children(node, depth)
            self.stamp(tag, names, roles, attributes, self.text_since(line, piece), line)

    def link(self, node: LexborNode, tag: str, depth: int) -> None:
        attributes = node.attributes
        href = attributes.get("href")
        names, roles = self.describe(attributes)
        if href is None or self.in_link:
            self.children(node, depth)
            return
        line, piece = len(self.lines), len(self.pieces)
        anchor = Anchor(href, "", attributes.get("rel") or "", self.box, line, self.heading, roles)
        self.anchors.append(anchor)
        if roles & HIDDEN:
            return
        self.in_link = True
        self.children(node, depth)
        self.in_link = False
        text = self.text_since(line, piece)
        self.link_chars += len(text)
        if not text:
            anchor.text = _label_of(node, attributes)
        elif len(self.lines) == line:
            anchor.text, anchor.end = text, line + 1
        else:
            anchor.text, anchor.end = text, len(self.lines) + bool(self.pieces)
            anchor.line = min(line + bool(piece), anchor.end - 1)  # a block inside it ended the line before
        if roles & _STAMPED or anchor.rel == "author":
            self.stamp(tag, names, roles if roles & _STAMPED else AUTHOR, attributes, text, line)

    def text_since(self, line: int, piece: int) -> str:
        """The text read since there were so many lines and pieces."""
        if len(self.lines) == line:
            return collapse("".join(self.pieces[piece:]))
        whole = [each.text for each in self.lines[line + bool(piece) : line + _MAX_STAMP_LINES]]
        return collapse(" ".join(whole + self.pieces))

    def stamp(self, tag: str, names: str, roles: int, attributes: Attributes, text: str, line: int) -> None:
        value = attributes.get("datetime") or attributes.get("content") or attributes.get("title") or ""
        if (text or value) and len(text) <= _MAX_STAMP_CHARS:
            stamps = self.reading.dates if roles & DATE else self.reading.authors
            stamps.append(Stamp(text, value, f"{tag} {names} {attributes.get('itemprop') or ''}", line))

    def code(self, node: LexborNode) -> None:
        """A <pre> is one line that keeps its white space. A highlighter's thousands of spans stay in C."""
        for inner in node.css("br, div, a[href], button, style, script"):
            if inner.tag == "a":
                href = inner.attributes["href"] or ""
                self.anchors.append(Anchor(href, collapse(inner.text()), "", self.box, len(self.lines), self.heading))
            elif inner.tag not in ("br", "div"):
                inner.decompose(recursive=False)
            elif inner.tag == "br" or (inner.prev is not None and inner.prev.tag == "div"):
                inner.insert_before("\n")
        if text := node.text().rstrip().lstrip("\n"):
            self.lines.append(Line(text, 0, self.box))

    def line_break(self, node: LexborNode, tag: str, depth: int) -> None:
        if self.pieces:
            self.end_line()

    def frame(self, node: LexborNode, tag: str, depth: int) -> None:
        """A frame, or an area of an image map."""
        attributes = node.attributes
        if href := attributes.get("src") or attributes.get("href"):
            label = attributes.get("title") or attributes.get("alt") or ""
            self.anchors.append(Anchor(href, collapse(label), "", self.box, len(self.lines), self.heading))

    def meta(self, node: LexborNode, tag: str, depth: int) -> None:
        attributes = node.attributes
        if not (content := attributes.get("content")):
            return
        meta = self.reading.meta
        for naming in ("name", "property", "itemprop", "http-equiv"):
            if name := attributes.get(naming):
                name = name.lower()
                if name not in meta:
                    meta[name] = content
                elif name in _REPEATED_META and len(meta[name]) < _MAX_STAMP_CHARS:
                    meta[name] += ", " + content

    def head_link(self, node: LexborNode, tag: str, depth: int) -> None:
        self.reading.head_links.append(node.attributes)

    def base(self, node: LexborNode, tag: str, depth: int) -> None:
        self.reading.base = self.reading.base or node.attributes.get("href") or ""

    def title(self, node: LexborNode, tag: str, depth: int) -> None:
        self.reading.head_title = self.reading.head_title or collapse(node.text())

    def script(self, node: LexborNode, tag: str, depth: int) -> None:
        attributes = node.attributes
        if source := attributes.get("src"):
            self.reading.scripts.append(source)
        elif attributes.get("type") == "application/ld+json":
            for item in read_json_ld(node.text()):
                self.reading.json_ld.append(item)
                self.reading.item_types += types_of(item)

    def field(self, node: LexborNode, tag: str, depth: int) -> None:
        attributes = node.attributes
        self.reading.inputs.append(f"{attributes.get('type') or tag} {attributes.get('name') or ''}")


def _label_of(link: LexborNode, attributes: Attributes) -> str:
    """What stands for the text of a link that shows only a picture."""
    label = attributes.get("aria-label") or attributes.get("title")
    if not label and (image := link.first_child) is not None:
        label = image.attributes.get("alt")
    return collapse(label) if label else ""


_RARE_ATTRIBUTES = frozenset({"role", "itemprop", "itemtype", "style", "hidden"})
_REPEATED_META = frozenset({"robots", "x-robots-tag", "generator", "blogtrawl"})
_HANDLERS: dict[str, Callable[[_Walker, LexborNode, str, int], None] | None] = {
    **dict.fromkeys(TABLES["elements"]["inline"].split(), _Walker.inline),
    **dict.fromkeys(TABLES["elements"]["skipped"].split()),
    "a": _Walker.link,
    "br": _Walker.line_break,
    "hr": _Walker.line_break,
    "frame": _Walker.frame,
    "area": _Walker.frame,
    "meta": _Walker.meta,
    "link": _Walker.head_link,
    "base": _Walker.base,
    "title": _Walker.title,
    "script": _Walker.script,
    "input": _Walker.field,
    "textarea": _Walker.field,
}
