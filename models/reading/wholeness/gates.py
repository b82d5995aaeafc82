"""Paywalls, members' gates and password prompts.

A gate stands where the text ends, and is short. A post that only speaks of one goes on, or quotes it.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

from blogtrawl.models.reading.content.looks import SENTENCE, is_sentence
from blogtrawl.models.reading.fields.vicinity import Vicinity
from blogtrawl.models.reading.json_ld import own_items
from blogtrawl.models.reading.records import Box, Reading
from blogtrawl.models.reading.roles import CODE, COLLAPSED, HEADING
from blogtrawl.models.reading.wholeness.signs import SIGNS, around_the_end, take_off
from blogtrawl.models.text.phrases import Phrases, split_phrases
from blogtrawl.models.text.words import words
from blogtrawl.storage.records import Entry

_LONGEST_LINE = 250  # characters
_LONGEST_GATE = 1200
_LONGEST_PROMPT = 300
_CALL_LINES = 6
_MOSTLY = 0.6  # of a line that needs no call beside it
_FEW_WORDS = 2  # before and after a saying, as in "This post is for paid subscribers only"

_NAME = re.compile("|".join(SIGNS["gate"]["names"].split()))
_DENIED = re.compile(r"\b(?:no|not|non|without)[-_]")
_SAYINGS, _AIMS, _LIMITS, _SUBJECTS, _EXCEPTIONS, _CALLS = (
    Phrases(SIGNS["gate"][name]) for name in ("sayings", "aims", "limits", "subjects", "exceptions", "calls")
)
_BADGES = {" ".join(badge) for badge in split_phrases(SIGNS["gate"]["badges"])}
_LOCKED = Phrases(SIGNS["password"]["notices"])
_PROMPTS = Phrases(SIGNS["password"]["notices"] + SIGNS["password"]["sayings"])
_PASSWORD_FIELDS = {f"password {name}" for name in SIGNS["password"]["fields"].split()}
_USER_FIELD = re.compile(r"(?:text|email|input) (?!s$|q$|search)")
_QUOTED = re.compile('["“„«「]')

Finder = Callable[[list[str]], str | None]  # of a saying among words


def take_off_gate(reading: Reading) -> None:
    """Mark a page that keeps its post, or the rest of it, from those who have not paid or signed in."""
    near, is_declared = around_the_end(reading), _is_declared(reading)
    gate = _named_gate(reading, near) or _spoken_gate(reading, near, _gates_saying, is_declared)
    if not gate and _has_lock(reading):
        gate = _spoken_gate(reading, near, _PROMPTS.find, is_likely=True)
    if gate or is_declared:
        opening = reading.main_lines[:_CALL_LINES]
        badges = [index for index in opening if " ".join(words(reading.lines[index].text)) in _BADGES]
        if taken := [*badges, *(gate or ())]:
            take_off(reading, taken)
        reading.content.complete = False
        if reading.content.part:
            reading.content.part.is_gated = True


def asks_for_password(reading: Reading) -> bool:
    """Whether a prompt stands in the place of the text. After an opening, it is a gate."""
    content = reading.content
    if content.listed or len(content.text) > (_LONGEST_PROMPT if content.complete else SENTENCE):
        return False
    if not _PASSWORD_FIELDS.isdisjoint(reading.inputs):
        return True
    return _has_lock(reading) and bool(_PROMPTS.find(words(_text_of(reading, around_the_end(reading)))))


def screen_listed(entries: list[Entry]) -> None:
    """Feeds and index pages repeat gates and prompts as if they were text."""
    for entry in entries:
        lines = entry.text[-2 * _LONGEST_LINE :].split("\n")
        said = words(" ".join(lines))
        if len(entry.text) < 2 * SENTENCE and _LOCKED.find(said):
            entry.text, entry.blocks, entry.complete = "", [], False
        elif _may_hold(_gates_saying, said):
            gate = next((line for line in lines if _is_mostly(line, _saying_in(line, _gates_saying))), None)
            if gate:
                entry.text, entry.blocks, entry.complete = entry.text.rpartition(gate)[0].rstrip(), [], False


def _gates_saying(said: list[str]) -> str | None:
    """With its call or its subject."""
    if saying := _SAYINGS.find(said):
        return saying
    if (aim := _AIMS.find(said)) and (call := _CALLS.find(said)):
        return f"{call} {aim}"
    if not (limit := _LIMITS.find(said)):
        return None
    before, _, after = " ".join(said).partition(limit)
    if subject := _SUBJECTS.find(before.split()[-3 * _FEW_WORDS :] + after.split()[:_FEW_WORDS]):
        return " ".join([subject, limit, *after.split()[:_FEW_WORDS]])
    return None if before else limit


def _may_hold(find: Finder, said: list[str]) -> bool:
    """Of several lines at once, which spares most pages a look at each."""
    return bool(find(said) or _LIMITS.find(said)) and not _EXCEPTIONS.find(said)


def _has_lock(reading: Reading) -> bool:
    """A form that also asks who you are is for signing in."""
    pairs = pairwise(["", *reading.inputs])
    return any(field.startswith("password") and not _USER_FIELD.match(before) for before, field in pairs)


def _is_declared(reading: Reading) -> bool:
    if reading.meta.get("article:content_tier") == "locked":
        return True
    answers = [item.get("isAccessibleForFree") for item in own_items(reading.json_ld, reading.url)]
    return any(str(answer).lower().endswith("false") for answer in [*answers, reading.meta.get("isaccessibleforfree")])


def _named_gate(reading: Reading, near: range) -> range | None:
    seen: set[Box] = set()
    for index in near:
        box: Box | None = reading.lines[index].box
        while box is not None and box not in seen:
            seen.add(box)
            if box.names and _is_gates_name(box.names) and box.tag != "p" and box.start >= near.start:
                gate = range(box.start, box.end)
                said = words(_text_of(reading, gate))
                has_button = any(line.link_chars >= len(line.text) for line in reading.lines[box.start : box.end])
                calls = (has_button or _CALLS.find(said) or _gates_saying(said)) and not _EXCEPTIONS.find(said)
                if calls and _ends(reading, gate, 0) and _is_the_posts(reading, box.start):
                    return gate
            box = box.parent
    return None


@lru_cache(maxsize=4096)
def _is_gates_name(names: str) -> bool:
    """WordPress also lists a post's tags and categories among its classes."""
    own = (name for name in names.lower().split() if not name.startswith(("tag-", "category-")))
    return any(_NAME.search(name) and not _DENIED.search(name) for name in own)


def _spoken_gate(reading: Reading, near: range, find: Finder, is_likely: bool) -> range | None:
    lines = reading.lines
    short = [index for index in near if len(lines[index].text) <= _LONGEST_LINE]
    said = words(_text_of(reading, short))
    if not _may_hold(find, said):
        return None
    for index in short:
        line = lines[index]
        saying = _saying_in(line.text, find)
        if not saying or line.box.roles & CODE or not _is_the_posts(reading, index):
            continue
        is_plain = _SAYINGS.find(saying.split()) or (_is_mostly(line.text, saying) and not line.link_chars)
        if is_likely or is_plain or _has_call(reading, index):
            gate = _gate_around(reading, index)
            if _ends(reading, gate, 2):
                return range(gate.start, max([gate.stop, *(last + 1 for last in reading.main_lines[-1:])]))
    return None


def _is_the_posts(reading: Reading, index: int) -> bool:
    """Not a quotation, another post's card, a side bar's box, or a gate that a theme keeps hidden on free posts."""
    boxes = list(reading.lines[index].box.outwards())
    is_hidden = any(box.roles & COLLAPSED for box in boxes if box.end - box.start <= 3 * _CALL_LINES)
    if is_hidden or any(box.tag == "blockquote" for box in boxes[:3]):
        return False
    standing, around = Vicinity(reading).standing(index), reading.main and reading.main.parent
    return standing == "near" or (standing == "far" and (around is None or around in boxes))


def _saying_in(text: str, find: Finder) -> str | None:
    return None if _QUOTED.search(text) else find(words(text))


def _is_mostly(text: str, saying: str | None) -> bool:
    return saying is not None and len(saying) >= _MOSTLY * len(" ".join(words(text)))


def _has_call(reading: Reading, index: int) -> bool:
    """A link to pay or to sign in, or a form that does so."""
    links = [anchor for anchor in reading.anchors if index <= anchor.line <= index + _CALL_LINES]
    own = [f"{anchor.text} {anchor.href}" for anchor in links if reading.places[anchor.line] != "footer"]
    is_in_form = any(box.tag == "form" for box in reading.lines[index].box.outwards(3))
    return is_in_form or bool(_CALLS.find(words(" ".join(own))))


def _gate_around(reading: Reading, index: int) -> range:
    """The widest box in which only headings and labels come before the line."""
    gate, title = range(index, index + 1), reading.title_line
    for box in reading.lines[index].box.outwards():
        before = reading.lines[box.start : index]
        holds_title = title is not None and box.start <= title
        if holds_title or box.end - box.start > 3 * _CALL_LINES or any(map(is_sentence, before)):
            break
        if box is reading.main and not all(line.box.roles & HEADING for line in before):
            break
        gate = range(box.start, box.end)
    return gate


def _ends(reading: Reading, gate: range, most_sentences: int) -> bool:
    """Whether the body ends with it. A gate with no box of its own may have a few sentences more."""
    after = [reading.lines[index] for index in reading.main_lines if index >= gate.stop]
    sentences = [line.text for line in after if is_sentence(line)]
    is_its_own = len(sentences) <= most_sentences and all(_CALLS.find(words(text)) for text in sentences)
    return is_its_own and len(_text_of(reading, gate)) <= _LONGEST_GATE


def _text_of(reading: Reading, indexes: list[int] | range) -> str:
    return " ".join([reading.lines[index].text for index in indexes])
