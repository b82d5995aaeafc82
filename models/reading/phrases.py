"""How a template's short lines start. Each pattern is for text in lower case."""

import re
from functools import lru_cache

from blogtrawl.models.reading.roles import TABLES
from blogtrawl.models.text.read_more import READ_MORE

_LONGEST_INVITATION = 25


def _phrases(name: str) -> re.Pattern[str]:
    phrases = (phrase.strip() for phrase in TABLES["phrases"][name].split("|"))
    return re.compile(rf"\W*(?:\d+ )?(?:{'|'.join(map(re.escape, phrases))})(?![a-z])")


CLOSING = _phrases("closing")
ABOUT_THE_POST = _phrases("aside")
_INVITATION = re.compile(rf"\W*(?:\d+ )?{READ_MORE}")


@lru_cache(maxsize=2048)  # a site repeats its links
def is_invitation(text: str) -> bool:
    """Whether a link's text invites to read on."""
    return _INVITATION.match(text[:_LONGEST_INVITATION].lower()) is not None
