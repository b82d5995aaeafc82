"""Reading one entry of an index page: its address, title, text, and whether that is all of the text."""

import re
from bisect import bisect_left
from functools import cached_property
from urllib.parse import quote

from blogtrawl.models.reading.addresses import as_folder, is_month, is_term
from blogtrawl.models.reading.blocks.building import blocks_of, text_of
from blogtrawl.models.reading.content.furniture import Furniture
from blogtrawl.models.reading.content.titles import MAX_TITLE_CHARS, without_date
from blogtrawl.models.reading.entries.dating import Dater
from blogtrawl.models.reading.entries.runs import Head, is_titled, sign_off_in, sign_off_of
from blogtrawl.models.reading.fields.authors import listed_authors
from blogtrawl.models.reading.fields.names import joined_names
from blogtrawl.models.reading.fields.tags import listed_tags
from blogtrawl.models.reading.phrases import is_invitation
from blogtrawl.models.reading.records import Anchor, Box, Reading, Stamp
from blogtrawl.models.reading.roles import AUTHOR, BODY, DATE, MORE, TEASER, TITLE
from blogtrawl.models.urls.normalise import looks_like_file
from blogtrawl.storage.records import Entry

_CUT_OFF = ("...", "…", "[...]", "[…]", "(...)", "(…)", "»", "→", "more]")
_TO_THE_REST = re.compile(r"#more(?:-?\d+)?$")
_ENOUGH_VOTES = 3
_LONGEST_TEASER = 700
_LABEL = 40  # characters
_MAX_LINKS_TRIED = 6  # at each end of an entry
_BYLINE_LINES = 2  # likewise


class EntryReader:
    """Reads the entries of one page. Its indexes are built on first use, since most pages list nothing."""

    def __init__(self, reading: Reading, dater: Dater) -> None:
        self.reading = reading
        self.dater = dater
        self.folder = as_folder(reading.url)
        self.hosts = {_host(url) for url in (reading.url, reading.canonical) if url}

    @cached_property
    def _anchors(self) -> list[Anchor]:
        return sorted(self.reading.anchors, key=_line_of)

    @cached_property
    def _authors(self) -> list[Stamp]:
        return sorted(self.reading.authors, key=_line_of)

    @cached_property
    def _bodies(self) -> dict[int, Box]:
        return {box.start: box for box in self.reading.boxes if box.roles & (BODY | TEASER)}

    def anchors_in(self, start: int, end: int) -> list[Anchor]:
        anchors = self._anchors
        return anchors[bisect_left(anchors, start, key=_line_of) : bisect_left(anchors, end, key=_line_of)]

    def is_on_site(self, url: str) -> bool:
        return _host(url) in self.hosts

    def address(self, head: Head) -> str | None:
        """Where the entry's title leads, or else its permalink."""
        return self._target(head.anchor.href) if head.anchor else self._permalink(head)

    def _target(self, href: str) -> str | None:
        """Never this page, one above it or an archive, unless a fragment names the entry's place there."""
        url = self.reading.resolve(href)
        if url is None or is_term(url) or looks_like_file(url):
            return None
        if not self.folder.startswith(as_folder(url)) and not is_month(url):
            return url
        fragment = href.partition("#")[2].strip()
        return f"{url}#{quote(fragment, safe='%')}" if any(map(str.isdigit, fragment)) else None

    def _permalink(self, head: Head) -> str | None:
        """The link that says so, or is a date, a picture or "read more", or is given most often."""
        anchors = self.anchors_in(head.start, head.end)
        if len(anchors) > 2 * _MAX_LINKS_TRIED:
            anchors = anchors[:_MAX_LINKS_TRIED] + anchors[-_MAX_LINKS_TRIED:]
        votes: dict[str, int] = {}
        for anchor in anchors:
            if anchor.href[:1] != "#" and "tag" not in anchor.rel and not anchor.roles & AUTHOR:
                votes[anchor.href] = votes.get(anchor.href, 0) + self._vote(anchor)
        for href in sorted(votes, key=lambda href: -votes[href]):
            url = self._target(href) if votes[href] >= _ENOUGH_VOTES else None
            if url and self.is_on_site(url):
                return url
        return None

    def _vote(self, anchor: Anchor) -> int:
        if sign_off_of(anchor) in ("time", "permalink"):
            return 10
        if "bookmark" in anchor.rel or anchor.roles & (MORE | DATE) or is_invitation(anchor.text):
            return 8
        if anchor.box.roles & (MORE | DATE) or self.dater.is_only_date(anchor.text):
            return 6
        return _ENOUGH_VOTES if anchor.end == anchor.line or "#" in anchor.href or len(anchor.text) < 3 else 1

    def entry(self, head: Head, url: str | None, date: str | None) -> Entry:
        title = self._title(head, url)
        if head.end - head.start == 1 and head.after > head.line:
            return Entry(url, title, date, "", complete=False)
        body = next((self._bodies[at] for at in range(head.after, head.end) if at in self._bodies), None)
        start, end = (body.start, min(body.end, head.end)) if body and body.roles & BODY else (head.after, head.end)
        if end - start > 1 and self._is_signed(end - 1):
            end -= 1
        kept, box = self._text_lines(start, end)
        text = text_of(self.reading, kept, box) if kept else ""
        if invitation := self._invitation(head, url):
            text = text.removesuffix(invitation.text).rstrip()
        is_teaser = not text or invitation or text.endswith(_CUT_OFF) or (body and body.roles & TEASER)
        blocks = [] if is_teaser else blocks_of(self.reading, kept, box)
        entry = Entry(url, title, date, text, not is_teaser, blocks=blocks)
        self._credit(entry, head)
        return entry

    def _credit(self, entry: Entry, head: Head) -> None:
        """Set its authors and tags."""
        anchors = self.anchors_in(head.start, head.end)
        first, last = (bisect_left(self._authors, line, key=_line_of) for line in (head.start, head.end))
        under_title = self.reading.lines[head.after : head.end]
        ends = [line.text for line in under_title[:_BYLINE_LINES] + under_title[-_BYLINE_LINES:]]
        entry.authors = listed_authors(self._authors[first:last], anchors, ends)
        entry.author = joined_names(entry.authors)
        entry.tags = listed_tags(self.reading, anchors)

    def _text_lines(self, start: int, end: int) -> tuple[list[int], Box | None]:
        lines = self.reading.lines
        if start >= end:
            return [], None
        around = [box for box in lines[start].box.outwards() if box.end >= end or box.parent is None]
        box = next((box for box in around[:3] if box.roles & BODY), around[0])
        kept = Furniture(self.reading, box, range(start, end)).taken_off(start, end)
        return [at for at in kept if not self.dater.is_byline(lines[at].text)], box

    def _is_signed(self, line: int) -> bool:
        text = self.reading.lines[line].text
        return len(text) < 3 * _LABEL and any(_signs_off(anchor, text) for anchor in self.anchors_in(line, line + 1))

    def _title(self, head: Head, url: str | None) -> str | None:
        lines = self.reading.lines
        if head.after == head.line:
            title = self._opening_link(head, url)
        elif head.anchor is None:
            title = " ".join(line.text for line in lines[head.line : head.after])
        elif head.anchor.end - head.anchor.line > 1:
            texts = [line.text for line in lines[head.line : head.after]]
            title = next((text for text in texts if len(text) > 12 and not self.dater.is_byline(text)), texts[0])
        else:
            title = head.anchor.text
            if not is_titled(head) and head.end - head.start == 1 and len(lines[head.line].text) == len(title):
                title = self.dater.after_opening_date(title)
        return without_date(title, self.dater.stamps.get(head.line, ()))[:MAX_TITLE_CHARS] or None

    def _opening_link(self, head: Head, url: str | None) -> str:
        """With no heading, an entry may open with a link to its own page, or one that is named as a title."""
        text = self.reading.lines[head.line].text
        for anchor in self.anchors_in(head.line, head.line + 1)[:1]:
            if anchor.text == text and (anchor.roles & TITLE or self._target(anchor.href) == url):
                return "" if self.dater.is_only_date(text) else text
        return ""

    def _invitation(self, head: Head, url: str | None) -> Anchor | None:
        """A link at the entry's end that leads on to the rest."""
        anchors = self.anchors_in(head.after, head.end)
        cuts = [each for each in anchors if _TO_THE_REST.search(each.href) and self.reading.resolve(each.href) == url]
        for anchor in cuts or anchors[-2 * _MAX_LINKS_TRIED :]:  # any number of tags may follow a cut
            is_alone = anchor.box.end - anchor.box.start == 1 and not anchor.box.roles & BODY
            if anchor.roles & MORE or (is_alone and anchor.box.roles & MORE) or _TO_THE_REST.search(anchor.href):
                return anchor
            if anchor.text.endswith(_CUT_OFF) or is_invitation(anchor.text):
                target = self.reading.resolve(anchor.href)
                if target == url and "#comment" not in anchor.href:
                    return anchor
        return None


def mark_summaries(entries: list[Entry]) -> None:
    """Where nearly every entry has a page of its own and one short paragraph here, these are summaries."""
    short = [entry for entry in entries if entry.url and entry.title and _is_summary(entry.text)]
    if len(short) >= 0.8 * len(entries):
        for entry in short:
            entry.complete, entry.blocks = False, []


def _is_summary(text: str) -> bool:
    return len(text) < _LONGEST_TEASER and sum(len(part) > _LABEL for part in text.split("\n\n")) < 2


def _line_of(mark: Anchor | Stamp) -> int:
    return mark.line


def _host(url: str) -> str:
    return url.partition("//")[2].partition("/")[0].removeprefix("www.")


def _signs_off(anchor: Anchor, line: str) -> bool:
    """After a word, a link to the comments may be part of the author's last sentence."""
    if not anchor.text:
        return False
    follows_a_word = line.rpartition(anchor.text)[0].rstrip()[-1:].isalpha()
    return bool(sign_off_in(anchor.text) if follows_a_word else sign_off_of(anchor))
