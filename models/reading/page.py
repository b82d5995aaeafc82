"""Reading a page: the steps in order."""

from selectolax.lexbor import LexborNode

from blogtrawl.models.reading.blocks.building import text_of
from blogtrawl.models.reading.blocks.plain import plain_text
from blogtrawl.models.reading.comments.thread import read_comments
from blogtrawl.models.reading.content.body import find_body, leave_out_teasers, take_entries_as_text
from blogtrawl.models.reading.content.layout import hide_recent_comments, place_lines
from blogtrawl.models.reading.content.metadata import canonical_of, feed_links, platform_used, refresh_of
from blogtrawl.models.reading.content.outline import outline_of
from blogtrawl.models.reading.content.titles import read_titles
from blogtrawl.models.reading.entries.listing import find_listing
from blogtrawl.models.reading.fields.clues import find_clues, plain_values
from blogtrawl.models.reading.fields.names import joined_names
from blogtrawl.models.reading.records import Reading
from blogtrawl.models.reading.tree.parsing import decode, parse
from blogtrawl.models.reading.tree.walk import walk
from blogtrawl.models.reading.wholeness.embedded import (
    LONGEST_STAND_IN,
    is_shell,
    keep_only_embedded,
    with_embedded_post,
)
from blogtrawl.models.reading.wholeness.gates import asks_for_password, screen_listed, take_off_gate
from blogtrawl.models.reading.wholeness.parts import find_frame, forget_parts, take_off_pager
from blogtrawl.models.steps import Steps, finish
from blogtrawl.models.text.language import detect_language
from blogtrawl.storage.records import Document, Fate, Refused

__all__ = ["Reading", "read_page", "reading_steps"]

MAX_LINKS = 20_000

_ENOUGH_PROSE = 60  # characters


def read_page(document: Document) -> Reading:
    """Everything that the page shows and says of itself. Raises `Refused` past a limit."""
    return finish(reading_steps(document))


def reading_steps(document: Document) -> Steps[Reading]:
    root = parse(decode(document))
    yield
    reading = yield from _read(document, root)
    content = reading.content
    if len(content.text) > LONGEST_STAND_IN or content.listed or not content.complete or asks_for_password(reading):
        return reading
    if filled := with_embedded_post(reading, root):
        again = finish(_read(document, parse(filled), is_filled=True))
        if len(again.content.text) > len(content.text):
            return again
    content.part = content.part or find_frame(reading, root)
    if is_shell(reading):
        reading.is_shell, content.text, content.blocks = True, "", []
    return reading


def _read(document: Document, root: LexborNode, is_filled: bool = False) -> Steps[Reading]:
    reading = Reading(document.url, document)
    walk(root, reading)
    if len(reading.anchors) > MAX_LINKS:
        raise Refused(Fate.TOO_LARGE, f"the page has more than {MAX_LINKS:,} links")
    declared_base, reading.base = reading.base, reading.url
    reading.base = reading.resolve(declared_base) or reading.url
    reading.visible = "\n".join([line.text.lower() for line in reading.lines])
    reading.canonical = canonical_of(reading)
    reading.refresh = refresh_of(reading)
    yield
    read_titles(reading)
    yield
    reading.places = place_lines(reading)
    hide_recent_comments(reading)
    find_body(reading)
    if is_filled:
        keep_only_embedded(reading)
    yield
    take_off_pager(reading)
    take_off_gate(reading)
    yield
    yield from _fill_content(reading)
    return reading


def _fill_content(reading: Reading) -> Steps[None]:
    content = reading.content
    content.lang = detect_language(_language_sample(reading), reading.html_lang)
    yield
    read_comments(reading)
    yield
    listing = find_listing(reading, content.lang)
    if listing and listing.are_other_posts:
        leave_out_teasers(reading, listing.start, listing.end)
    yield
    content.clues = find_clues(reading)
    yield
    content.blocks = outline_of(reading)
    if listing:
        content.listed = listing.entries
        forget_parts(reading)
        screen_listed(content.listed)
        take_entries_as_text(reading, listing.start, listing.end)
        content.text = text_of(reading, reading.main_lines, reading.main)
    else:
        content.text = plain_text(content.blocks)
        content.published = next(iter(plain_values(content.clues, "published")), None)
        content.tags = plain_values(content.clues, "tags")
    content.authors = plain_values(content.clues, "authors")
    content.author = joined_names(content.authors)
    content.feed = next(feed_links(reading), None)
    content.platform = platform_used(reading)


def _language_sample(reading: Reading) -> str:
    """The title and the prose, since code reads as English. A page with little of them speaks as a whole."""
    lines = [reading.lines[index] for index in reading.main_lines]
    sample = " ".join([reading.content.title or "", *[line.text for line in lines if line.box.tag != "pre"]])
    return sample if len(sample) > _ENOUGH_PROSE else reading.visible
