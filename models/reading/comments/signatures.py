"""The line that says when a comment was written, and often by whom."""

import re
from functools import lru_cache
from typing import NamedTuple

from blogtrawl.models.reading.comments.area import Area
from blogtrawl.models.reading.comments.words import in_text, is_named
from blogtrawl.models.reading.records import Line
from blogtrawl.models.text.dates import Order, WrittenDate, written_dates
from blogtrawl.models.text.stamps import parse_stamp

LONGEST = 200  # characters
LONGEST_NAME = 60
_MOST_WORDS = 5  # beside the date, where nothing else shows that the line is a signature
_CLOCK = re.compile(
    r"(?:\bT|(?<![\d:]))([01]?\d|2[0-3])(?::| ?h ?)([0-5]\d)(?::([0-5]\d)(?:\.\d+)?Z?)?(?!\d)(?: ?([ap])\.?m\b\.?)?",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<![ap]\.m)(?<!\.)[.!?]$", re.IGNORECASE)
_DIGIT = re.compile(r"\d| ago")
_PARTING = re.compile(r"\s[-–—/]\s|[|·•»›@#→]")
_BEFORE_NAME = r"^(?:[\s.,:;)]|#?\d+[.):]? |https?://\S+ (?=\w))*+(?:<lead_ins>(?:\s*[:：]|\b)\s*)?"
_AFTER_NAME = r"\s*\((?:not verified|guest|link)\).*|[\s,]+<says>\b.*|(?=<unspaced>)<says>.*"
_LOOSE_END = r"(?:[\s,:(]+<joints>\b\.?){0,4}[\s,:：;(…–—-]*$"
_NO_NAME = r"(?:[\W\d_]|(?:<joints>|<says>|<controls>|<lead_ins>|<in_reply_to>)\b)*+"


class Signature(NamedTuple):
    line: int
    score: int  # how sure it is that the line is no part of the text
    date: WrittenDate | None
    text: str
    stated: str | None  # the date that its markup gives


def signature_at(area: Area, index: int) -> Signature | None:
    line = area.reading.lines[index]
    if len(line.text) > LONGEST or not (index in area.stamps or _DIGIT.search(line.text)):
        return None
    stated = _stated(area, index)
    is_stamped = bool(stated) or index in area.stamps
    text = spaced(line).replace("\t", " ")
    date = next(iter(written_dates(text, area.reading.content.lang)), None)
    has_clock = _CLOCK.search(text) is not None
    if not (date or has_clock or is_stamped or in_text("<ago>").search(text)):
        return None
    score = 2 * is_stamped + 2 * bool(date and has_clock) + any("#" in each.href for each in area.anchors_in(index))
    score += 2 * any(is_named(box, "about") and box.end - box.start < 5 for box in line.box.outwards(2))
    score += bool(in_text(r"\W*<lead_ins>\b|.*\b<says>\W*$").match(text))
    words = len(without_date(text, date).split())
    score += (words <= _MOST_WORDS and (line.box.tag != "p" or bool(line.box.names))) - (words > 2 * _MOST_WORDS)
    score -= 2 * bool(line.box.tag == "p" and not line.box.names and _SENTENCE_END.search(text))
    return Signature(index, score, date, text, stated) if score > 0 else None


def _stated(area: Area, index: int) -> str | None:
    """A short date such as "Feb 19" often has the whole one as its link's title."""
    line, stamp = area.reading.lines[index], area.stamps.get(index)
    titles = [mark.attributes.get("title") or "" for mark in line.marks or () if "omment" in str(mark.attributes)]
    values = [stamp.value if stamp else "", *filter(_CLOCK.search, titles)]
    return next((date for value in values if value and (date := parse_stamp(value, area.reading.content.lang))), None)


def published(signature: Signature, lang: str | None, order: Order | None) -> str | None:
    day = signature.stated or (signature.date and signature.date.resolve(lang, order))
    if not day or "T" in day or not (clock := _CLOCK.search(signature.text)):
        return day or None
    hour = int(clock[1]) % 12 + 12 * (clock[4] in "pP") if clock[4] else int(clock[1])
    return f"{day}T{hour:02}:{clock[2]}:{clock[3] or '00'}"


def spaced(line: Line) -> str:
    """Its text with a tab between its elements, which only a style sheet may have kept apart."""
    return "\t".join(filter(None, [" ".join(piece.split()) for piece in line.pieces])) if line.pieces else line.text


def without_date(text: str, date: WrittenDate | None) -> str:
    """With a tab in its place, and between the signature's other parts."""
    text = f"{text[: date.start]}\t{text[date.end :]}" if date else text
    return _PARTING.sub("\t", in_text("<ago>").sub("\t", _CLOCK.sub("\t", text)))


@lru_cache(maxsize=2048)
def name_in(text: str) -> str | None:
    """The first of its parts that is no mere formula, less such words as "Posted by" and "says"."""
    lead_in = in_text(r"<lead_ins>\b").match(text.replace("\t", " "))  # its words may be elements of their own
    start = lead_in.end() if lead_in and "\t" in text[: lead_in.end()] else 0
    for part in text[start:LONGEST].split("\t"):
        if in_text(_NO_NAME).fullmatch(part):
            continue
        for around in (_BEFORE_NAME, _AFTER_NAME, _LOOSE_END):
            part = in_text(around).sub("", part.removesuffix("..."), 1)
        if 0 < len(part) <= LONGEST_NAME and " http" not in part:
            return part
    return None


def name_that_says(text: str) -> str | None:
    """Whatever stands before "says" is a name, even "Sun" or "1001"."""
    match = in_text(r"(\S.*?)\s+<says>\W*").fullmatch(text)
    return match[1] if match else None
