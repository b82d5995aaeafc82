"""The ways to write a record's text."""

from blogtrawl.models.reading.blocks.markdown import markdown
from blogtrawl.models.reading.blocks.plain import plain_text
from blogtrawl.models.text.words import count_words
from blogtrawl.storage.export.presenting import Writer

WRITERS = {"plain": Writer(plain_text, count_words), "markdown": Writer(plain_text, count_words, markdown)}
