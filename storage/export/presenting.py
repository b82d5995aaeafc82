"""A page's or an entry's own fields as its record shows them: masked, free of secrets, and written as asked."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from blogtrawl.storage.export.masking import mask_block, mask_text
from blogtrawl.storage.export.secrets import Secrets
from blogtrawl.storage.records import Block, Content, Entry


class Writer(NamedTuple):
    """Functions of `models`, which storage may not import."""

    plain: Callable[[Sequence[Block]], str]
    count_words: Callable[[str], int]
    marked_up: Callable[[Sequence[Block], str], str] | None = None  # takes the plain text too, for lack of blocks


class Presented(NamedTuple):
    title: str | None
    text: str
    words: int
    author: str | None
    authors: list[str]
    tags: list[str]


class Presenter:
    def __init__(self, writer: Writer, mask: bool = False, secrets: Secrets | None = None) -> None:
        self.plain = writer.plain
        self._writer = writer
        self._mask = mask
        self._secrets = secrets or Secrets(())

    def show(self, entry: Content | Entry) -> Presented:
        """The entry's blocks, if it has any, must be those of its text."""
        title, author, tags = entry.title, entry.author, entry.tags
        authors = entry.authors or ([author] if author else [])  # the first release stored no list
        text, blocks = entry.text, entry.blocks
        if self._mask:
            title, author = title and mask_text(title), author and mask_text(author)
            authors, tags = list(map(mask_text, authors)), list(map(mask_text, tags))
            blocks = [mask_block(block) for block in blocks if block.is_body]
            text = self._writer.plain(blocks) if blocks else mask_text(text)
        words = self._writer.count_words(text)
        if self._writer.marked_up:  # secrets go first, since markup may change their spelling
            text = self._writer.marked_up(self._secrets.redact(blocks), self._secrets.redact(text))
        return Presented(title, text, words, author, authors, tags)
