"""Telling a post from an index. A post's related posts, timelines and lists of links are not its entries."""

from blogtrawl.models.reading.addresses import is_archive, is_front_page
from blogtrawl.models.reading.entries.dating import Dater
from blogtrawl.models.reading.entries.runs import Found, is_titled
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
    lines = [reading.lines[index] for index in main_lines]
    length = sum([len(line.text) for line in lines])
    if title is None or length < _PLAIN_POST or title > main_lines[0]:
        return False
    if is_front_page(reading.url) or is_archive(reading.url):
        return False
    after = range(title + 1, main_lines[-1] + 1)
    if any(box.start in after and box.start in anchors for box in reading.headings):
        return False
    if sum([line.link_chars for line in lines]) > 0.3 * length:
        return False
    dated = sum([dater.is_header(index) for index in after if reading.places[index] in ("main", "footer")])
    return dated < 2 and _prose(reading, after) > _prose(reading, range(after.stop, len(reading.lines)))


def is_post_with_teasers(reading: Reading, dater: Dater, found: list[Found]) -> bool:
    """Whether the page has a title and a text of its own, apart from the would-be entries."""
    title = reading.title_line
    if title is None or is_front_page(reading.url) or is_archive(reading.url):
        return False
    is_sound = _is_sound(found)
    for head, url, _ in found:
        if head.line <= title < max(head.after, head.end):
            is_entry_title = url is not None and not title >= head.after > head.line
            return not (is_entry_title or (is_sound and len(found) > 2))
    if title > found[-1].head.line and reading.main_lines and reading.main_lines[0] < title:
        return False  # the site's name, in a side column
    first = next((head.start for head, _, _ in found if head.line > title), len(reading.lines))
    prose = _prose(reading, range(title + 1, first))
    if _declares_a_post(reading):
        return prose > _SHORT_POST or not is_sound or not is_titled(found[0].head)
    inside = sum(len(line.text) for head, _, _ in found for line in reading.lines[head.start : head.end])
    if len(found) > 2 and prose < _PLAIN_POST and inside > _LONG_POST * len(found) / 2:
        return False  # whole entries under the site's name and motto
    if prose > _LONG_POST and prose > inside / 2:
        return True
    return dater.is_dated_near(title, first) and (prose > 0 or not is_sound)


def _is_sound(found: list[Found]) -> bool:
    """Whether each has an address and a date, and the dates differ."""
    return all(each.url and each.date for each in found) and len({each.date for each in found}) > 1


def _prose(reading: Reading, indexes: range) -> int:
    lines, places = reading.lines, reading.places
    lengths = [len(lines[index].text) - lines[index].link_chars for index in indexes if places[index] == "main"]
    return sum([length for length in lengths if length > _SENTENCE])


def _declares_a_post(reading: Reading) -> bool:
    if "article:published_time" in reading.meta or url_date(reading.url):
        return True
    return any("datePublished" in item and "headline" in item for item in reading.json_ld)
