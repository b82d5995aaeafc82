"""Telling a post from an index. A post's related posts, timelines and lists of links are not its entries."""

from blogtrawl.models.reading.addresses import is_archive, is_front_page
from blogtrawl.models.reading.entries.dating import Dater
from blogtrawl.models.reading.entries.runs import Head
from blogtrawl.models.reading.records import Anchor, Reading
from blogtrawl.models.text.stamps import url_date

# In characters of prose.
_SHORT_POST = 100
_PLAIN_POST = 400
_LONG_POST = 1200
_SENTENCE = 40


def is_plain_post(reading: Reading, dater: Dater, anchors: dict[int, list[Anchor]]) -> bool:
    """A title and then a text, with no run of linked headings or dates. Most pages end their search here."""
    title, main_lines = reading.title_line, reading.main_lines
    if title is None or len(reading.content.text) < _PLAIN_POST or title > main_lines[0]:
        return False
    if is_front_page(reading.url) or is_archive(reading.url):
        return False
    after = range(title + 1, main_lines[-1] + 1)
    if any(box.start in after and box.start in anchors for box in reading.headings):
        return False
    lines = [reading.lines[index] for index in main_lines]
    if sum([line.link_chars for line in lines]) > 0.3 * len(reading.content.text):
        return False
    dated = sum([dater.is_header(index) for index in after if reading.places[index] in ("main", "footer")])
    return dated < 2 and _prose(reading, after) > _prose(reading, range(after.stop, len(reading.lines)))


def is_post_with_teasers(reading: Reading, dater: Dater, found: list[tuple[Head, str | None, str | None]]) -> bool:
    """Whether the page has a title and a text of its own, apart from the would-be entries."""
    title = reading.title_line
    heads = [(head, url) for head, url, _ in found]
    entry_dates = [date for _, _, date in found]
    if title is None or is_front_page(reading.url) or is_archive(reading.url):
        return False
    if (
        len(set(entry_dates)) > 2
        and all(url for _, url in heads)
        and title >= heads[0][0].line
        and title < heads[-1][0].end
    ):
        return False  # what was taken for the page's title is part of an entry
    for head, url in heads:
        if head.line <= title < max(head.after, head.end):
            return url is None or title >= head.after > head.line
    inside = sum(len(line.text) for head, _ in heads for line in reading.lines[head.start : head.end])
    following = [head for head, _ in heads if head.line > title]
    first = following[0].start if following else len(reading.lines)
    prose = _prose(reading, range(title + 1, first))
    if (
        len(heads) > 2
        and prose < _PLAIN_POST
        and inside > _LONG_POST * len(heads) / 2
        and not _declares_a_post(reading)
    ):
        return False  # whole entries under the site's name and motto
    if prose > _LONG_POST and prose > inside / 2:
        return True
    is_doubtful = len(heads) == 1 or not all(entry_dates) or len(set(entry_dates)) == 1
    is_doubtful = is_doubtful or not all(url for _, url in heads)
    if dater.is_dated_near(title, first) and (prose or is_doubtful):
        return True
    return _declares_a_post(reading) and (prose > _SHORT_POST or is_doubtful)


def _prose(reading: Reading, indexes: range) -> int:
    lines, places = reading.lines, reading.places
    lengths = [len(lines[index].text) - lines[index].link_chars for index in indexes if places[index] == "main"]
    return sum([length for length in lengths if length > _SENTENCE])


def _declares_a_post(reading: Reading) -> bool:
    if "article:published_time" in reading.meta or url_date(reading.url):
        return True
    return any("datePublished" in item and "headline" in item for item in reading.json_ld)
