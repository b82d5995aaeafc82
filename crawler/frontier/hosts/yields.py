"""What a host's requests have brought, and when to stop spending on a pattern of its URLs or on all of it."""

from msgspec import Struct, field

from blogtrawl.models.urls.patterns import pattern_of
from blogtrawl.storage.records import Fate, Kind, Refused
from blogtrawl.storage.rows import UrlRow

# Budgets of requests in a row. A miss is an error or a repeat. A stale page shows nothing new, and neither did the
# page that linked to it, as in an endless calendar.
MISSES_PER_PATTERN = 200
MISSES_PER_HOST = 500
STALE_PER_PATTERN = 150
STALE_PER_HOST = 400
PATTERNS_KEPT = 64
_WHOLE_HOST = ""
_FRUITFUL = (Fate.STORED, Fate.LISTING, Fate.NO_RESEMBLANCE)
_UNDECIDED = (Fate.REDIRECTED, Fate.RETRYING, Fate.WAITING, Fate.SITE_FILE, Fate.LOCKED, Fate.NOT_NEEDED, Fate.ROBOTS)


class Needs(Struct, omit_defaults=True):
    """What `--entries-only` has learned of a host: see frontier/archives/needs.py."""

    posts: int = 0
    post_patterns: list[str] = []
    barren: dict[str, int] = {}  # by family
    slashed: dict[str, int] = {}  # redirects that only added a slash, by pattern
    in_sitemaps: dict[str, int] = {}  # URLs, by pattern
    months: list[str] = []  # of the posts that its index and feeds list
    has_later_pages: bool = False
    lacks_later_pages: bool = False  # one has failed
    sections: list[str] = []  # that were tried for posts
    has_archive: bool = False  # an interface has given all its posts


class Yields(Struct, omit_defaults=True):
    requests: int = 0
    pages: int = 0
    blog_pages: int = 0
    posts: int = 0
    since_post: int = 0  # requests
    misses: dict[str, int] = {}
    stale: dict[str, int] = {}
    needs: Needs = field(default_factory=Needs)

    def learn(self, row: UrlRow, kind: Kind | None, is_novel: bool) -> None:
        """Take in the outcome of a request."""
        stored = row.fate is Fate.STORED
        is_post = stored and kind == "post"
        self.requests += 1
        self.pages += stored
        self.blog_pages += stored and kind is not None
        self.posts += is_post
        self.since_post = 0 if is_post else self.since_post + 1
        if row.fate in _UNDECIDED:
            return
        fruitful = row.fate in _FRUITFUL
        _tally(self.misses, row.url, goes_on=not fruitful)
        if row.stale or (fruitful and is_novel):
            _tally(self.stale, row.url, goes_on=not (fruitful and is_novel))

    def refusal(self, row: UrlRow, more: int = 0) -> Refused | None:
        """Why the URL is not worth a request, now or once each streak has grown by `more`."""
        longest = max(*self.misses.values(), *self.stale.values(), 0, 0)
        if row.depth == 0 or longest + more < min(MISSES_PER_PATTERN, STALE_PER_PATTERN):
            return None
        pattern = pattern_of(row.url)
        if self.misses.get(_WHOLE_HOST, 0) + more >= MISSES_PER_HOST:
            return Refused(Fate.FRUITLESS, f"the host gave {MISSES_PER_HOST} errors or repeats in a row")
        if self.misses.get(pattern, 0) + more >= MISSES_PER_PATTERN:
            return Refused(Fate.FRUITLESS, f"{MISSES_PER_PATTERN} URLs like {pattern} in a row were errors or repeats")
        if row.stale and self.stale.get(_WHOLE_HOST, 0) + more >= STALE_PER_HOST:
            return Refused(Fate.TRAP, f"the host gave {STALE_PER_HOST} pages in a row with nothing new")
        if row.stale and self.stale.get(pattern, 0) + more >= STALE_PER_PATTERN:
            return Refused(Fate.TRAP, f"{STALE_PER_PATTERN} URLs like {pattern} in a row showed nothing new")
        return None


def _tally(streaks: dict[str, int], url: str, goes_on: bool) -> None:
    if not (goes_on or streaks):
        return
    for key in (pattern_of(url), _WHOLE_HOST):
        length = streaks.pop(key, 0)
        if goes_on:
            streaks[key] = length + 1
    if len(streaks) > PATTERNS_KEPT:
        del streaks[next(iter(streaks))]
