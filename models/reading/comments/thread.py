"""Reading a page's comments: the steps in order."""

import re

from blogtrawl.models.reading.comments.area import Area, claimed_count, count_held_back, signs_of_comments
from blogtrawl.models.reading.comments.parts import CommentParts, names_a_post
from blogtrawl.models.reading.comments.signatures import signature_at
from blogtrawl.models.reading.comments.units import Unit, find_units
from blogtrawl.models.reading.comments.words import in_text
from blogtrawl.models.reading.records import Reading
from blogtrawl.models.text.dates import order_shown
from blogtrawl.models.text.language import detect_language
from blogtrawl.models.urls.normalise import fold
from blogtrawl.storage.records import Comment

_MOSTLY = 0.8
_EXCERPT = re.compile(r"\[(?:…|\.\.\.)\].*\[(?:…|\.\.\.)\]", re.DOTALL)  # all that may mark a pingback


def read_comments(reading: Reading) -> None:
    """Fill the content's `comments` and `comments_claimed`, and keep the comments out of the main text."""
    boxes, headings = signs_of_comments(reading)
    thread: dict[Unit, Comment] = {}
    if headings or any(box.end - box.start > 1 for box in boxes):
        thread = _read_thread(Area(reading, boxes, headings))
    taken = {index for unit in thread for index in unit.lines}
    reading.content.comments = list(thread.values())
    reading.content.comments_claimed = claimed_count(reading, headings + boxes, taken)
    if thread and not reading.content.comments_claimed and (more := count_held_back(reading, max(taken))):
        reading.content.comments_claimed = len(thread) + more
    if sum(bool(comment.author and comment.published) for comment in thread.values()) > 1:
        first = min(taken)
        _take_off_post(reading, max([box.start for box in headings if box.start < first], default=first), max(taken))


def finished(comment: Comment, lang: str | None) -> Comment | None:
    """What holds for a comment from any source. None for the notice that one was removed."""
    text = " ".join([block.text for block in comment.blocks])
    if in_text(r"<removed>\.?").fullmatch(text):
        return None
    if comment.author and in_text("<anonymous>").fullmatch(comment.author):
        comment.author = comment.author_url = None
    comment.is_pingback |= _EXCERPT.fullmatch(text) is not None
    comment.lang = detect_language(text, lang)
    return comment


def _read_thread(area: Area) -> dict[Unit, Comment]:
    signatures = {index: found for index in area.lines if (found := signature_at(area, index))}
    parts = {unit: CommentParts(area, unit, signatures) for unit in find_units(area, signatures)}
    if not parts or _are_from_many_posts(area.reading, list(parts.values())):
        return {}
    order = order_shown(each.date for each in signatures.values() if each.date)
    lang = area.reading.content.lang
    read = _credible({unit: each.comment(order) for unit, each in parts.items()}, parts)
    thread = {unit: comment for unit, comment in read.items() if finished(comment, lang)}
    if len(thread) == 1 and not any(_stands_alone(each, parts[unit]) for unit, each in thread.items()):
        return {}
    places = {unit: place for place, unit in enumerate(thread)}
    for unit, comment in thread.items():
        comment.parent = places.get(unit.parent) if unit.parent and not comment.reply_to else None
    return thread


def _take_off_post(reading: Reading, first: int, last: int) -> None:
    """Older themes give comments no box of their own, so they may have passed for the end of the post."""
    body = reading.main_lines
    if body and body[0] < first < body[-1]:
        reading.main_lines = [index for index in body if index < first]
        reading.places[first : last + 1] = ["comments"] * (last + 1 - first)


def _credible(read: dict[Unit, Comment], parts: dict[Unit, CommentParts]) -> dict[Unit, Comment]:
    """A comment has three of four: a text, a writer, a signature, and a number or else markup that names its parts.

    Among such, a signed text is one too.
    """
    signed = {unit for unit in read if parts[unit].signature}
    sure = {
        unit
        for unit, each in read.items()
        if sum(map(bool, (each.blocks, each.author, unit in signed, each.number or parts[unit].is_marked_up))) >= 3
    }
    if len(signed & sure) >= _MOSTLY * len(read):
        sure = {unit for unit in signed if unit in sure or read[unit].blocks}
    return {unit: each for unit, each in read.items() if unit in sure or (each.is_pingback and each.blocks)}


def _stands_alone(comment: Comment, parts: CommentParts) -> bool:
    """One with nothing like it beside it must be surer."""
    is_signed = parts.has_writer or (parts.signature and comment.author)
    return bool(comment.published or comment.is_pingback or (comment.number and is_signed))


def _are_from_many_posts(reading: Reading, parts: list[CommentParts]) -> bool:
    """As in a list of other posts, or of recent comments, where a title or a name links to each on its own post."""
    if sum(each.is_teaser() for each in parts) >= _MOSTLY * len(parts):
        return True
    hrefs = {link.href for each in parts for link in each.anchors if names_a_post(link)}
    others = {fold(url) for href in hrefs if (url := reading.resolve(href))} - {fold(reading.url)}
    return len(others) > any(each.signature for each in parts)  # one may be this post's former address
