"""The one pass over a page's tree.

This is the hottest loop of a crawl. Every access to a node makes Python objects, so each node is asked only
for what its kind needs, subtrees without readable text are never entered, and menus and code are read in C.
Caching the subtrees that a site repeats does not pay: their keys cost nearly as much as reading them.
"""

import re
from collections.abc import Callable

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser, LexborNode

from blogtrawl.models.reading.records import Anchor, Attributes, Box, Figure, Mark, Picture, Reading, Stamp
from blogtrawl.models.reading.roles import (
    ATTRIBUTE_ROLES,
    AUTHOR,
    CHROME,
    CODE,
    COLLAPSED,
    DATE,
    FOOTER,
    FORMULA,
    HEADING,
    HIDDEN,
    NAVIGATION,
    SIDE,
    TABLES,
    TAG_ROLES,
    TERM,
    VERBATIM,
    roles_of,
)
from blogtrawl.models.reading.tree.bulk import collapse, label_of, read_menu
from blogtrawl.models.reading.tree.code import read_code
from blogtrawl.models.reading.tree.declarations import READERS
from blogtrawl.models.reading.tree.lines import STAMP_LINES, LineWriter
from blogtrawl.models.reading.tree.spelling import is_named_after, spelled_picture, tex_of
from blogtrawl.storage.records import InlineKind

# A level takes up to three of Python's 1,000 frames, and up to five where the tree is flattened.
FLAT_FROM = 200  # levels
_KEPT_HEIGHT = 40  # below that, a subtree of up to so many levels keeps its shape

_STAMPED = DATE | AUTHOR | TERM
_AROUND = NAVIGATION | SIDE | FOOTER
_SPECIAL = _STAMPED | CHROME | HEADING | CODE | FORMULA | VERBATIM
_UNSEEN = HIDDEN | COLLAPSED
_MARKS: dict[str, InlineKind] = {tag: kind for kind, tags in TABLES["marks"].items() for tag in tags.split()}
_PERMALINK_SIGNS = frozenset({"#", "¶", "§", "🔗", "↩", "↩︎", "↩️", "↑", "^"})
_NONE: Attributes = {}
_KEEPS_BREAKS = re.compile(r"white-space: ?(?:pre|break-spaces)")
_RARE_ATTRIBUTES = frozenset({"role", "itemprop", "itemtype", "style", "hidden"})
_MAX_STAMP_CHARS = 200
_LONGEST_NOTICE = 500
_SHORTEST_QUESTION = 16  # on a button; shorter texts are commands
_LONGEST_LEAD_IN = len("Author:")  # past an author's name come a job title and a biography
_MAX_FALSE_MENUS = 20  # each costs a search of its subtree


class _Element(Struct, gc=False):
    """How to read the elements of one tag."""

    tag: str
    roles: int
    read: "Callable[[_Walker, LexborNode, _Element, int], object] | None"


def walk(root: LexborNode, reading: Reading) -> None:
    """Fill the reading's gathered fields from the tree."""
    reading.html_lang = root.attributes.get("lang") or root.attributes.get("xml:lang") or ""
    _Walker(reading).children(root.first_child, 0)
    for anchor in reading.anchors:
        if not anchor.end:
            _place_picture(anchor)


def _place_picture(anchor: Anchor) -> None:
    """A link without text belongs to the text of its own box, even when it comes after all of it."""
    box = anchor.box
    while box.end <= box.start and box.parent:
        box = box.parent
    anchor.line = anchor.end = max(0, min(anchor.line, box.end - 1))


def _tall_elements(top: LexborNode) -> set[int]:
    heights: dict[int, int] = {}
    for node in reversed(list(top.traverse())):
        if (parent := node.parent) is not None:
            heights[parent.mem_id] = max(heights.get(parent.mem_id, 0), heights.get(node.mem_id, 0) + 1)
    return {element for element, height in heights.items() if height > _KEPT_HEIGHT}


class _Walker(LineWriter):
    def __init__(self, reading: Reading) -> None:
        super().__init__(reading.lines)
        self.reading = reading
        self.is_around = False  # inside navigation, a side column or a footer
        self.heading = -1
        self.false_menus = 0
        self.tall: set[int] = set()
        self.lifted: list[LexborNode | None] = []  # each is still to be read, with the nodes after it

    def children(self, node: LexborNode | None, depth: int) -> None:
        """Read a node and those after it."""
        if depth >= FLAT_FROM:
            self.deep_children(node, depth)
            return
        depth += 1
        while node is not None:
            text = node.text_content
            if text is None:
                element = _ELEMENTS.get(node.tag_id) or _element(node.tag or "")
                self.reading.tags.append(element.tag)
                read = element.read
                if read is not None:
                    read(self, node, element, depth)
            elif self.pieces or not text.isspace():
                self.pieces.append(text)
            node = node.next

    def deep_children(self, node: LexborNode | None, depth: int) -> None:
        """As in a browser, what is too deep comes after its parent and not inside it. The text keeps its order."""
        if depth > FLAT_FROM:
            while node is not None and node.mem_id not in self.tall:
                self.read_alone(node, depth + 1)
                node = node.next
            self.lifted.append(node)
        elif node is not None:
            self.tall, self.lifted = _tall_elements(node.parent or node), [node]
            while self.lifted:
                if (node := self.lifted.pop()) is not None:
                    self.lifted.append(node.next)
                    self.read_alone(node, depth + 1)

    def read_alone(self, node: LexborNode, depth: int) -> None:
        """One turn of the loop in `children`, which cannot afford the call."""
        if (text := node.text_content) is not None:
            self.pieces.append(text)
            return
        element = _ELEMENTS.get(node.tag_id) or _element(node.tag or "")
        self.reading.tags.append(element.tag)
        if element.read is not None:
            element.read(self, node, element, depth)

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
            return COLLAPSED
        roles = VERBATIM if "white-space" in style and _KEEPS_BREAKS.search(style) else 0
        return roles | ATTRIBUTE_ROLES.get(attributes.get("itemprop") or attributes.get("role") or "", 0)

    def block(self, node: LexborNode, element: _Element, depth: int) -> Box:
        if self.pieces:
            self.end_line()
        self.follows_break = False
        attributes = node.attributes
        names, roles = self.describe(attributes) if attributes else ("", 0)
        roles |= element.roles
        start = len(self.lines)
        outer, was_around = self.box, self.is_around
        box = self.box = Box(element.tag, names, roles, outer, start, attributes)
        is_special = roles and roles & _SPECIAL
        if not ((is_special or (was_around and box.tag == "ul")) and self.enter(node, box, depth)):
            self.children(node.first_child, depth)
        if self.pieces:
            self.end_line()
        self.follows_break = False
        self.box, self.is_around = outer, was_around
        box.end = end = len(self.lines)
        if end > start:
            self.reading.boxes.append(box)
            if is_special:
                self.leave(box)
        return box

    def item(self, node: LexborNode, element: _Element, depth: int) -> None:
        """A list's item or a table's cell, which counts even when it is empty."""
        box, outer = self.block(node, element, depth), self.box
        box.place = outer.count
        if box.tag == "li":
            outer.count += 1
        else:
            outer.count += box.span("colspan")
            self.reading.has_tables = True

    def unknown(self, node: LexborNode, element: _Element, depth: int) -> None:
        """Word's <o:p> and editors' own tags stand amid text, and a framework's components around it."""
        if self.pieces or self.box.tag == "p" or ":" in element.tag:
            self.inline(node, element, depth)
        else:
            self.block(node, element, depth)

    def enter(self, node: LexborNode, box: Box, depth: int) -> bool:
        """Note what a block's roles call for. True if that has read all of it."""
        if box.roles & HEADING:
            self.heading = box.start
            if name := box.attributes.get("id"):  # made from the heading's own words
                box.roles = box.roles & ~roles_of(name) | roles_of(box.attributes.get("class") or "")
            return False
        if box.roles & (CODE | FORMULA | VERBATIM) and self.read_exactly(node, box.roles, depth):
            return True
        may_be_menu = box.tag == "nav" or (box.tag == "ul" and (self.is_around or box.roles & _AROUND))
        if may_be_menu and self.false_menus < _MAX_FALSE_MENUS:
            if read_menu(node, box, self.heading, self.reading):
                return True
            self.false_menus += 1
        if box.roles & _AROUND and box.tag != "body":
            self.is_around = True
        return False

    def read_exactly(self, node: LexborNode, roles: int, depth: int) -> bool:
        """Code, a formula, or text whose style keeps its line breaks. False, with nothing read, if it is none."""
        if roles & CODE:
            read_code(node, self.box, self.heading, self.reading)
        elif roles & FORMULA:
            return self.add_formula(tex_of(node))
        elif "\n" not in node.text(deep=node.tag == "code").strip():
            return False
        elif node.tag == "code":
            self.block(node, _element("pre"), depth)
        else:
            for child in node.iter(include_text=True):
                if (text := child.text_content) is None:
                    self.read_alone(child, depth + 1)
                else:
                    self.add_lines(text)
        return True

    def leave(self, box: Box) -> None:
        attributes = box.attributes
        if box.roles & HEADING:
            self.reading.headings.append(box)
        elif box.roles & CHROME and "id" in attributes and is_named_after(box, self.lines[box.start]):
            box.roles = roles_of(attributes.get("class") or "")
        if box.roles & _STAMPED and box.end - box.start <= STAMP_LINES:
            is_name_alone = not box.roles & DATE and len(self.lines[box.start].text) > _LONGEST_LEAD_IN
            text = self.lines[box.start].text if is_name_alone else self.text_since(box.start, 0)
            self.stamp(f"{box.tag} {box.names}", box.roles, attributes, text, box.start)

    def inline(self, node: LexborNode, element: _Element, depth: int) -> None:
        attributes = node.attributes
        names, roles = self.describe(attributes) if attributes else ("", 0)
        roles |= element.roles
        if roles & _UNSEEN:
            roles &= ~TERM
        if roles & SIDE and self.pieces:  # a note in the margin
            self.pieces.append(" ")
        if not roles & (_STAMPED | _UNSEEN):
            if not (roles & (FORMULA | VERBATIM) and self.read_exactly(node, roles, depth)):
                self.children(node.first_child, depth)
        elif roles & _STAMPED:
            line, piece = len(self.lines), len(self.pieces)
            self.children(node.first_child, depth)
            self.stamp(f"{element.tag} {names}", roles, attributes, self.text_since(line, piece), line)

    def marked(self, node: LexborNode, element: _Element, depth: int) -> None:
        is_new = self.open_mark(_MARKS[element.tag], _NONE)
        self.inline(node, element, depth)
        if is_new:
            self.close_mark()

    def link(self, node: LexborNode, element: _Element, depth: int) -> None:
        attributes = node.attributes
        href = attributes.get("href")
        if href is None or self.in_link:
            self.children(node.first_child, depth)
            return
        names, roles = self.describe(attributes) if len(attributes) > 1 else ("", 0)
        line, piece = len(self.lines), len(self.pieces)
        anchor = Anchor(href, "", attributes.get("rel") or "", self.box, line, self.heading, roles)
        self.reading.anchors.append(anchor)
        if roles & _UNSEEN or (href[:1] == "#" and self.box.roles & HEADING and "aria-hidden" in attributes):
            return
        child = node.first_child
        text = child.text_content if child is not None and child.next is None else None
        if text is not None:  # as in most links
            if text in _PERMALINK_SIGNS and href[:1] == "#":
                return
            self.marks.append(Mark("link", piece, piece + 1, attributes))
            self.pieces.append(text)
            text = collapse(text)
        else:
            self.in_link = self.open_mark("link", attributes)
            self.children(child, depth)
            self.close_mark()
            self.in_link = False
            text = self.text_since(line, piece)
            if text in _PERMALINK_SIGNS and href[:1] == "#" and len(self.lines) == line:
                self.pieces[piece:] = [""] * (len(self.pieces) - piece)
        self.link_chars += len(text)
        if not text:
            anchor.text = label_of(node, attributes)
        elif len(self.lines) == line:
            anchor.text, anchor.end = text, line + 1
        else:
            anchor.text, anchor.end = text, len(self.lines) + bool(self.pieces)
            anchor.line = min(line + bool(piece), anchor.end - 1)  # a block inside it ended the line before
        if roles & (DATE | AUTHOR) or anchor.rel == "author":
            self.stamp(f"a {names}", roles | AUTHOR, attributes, text, line)

    def stamp(self, names: str, roles: int, attributes: Attributes, text: str, line: int) -> None:
        value = attributes.get("datetime") or attributes.get("content") or attributes.get("title") or ""
        if (text or value) and len(text) <= _MAX_STAMP_CHARS:
            stamps = self.reading.authors if roles & AUTHOR else self.reading.terms
            if roles & DATE:
                stamps = self.reading.dates
            stamps.append(Stamp(text, value, f"{names} {attributes.get('itemprop') or ''}", line))

    def without_scripts(self, node: LexborNode, element: _Element, depth: int) -> None:
        """Most <noscript>s hold a picture or a notice, but some pages show their text nowhere else."""
        if len(node.text_lexbor()) > _LONGEST_NOTICE:
            self.block(node, element, depth)

    def line_break(self, node: LexborNode, element: _Element, depth: int) -> None:
        self.break_line()

    def rule(self, node: LexborNode, element: _Element, depth: int) -> None:
        self.end_line()
        self.reading.figures.append(Figure(len(self.lines), self.box, None))

    def picture(self, node: LexborNode, element: _Element, depth: int) -> None:
        attributes = node.attributes
        kind = spelled_picture(attributes)
        if kind == "emoji":
            self.pieces.append(attributes["alt"] or "")
        elif not (kind == "formula" and self.add_formula(attributes["alt"])):
            picture = Picture(attributes, self.box, self.reading.anchors[-1].href if self.in_link else None)
            self.reading.pictures.append(picture)
            if self.has_text():
                self.marks.append(Mark("image", len(self.pieces), len(self.pieces), attributes))
            else:
                self.reading.figures.append(Figure(len(self.lines), self.box, picture))

    def button(self, node: LexborNode, element: _Element, depth: int) -> None:
        """One that opens a panel may be that panel's heading."""
        opens_panel = not self.is_around and "aria-controls" in node.attributes
        if (opens_panel and len(node.text(strip=True)) >= _SHORTEST_QUESTION) or (
            self.box.roles & HEADING and not self.pieces
        ):
            self.children(node.first_child, depth)

    def script(self, node: LexborNode, element: _Element, depth: int) -> None:
        if node.attrs.get("type") in ("math/tex", "math/tex; mode=display"):
            self.add_formula(tex_of(node))
        else:
            self.declaration(node, element, depth)

    def frame(self, node: LexborNode, element: _Element, depth: int) -> None:
        """A frame, or an area of an image map."""
        attributes = node.attributes
        if href := attributes.get("src") or attributes.get("href"):
            label = collapse(attributes.get("title") or attributes.get("alt") or "")
            self.reading.anchors.append(Anchor(href, label, "", self.box, len(self.lines), self.heading))

    def declaration(self, node: LexborNode, element: _Element, depth: int) -> None:
        READERS[element.tag](node, self.reading)


_METHODS: dict[str, Callable[[_Walker, LexborNode, _Element, int], object] | None] = {
    **dict.fromkeys(TABLES["elements"]["blocks"].split(), _Walker.block),
    **dict.fromkeys(TABLES["elements"]["inline"].split(), _Walker.inline),
    **dict.fromkeys(TABLES["elements"]["skipped"].split()),
    **dict.fromkeys(READERS, _Walker.declaration),
    **dict.fromkeys(_MARKS, _Walker.marked),
    **dict.fromkeys(("li", "td", "th"), _Walker.item),
    "a": _Walker.link,
    "button": _Walker.button,
    "script": _Walker.script,
    "noscript": _Walker.without_scripts,
    "img": _Walker.picture,
    "br": _Walker.line_break,
    "hr": _Walker.rule,
    "frame": _Walker.frame,
    "area": _Walker.frame,
}


def _element(tag: str) -> _Element:
    return _Element(tag, TAG_ROLES.get(tag, 0), _METHODS.get(tag, _Walker.unknown) if tag != "-comment" else None)


def _elements_by_id() -> dict[int, _Element]:
    """Asking a node for its tag's number is cheaper than for its name. Only standard tags have a fixed number."""
    parser = LexborHTMLParser("")
    ids = {tag: parser.create_node(tag).tag_id for tag in _METHODS}
    return {number: _element(tag) for tag, number in ids.items() if number < 1000}


_ELEMENTS = _elements_by_id()
