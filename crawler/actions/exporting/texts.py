"""The ways to write a record's text."""

from blogtrawl.models.reading.blocks.markdown import markdown
from blogtrawl.models.reading.blocks.plain import plain_text
from blogtrawl.models.reading.blocks.tei import tei
from blogtrawl.models.reading.blocks.vertical import vertical
from blogtrawl.models.text.words import count_words
from blogtrawl.storage.export.presenting import Writer

_MARKUPS = {"plain": None, "markdown": markdown, "vertical": vertical, "tei": tei}
WRITERS = {name: Writer(plain_text, count_words, markup) for name, markup in _MARKUPS.items()}
