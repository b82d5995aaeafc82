"""How lines look, whatever their markup says."""

from blogtrawl.models.reading.records import Line, Reading
from blogtrawl.models.reading.roles import HEADING

# In characters.
LABEL = 25
SENTENCE = 80

SENTENCE_ENDS = tuple('.!?…。！？:”")؟।')


def is_sentence(line: Line) -> bool:
    text = line.text
    if line.box.roles & HEADING or line.link_chars > 0.7 * len(text):
        return False
    return len(text) > SENTENCE or (len(text) > LABEL and text.endswith(SENTENCE_ENDS))


def is_linked(lines: list[Line]) -> bool:
    """Whether most of their text is links."""
    return 2 * sum([line.link_chars for line in lines]) >= sum([len(line.text) for line in lines])


def is_prose(lines: list[Line]) -> bool:
    return any(map(is_sentence, lines)) and not is_linked(lines)


def leads_outward(line: Line, reading: Reading) -> bool:
    """Whether it links to another site, and not to pass this page on, as a button for sharing does."""
    hrefs = [mark.attributes["href"] or "" for mark in line.marks or () if mark.kind == "link"]
    return any(
        href.startswith("http") and not href.startswith(reading.own_starts) and "=http" not in href for href in hrefs
    )
