"""The date of each entry on an index page: its own, its address's, or that of a heading above it."""

import re
from functools import cached_property

from blogtrawl.models.reading.entries.runs import Head, Run, is_titled
from blogtrawl.models.reading.records import Reading, Stamp
from blogtrawl.models.reading.roles import DATE
from blogtrawl.models.reading.shown_dates import page_order
from blogtrawl.models.text.dates import Order, find_day, written_dates
from blogtrawl.models.text.stamps import parse_stamp, url_date, url_month

_MAX_DATE_LINE = 160
_MAX_LINE = 400  # with a title in it
_MAX_HEADER_LINE = 50
_WEEKDAY_AND_TIME = 12  # characters
_SHORTEST_DATE = 6
_LEAP_YEAR = 2020
_NEAR = 4  # lines from the title, or from the entry's end
_EDITED = re.compile(r"modif|updat|edit|lastmod", re.IGNORECASE)
_DIGIT = re.compile(r"[\d月]")
_YEAR = re.compile(r"(?<![\d/.-])(?:19|20)\d\d(?![\d/-])")
_MONTH_AND_DAY = re.compile(r"\W*(\d\d?)\s?[/.月월]\s?(\d\d?)\b[日일]?")


class Dater:
    """Dates the entries of one page."""

    def __init__(self, reading: Reading, lang: str | None) -> None:
        self.reading = reading
        self.lines = reading.lines
        self.lang = lang
        self.stamps: dict[int, list[Stamp]] = {}
        for stamp in reading.dates:
            self.stamps.setdefault(stamp.line, []).append(stamp)
        self.page_year = _year_in(reading.content.title or "")

    @cached_property
    def _with_figures(self) -> set[int]:
        """The lines that may hold a date. Many runs ask about the same lines."""
        found = {at for at, line in enumerate(self.lines) if len(line.text) < _MAX_LINE and _DIGIT.search(line.text)}
        return found | self.stamps.keys()

    def dates_of(self, run: Run, urls: list[str | None], is_flat: bool) -> list[str | None]:
        if is_flat and self._header_above(run[0].start) is not None:
            self._hand_headers_on(run)
        dates = []
        header, year = None, self.page_year
        since = max(0, run[0].start - _NEAR)
        for head, url in zip(run, urls, strict=True):
            for index in range(since, head.line):
                if index in self._with_figures and len(text := self.lines[index].text) <= _MAX_HEADER_LINE:
                    year = _year_in(text) or year
                    if index < head.start and self.is_header(index):
                        header = self._on_line(index, "")
            since = head.end
            address = url if url and "#" not in url else None  # an archive's date is not its entries'
            dates.append(self.own_date(head, address, year) or header or self._in_title(head))
        return dates

    def own_date(self, head: Head, url: str | None, year: int | None) -> str | None:
        title = head.anchor.text if head.anchor and head.after - head.line == 1 else ""
        lines = [index for index in _likely_lines(head) if index in self._with_figures]
        for index in lines:
            if found := self._on_line(index, title if index == head.line else ""):
                return found
        if not is_titled(head) and lines and title and (found := self._in_title(head)):
            return found
        if url and (found := url_date(url)):
            return found
        if url and (month := url_month(url)):
            year = int(month[:4])
        return self._without_year(lines, title, year) if year and lines else None

    def may_be_dated(self, head: Head, href: str | None) -> bool:
        """A quick look at one entry, before a whole run is dated."""
        above = range(max(0, head.start - 3), head.line)
        if self.own_date(head, href and f"/{href}", _LEAP_YEAR) or self._in_title(head):
            return True
        return any(map(self.is_header, above))

    def is_dated_near(self, title: int, before: int) -> bool:
        """Whether a date stands by the page's title, apart from any that heads the entries at line `before`."""
        near = range(max(0, title - 2), min(title + _NEAR, before - 1))
        return any(self._on_line(index, "") for index in near if index != title)

    def is_only_date(self, text: str) -> bool:
        found = written_dates(text, self.lang) if len(text) <= _MAX_HEADER_LINE else ()
        return bool(found) and len(text) - (found[0].end - found[0].start) <= _WEEKDAY_AND_TIME

    def is_byline(self, text: str) -> bool:
        return len(text) <= 2 * _MAX_HEADER_LINE and text[-1] not in ".。" and bool(written_dates(text, self.lang))

    def after_opening_date(self, text: str) -> str:
        """The title in a link such as "2019-07-04: A walk"."""
        found = written_dates(text, self.lang)
        return (text[found[0].end :].lstrip(" -–—:|·»,)]") or text) if found and found[0].start < 2 else text

    def is_header(self, index: int) -> bool:
        """Whether the line is a date and little else, or opens one that runs over several, as on a calendar's leaf."""
        if len(text := self.lines[index].text) > _MAX_HEADER_LINE:
            return False
        return bool(written_dates(text, self.lang)) or any(
            self.is_only_date(stamp.text) for stamp in self.stamps.get(index, ()) if len(stamp.text) > len(text)
        )

    def _hand_headers_on(self, run: Run) -> None:
        """Where dates stand above titles, the one that ends an entry's lines belongs to the next."""
        for head in run:
            if (start := self._header_above(head.end)) is not None and start >= head.after:
                head.end = start

    def _header_above(self, index: int) -> int | None:
        """The first line of a date that ends right above this line."""
        if not index:
            return None
        leaves = (box.start for box in self.lines[index - 1].box.outwards(2) if box.roles & DATE and box.end == index)
        return next(filter(self.is_header, (index - 1, *leaves)), None)

    def _on_line(self, index: int, title: str) -> str | None:
        stamps = self.stamps.get(index, ())
        for stamp in sorted(stamps, key=_is_edit) if len(stamps) > 1 else stamps:
            if found := (stamp.value and parse_stamp(stamp.value, self.lang)) or self._written(stamp.text):
                return found
        text = self.lines[index].text
        if title:
            if len(text) - len(title) < _SHORTEST_DATE:
                return None
            text = text.replace(title, " ")
        is_sentence = len(text) > _MAX_HEADER_LINE and text[-1] in ".!?…。" and not self.lines[index].link_chars
        return self._written(text) if len(text) <= _MAX_DATE_LINE and not is_sentence else None

    def _written(self, text: str) -> str | None:
        found = written_dates(text, self.lang)
        if not found:
            return None
        return found[0].resolve(self.lang, self._order if len(found[0].readings) > 1 else None)

    @cached_property
    def _order(self) -> Order | None:
        return page_order(self.reading, self.lang)

    def _in_title(self, head: Head) -> str | None:
        """A date that opens or closes the title, as in a list whose links hold both."""
        text = self.lines[head.line].text
        found = written_dates(text, self.lang)
        return self._written(text) if found and (found[0].start < 3 or found[0].end > len(text) - 3) else None

    def _without_year(self, lines: list[int], title: str, year: int) -> str | None:
        for index in lines:
            texts = [stamp.text for stamp in self.stamps.get(index, ())]
            text = self.lines[index].text
            texts += text.split(title, 1) if title else [text]
            for text in texts:
                if 2 < len(text) <= _MAX_HEADER_LINE and (found := self._day(text.strip(" ([–—-·|,"), year)):
                    return found
        return None

    def _day(self, text: str, year: int) -> str | None:
        if not _DIGIT.search(text):
            return None
        if self.lang in ("zh", "ja", "ko") and (match := _MONTH_AND_DAY.match(text)):
            return self._written(f"{year}-{match[1]}-{match[2]}")
        return find_day(text, year, self.lang)


def _likely_lines(head: Head) -> list[int]:
    """The title's own line if it holds more, the lines above it and below it, and the entry's last."""
    below = min(head.end, head.after + _NEAR)
    return [
        *range(head.line, head.after if head.anchor else head.line),
        *range(head.line - 1, max(head.start, head.line - _NEAR) - 1, -1),
        *range(head.after, below),
        *range(head.end - 1, max(below, head.end - _NEAR) - 1, -1),
    ]


def _is_edit(stamp: Stamp) -> bool:
    return _EDITED.search(stamp.names) is not None and "publish" not in stamp.names


def _year_in(text: str) -> int | None:
    match = _YEAR.search(text)
    return int(match[0]) if match else None
