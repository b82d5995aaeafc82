"""A blog's template: what a sample of its posts, and its feeds, show about how to read each of them."""

from collections.abc import Sequence

from msgspec.structs import replace

from blogtrawl.models.reading.blocks.plain import plain_text
from blogtrawl.storage.records import Content, Entry


class Template:
    """With no posts to learn from, it leaves each page to its own reading."""

    def __init__(self, posts: Sequence[tuple[Content, Entry | None]] = ()) -> None:
        """Each post comes with its item in the blog's feed, if it has one."""

    def read_post(self, content: Content) -> Content:
        """The page as a post, whatever it lists."""
        if content.listed and content.blocks:
            return replace(content, text=plain_text(content.blocks))
        return content

    def read_listed(self, entry: Entry) -> Entry:
        """An entry of one of the blog's indexes or feeds."""
        return entry
