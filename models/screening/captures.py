"""Which of two captures of one address stands for it, and whether two pages are of the same owner's site.

A later capture has the author's corrections, more comments and the latest wishes. So it is preferred, but only if it
carries on the earlier one: what was hacked, emptied, cut short or written by a domain's next owner does not.
"""

import re
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct

from blogtrawl.models.screening.opt_outs import opt_out_by
from blogtrawl.models.text.words import words
from blogtrawl.models.urls.normalise import fold
from blogtrawl.models.urls.sites import scope_of
from blogtrawl.storage.records import Content, Kind, Wishes

if TYPE_CHECKING:
    from blogtrawl.models.reading.records import Reading

KEPT_SHARE = 0.6  # of the earlier text, which the later page must still show
KEPT_LENGTH = 0.9  # a text that has shrunk to less must show this share
SLIP_WORDS = 2  # to strike out so few is a correction
NOTICE_CHARS = 100
PLAIN_SPAM = 3  # different words of its trades
CHARS_PAST_TEXT = 100
SHARED_LINKS = 2
SHARED_STYLES = 0.5
COMPARED_CHARS = 100_000
MOST_MARKS = 1000

_ANYONES_PATH = re.compile(
    r"(?:blog|news|posts?|page/\d+|archives?|tags?|categor(?:y|ies)|search|shop|services|faq|sitemap|[a-z]{2})?(?:\.\w+)?$"
    r"|.*(?:feed|rss|atom|\.xml|wp-|login|admin|about|contact|privacy|terms|uncategorized|hello-world|sample-page)"
)
_CLOSINGS = (b"</html", b"</body", b"</HTML", b"</BODY")
_CONTAINERS = (b"div", b"article", b"main", b"section", b"table", b"ul", b"ol")


class SiteMarks(Struct, array_like=True, frozen=True):
    """What a page shows of whose site it is."""

    name: str = ""
    is_named_after_domain: bool = True  # as its next owner may name theirs
    links: frozenset[str] = frozenset()  # to such pages of the site as another would not have
    styles: frozenset[str] = frozenset()


class Version(Struct, array_like=True):
    """One capture of a page, as it reads."""

    time: float
    kind: Kind | None
    content: Content
    wishes: Wishes
    marks: SiteMarks = SiteMarks()
    is_cut: bool = False  # it breaks off, and is no post that is whole all the same


def is_open(body: bytes) -> bool:
    """Whether HTML breaks off. It may leave out the end tags of html and body, but not those of its containers."""
    if any(body.rfind(closing) >= 0 for closing in _CLOSINGS):
        return False
    html = body.lower().rstrip()
    return not html.endswith(b">") or any(html.count(b"<" + tag) > html.count(b"</" + tag) for tag in _CONTAINERS)


def marks_of(reading: "Reading") -> SiteMarks:
    scope = scope_of(reading.url)
    name = "".join(words(reading.content.site_title or ""))
    targets = {url for anchor in reading.anchors[:MOST_MARKS] if (url := reading.resolve(anchor.href))}
    paths = {fold(url).split("/", 3)[3] for url in targets if scope_of(url) == scope} - {
        fold(reading.url).split("/", 3)[3]
    }
    return SiteMarks(
        name,
        name in "".join(words(scope)),
        frozenset(path for path in paths if not _ANYONES_PATH.match(path)),
        frozenset(" ".join(reading.names[:MOST_MARKS]).split()),
    )


def are_akin(one: SiteMarks, other: SiteMarks) -> bool:
    """A blog outlives a new theme by its name or its links, and a new name by its links."""
    if len(one.links & other.links) >= SHARED_LINKS:
        return True
    has_same_theme = len(one.styles & other.styles) >= SHARED_STYLES * min(len(one.styles), len(other.styles))
    return one.name == other.name and (not one.is_named_after_domain or (has_same_theme and bool(one.styles)))


def goes_on_past_text(reading: "Reading") -> bool:
    """Whether a page that breaks off does so only after its main text, as in a side bar."""
    later_lines = reading.lines[max(reading.main_lines) + 1 :] if reading.main_lines else []
    return (
        sum(len(line.text) for line in later_lines[:-1]) >= CHARS_PAST_TEXT
    )  # the last may be the stump of a paragraph


def better_of(one: Version, other: Version, rule: Callable[[Version, Version], bool]) -> Version:
    """The same whichever is named first, unless they are of one time: then `other` counts as the later."""
    earlier, later = (one, other) if one.time <= other.time else (other, one)
    return later if rule(earlier, later) else earlier


def updates(earlier: Version, later: Version) -> bool:
    """For a blog that may be alive, where any change is the author's unless it is plainly damage."""
    before, after = earlier.content, later.content
    if _asks_more(earlier, later):
        return True
    if after.is_open > before.is_open and len(after.text) <= len(before.text):
        return False
    if earlier.kind != "post":
        return True
    is_emptied = len(after.text) < min(NOTICE_CHARS, len(before.text) / 2)
    if is_emptied or before.complete > after.complete or len(set(_trades_added(before, after))) >= PLAIN_SPAM:
        return False
    is_another_site = before.site_title != after.site_title and before.title != after.title
    return not is_another_site or _share_shown(before, after) >= KEPT_SHARE


def carries_on(earlier: Version, later: Version) -> bool:
    """On a dead blog, a post whose text is all new is likelier to be an intruder's than its author's."""
    before, after = earlier.content, later.content
    if _asks_more(earlier, later):
        return True
    if _is_cut_from(before, after) or after.is_open > before.is_open:
        return False
    is_mended = before.is_open > after.is_open and before.title == after.title and len(before.text) <= len(after.text)
    if (is_mended or _is_cut_from(after, before)) and after.complete and not _adds_spam(before, after):
        return True
    if (is_spammed := _adds_spam(before, after)) != _adds_spam(after, before):
        return not is_spammed
    if before.complete != after.complete:
        return after.complete and before.title == after.title
    if before.listed and earlier.kind != "post":  # whose entries scroll away
        is_same_site = before.site_title == after.site_title or are_akin(earlier.marks, later.marks)
        return _keeps_entries(before, after) and (is_same_site or _share_shown(before, after) >= KEPT_SHARE)
    is_emptied = 2 * len(after.text) < len(before.text)
    if earlier.kind != "post" and before.title != after.title:  # such as a placeholder
        return later.kind is not None or not is_emptied
    least = KEPT_SHARE if len(after.text) >= KEPT_LENGTH * len(before.text) else KEPT_LENGTH
    shown = _share_shown(before, after)
    return shown == 1 or (shown >= least and not _has_only_lost(before, after))


def _asks_more(earlier: Version, later: Version) -> bool:
    """A wish must not be lost with its capture. Notices bear noindex too, but not under the page's own title."""
    if later.wishes.noindex > earlier.wishes.noindex and earlier.content.title == later.content.title:
        return True
    return bool(opt_out_by(later.wishes) and not opt_out_by(earlier.wishes))


def _has_only_lost(before: Content, after: Content) -> bool:
    """Whether a page lacks some words, and has neither a word nor a comment to show for them."""
    old, new = (Counter(words(each.text[:COMPARED_CHARS])) for each in (before, after))
    return new <= old and old.total() - new.total() > SLIP_WORDS and len(after.comments) <= len(before.comments)


def _is_cut_from(whole: Content, part: Content) -> bool:
    opening = part.text[:-10] if part.is_open else part.text  # a cut may fall inside a character or a tag
    return len(part.text) < len(whole.text) and whole.text.startswith(opening)


def _keeps_entries(before: Content, after: Content) -> bool:
    """Whether a list still is one, and those entries that it lists again still have their texts."""
    now = {entry.url or entry.title: len(entry.text) for entry in after.listed}
    again = [(len(entry.text), now[key]) for entry in before.listed if (key := entry.url or entry.title) in now]
    return bool(now) and sum(new for _, new in again) >= KEPT_SHARE * sum(old for old, _ in again)


def _adds_spam(before: Content, after: Content) -> bool:
    return len(_trades_added(before, after)) > 1


def _trades_added(before: Content, after: Content) -> list[str]:
    from blogtrawl.models.detector.features.spam import trades_named

    known = set(before.text.split("\n"))
    added = " ".join(line for line in after.text.split("\n") if line not in known)
    return trades_named(f"{after.title} {added[:COMPARED_CHARS]}", besides=f"{before.title} {before.text}")


def _share_shown(before: Content, after: Content) -> float:
    """Of one page's runs of three words, in the other's text or around it."""
    around = " ".join(block.text for block in after.blocks if not block.is_body)
    sought = _runs(before.text)
    return len(sought & (_runs(after.text) | _runs(around))) / len(sought) if sought else 1.0


def _runs(text: str) -> set[tuple[str, ...]]:
    found = words(text[:COMPARED_CHARS])
    return set(zip(found, found[1:], found[2:], strict=False))
