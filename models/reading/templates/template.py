"""A blog's template: what a sample of its posts, and its feeds, show about how to read each of them."""

from collections.abc import Sequence

from msgspec.structs import replace

from blogtrawl.models.reading.blocks.plain import plain_text
from blogtrawl.models.reading.templates.bodies import Bodies
from blogtrawl.models.reading.templates.fields import Fields
from blogtrawl.storage.records import Content, Entry


class Template:
    """With no posts to learn from, it leaves each page to its own reading."""

    def __init__(self, posts: Sequence[tuple[Content, Entry | None]] = ()) -> None:
        """Each post comes with its item in the blog's feed, if it has one."""
        self._bodies = Bodies(posts)
        self._fields = Fields(posts)

    def read_post(self, content: Content, item: Entry | None = None) -> Content:
        """The page as a post, whatever it lists."""
        own_title = content.title
        content = self._fields.read_post(content, item)
        blocks = self._bodies.marked(content, is_retitled=content.title != own_title)
        if blocks is not content.blocks or (blocks and content.listed):
            return replace(content, blocks=blocks, text=plain_text(blocks))
        return content

    def read_listed(self, entry: Entry) -> Entry:
        """An entry of one of the blog's indexes or feeds."""
        entry = self._fields.read_listed(entry)
        blocks = self._bodies.of_listed(entry)
        return entry if len(blocks) == len(entry.blocks) else replace(entry, blocks=blocks, text=plain_text(blocks))
