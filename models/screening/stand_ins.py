"""Pages that are the one asked for, and yet give no text: a password prompt, a script's shell, undecodable bytes.

Unlike a wall, none says anything against its host, and its links are good.
"""

from blogtrawl.models.reading.records import Reading
from blogtrawl.models.reading.wholeness.gates import asks_for_password
from blogtrawl.storage.records import Fate, Refused

STAND_INS = (Fate.LOCKED, Fate.EMPTY_SHELL, Fate.GARBLED)

_SAMPLE = 2000  # characters


def refuse_stand_ins(reading: Reading) -> None:
    content = reading.content
    if asks_for_password(reading):
        raise Refused(Fate.LOCKED, "the page asks for a password and shows little else")
    if reading.is_shell and (content.published or reading.meta.get("og:type") == "article"):
        raise Refused(Fate.EMPTY_SHELL, "the page leaves its text to a script")
    if is_garbled(content.text):
        raise Refused(Fate.GARBLED, "its text is not in the encoding that it declares")


def is_garbled(text: str) -> bool:
    """Two-byte characters that are decoded amiss also leave stray letters. Lost accents leave a text readable."""
    sample = text[:_SAMPLE]
    replaced = sample.count("\ufffd")
    return replaced > 3 and 2 * replaced > sum(map(str.isalpha, sample))
