"""From the marks of a line, which count its pieces as written, to inlines, which count the characters of its text."""

from blogtrawl.models.reading.pictures import source_of
from blogtrawl.models.reading.records import Attributes, Line, Reading
from blogtrawl.storage.records import Inline

_MAX_LABEL_CHARS = 1000


def inlines_of(line: Line, shift: int, reading: Reading) -> list[Inline]:
    """`shift` is where the line begins in its block. A link within the page keeps its "#name", for footnotes."""
    assert line.marks and line.pieces
    text, offsets, inlines = line.text, _offsets(line.pieces, len(line.text)), []
    for mark in line.marks:
        start, end = offsets[mark.start], offsets[mark.end]
        if mark.kind == "image":
            if image := image_of(mark.attributes, shift + start, reading):
                inlines.append(image)
            continue
        start += text[start : start + 1] == " "
        end -= text[end - 1 : end] == " "
        if start >= end:
            continue
        if mark.kind != "link":
            inlines.append(Inline(mark.kind, shift + start, shift + end))
        elif target := target_of(mark.attributes["href"], reading):
            inlines.append(Inline("link", shift + start, shift + end, target))
    return inlines


def target_of(href: str | None, reading: Reading) -> str | None:
    if not href or href.startswith(("#", "mailto:")):
        return href
    url, name = reading.resolve(href), href.strip().partition("#")[2]
    if not (url and name):
        return url
    return f"#{name}" if url == reading.url else f"{url}#{name}"


def image_of(attributes: Attributes, at: int, reading: Reading) -> Inline | None:
    """None for a counter's pixel, and for a picture that has no address."""
    source = source_of(attributes)
    if source and source == attributes.get("srcset"):
        source = next(iter(source.split()), "").rstrip(",")
    url = reading.resolve(source) if attributes.get("width") not in ("0", "1") else None
    return (
        Inline("image", at, at, url, " ".join((attributes.get("alt") or "")[:_MAX_LABEL_CHARS].split()))
        if url
        else None
    )


def _offsets(pieces: list[str], length: int) -> list[int]:
    """Where each piece begins once white space is collapsed, and where the last ends."""
    offsets, at = [0], 0
    if sum(map(len, pieces)) == length:  # as in most paragraphs, there was none to collapse
        for piece in pieces:
            at += len(piece)
            offsets.append(at)
        return offsets
    after_space = True
    for piece in pieces:
        if piece:
            words = " ".join(piece.split())
            at += (piece[0].isspace() and not after_space) + len(words)
            after_space = piece[-1].isspace()
            at += after_space and bool(words)
        offsets.append(min(at, length))
    return offsets
