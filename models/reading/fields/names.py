"""The names of people in a byline, or in a field that is meant for them."""

import re
from functools import lru_cache
from html import unescape

from blogtrawl.models.reading.fields.words import any_of, distinct, listed
from blogtrawl.models.text.dates import written_dates
from blogtrawl.models.text.words import STOP_WORDS

MOST_AUTHORS = 30
LONGEST_BYLINE = 200
_LONGEST_NAME = 60
_MOST_WORDS = 5

_BY = any_of("authors", "by")
_VERB = any_of("authors", "verbs")
_LEAD_IN = re.compile(
    rf"\W*(?:(?:{_VERB} ){{0,2}}{_BY}|{any_of('authors', 'lead_ins')}|{any_of('authors', 'labels')}(?= ?[:：]))"
    r"(?: ?[:：] ?| )|(?-i:By(?=[A-Z][a-z]+ ))",
    re.IGNORECASE,
)
# Not "Photo by" or "Powered by": only a verb of writing, a date or a separator comes before it.
_LATER_LEAD_IN = re.compile(
    rf"(?:(?:\d|\d ?[ap]m|[|·•/–—,-]|\b{_VERB})[.,]? ?\b{_BY}:? |\b{any_of('authors', 'lead_ins')} ?[:：] ?)",
    re.IGNORECASE,
)
_FILED_BY = re.compile(rf"\W*{_VERB} (?:in|on|under|am|le|el|em) .{{1,80}}? {_BY} ", re.IGNORECASE)
_STARTS_AS_A_NAME = re.compile(r"(?:Di|Av) \w+$")
_ABOUT = re.compile("(?:About|Über|Sobre|À propos de) ")
_END = re.compile(rf"\s(?:[/–—@~»-]|{any_of('authors', 'ends')})(?:\s|:|$)|\s?[|｜·•(（\[⋅∙●／]|[,\s]\d|\s\w+[:：]")
_CAPITALISED_END = re.compile(r"\s(?:On|In|IN|ON|Posted|Published|Updated|Filed|Tagged|Last|Follow)\b")
_JOIN = re.compile(rf"\s?[,;、，]\s?(?:and |& )?| & | {any_of('authors', 'joins')} ")
_EMAIL = re.compile(r"(?:mailto:)?[^\s<>()@]++@[^\s<>()@]+\.[^\s<>()@]++")
_CAPITALISED_RUN = re.compile(r"(?<![\w'’-])[A-ZÀ-Þ][a-zß-ž]+(?: [A-ZÀ-Þ][a-zß-ž]+){1,2}(?![\w'’-])")
# Looking for these words first spares most lines the search for a lead-in.
_TELLING = listed("authors", "by") | {phrase.split()[0] for phrase in listed("authors", "lead_ins")}
_WORD = re.compile(r"[^\s\d|·•/–—,.:：-]+")
_PARTICLES = listed("authors", "particles")
_JOBS = listed("authors", "jobs")
_TITLES = listed("authors", "titles") | _JOBS
_NOT_IN_NAMES = listed("authors", "not_in_names")
_PLACEHOLDERS = listed("authors", "placeholders")
_FIRM = re.compile(rf"\b{any_of('authors', 'firms')}\b", re.IGNORECASE)


def joined_names(names: list[str]) -> str | None:
    return ", ".join(names) or None


def declared_names(values: list[str]) -> list[str]:
    """The names in the fields of metadata or of a feed, which are taken at their word. No e-mail address is kept."""
    return distinct([name for value in values[:MOST_AUTHORS] for name in _declared(value[: 5 * LONGEST_BYLINE])])


@lru_cache(maxsize=1024)
def _declared(value: str) -> tuple[str, ...]:
    value = " ".join(unescape(value).split())
    if "@" in value:  # as in "ann@example.org (Ann)"
        value = _EMAIL.sub("", value).strip(" <>()")
    if _LEAD_IN.match(value) and (names := shown_names(value)) and " " in names[0]:  # a whole byline
        return names
    value = value.removeprefix("By ").removeprefix("by ").strip("[]'\" ／")
    parts = distinct([part for part in _parts(value) if "/" not in part and "=" not in part])
    # "Lee, Ann" and "Food and Drink Weekly" are one name each.
    pieces = _JOIN.split(value)
    short = sum(" " not in piece for piece in pieces)
    is_pair = len(pieces) == 2 and value.isascii() and "/" not in value and not value.islower()
    if is_pair and short > ("," in value):
        parts = [value]
    return tuple(part for part in parts[:MOST_AUTHORS] if _may_be_name(part))


@lru_cache(maxsize=2048)
def shown_names(byline: str) -> tuple[str, ...]:
    """The names in an element that is marked as the author's, such as "Posted by Ann Lee and Bo Wu on 4 July"."""
    if len(byline) > LONGEST_BYLINE:
        return ()
    lead_in = _lead_in(byline) or _ABOUT.match(byline)
    return _names_from(byline[lead_in.end() :] if lead_in else byline)


@lru_cache(maxsize=2048)
def credited_names(line: str) -> tuple[str, ...]:
    """The names in an unmarked line, which must say that they are the authors'."""
    lead_in = _lead_in(line)
    names = _names_from(line[lead_in.end() :]) if lead_in else ()
    if not (lead_in and names) or written_dates(line):
        return names
    if lead_in.start():
        return names if line[lead_in.start()] in "|·•" or lead_in[0].rstrip().endswith((":", "：")) else ()
    # A bare "By" or "Von" may open a sentence.
    is_sentence = line.endswith((".", ":", "?", "!")) or (" " in names[0] and names[0].islower())
    return () if is_sentence and lead_in[0].strip().isalpha() else names


def personal_name(text: str) -> list[str]:
    """What looks like a given and a family name, in a text that does not say whose it is."""
    for date in written_dates(text)[:1]:
        text = f"{text[: date.start]}|{text[date.end :]}"
    runs = [] if _FIRM.search(text) else _CAPITALISED_RUN.findall(text)
    return [name for run in runs for name in shown_names(run) if " " in name][:1]


def _lead_in(byline: str) -> re.Match[str] | None:
    if _STARTS_AS_A_NAME.match(byline):  # "Di Wang" is a name, but "di Anna Rossi" has one
        return None
    if (lead_in := _LEAD_IN.match(byline)) or _TELLING.isdisjoint(_WORD.findall(byline.lower())):
        return lead_in
    return _FILED_BY.match(byline) or _LATER_LEAD_IN.search(byline)


def _names_from(text: str) -> tuple[str, ...]:
    for date in written_dates(text)[:1]:
        text = text[: date.start] if date.start > len("Thu,") else ""
    text = _END.split(text.lstrip(" —–-~@"), maxsplit=1)[0]
    names: list[str] = []
    for part in _parts(_CAPITALISED_END.split(text, maxsplit=1)[0]):
        name = part if part[-3:-2] in (" ", ".") else part.rstrip(".")  # an initial keeps its stop
        # After a full name, a single word is a place or a weekday.
        if not _is_shown_name(name) or (names and " " in names[0] and " " not in name and f", {name}" in text):
            break
        names.append(name)
    return tuple(names)


def _parts(text: str) -> list[str]:
    first, *others = [part.strip(" ,:") for part in _JOIN.split(text)]
    parts = [first]
    for part in others:
        if not _TITLES.isdisjoint(part.lower().replace(".", "").split()):
            if " " in part:  # a job, and perhaps the employer after it
                break
        elif part:
            parts.append(part)
    return parts


def _may_be_name(name: str) -> bool:
    has_letters = any(map(str.isalpha, name))
    return has_letters and len(name) <= _LONGEST_NAME and name.lower() not in _PLACEHOLDERS


def _is_shown_name(name: str) -> bool:
    words = name.split()
    if not (_may_be_name(name) and len(name) > 1 and name[0].isalpha() and len(words) <= _MOST_WORDS):
        return False
    if any(mark in name for mark in "/:：@?!。") or not _NOT_IN_NAMES.isdisjoint(name.lower().split()):
        return False
    if words[-1].lower() in _JOBS:
        return False
    small = [word for word in words if word.islower()]
    if len(small) == len(words):  # a user name
        return len(words) <= 2 and STOP_WORDS.isdisjoint(words) and not words[0].endswith("ing")
    return _PARTICLES.issuperset(small) and not words[-1].islower()
