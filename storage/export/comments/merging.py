"""One thread from the several views of a post's comments: its page, its pages of comments, feeds and APIs."""

from collections import defaultdict
from collections.abc import Iterable

from blogtrawl.storage.records import Comment

_OPENING = 60  # letters. Views differ in typography, and a feed may cut a text.


def merge(views: Iterable[list[Comment]]) -> list[Comment]:
    """The most trusted view comes first, and the others fill its gaps. Each `parent` becomes a place in the thread."""
    thread: list[Comment] = []
    by_name: dict[object, list[int]] = defaultdict(list)
    by_number: dict[str, int] = {}
    parents: dict[int, int] = {}
    replies: dict[int, str] = {}
    for view in views:
        places: list[int] = []
        taken: set[int] = set()
        for comment in view:
            wording = (comment.author or "").casefold(), opening(comment)
            names = [("number", comment.number), wording] if comment.number else [wording]
            known = (place for name in names for place in by_name[name][-len(view) - 50 :])
            place = next((at for at in known if _are_one(thread[at], comment, at in taken)), len(thread))
            if place < len(thread):
                _fill(thread[place], comment)
            else:
                thread.append(comment)
                by_name[wording].append(place)
            if comment.number and place not in by_name["number", comment.number]:
                by_name["number", comment.number].append(place)
                by_number.setdefault(comment.number, place)
            places.append(place)
            taken.add(place)
        for comment, place in zip(view, places, strict=True):
            if comment.parent is not None:
                parents.setdefault(place, places[comment.parent])
            elif comment.reply_to:
                replies.setdefault(place, comment.reply_to)
    parents = {place: by_number[number] for place, number in replies.items() if number in by_number} | parents
    for place, comment in enumerate(thread):
        comment.parent = parents.get(place) if parents.get(place) != place else None
    return thread


def opening(comment: Comment) -> str:
    start = "".join([block.text[: 2 * _OPENING] for block in comment.blocks[:_OPENING]])[: 2 * _OPENING]
    return "".join(filter(str.isalnum, start)).casefold()[:_OPENING]


def _are_one(known: Comment, seen: Comment, in_same_view: bool) -> bool:
    if known.number and seen.number:  # some themes count from 1 on each page
        return known.number == seen.number and (
            known.author == seen.author or opening(known) == opening(seen) or len(known.number) > 2
        )
    return not in_same_view and (known.seen_in != seen.seen_in or known.published == seen.published)


def _fill(known: Comment, seen: Comment) -> None:
    known.number = known.number or seen.number
    known.author = known.author or seen.author
    known.author_url = known.author_url or seen.author_url
    known.published = max(known.published or "", seen.published or "", key=len) or None
    known.by_author |= seen.by_author
    known.is_pingback |= seen.is_pingback
