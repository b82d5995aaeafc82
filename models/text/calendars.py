"""From a year, month and day in the calendars that blogs use to an ISO 8601 date."""

from datetime import date, timedelta

GREGORIAN_YEARS = range(1980, 2100)
SOLAR_HIJRI_YEARS = range(1370, 1430)  # Iran and Afghanistan; the lunar Hijri years of the web's age lie mostly above
BUDDHIST_YEARS = range(2530, 2600)  # Thailand
BUDDHIST_OFFSET = 543
JAPANESE_ERAS = {"平成": 1988, "令和": 2018}  # the year before each era's first

_FIRST_NEW_YEAR = date(1991, 3, 21)  # 1 Farvardin 1370
_SOLAR_HIJRI_LEAP_YEARS = {1, 5, 9, 13, 17, 22, 26, 30}  # places in the 33-year cycle


def gregorian(year: int, month: int, day: int) -> str | None:
    """The date as YYYY-MM-DD, or None if there is no such day in the years of the web."""
    if year not in GREGORIAN_YEARS:
        return None
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return None


def solar_hijri(year: int, month: int, day: int) -> str | None:
    """The Gregorian date of a day in the Persian calendar: six months of 31 days, five of 30, and one of 29 or 30."""
    lengths = [31] * 6 + [30] * 5 + [29 + _is_leap(year)]
    if year not in SOLAR_HIJRI_YEARS or not 1 <= month <= 12 or not 1 <= day <= lengths[month - 1]:
        return None
    earlier_years = sum(365 + _is_leap(earlier) for earlier in range(SOLAR_HIJRI_YEARS.start, year))
    return (_FIRST_NEW_YEAR + timedelta(earlier_years + sum(lengths[: month - 1]) + day - 1)).isoformat()


def _is_leap(solar_hijri_year: int) -> bool:
    return solar_hijri_year % 33 in _SOLAR_HIJRI_LEAP_YEARS
