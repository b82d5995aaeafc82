"""Finding the box that holds a post's body, on a page that is read alone. Its site's template may know better."""

from itertools import accumulate

from blogtrawl.models.reading.content.furniture import Furniture
from blogtrawl.models.reading.content.looks import LABEL, SENTENCE, SENTENCE_ENDS, is_linked, is_sentence
from blogtrawl.models.reading.paths import path_of
from blogtrawl.models.reading.records import Box, Line, Reading
from blogtrawl.models.reading.roles import BODY, CAPTION, CODE, HEADING, NOTES, POST

_MAIN_SHARE = 0.85
_BODY_SHARE = 0.3
_OUTSIDE = 8  # a line above the title or below the comments weighs so many times less
_DEEPEST_SECTION = 6
_COMMENTS = ["comments"] * 2  # one line may be only a link to them
_HEAD_LINES = 12  # between a title and its text
_PARTS_OF_TEXT = frozenset({"p", "ul", "ol", "li", "dl", "dd", "pre", "blockquote", "table", "tbody", "tr", "figure"})


def find_body(reading: Reading) -> None:
    """Set the main box and the lines of the main text."""
    if not reading.lines:
        return
    weights = _weights(reading)
    main = reading.main = _main_box(reading, [0, *accumulate(weights)])
    start, title = main.start, reading.title_line
    if title is not None and start <= title < main.end and sum(weights[start:title]) <= sum(weights[title:]):
        start = reading.lines[title].box.end if reading.lines[title].box.roles & HEADING else title + 1
    furniture = Furniture(reading, main)
    end = _continued_to(reading, main, furniture)
    reading.main_lines = _lead(reading, main, furniture) + _before_comments(reading, furniture.taken_off(start, end))
    for index in reading.main_lines:
        reading.places[index] = "main"


def leave_out_teasers(reading: Reading, start: int, end: int) -> None:
    """If the page is a post after all, its text is not these entries, unless its author has put them in it."""
    main, places = reading.main, reading.places
    if reading.title_line in range(start, end) or (
        main and main.roles & BODY and main.start <= start < end <= main.end
    ):
        return
    reading.places = ["side" if start <= index < end else place for index, place in enumerate(places)]
    find_body(reading)
    reading.main_lines = [index for index in reading.main_lines if not start <= index < end]
    reading.places = places


def take_entries_as_text(reading: Reading, start: int, end: int) -> None:
    """On an index, the main text is the lines of its entries."""
    reading.main = next(box for box in reading.boxes if box.start <= start and end <= box.end)
    reading.main_lines = [index for index in range(start, end) if reading.places[index] == "main"]


def _weights(reading: Reading) -> list[int]:
    """How much each line looks like the text of a post."""
    weights = [
        _weight(line) if place == "main" else 0 for line, place in zip(reading.lines, reading.places, strict=True)
    ]
    if (title := reading.title_line) is not None:
        weights[: title + 1] = [weight // _OUTSIDE for weight in weights[:title]] + [0]
        comments = (index for index in range(title, len(weights) - 1) if reading.places[index : index + 2] == _COMMENTS)
        if "comments" in reading.places and (end := next(comments, None)):
            weights[end:] = [weight // _OUTSIDE for weight in weights[end:]]
    return weights


def _weight(line: Line) -> int:
    """The short lines of a poem count too, and the links of a round-up where there is nothing else."""
    length = len(line.text)
    if line.box.tag == "li" and length > LABEL:
        return max(length - 2 * line.link_chars - LABEL, 1)
    if line.follows_break or (line.box.tag == "p" and not line.box.roles):
        return max(length - 2 * line.link_chars - LABEL, (length - line.link_chars) // 2)
    return max(length - 2 * line.link_chars - LABEL, 0)


def _main_box(reading: Reading, total: list[int]) -> Box:
    """The box that the markup calls a post's text, if the prose bears that out. Else the smallest with most prose."""
    whole = total[-1]
    heavy = [box for box in reading.boxes if total[box.end] - total[box.start] >= _BODY_SHARE * whole > 0]
    if body := next((box for box in heavy if box.roles & BODY), None):
        return _with_its_like(body, reading, total)
    main = next((box for box in heavy if total[box.end] - total[box.start] >= _MAIN_SHARE * whole), reading.boxes[-1])
    return _body_under_title(reading, total) or _whole_of(main, reading)


def _whole_of(box: Box, reading: Reading) -> Box:
    """Most of the prose may lie in one list, one piece of code or one section."""
    lines = reading.lines
    while box.parent and (
        box.tag in _PARTS_OF_TEXT or all(line.box.roles & CODE for line in lines[box.start : box.end])
    ):
        box = box.parent
    for outer in list(box.outwards(_DEEPEST_SECTION)):
        if outer.parent and outer.start > (reading.title_line or 0) and _is_part(outer, reading):
            box = outer.parent
    return box


def _is_part(box: Box, reading: Reading) -> bool:
    """Whether text stands right beside it, in a plain paragraph or in another box like itself."""
    lines = reading.lines
    for index in (box.start - 1, box.end):
        if index in (reading.title_line, len(lines)) or (line := lines[index]).box.parent is None:
            continue
        near = next((outer for outer in line.box.outwards() if outer.parent is box.parent), None)
        if near is None:
            continue
        is_text = line.text.endswith(SENTENCE_ENDS) and reading.places[index] == "main" and not is_linked([line])
        if near.tag == "p" and not near.names and (is_text or lines[box.start].box.roles & HEADING):
            return True
        are_sections = lines[near.start].box.roles & lines[box.start].box.roles & HEADING
        is_typed = reading.places[index] == "main" and line.box.tag in ("p", "pre", "figcaption") and not line.box.names
        if path_of(near) == path_of(box) and (are_sections or (is_typed and not is_linked([line]))):
            return True
    return False


def _body_under_title(reading: Reading, total: list[int]) -> Box | None:
    """A short post weighs little, but its box is still the one that follows its title."""
    title = reading.title_line
    if title is None or total[-1] > 20 * SENTENCE:
        return None
    near = [box for box in reading.boxes if box.roles & (BODY | POST) and title < box.start < title + _HEAD_LINES]
    first = [box for box in near if box.roles & BODY or (box.start <= title + 3 and box.tag == "div")]
    return next((box for box in first if reading.places[box.start] == "main"), None)


def _with_its_like(body: Box, reading: Reading, total: list[int]) -> Box:
    """Page builders cut a post into several boxes of one class. Some also repeat all of it for small screens."""
    own = total[body.end] - total[body.start]
    main = body
    for box in reading.boxes:
        if box.roles & BODY and (box.names == body.names or box.parent is body.parent):
            weight = total[box.end] - total[box.start]
            while weight > SENTENCE and weight != own and main.parent and not main.start <= box.start < main.end:
                main = main.parent
    return main


def _before_comments(reading: Reading, body: list[int]) -> list[int]:
    """A box may hold the comments too. Headings that follow them, with no text of their own, are the theme's."""
    for place in range(len(body) - 1, 0, -1):
        if not reading.lines[body[place]].box.roles & HEADING:
            break
        if reading.places[body[place - 1] + 1 : body[place]].count("comments") > 1:
            return body[:place]
    return body


def _lead(reading: Reading, main: Box, furniture: Furniture) -> list[int]:
    """The opening, where it stands between the title and the box."""
    title = reading.title_line
    if title is None or not 0 < main.start - title <= _HEAD_LINES:
        return []
    lines, around = reading.lines, set(main.outwards())
    heads = set(lines[title].box.outwards()) - around  # what stands in one of these is a subtitle
    between = [
        index
        for index in range(title + 1, main.start)
        if heads.isdisjoint(lines[index].box.outwards(4))
        and not (furniture.covers(lines[index].box) or furniture.is_about_the_post(index))
    ]
    sentences = [index for index in between if _is_opening(lines[index])]
    return [index for index in between if index in sentences or (sentences and _is_loose(lines[index], around))]


def _is_opening(line: Line) -> bool:
    is_short_one = line.box.tag == "p" and line.text.endswith(SENTENCE_ENDS) and not any(map(str.isdigit, line.text))
    return (is_sentence(line) or (is_short_one and not line.link_chars)) and not line.box.roles & CAPTION


def _continued_to(reading: Reading, main: Box, furniture: Furniture) -> int:
    """Where the text ends that runs on after the box: after a stray end tag or as footnotes."""
    lines, around = reading.lines, set(main.outwards())
    end = main.end
    for index in range(main.end, len(lines)):
        line = lines[index]
        is_note = any(box.roles & NOTES for box in line.box.outwards(5))
        if not is_note and (reading.places[index] != "main" or not _is_loose(line, around)):
            break
        if furniture.is_about_the_post(index) or furniture.closes(index):
            break
        if is_note or is_sentence(line) or (end > main.end and not line.box.names):
            end = index + 1
    return end


def _is_loose(line: Line, around: set[Box]) -> bool:
    """Whether it lies in no wrapper of its own beside the box."""
    box = line.box
    while box not in around and box.parent is not None and box.parent not in around:
        box = box.parent
    if box in around:
        return True
    return box.tag in _PARTS_OF_TEXT or bool((box.roles & HEADING) or line.box.roles & CODE)
