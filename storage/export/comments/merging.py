"""One thread from the several views of a post's comments: its page, its pages of comments, feeds and APIs."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from blogtrawl.storage.records import Comment

_OPENING = 60  # letters. Views differ in typography, and a feed may cut a text.
_MOST_COMPARED = 50  # of the comments that look alike
_TELLING_NUMBER = 3  # digits. Some themes count from 1 on each page.


def merge(views: Iterable[list[Comment]]) -> list[Comment]:
    """The most trusted view comes first, and the others fill its gaps. Each `parent` becomes a place in the thread."""
    thread = _Thread()
    parents: dict[int, int] = {}
    answered: dict[int, str] = {}
    for view in views:
        places = thread.take(view)
        for comment, place in zip(view, places, strict=True):
            if comment.parent is not None:
                parents.setdefault(place, places[comment.parent])
            elif comment.reply_to:
                answered.setdefault(place, comment.reply_to)
    by_number = {comment.number: place for place, comment in enumerate(thread.comments)}
    for place, comment in enumerate(thread.comments):
        # A page shows the replies past its deepest level beside their parent, so a stated parent comes first.
        parent = by_number.get(answered[place], parents.get(place)) if place in answered else parents.get(place)
        comment.parent = parent if parent != place else None
    return thread.comments


def opening(comment: Comment) -> str:
    start = "".join([block.text[: 2 * _OPENING] for block in comment.blocks[:_OPENING]])[: 2 * _OPENING]
    return "".join(filter(str.isalnum, start)).casefold()[:_OPENING]


class _Thread:
    def __init__(self) -> None:
        self.comments: list[Comment] = []
        self._by_number: dict[str, list[int]] = defaultdict(list)
        self._by_wording: dict[tuple[str, str], list[int]] = defaultdict(list)

    def take(self, view: list[Comment]) -> list[int]:
        """The place of each. Two that one view shows with no numbers are two, however alike."""
        places = []
        unmet: dict[tuple[str, str], list[int]] = {}
        for comment in view:
            wording = (comment.author or "").casefold(), opening(comment)
            if wording not in unmet:
                unmet[wording] = self._by_wording[wording][::-1]
            place = self._numbered(comment)
            if place is None:
                place = self._worded(comment, unmet[wording])
            if place is None:
                place = len(self.comments)
                self.comments.append(comment)
                self._by_wording[wording].append(place)
            else:
                _fill(self.comments[place], comment)
            if comment.number and place not in self._by_number[comment.number][:_MOST_COMPARED]:
                self._by_number[comment.number].append(place)
            places.append(place)
        return places

    def _numbered(self, seen: Comment) -> int | None:
        for place in self._by_number[seen.number][:_MOST_COMPARED]:
            known = self.comments[place]
            is_on_pages = known.seen_in == seen.seen_in == "page"
            if len(seen.number) >= _TELLING_NUMBER or not is_on_pages or opening(known) == opening(seen):
                return place
        return None

    def _worded(self, seen: Comment, unmet: list[int]) -> int | None:
        for back, place in enumerate(islice(reversed(unmet), _MOST_COMPARED), 1):
            known = self.comments[place]
            if known.seen_in == seen.seen_in:
                is_same = known.published == seen.published and not (known.number and seen.number)
            else:
                is_same = min(len(known.number), len(seen.number)) < _TELLING_NUMBER
            if is_same:
                return unmet.pop(-back)
        return None


def _fill(known: Comment, seen: Comment) -> None:
    known.number = known.number or seen.number
    known.author = known.author or seen.author
    known.author_url = known.author_url or seen.author_url
    known.published = max(known.published or "", seen.published or "", key=len) or None
    known.lang = known.lang or seen.lang
    known.by_author |= seen.by_author
    known.is_pingback |= seen.is_pingback
