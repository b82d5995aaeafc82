"""What a blog's theme puts into every comment, such as "Reply" in a language that our tables lack."""

import re
from collections import defaultdict
from collections.abc import Iterable

from blogtrawl.storage.records import Block, Comment

_LEAST_WRITERS = 4
_LEAST_SHARE = 0.5  # of the comments
_LONGEST = 80  # characters
_NUMBER = re.compile(r"\d+")


def learn_furniture(comments: Iterable[Comment]) -> set[str]:
    """The short lines that most comments have beside their text, whoever wrote them."""
    writers: dict[str, list[str | None]] = defaultdict(list)
    total = 0
    for comment in comments:
        total += 1
        for shape in set(map(_shape, comment.blocks)) if len(comment.blocks) > 1 else ():
            writers[shape].append(comment.author)
    return {
        shape
        for shape, names in writers.items()
        if shape and len(names) >= _LEAST_SHARE * total and (len(set(names)) >= _LEAST_WRITERS or _is_nameless(names))
    }


def take_off_furniture(comment: Comment, furniture: set[str]) -> None:
    comment.blocks = [block for block in comment.blocks if _shape(block) not in furniture] or comment.blocks


def _is_nameless(names: list[str | None]) -> bool:
    return names.count(None) >= 2 * _LEAST_WRITERS


def _shape(block: Block) -> str:
    return _NUMBER.sub("0", block.text) if len(block.text) <= _LONGEST else ""
