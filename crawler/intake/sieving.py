"""What happens to a saved response before it is parsed."""

import re

from blogtrawl.models.formats.replays import EXCLUDED, unwrapped
from blogtrawl.models.screening.opt_outs import is_home
from blogtrawl.models.screening.site_files import is_site_file
from blogtrawl.models.screening.wishes import read_marks
from blogtrawl.models.urls.normalise import normalise
from blogtrawl.storage.records import Document, Fate, Wishes

TURNED_AWAY = "pages turned away unparsed, as no blog's"

_WISH_TAG = re.compile(rb"(?i)<meta\s[^<>]*?(?:noai|noindex|\bnone\b|tdm-reservation|content-signal)")


def under_own_address(document: Document) -> Document | None:
    """None for an address that is none."""
    document = unwrapped(document)
    try:
        document.url = normalise(document.url) or ""
    except ValueError:
        return None
    return document if document.url else None


class Sifter:
    def __init__(self, blogs_only: bool) -> None:
        self._sieve = None
        if blogs_only:
            from blogtrawl.models.detector.sieve import Sieve  # which brings NumPy

            self._sieve = Sieve.load()

    def sift(self, saved: Document) -> Document | str:
        """The document for the pipeline, or else why it is left out."""
        if (document := under_own_address(saved)) is None:
            return Fate.UNREADABLE
        if self._sieve and not (self._sieve.passes(document) or _may_speak_for_its_site(document)):
            return TURNED_AWAY
        return document


def _may_speak_for_its_site(document: Document) -> bool:
    """An opt-out there holds for the site's blog too, whose pages may lie in any other file."""
    if document.status == EXCLUDED or is_site_file(document.url):
        return True
    return is_home(document.url) and (read_marks(document, {}) != Wishes() or bool(_WISH_TAG.search(document.body)))
