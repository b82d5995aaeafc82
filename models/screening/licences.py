"""The Creative Commons licence that a page gives its own text, as an SPDX-style name such as CC-BY-SA-4.0."""

import re
from collections.abc import Iterator

from blogtrawl.models.reading.json_ld import as_list, types_of
from blogtrawl.models.reading.records import Anchor, Reading
from blogtrawl.models.reading.roles import CAPTION
from blogtrawl.models.screening.tables import read_table
from blogtrawl.models.text.phrases import Phrases
from blogtrawl.models.text.words import words

LICENCE_META = ("license", "dcterms.license", "dc.license", "dc.rights", "dcterms.rights", "copyright")
MEDIA_TYPES = {"ImageObject", "VideoObject", "AudioObject", "MediaObject", "Photograph", "Dataset"}
LONGEST_NOTICE = 400
FOOT_LINES = 10
MOST_LINKS = 50

_DEED = re.compile(
    r"creativecommons\.org/(?:licenses/(?P<terms>by(?:-(?:nc|nd|sa)){0,2})|publicdomain/(?P<tool>zero|mark))"
    r"(?:/(?P<version>\d\.\d)(?:/(?P<port>[a-z]{2,3})(?:/|$))?|/|$)"
)
_OWN_WORK = Phrases(read_table("licences.toml")["own_work"])
_OTHER_WORK = Phrases(read_table("licences.toml")["other_work"])


def find_licence(reading: Reading) -> str | None:
    """Metadata speaks first. Among links the last one wins, since a page's own notice follows its credits."""
    for value in _declared(reading):
        if name := _name_of(value):
            return name
    links = [anchor for anchor in reading.anchors if "creativecommons.org/" in anchor.href]
    for anchor in reversed(links[-MOST_LINKS:]):
        if (name := _name_of(anchor.href)) and _is_own_notice(anchor, reading):
            return name
    return None


def _name_of(address: str) -> str | None:
    match = _DEED.search(address.strip().lower())
    if match is None:
        return None
    if match["tool"]:
        return "CC0-1.0" if match["tool"] == "zero" else "CC-PDM-1.0"
    terms = match["terms"].replace("nd-nc", "nc-nd")  # the order of version 1.0
    return "-".join(filter(None, ("CC", terms, match["version"], match["port"]))).upper()


def _declared(reading: Reading) -> Iterator[str]:
    for link in reading.head_links:
        if link.get("rel") in ("license", "copyright"):
            yield link.get("href") or ""
    for item in reading.json_ld:
        if "license" in item and MEDIA_TYPES.isdisjoint(types_of(item)):
            for value in as_list(item["license"]):
                address = value.get("url") or value.get("@id") if isinstance(value, dict) else value
                if isinstance(address, str):
                    yield address
    yield from (reading.meta[name] for name in LICENCE_META if name in reading.meta)


def _is_own_notice(anchor: Anchor, reading: Reading) -> bool:
    """Whether a link to a licence is the page's notice, and neither a picture's credit nor a mention in prose."""
    if not reading.lines:
        return "license" in anchor.rel
    line = min(anchor.line, len(reading.lines) - 1)
    place = reading.places[line]
    box = anchor.box
    if place == "comments" or ((box.roles | (box.parent.roles if box.parent else 0)) & CAPTION and place == "main"):
        return False
    # A badge alone in its box has no line of its own.
    text = reading.lines[line].text if box.start <= line < box.end else ""
    if len(text) > LONGEST_NOTICE and line in reading.main_lines:
        return False
    notice = words(text[:LONGEST_NOTICE])
    if _OWN_WORK.find(notice):
        return True
    if _OTHER_WORK.find(notice):
        return False
    in_text = bool(reading.main_lines) and reading.main_lines[0] <= line <= reading.main_lines[-1]
    return "license" in anchor.rel or place != "main" or (not in_text and len(reading.lines) - line <= FOOT_LINES)
