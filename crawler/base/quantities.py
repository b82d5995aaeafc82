"""Counts, durations and sizes, as people type them and read them."""

import calendar
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime

LARGEST = 1e15

_COUNTS = {"": 1, "k": 1000, "m": 1_000_000}
_SECONDS = {
    name: length
    for length, names in {
        0.001: "ms",
        1: "s sec secs second seconds",
        60: "m min mins minute minutes",
        3600: "h hr hrs hour hours",
        86400: "d day days",
        604800: "w week weeks",
    }.items()
    for name in names.split()
} | {"": 1}
_BYTES = {"": 1, "b": 1} | {
    prefix + suffix: base**power
    for power, prefix in enumerate("kmgt", 1)
    for suffix, base in (("", 1000), ("b", 1000), ("ib", 1024))
}
_GROUPED = re.compile(r"[1-9]\d{0,2}([, _'\u00a0\u202f]\d{3})+")
_QUANTITY = re.compile(r"([\d.,_'\s]*\d(?:e[-+]?\d+)?)\s*([a-z]*)(?:/s)?")


def count(value: object) -> int:
    hint = "give a whole number, such as 5000"
    number = _read(value, _COUNTS, hint)
    if number != int(number) or re.fullmatch(r"\d+\.\d{3}", str(value).strip()):  # 5.000 is five thousand to many
        raise ValueError(hint)
    return int(number)


def seconds(value: object) -> float:
    hint = "give seconds, or a time such as 1.5s, 30m, 12h or 7d"
    if re.match(r"[1-9]\d{0,2},\d{3}(?!\d)", str(value).strip()):  # one and a half, or fifteen hundred?
        raise ValueError(hint)
    return _read(value, _SECONDS, hint)


def size(value: object) -> int:
    return int(_read(value, _BYTES, "give a size such as 500kB, 2MB or 20GB"))


def _read(value: object, units: Mapping[str, float], hint: str) -> float:
    match = _QUANTITY.fullmatch(str(value).strip().lower())
    if not match or match[2] not in units:
        raise ValueError(hint)
    digits = re.sub(r"\D", "", match[1]) if _GROUPED.fullmatch(match[1]) else match[1].replace(",", ".")
    try:
        number = float(digits) * units[match[2]]
    except ValueError:
        raise ValueError(hint) from None
    if not number < LARGEST:
        raise ValueError(hint)
    return number


def spell_size(byte_count: float) -> str:
    for unit, length in (("TB", 1e12), ("GB", 1e9), ("MB", 1e6)):
        if byte_count >= length:
            return f"{byte_count / length:.1f} {unit}"
    return f"{byte_count / 1000:.0f} kB"


def spell_time(duration: float) -> str:
    for unit, length in (("days", 86400), ("h", 3600), ("min", 60)):
        if duration >= 2 * length:
            return f"{duration / length:.0f} {unit}"
    return f"{duration:.0f} s"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def day(value: object) -> str:
    """A year, a month or a day, as ISO 8601 spells it. It may be typed as an archive's timestamps begin."""
    text = unicodedata.normalize("NFKC", str(value)).strip()
    match = re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", text)
    match = match or re.fullmatch(r"(\d{4})(\d\d)(?:(\d\d)(?:\d{6})?)?", text)
    with suppress(ValueError):
        if match and "1990" <= match[1] <= "2999":
            period(spelled := "-".join(part.zfill(2) for part in match.groups() if part))
            return spelled
    raise ValueError("give a year from 1990 on, a month or a day, such as 2009, 2009-06 or 2009-06-30")


def period(spelled: str) -> tuple[float, float]:
    """The first and the last second of what `day` gives, in UTC."""
    year, *rest = map(int, spelled.split("-"))
    first, last = [*rest, 1, 1][:2], [*rest, 12][:1]
    last += rest[1:] or [calendar.monthrange(year, last[0])[1]]
    start, end = (datetime(year, month, number, tzinfo=UTC).timestamp() for month, number in (first, last))
    return start, end + 86_399
