"""The page's own title, told apart from the site's."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from html import unescape

from blogtrawl.models.reading.addresses import as_folder, is_front_page
from blogtrawl.models.reading.json_ld import types_of
from blogtrawl.models.reading.paths import path_of, path_within
from blogtrawl.models.reading.records import Box, Line, Reading, Stamp
from blogtrawl.models.reading.roles import COMMENTS, FOOTER, HEADING, NAVIGATION, POST, SIDE, SITE_NAME, TITLE
from blogtrawl.models.reading.tree.bulk import collapse
from blogtrawl.storage.records import Clue

MAX_TITLE_CHARS = 300

_SEPARATOR = re.compile(r"\s(?:[-–—|·•»«›/~:]|::|--|>>|//)\s|\s?[|｜]\s?")
_PART_ENDS = re.compile(rf"{_SEPARATOR.pattern}|: ")
_NOT_LETTERS = re.compile(r"\W+")
# A heading's score. One that fails to beat _LEAST_SCORE is no title.
_LEAST_SCORE = 1.0
_PARTLY_DECLARED = 2.0
_H1 = 1.5
_UNDECLARED_SUBHEADING = 1.1
_LEADS_AWAY = -2.5

_CHANCE_MATCH = 12  # letters; a match that is no longer may be an accident
_OPENING = 20  # characters that identify a title
_SENTENCE = 60  # characters
_OPENING_LINES = 4
_OPENING_LINKS = 6
_LOOK_BACK = 12  # lines
_MAX_TITLE_LINES = 3
_MAX_CANDIDATES = 40
_MAX_RIVALS = 3
_FIRST_CANDIDATES = 10  # these need no likeness to the declared title
_ANCESTORS = 3  # further up, names describe the page's layout rather than this heading


def read_titles(reading: Reading) -> None:
    """Set the title, the line that shows it, and the site's title."""
    site = _declared_site(reading) or _banner(reading)
    declared = _declared_titles(reading)
    shown = _shown_title(reading, declared, site) or _matching_line(reading, declared, site)
    if shown:
        line, text = shown
        reading.title_line = line
        undated = without_date(text, [stamp for stamp in reading.dates if stamp.line == line])
        title = _without_subtitle(undated or text, declared, site)
    elif declared:
        title = _without_site(declared[0], site)
    else:
        title = ""
    reading.content.title = title or None
    reading.content.site_title = site or _site_in_title(reading, title)


def title_clues(reading: Reading) -> Iterator[Clue]:
    """The title, and then its rivals: either end of <title>, and the headings around the start of the text."""
    title, line = reading.content.title, reading.title_line
    if title and line is not None:
        is_declared = any(_letters(title) in _letters(each) for each in _declared_titles(reading))
        yield Clue("title", path_of(reading.lines[line].box), [title], "firm" if is_declared else "fair")
    elif title:
        yield Clue("title", path_within(None, "declared"), [title], "fair")
    whole = _tidy(reading.head_title)
    if marks := list(_SEPARATOR.finditer(whole)):
        for name, part in (("start", whole[: marks[-1].start()]), ("end", whole[marks[0].end() :])):
            yield Clue("title", path_within(None, name), [part] if part else [], "faint")
    elif whole:
        yield Clue("title", path_within(None, "whole"), [whole], "faint")
    first = reading.main_lines[0] if reading.main_lines else 0
    near = range(min(first, line or first) - _LOOK_BACK, first + 1)
    rivals = [box for box in reading.headings if box.start in near and reading.places[box.start] == "main"]
    for box in rivals[-_MAX_RIVALS:]:
        if box.start != line and (text := _text_of(box, reading)):
            yield Clue("title", path_of(reading.lines[box.start].box), [text], "faint")


def without_date(title: str, stamps: Iterable[Stamp]) -> str:
    """The title without a date that is marked up at either end of it."""
    for stamp in stamps:
        if stamp.text and (title.startswith(stamp.text) or title.endswith(stamp.text)):
            return title.replace(stamp.text, "", 1).strip(" -–—:|·»,")
    return title


def _without_subtitle(shown: str, declared: list[str], site: str) -> str:
    """A heading may go on with a subtitle in an element of its own, which the head leaves out."""
    if site and declared and (declared[0].startswith(site) or declared[0].endswith(site)):
        own = _without_site(declared[0], site)
        if shown.startswith(own + " ") and shown[len(own) + 1].isupper() and own != site:
            return own
    return shown


def _declared_site(reading: Reading) -> str:
    name = reading.meta.get("og:site_name")
    if not name:
        name = next((item.get("name") for item in reading.json_ld if "WebSite" in types_of(item)), None)
    return _tidy(name) if isinstance(name, str) else ""


def _declared_titles(reading: Reading) -> list[str]:
    headline = next((item["headline"] for item in reading.json_ld if "headline" in item), None)
    titles = (headline, reading.meta.get("og:title"), reading.head_title)
    return list(dict.fromkeys([_tidy(title) for title in titles if title and isinstance(title, str)]))


def _tidy(text: str) -> str:
    return collapse(unescape(text[:MAX_TITLE_CHARS]))


@lru_cache(maxsize=1024)  # a site's name and the headings of its side columns come on every page
def _letters(text: str) -> str:
    """Themes change quotes, dashes and case between the head and the heading."""
    return _NOT_LETTERS.sub("", text).lower()


class _DeclaredLetters:
    """The letters of the titles that the head declares, to compare headings with."""

    def __init__(self, declared: list[str], site: str) -> None:
        self.titles = [_letters(title) for title in declared]
        self.site = _letters(site)
        self.own = _letters(_without_site(declared[0], site)) if declared else ""
        self.names_only_the_site = all(title == self.site for title in self.titles)
        self._parts = {_letters(part) for part in _PART_ENDS.split(declared[-1])} if declared else set()
        self._is_own_known = bool(site) and len(self.own) > 2

    def match(self, letters: str) -> float:
        if best := max((_likeness(letters, title) for title in self.titles), default=0.0):
            return best
        if letters in self._parts or (self._is_own_known and letters.startswith(self.own)):
            return _PARTLY_DECLARED
        return 0.0


def _likeness(letters: str, title: str) -> float:
    is_at_an_end = title.startswith(letters) or title.endswith(letters)
    if is_at_an_end or (len(letters) > _CHANCE_MATCH and letters in title):
        return 1 + 2 * len(letters) / len(title) + 0.5 * title.startswith(letters)
    if len(title) > _CHANCE_MATCH and (title in letters or title[:_OPENING] == letters[:_OPENING]):
        return _PARTLY_DECLARED
    return 0.0


def _shown_title(reading: Reading, declared: list[str], site: str) -> tuple[int, str] | None:
    """The line and the text of the heading that best matches what the head declares."""
    head = _DeclaredLetters(declared, site)
    best_line, best_text, best_score = None, "", _LEAST_SCORE
    for box in _candidates(reading):
        text = _text_of(box, reading)
        letters = _letters(text)
        if not letters or (letters == head.site and not is_front_page(reading.url)):
            continue
        match = head.match(letters)
        if not match and not _may_be_undeclared_title(box, best_line, head, reading):
            continue
        score = match + (_tag_score(box, match) + _setting(box))
        if score > best_score and _leads_away(box, reading):
            score += _LEADS_AWAY
        if score > best_score:
            best_line, best_text, best_score = box.start, text, score
            if letters == head.own and box.tag == "h1":
                break
    return None if best_line is None else (best_line, best_text)


def _may_be_undeclared_title(box: Box, earlier_title: int | None, head: _DeclaredLetters, reading: Reading) -> bool:
    """An <h1> may be, and so may the first heading where the head names only the site."""
    is_first_of_untitled_page = earlier_title is None and head.names_only_the_site
    if box.tag != "h1" and not is_first_of_untitled_page:
        return False
    return not _follows_text(box, earlier_title, reading)


def _tag_score(box: Box, match: float) -> float:
    if box.tag == "h1":
        return _H1
    return 0.0 if match else _UNDECLARED_SUBHEADING


def _text_of(box: Box, reading: Reading) -> str:
    text = " ".join([line.text for line in reading.lines[box.start : box.end]]).strip("#¶ ")
    return text if len(text) <= MAX_TITLE_CHARS else ""


def _banner(reading: Reading) -> str:
    """The site's name, where the page opens with a link to a page above it that <title> repeats."""
    title, page = reading.head_title, as_folder(reading.url)
    for anchor in reading.anchors[:_OPENING_LINKS]:
        if len(anchor.text) > 2 and (title.startswith(anchor.text) or title.endswith(anchor.text)):
            target = as_folder(reading.resolve(anchor.href) or reading.url)
            if target != page and page.startswith(target):
                return anchor.text
    return ""


def _candidates(reading: Reading) -> list[Box]:
    boxes = [box for box in reading.boxes if box.roles & (HEADING | TITLE) and box.end - box.start <= _MAX_TITLE_LINES]
    likely = [
        box
        for box in boxes[_FIRST_CANDIDATES:]
        if box.tag == "h1" or reading.lines[box.start].text[:_OPENING] in reading.head_title
    ]
    return (boxes[:_FIRST_CANDIDATES] + likely)[:_MAX_CANDIDATES]


def _follows_text(box: Box, earlier_title: int | None, reading: Reading) -> bool:
    """Whether the heading opens a section of a text that has begun, in its own box or under an earlier title."""
    lines = reading.lines
    before = lines[max(0, box.start - _LOOK_BACK) : box.start]
    if any(line.box.parent is box.parent and _is_paragraph(line) for line in before):
        return True
    if earlier_title is None:
        return False
    return sum(map(_is_paragraph, lines[earlier_title : min(box.start, earlier_title + _LOOK_BACK)])) > 1


def _is_paragraph(line: Line) -> bool:
    return line.box.tag in ("p", "pre") and len(line.text) > _SENTENCE


def _setting(box: Box) -> float:
    """How far the heading's markup and surroundings speak for a post's title."""
    around = box.roles
    outer = box.parent
    for _ in range(_ANCESTORS):
        if outer is not None and outer.tag != "body":
            around |= outer.roles
            outer = outer.parent
    score = 0.3 * bool(box.roles & HEADING) + 0.3 * bool(box.roles & TITLE) + 0.7 * bool(around & POST)
    if around & SITE_NAME:
        score -= 2
    if around & (NAVIGATION | SIDE | FOOTER | COMMENTS) and not around & POST:
        score -= 1
    return score


def _leads_away(box: Box, reading: Reading) -> bool:
    """Whether the heading is a link to another page."""
    if reading.lines[box.start].link_chars * 2 < len(reading.lines[box.start].text):
        return False
    target = reading.resolve(next((a.href for a in reading.anchors if a.line <= box.start < a.end), None))
    return target is not None and as_folder(target) != as_folder(reading.url)


def _matching_line(reading: Reading, declared: list[str], site: str) -> tuple[int, str] | None:
    for title in declared:
        title = _without_site(title, site)
        at = reading.visible.find(f"\n{title.lower()}\n")
        if title and title != site and at >= 0:
            for index, line in enumerate(reading.lines):
                if line.text == title and not line.link_chars:
                    return index, title
    return None


def _without_site(title: str, site: str) -> str:
    """A title such as "Tea | Ann's blog" without the site's name, which is taken to be the shorter end."""
    marks = list(_SEPARATOR.finditer(title))
    if not marks:
        return title
    first, last = title[: marks[0].start()], title[marks[-1].end() :]
    if first == site or (last != site and len(first) * 2 < len(last)):
        return title[marks[0].end() :]
    return title[: marks[-1].start()]


def _site_in_title(reading: Reading, title: str) -> str | None:
    """The part of <title> that the page opens with or, failing that, the one that is not its own title."""
    whole = reading.head_title[:MAX_TITLE_CHARS].strip("-–—|· ")
    parts = [part for part in _SEPARATOR.split(whole) if part]
    for index, line in enumerate(reading.lines[:_OPENING_LINES]):
        if index != reading.title_line and line.text != title and len(line.text) > 2:
            is_banner = line.link_chars or line.box.roles & (HEADING | TITLE | SITE_NAME)
            if is_banner and (whole.startswith(line.text) or whole.endswith(line.text)):
                return line.text
    if is_front_page(reading.url):
        return parts[0] if parts else None
    if len(parts) < 2:
        return None
    return parts[0] if _letters(parts[-1]) in _letters(title) else parts[-1]
