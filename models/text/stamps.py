"""Dates as programs write them: in attributes, metadata, feeds and URLs."""

import re
from datetime import UTC, datetime
from functools import lru_cache

from blogtrawl.models.text.calendars import gregorian
from blogtrawl.models.text.dates import written_dates
from blogtrawl.models.text.months import month_number

LONGEST_STAMP = 100

# RFC 822, section 5
ZONES = {
    "z": "+00:00", "ut": "+00:00", "utc": "+00:00", "gmt": "+00:00", "est": "-05:00", "edt": "-04:00",
    "cst": "-06:00", "cdt": "-05:00", "mst": "-07:00", "mdt": "-06:00", "pst": "-08:00", "pdt": "-07:00",
}  # fmt: skip

_CLOCK = re.compile(
    r"""(?:t|,?\s{1,2}(?:at\s|-\s)?)(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?(?:[.,]\d+)?
    (?:\s?(?P<half>[ap])\.?m\b\.?)?
    \s?(?:(?:(?:gmt|utc?)\s?)?(?P<sign>[+-])
        (?P<hours>(?:0\d|1[0-4])(?=\d\d|\D|$)|(?<=[tc\s][+-])\d(?!\d?:\d\d\s?[ap]m)):?(?P<minutes>[0-5]\d)?(?!\d)
    |(?P<zone>[a-z]{1,3})\b)?""",
    re.VERBOSE | re.ASCII,
)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:t?\d{4,6}(?:z|[+-][\d:]+)?)?")
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3})?")
_RFC_822_SHORT_YEAR = re.compile(r"^((?:[a-z]{3}, )?\d\d? [a-z]{3}) (\d\d)(?= \d\d:)")

_URL_DAY = re.compile(r"[/=_-]((?:19|20)\d\d)([/_.-]?)(\d\d?|[a-z]{3,9})(?:\2|/)(\d\d?)(?=$|[/_.&#]|-)")
_URL_MONTH = re.compile(r"/((?:19|20)\d\d)[/-](0?[1-9]|1[0-2])/")


@lru_cache(maxsize=4096)
def _parse(value: str, lang: str | None) -> str | None:
    if match := _UNIX_TIME.fullmatch(value):
        return datetime.fromtimestamp(int(match[1]), UTC).isoformat()
    if match := _COMPACT.fullmatch(value):
        return gregorian(*map(int, match.groups()))
    value = _RFC_822_SHORT_YEAR.sub(r"\1 '\2", value)
    found = written_dates(value, lang)
    date = found[0].resolve(lang) if found else None
    if date and (clock := _CLOCK.match(value, found[0].end)):
        return date + _time(clock)
    return date


def parse_stamp(value: str, lang: str | None = None) -> str | None:
    """An ISO 8601, RFC 822, Unix or written date as ISO 8601, with the time and the offset where it gives them."""
    return _parse(value.strip()[:LONGEST_STAMP].lower(), lang)


def _time(clock: re.Match[str]) -> str:
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    offset = ZONES.get(clock["zone"], "")
    if clock["hours"]:
        offset = f"{clock['sign']}{int(clock['hours']):02}:{clock['minutes'] or '00'}"
    return f"T{hour:02}:{clock['minute']}:{clock['second'] or '00'}{offset}"


def url_date(url: str) -> str | None:
    """The day in an address such as /2019/07/04/title, /2019-07-04-title, /20190704.html or /2019/jul/4/."""
    url = _innermost(url).lower()
    for match in _URL_DAY.finditer(url):
        year, mark, month, day = match.groups()
        # Without these, /2019/07/10-tips and an id such as /201974/ would read as days.
        if mark == "/" and url[match.end() : match.end() + 1] not in ("", "/", "."):
            continue
        if mark != "/" and len(month + day) < 4 and mark != "-":
            continue
        number = int(month) if month.isdigit() else month_number(month, "en")
        if number and (date := gregorian(int(year), number, int(day))):
            return date
    return None


def url_month(url: str) -> str | None:
    """YYYY-MM from an address such as /2019/07/title.html."""
    match = _URL_MONTH.search(_innermost(url))
    return f"{match[1]}-{int(match[2]):02}" if match else None


def _innermost(url: str) -> str:
    """A web archive puts the date of its visit before the page's own address."""
    return url.rpartition("/http")[2] if "/http" in url and url.count(":/") > 1 else url
