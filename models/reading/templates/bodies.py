"""A post's body in the light of its blog's other posts, and of its feed."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace

from blogtrawl.models.reading.content.looks import SENTENCE_ENDS
from blogtrawl.models.reading.templates.boilerplate import Boilerplate
from blogtrawl.models.reading.templates.places import Ballot, Places
from blogtrawl.models.reading.templates.tally import FEWEST_POSTS, PostBody
from blogtrawl.storage.records import Block, Content, Entry

_LEAST_AGREEMENT = 0.8  # a feed's item and a page agree on so much of each other's text, or it is an excerpt
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_NOT_LETTERS_IN_ASCII = bytes(code for code in range(128) if not chr(code).isalpha())
_TELLING = 60  # letters
_HEAD_BLOCKS = 3  # a date or a category may stand above the title
_LONGEST_ITEM = 200_000  # characters; each block is sought in all of it

Wording = tuple[tuple[int, str], ...]  # each text of a body, after its path


class Bodies:
    def __init__(self, posts: Sequence[tuple[Content, Entry | None]]) -> None:
        ballots = [Ballot(post.blocks, _in_feed(post.blocks, item)) for post, item in posts]
        self._places = Places(ballots)
        bodies, by_day = {}, {}
        for (post, _), (blocks, in_feed) in zip(posts, ballots, strict=True):
            body = [blocks[index] for index in self._places.body_of(blocks)]
            confirmed = frozenset(block.text for block, is_in in zip(blocks, in_feed or (), strict=False) if is_in)
            # Copies of one post under several addresses are one post, and no sign of a template.
            key = post.title, max([block.text for block in body], key=len, default="")
            bodies[key] = PostBody(body, post.title, confirmed)
            by_day[key, (post.published or "")[:10]] = body
        self._strays = _strays(list(by_day.values()))
        self._boilerplate = Boilerplate([body for body in bodies.values() if body.blocks])

    def marked(self, post: Content, is_retitled: bool) -> list[Block]:
        """The post's blocks, with the body marked anew. The very same list if the page was right."""
        blocks = post.blocks
        found = [blocks[index] for index in self._places.body_of(blocks)]
        is_stray = bool(self._strays) and _wording(found) in self._strays
        placed = PostBody(_below_title(found, post.title) if is_retitled else found, post.title)
        body = set() if is_stray else set(map(id, self._boilerplate.taken_off(placed)))
        turned = body ^ {id(block) for block in blocks if block.is_body}
        if not turned:
            return blocks
        return [replace(block, is_body=not block.is_body) if id(block) in turned else block for block in blocks]

    def of_listed(self, entry: Entry) -> list[Block]:
        return self._boilerplate.taken_off_elsewhere(entry.blocks)


def _below_title(body: list[Block], title: str | None) -> list[Block]:
    """A page that took another line for its title has read the true one as text. Sentences are the author's."""
    for at, block in enumerate(body[: min(_HEAD_BLOCKS, len(body) - 1)]):
        if block.kind != "heading" and block.text.endswith(SENTENCE_ENDS):
            break
        if block.text == title:
            return body[at + 1 :]
    return body


def _strays(bodies: list[list[Block]]) -> set[Wording]:
    """A post that is only a picture may take a side bar for its body, and a stock page may be served at posts'
    addresses. Several posts then have that very body, in a place where no post has a text of its own.
    """
    counts = Counter(map(_wording, bodies))
    shared = [wording for wording, count in counts.items() if wording and count >= FEWEST_POSTS]
    if not shared:
        return set()
    own_paths = {path for (path, _), count in Counter(chain.from_iterable(counts.elements())).items() if count == 1}
    return {wording for wording in shared if own_paths and own_paths.isdisjoint(path for path, _ in wording)}


def _wording(blocks: list[Block]) -> Wording:
    return tuple([(block.path, block.text) for block in blocks if block.text])


def _in_feed(blocks: list[Block], item: Entry | None) -> list[bool] | None:
    """Whether the item has each block, if it is the whole post."""
    if item is None or not item.complete or len(item.text) > _LONGEST_ITEM:
        return None
    lines = set(item.text.split("\n"))
    if all(block.text in lines for block in blocks if block.is_body and block.text):  # as most agree
        found = [block.is_body or block.text in lines for block in blocks]
    else:
        letters = _letters(item.text)
        found = [block.text in lines or _is_among(block, letters) for block in blocks]
    shared, lacking = 0, 0
    paths = {block.path for block, is_in in zip(blocks, found, strict=True) if is_in}
    for block, is_in in zip(blocks, found, strict=True):
        shared += len(block.text) * is_in
        lacking += len(block.text) * (block.is_body and not is_in and block.path in paths)
    if shared < _LEAST_AGREEMENT * len(item.text) or shared < _LEAST_AGREEMENT * (shared + lacking):
        return None
    # Feeds leave out leads and footnotes, which are the author's all the same.
    first = found.index(True) if shared else 0
    return [
        is_in or (block.is_body and ((at < first and block.text.endswith(SENTENCE_ENDS)) or bool(block.nests)))
        for at, (block, is_in) in enumerate(zip(blocks, found, strict=True))
    ]


def _is_among(block: Block, letters: str) -> bool:
    """A short text may be there by chance, so it counts only where the page's own reading agrees."""
    own = _letters(block.text[: 2 * _TELLING])[:_TELLING]
    return own in letters and (block.is_body or len(own) == _TELLING)


def _letters(text: str) -> str:
    """Feeds and pages differ in quotation marks, bullets and the numbers of footnotes."""
    text = text.encode(errors="replace").translate(None, _NOT_LETTERS_IN_ASCII).decode()  # which is far quicker
    return text if text.isascii() else _NOT_LETTERS.sub("", text)
