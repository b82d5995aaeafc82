"""Which lines make each comment, and which comment each answers.

Most platforms give each comment a box with its number. Failing that, the comments are found by their signatures, which
repeat in the same markup: each takes the largest box that it has to itself, or else the lines up to the next.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from blogtrawl.models.reading.comments.area import Area, number_of
from blogtrawl.models.reading.comments.signatures import LONGEST_NAME, Signature
from blogtrawl.models.reading.comments.words import in_names, in_text, is_named
from blogtrawl.models.reading.records import Box

_TYPES = ("/Comment", "/UserComments")
_INDENT = re.compile(r"\b(?:depth|level|indent)[-_]?(\d{1,3})\b|(?:margin|padding)-left: ?(\d{1,4})")
_DIGITS = re.compile(r"\d+")


@dataclass(slots=True, eq=False)
class Unit:
    start: int
    end: int
    box: Box | None = None  # none where comments are only runs of lines
    number: str = ""
    parent: "Unit | None" = None
    lines: list[int] = field(default_factory=list)  # its own, without those of its replies


def find_units(area: Area, signatures: dict[int, Signature]) -> list[Unit]:
    """In the order of the page."""
    marked = _share_out(area, _marked(area))
    marks = _repeated(area, signatures)
    covered = {index for unit in marked for index in unit.lines}
    if marked and 2 * sum(index not in covered for index in marks) <= len(marked):
        return _threaded(marked)
    marks = marks or _writers(area)
    units = _share_out(area, _boxed(area, marks))
    if units and 2 * sum(_has_text(area, unit, signatures) for unit in units) <= len(units):
        units = _share_out(area, _runs(area, units, signatures))
    covered = {index for unit in units for index in unit.lines}
    pingbacks = [unit for unit in marked if unit.box and is_named(unit.box, "pingback") and unit.start not in covered]
    return _threaded(_share_out(area, units + pingbacks))


def _marked(area: Area) -> list[Unit]:
    """Of several boxes around one comment, the outermost."""
    units: dict[Box, Unit] = {}
    for box in reversed(area.boxes):
        number = number_of(box)
        item_type, item_property = box.attributes.get("itemtype") or "", box.attributes.get("itemprop")
        is_typed = item_type.endswith(_TYPES) or item_property == "comment"
        if not (number or is_typed or in_names("single", r"(?<!\S){}(?!\S)").search(box.names)):
            continue
        outer = next((units[each] for each in box.outwards(8) if each in units), None)
        if outer and (number == outer.number if number and outer.number else box.start <= outer.start + 1):
            outer.number = outer.number or number
        else:
            units[box] = Unit(box.start, box.end, box, number)
    ends: dict[Box | None, int] = {}
    for box, unit in units.items():  # the last comes first
        if box.tag == "dt" and box.parent:  # it only opens the comment
            unit.end, ends[box.parent] = ends.get(box.parent, box.parent.end), box.start
    return list(units.values())


def _repeated(area: Area, signatures: dict[int, Signature]) -> list[int]:
    """The signatures in the markup that has the surest."""
    kinds: dict[object, list[Signature]] = defaultdict(list)
    for index, signature in signatures.items():
        for kind in _kinds_of(area.reading.lines[index].box):
            kinds[kind].append(signature)
    best = max(kinds.values(), key=lambda kind: sum(each.score for each in kind), default=[])
    usual = sorted(each.score for each in best)[len(best) // 2] if best else 0
    lines = [each.line for each in best if each.score >= usual - 2]
    return [index for before, index in pairwise([-2, *lines]) if index > before + 1]


def _writers(area: Area) -> list[int]:
    """Where comments have no dates, the lines that name their writers stand in."""
    lines, kinds = area.reading.lines, defaultdict(list)
    for index in area.lines:
        line = lines[index]
        if len(line.text) <= LONGEST_NAME and (index in area.writers or in_text(r".+ <says>:").fullmatch(line.text)):
            for kind in _kinds_of(line.box):
                kinds[kind].append(index)
    return max(kinds.values(), key=len, default=[])


def _kinds_of(box: Box) -> list[str]:
    """Its tag and class. Rows are often striped by their class, so what may be a whole comment is also of its tag."""
    names = (box.attributes.get("class") or "").split()[:1]
    kinds = [f"{box.tag}.{_DIGITS.sub('', name)}" for name in names]
    return [*kinds, box.tag] if not names or box.tag == "li" or box.end - box.start > 1 else kinds


def _boxed(area: Area, marks: list[int]) -> list[Unit]:
    """A comment's box may hold later marks too, if they lie deeper: those of its replies."""
    chains = [list(area.reading.lines[index].box.outwards()) for index in marks]
    units = []
    for place, (index, chain) in enumerate(zip(marks, chains, strict=True)):
        unit, after = Unit(index, index + 1), place + 1
        for box in chain:
            while after < len(marks) and marks[after] < box.end and len(chains[after]) > len(chain):
                after += 1
            is_shared = (place and marks[place - 1] >= box.start) or (after < len(marks) and marks[after] < box.end)
            if is_shared or not area.inside[box.start]:
                break
            unit = Unit(box.start, box.end, box)
            if box.tag == "li" and box.end - box.start > 1 and not is_named(box, "about"):
                break
        units.append(unit)
    return units


def _runs(area: Area, signed: list[Unit], signatures: dict[int, Signature]) -> list[Unit]:
    """Signatures close the comments if some text comes before the first, and otherwise open them."""
    first, last = signed[0], signed[-1]
    box = area.reading.lines[first.start].box
    parent = next((each for each in box.outwards() if each.start < first.start or each.end > first.end), box)
    parent = next((each for each in parent.outwards() if each.end >= last.end), parent)
    start = max(parent.start, area.inside.rfind(0, 0, first.start) + 1)
    end = area.inside.find(0, last.end, parent.end) % (parent.end + 1)
    before, after = (Unit(0, 0, lines=list(lines)) for lines in (range(start, first.start), range(last.end, end)))
    is_closing = _has_text(area, before, signatures) or not after.lines
    if is_closing:
        return [Unit(*ends) for ends in pairwise([start, *[unit.end for unit in signed]])]
    return [Unit(*ends) for ends in pairwise([*[unit.start - len(before.lines) for unit in signed], end])]


def _has_text(area: Area, unit: Unit, signatures: dict[int, Signature]) -> bool:
    lines = (area.reading.lines[index] for index in unit.lines if index not in signatures and index not in area.writers)
    return any(
        line.link_chars < len(line.text) and line.box.tag != "dt" and not is_named(line.box, "about") for line in lines
    )


def _share_out(area: Area, units: list[Unit]) -> list[Unit]:
    """Give each line to the innermost unit, and each unit the one around it."""
    units = sorted(units, key=lambda unit: (unit.start, -unit.end))
    owners: dict[int, Unit] = {}
    for unit in units:
        unit.parent, unit.lines = owners.get(unit.start), []
        span = area.lines[bisect_left(area.lines, unit.start) : bisect_left(area.lines, unit.end)]
        owners |= dict.fromkeys(span, unit)
    for index in sorted(owners):
        owners[index].lines.append(index)
    return [unit for unit in units if unit.lines]


def _threaded(units: list[Unit]) -> list[Unit]:
    """Replies that do not lie within their comment's box follow it, indented."""
    above: list[tuple[tuple[int, int], Unit]] = []
    for unit in units:
        level = _level_of(unit.box) if unit.box else (0, 0)
        while above and above[-1][0] >= level:
            above.pop()
        unit.parent = unit.parent or (above[-1][1] if above else None)
        above.append((level, unit))
    return units


def _level_of(box: Box) -> tuple[int, int]:
    wrappers = sum(is_named(outer, "replies") for outer in box.outwards(40))
    indent = _INDENT.search(f"{box.names} {box.attributes.get('style')}")
    return wrappers, int(indent[1] or indent[2]) if indent else 0
