"""What a blog's posts and its feed teach about where a post's title, date, authors and tags lie.

A place that agrees with the feed is right. One that agrees with the clear pages is right on the hard ones too.
One that says the same on every post is the template's.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from typing import get_args

from msgspec.structs import replace

from blogtrawl.models.reading.fields.authors import BY_THE_DATE, COPYRIGHT
from blogtrawl.models.reading.fields.clues import plain_values, values_of
from blogtrawl.models.reading.fields.names import joined_names
from blogtrawl.models.reading.fields.tags import KEYWORDS
from blogtrawl.models.reading.fields.words import folded
from blogtrawl.storage.records import Clue, ClueKind, Content, Entry

_FEWEST_ALIKE = 4  # posts; fewer may share a day or their tags by chance
_FEWEST_WITNESSES = 2
_NEARLY_ALL = 0.8
_MOST = 0.55
_FEWEST_NAMED = 0.3  # of the posts; where fewer name an author, those are guests
_MOST_STANDING_TAGS = 2  # a blog may file every post under so many
_GUESSES = {KEYWORDS, BY_THE_DATE, COPYRIGHT}  # that they differ from post to post proves nothing

Key = frozenset[str]


class Fields:
    def __init__(self, posts: Sequence[tuple[Content, Entry | None]]) -> None:
        self._places = {kind: _Places(kind, posts) for kind in get_args(ClueKind)}
        self._author = self._sole_author(posts)

    def read_post(self, content: Content, item: Entry | None = None) -> Content:
        """The same object if the blog has nothing to add."""
        title = next(iter(self._values(content, item, "title")), None)
        published = next(iter(self._values(content, item, "published")), None)
        authors, tags = self._values(content, item, "authors") or self._author, self._values(content, item, "tags")
        if not title and any(clue.kind == "title" and clue.trust == "firm" for clue in content.clues):
            title = content.title  # every post of a series may bear the same
        author = joined_names(authors)
        if (title, published, author, tags) == (content.title, content.published, content.author, content.tags):
            return content
        return replace(content, title=title, published=published, author=author, authors=authors, tags=tags)

    def read_listed(self, entry: Entry) -> Entry:
        if entry.author or not self._author:
            return entry
        return replace(entry, author=joined_names(self._author), authors=self._author)

    def _values(self, content: Content, item: Entry | None, kind: ClueKind) -> list[str]:
        # A page that the first release stored has no clues.
        found = self._places[kind].values(content) if content.clues else _given(content, kind)
        return found or (_given(item, kind) if item else [])

    def _sole_author(self, posts: Sequence[tuple[Content, Entry | None]]) -> list[str]:
        """Nobody, if the posts or the feed name different people."""
        named = [names for content, item in posts if (names := self._values(content, item, "authors"))]
        if not named:
            return self._places["authors"].standing
        in_feed = {_key("authors", _given(item, "authors")) for _, item in posts if item and item.author}
        is_one = len({_key("authors", names) for names in named}) == 1 and len(in_feed) <= 1
        is_usual = in_feed or len(named) >= max(_FEWEST_WITNESSES, _FEWEST_NAMED * len(posts))
        is_owner = _key("authors", named[0]) == _key("authors", self._places["authors"].standing)
        return named[0] if is_one and (is_usual or is_owner) else []


class _Places:
    """The places that give one field, by their paths."""

    def __init__(self, kind: ClueKind, posts: Sequence[tuple[Content, Entry | None]]) -> None:
        self.kind = kind
        pages = [[clue for clue in content.clues if clue.kind == kind] for content, _ in posts]
        by_path: dict[int, list[Clue]] = defaultdict(list)
        for clues in pages:
            for clue in clues:
                by_path[clue.path].append(clue)
        common = {path: clues for path, clues in by_path.items() if len(clues) >= max(3, len(posts) / 2)}
        constant = {path: clues[0] for path, clues in common.items() if self._is_constant(clues)}
        self.standing = next((clue.values for clue in constant.values()), [])  # the likeliest value that all share
        self._site_names = {_key(kind, clue.values) for clue in constant.values()} if kind == "title" else set()
        varying = {path: clues for path, clues in common.items() if path not in constant and self._varies(clues)}
        is_outdone = any(clues[0].trust != "faint" for clues in varying.values())
        self._fixed = {path for path, clue in constant.items() if self._is_template(clue, is_outdone)}
        self._fed = set(self._agreeing(pages, [_given(item, kind) if item else [] for _, item in posts], _NEARLY_ALL))
        if is_outdone:  # a feed too may credit every post to the blog's owner, or date it by the last build
            self._fed -= self._fixed
        self._fixed -= self._fed
        readings = [plain_values(filter(self._is_posts, clues), kind) for clues in pages]
        usual = self._agreeing(pages, readings, _MOST if kind == "title" else _NEARLY_ALL)
        self._usual = {path: count for path, count in usual.items() if path not in constant}
        is_mostly_unread = 2 * sum(map(bool, readings)) < len(posts)
        self._last_resort = set(varying) - _GUESSES if is_mostly_unread else set()

    def values(self, content: Content) -> list[str]:
        clues = [clue for clue in content.clues if clue.kind == self.kind and self._is_posts(clue)]
        if not clues or (len(clues) == 1 and clues[0].trust != "faint"):  # as on most pages
            return values_of(clues)
        fed = [clue for clue in clues if clue.path in self._fed]
        usual = sorted([clue for clue in clues if clue.path in self._usual], key=lambda clue: -self._usual[clue.path])
        plain = [clue for clue in clues if clue.trust != "faint"]
        if self.kind == "tags":
            chosen = plain + fed or usual
        elif plain and plain[0].trust == "firm" and not self._fed:
            chosen = plain
        else:
            chosen = fed or (plain if self.kind == "authors" else []) or usual or plain
        return values_of(chosen or [clue for clue in clues if clue.path in self._last_resort])

    def _is_posts(self, clue: Clue) -> bool:
        return clue.path not in self._fixed and not (
            self._site_names and _key("title", clue.values) in self._site_names
        )

    def _is_constant(self, clues: list[Clue]) -> bool:
        fewest = _FEWEST_ALIKE if self.kind in ("published", "tags") else 0
        first = _key(self.kind, clues[0].values)
        return len(clues) >= fewest and all(_key(self.kind, clue.values) == first for clue in clues)

    def _varies(self, clues: list[Clue]) -> bool:
        count = len({_key(self.kind, clue.values) for clue in clues})
        return count > 1 if self.kind in ("authors", "tags") else count >= len(clues) / 2

    def _is_template(self, clue: Clue, is_outdone: bool) -> bool:
        """Of a place that always says the same. A blog may have one author or category, or be imported in a day."""
        if self.kind == "tags":
            return len(clue.values) > _MOST_STANDING_TAGS or clue.trust == "faint"
        return is_outdone or (self.kind == "published" and clue.trust != "firm")

    def _agreeing(self, pages: list[list[Clue]], answers: list[list[str]], share: float) -> dict[int, int]:
        """The places that give the answer on such a share of the pages that have one, and on how many."""
        asked: Counter[int] = Counter()
        right: Counter[int] = Counter()
        for clues, answer in zip(pages, answers, strict=True):
            for clue in clues if answer else ():
                asked[clue.path] += 1
                right[clue.path] += self._agrees(clue.values, answer)
        return {path: count for path, count in right.items() if count >= max(_FEWEST_WITNESSES, share * asked[path])}

    def _agrees(self, values: list[str], answer: list[str]) -> bool:
        if values == answer:
            return True
        if self.kind == "published":  # a feed's day may be that of another time zone
            return abs(date.fromisoformat(values[0][:10]) - date.fromisoformat(answer[0][:10])).days <= 1
        if self.kind == "tags":
            return _key("tags", values) <= _key("tags", answer)
        return _key(self.kind, values) == _key(self.kind, answer)


def _key(kind: ClueKind, values: list[str]) -> Key:
    return frozenset([value[:10] if kind == "published" else folded(value) for value in values])


def _given(post: Content | Entry, kind: ClueKind) -> list[str]:
    if kind == "tags":
        return post.tags
    if kind == "authors" and post.authors:
        return post.authors
    value = {"title": post.title, "published": post.published, "authors": post.author}[kind]
    return [value] if value else []
