"""Blogs: the table of those found, and what is known of each."""

from typing import Annotated

from msgspec import Meta, Struct

from blogtrawl.crawler.actions import browsing
from blogtrawl.storage.folder import Folder

Offset = Annotated[int, Meta(ge=0, le=10**9)]


class Search(Struct):
    text: Annotated[str, Meta(max_length=300)] = ""
    order: browsing.Order = "posts"
    among: browsing.Among = "blogs"  # a blog that was missed is among the others
    offset: Offset = 0


class Visit(Struct):
    site: str
    offset: Offset = 0


class EntryVisit(Struct):
    site: str
    entry: str


def search_blogs(folder: Folder, search: Search) -> browsing.FoundBlogs:
    return browsing.search_blogs(folder, search.text, search.among, search.order, search.offset)


def show_blog(folder: Folder, visit: Visit) -> browsing.BlogView:
    return browsing.view_blog(folder, visit.site, visit.offset)


def count_exported(folder: Folder, visit: Visit) -> browsing.ExportedBlog | None:
    return browsing.count_exported(folder, visit.site)


def show_entry(folder: Folder, visit: EntryVisit) -> browsing.EntryView:
    return browsing.view_entry(folder, visit.site, visit.entry)
