"""Dates as people write them, in any language.

A search looks for a year first and reads the few characters around it, so a text with no year costs one quick scan.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from blogtrawl.models.text import calendars, date_forms
from blogtrawl.models.text.months import SOLAR_HIJRI_MONTHS, month_number, puts_day_first

Order = Literal["day-first", "month-first"]

LONGEST_CACHED_TEXT = 200
REACH = 44  # how far before its year a date can start


class WrittenDate(NamedTuple):
    """A date in a text. Figures such as 03/04/2020 have two readings, the day-first one first."""

    start: int
    end: int
    readings: tuple[str, ...]
    shows: Order | None = None  # the order that figures such as 25/04/2020 give away
    mark: str = ""  # what parts the figures of two readings

    def resolve(self, lang: str | None = None, order: Order | None = None) -> str | None:
        """YYYY-MM-DD, or None if neither the page's `order` nor its language tells day from month."""
        if len(self.readings) == 1:
            return self.readings[0]
        if order == "month-first":
            return self.readings[1]
        return self.readings[0] if order or puts_day_first(lang, self.mark) else None


def written_dates(text: str, lang: str | None = None) -> tuple[WrittenDate, ...]:
    """Every full date in the text, in order."""
    if not date_forms.SIGN_OF_A_DATE.search(text):
        return ()
    return _cached_scan(text, lang) if len(text) <= LONGEST_CACHED_TEXT else _scan(text, lang)


def order_shown(dates: Iterable[WrittenDate]) -> Order | None:
    """The order of day and month on a page, if some of its dates give it away and they agree."""
    orders = {date.shows for date in dates if date.shows}
    return orders.pop() if len(orders) == 1 else None


def find_day(text: str, year: int, lang: str | None = None) -> str | None:
    """The date of a text that starts with a day and month alone, such as "Jul 4", under a known year."""
    text = _plain(text[:REACH]).strip()
    for form in date_forms.YEARLESS:
        if (match := form.match(text)) and (date := _read(year, match["month"], match["day"], lang)):
            return date
    return None


def _scan(text: str, lang: str | None) -> tuple[WrittenDate, ...]:
    return tuple(_dates_in(_plain(text), lang))


_cached_scan = lru_cache(maxsize=8192)(_scan)


def _plain(text: str) -> str:
    """Lower case with ASCII digits, each character in its place."""
    if not text.isascii() and date_forms.UNUSUAL.search(text):
        text = text.translate(date_forms.USUAL)
    return text.lower()


def _dates_in(text: str, lang: str | None) -> Iterator[WrittenDate]:
    end = 0
    for anchor in date_forms.ANCHOR.finditer(text):
        if anchor.start() < end:
            continue
        if anchor["year"]:
            date = _around_year(text, anchor, max(end, anchor.start() - REACH), lang)
        else:
            date = _with_short_year(text, anchor.start(), max(end, anchor.start() - REACH), lang)
        if date:
            end = date.end
            yield date


def _around_year(text: str, anchor: re.Match[str], earliest: int, lang: str | None) -> WrittenDate | None:
    year = int(anchor["year"])
    start, end = anchor.span()
    if (match := date_forms.FIGURES_AFTER_YEAR.match(text, end)) and (
        date := _read(year, match["month"], match["day"], lang)
    ):
        return WrittenDate(start, match.end(), (date,))
    if match := date_forms.FIGURES_BEFORE_YEAR.search(text, max(earliest, start - 9), start):
        return _in_figures(match, year, end)
    if found := _named_before(text, earliest, start, year, lang):
        return WrittenDate(found[0], end, (found[1],))
    if (match := date_forms.NAME_AFTER_YEAR.match(text, end)) and (
        date := _read(year, match["month"], match["day"], lang)
    ):
        return WrittenDate(start, match.end(), (date,))
    return None


def _with_short_year(text: str, at: int, earliest: int, lang: str | None) -> WrittenDate | None:
    """A date whose year has one or two digits. `at` is somewhere inside it."""
    if match := date_forms.ERA.search(text, max(earliest, at - 2), at + 12):
        year = calendars.JAPANESE_ERAS[match["era"]] + int(match["year"].replace("元", "1"))
        date = _read(year, match["month"], match["day"], lang)
        return WrittenDate(match.start(), match.end(), (date,)) if date else None
    if match := date_forms.SHORT_FIGURES.match(text, at):
        # Where years come first, 19.07.04 is in 2019.
        if lang in date_forms.YEAR_FIRST_LANGUAGES:
            date = calendars.gregorian(_full_year(match["first"]), int(match["second"]), int(match["year"]))
            return WrittenDate(at, match.end(), (date,)) if date else None
        return _in_figures(match, _full_year(match["year"]), match.end())
    if (match := date_forms.SHORT_YEAR.match(text, at)) and (
        found := _named_before(text, earliest, at, _full_year(match["year"]), lang)
    ):
        return WrittenDate(found[0], match.end(), (found[1],))
    return None


def _named_before(text: str, earliest: int, year_at: int, year: int, lang: str | None) -> tuple[int, str] | None:
    """The start and the date of a day and a month's name that stand before a year."""
    for form in date_forms.NAME_BEFORE_YEAR:
        match = form.search(text, earliest, year_at)
        if match and (date := _read(year, match["month"], match["day"], lang)):
            return match.start(), date
    return None


def _in_figures(match: re.Match[str], year: int, end: int) -> WrittenDate | None:
    first, second = int(match["first"]), int(match["second"])
    day_first = calendars.gregorian(year, second, first)
    month_first = calendars.gregorian(year, first, second)
    if day_first and month_first:
        readings = (day_first,) if first == second else (day_first, month_first)
        return WrittenDate(match.start(), end, readings, mark=match["mark"])
    if day_first:
        return WrittenDate(match.start(), end, (day_first,), "day-first")
    if month_first:
        return WrittenDate(match.start(), end, (month_first,), "month-first")
    return None


def _read(year: int, month: str, day: str, lang: str | None) -> str | None:
    """The date of a year in any calendar, a month as a name or in figures, and a day."""
    figures = date_forms.DIGITS.search(month)
    if year in calendars.SOLAR_HIJRI_YEARS:
        number = SOLAR_HIJRI_MONTHS.get(month.replace("ي", "ی"))
        if figures and lang in date_forms.SOLAR_HIJRI_LANGUAGES:
            number = int(figures[0])
        return calendars.solar_hijri(year, number, int(day)) if number else None
    if year in calendars.BUDDHIST_YEARS and (lang == "th" or not figures):
        year -= calendars.BUDDHIST_OFFSET
    number = int(figures[0]) if figures else month_number(month, lang)
    return calendars.gregorian(year, number, int(day)) if number else None


def _full_year(digits: str) -> int:
    year = int(digits)
    return year + (1900 if year >= 90 else 2000)
