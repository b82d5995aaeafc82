"""Subtrees with many elements and a simple meaning, read with a few calls into the parser's C code."""

from selectolax.lexbor import LexborNode

from blogtrawl.models.reading.records import Anchor, Box, Line, Reading

_FEWEST_MENU_LINKS = 5
_CHARS_BESIDE_A_LINK = 6  # a count or an arrow, but not a date


def collapse(text: str) -> str:
    """The text with single spaces only. Most text needs no splitting, which costs more than finding that out."""
    text = text.strip()
    if "\n" in text or "  " in text or "\t" in text or "\xa0" in text or "\r" in text:
        return " ".join(text.split())
    return text


def label_of(link: LexborNode, attributes: dict[str, str | None]) -> str:
    """What stands for the text of a link that shows only a picture."""
    label = attributes.get("aria-label") or attributes.get("title")
    if not label and (image := link.first_child) is not None:
        label = image.attributes.get("alt")
    return collapse(label) if label else ""


def read_menu(node: LexborNode, box: Box, heading: int, reading: Reading) -> bool:
    """Read a menu as one line for each link. False, with nothing read, if it holds more than links."""
    links = node.css("a[href]")
    if len(links) < _FEWEST_MENU_LINKS:
        return False
    texts = [link.text(separator=" ", strip=True) for link in links]
    in_links = sum(map(len, texts))
    allowed = in_links // 2 if box.tag == "nav" else _CHARS_BESIDE_A_LINK * len(links)
    if len(node.text(strip=True)) - in_links > allowed or node.css_first("time") is not None:
        return False
    lines, anchors = reading.lines, reading.anchors
    for link, text in zip(links, map(collapse, texts), strict=True):
        attributes = link.attributes
        at = len(lines)
        anchor = Anchor(attributes["href"] or "", text, attributes.get("rel") or "", box, at, heading)
        anchors.append(anchor)
        if text:
            anchor.end = at + 1
            lines.append(Line(text, len(text), box))
        else:
            anchor.text = label_of(link, attributes)
    return True
