"""Compare every blog's row and page in the dashboard, and `status --exact`, with the exports of a crawl at rest.

python -m benchmarks.agreement CRAWL
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count, takewhile

from msgspec.structs import astuple

import blogtrawl
from blogtrawl.crawler.actions import browsing
from blogtrawl.crawler.actions.exporting.reading import count_records
from blogtrawl.crawler.folder.opening import open_folder
from blogtrawl.crawler.folder.status import read_status
from blogtrawl.storage.export.records import BlogRecord, EntryRecord
from blogtrawl.storage.folder import Folder

Comparison = tuple[str, object, object]  # what, as shown, and as exported


def disagreements(folder: Folder) -> Iterator[Comparison]:
    return (each for each in comparisons(folder) if each[1] != each[2])


def comparisons(folder: Folder) -> Iterator[Comparison]:
    blogs = {blog.site: blog for blog in blogtrawl.blogs(folder.path)}
    pages, entries = Counter(page.site for page in blogtrawl.pages(folder.path)), defaultdict(list)
    for entry in blogtrawl.entries(folder.path):
        entries[entry.site].append(entry)
    sizes = {"pages": pages.total(), "entries": sum(map(len, entries.values())), "blogs": len(blogs)}
    yield "status --exact", count_records(folder), sizes
    yield "status's pages", read_status(folder).exported_pages, pages.total()
    lists = (browsing.search_blogs(folder, "", "blogs", "name", at).blogs for at in count(0, browsing.ROWS))
    rows = {row.site: row for some in takewhile(bool, lists) for row in some}
    yield "blogs with no row", set(), blogs.keys() - rows.keys()
    for site, row in rows.items():
        blog, counted = blogs.get(site), browsing.count_exported(folder, site)
        yield f"{site}: pages", row.pages, pages[site]
        yield f"{site}: row", counted and astuple(counted), blog and (blog.title, blog.posts, len(entries[site]))
        if blog:
            yield from ((f"{site}: {what}", *both) for what, *both in _of_page(folder, blog, entries[site]))


def _of_page(folder: Folder, blog: BlogRecord, entries: list[EntryRecord]) -> Iterator[Comparison]:
    view = browsing.view_blog(folder, blog.site)
    yield "heading", (view.title, view.home, view.feed, view.posts), (blog.title, blog.url, blog.feed, blog.posts)
    yield "coverage", (view.known_posts, *dict(view.coverage).values()), astuple(blog.coverage)
    found = browsing.search_blogs(folder, blog.url, "blogs", "name", 0).blogs
    yield "found by its address", blog.site in {row.site for row in found}, True
    later = (browsing.view_blog(folder, blog.site, at) for at in range(view.step, view.total, view.step))
    shown = [each for some in (view, *later) for each in some.entries if not each.left_out]
    listed = Counter((each.id, each.url, each.title, each.published, each.excerpt) for each in shown)
    given = Counter((e.id, e.url, e.title, e.published, e.text[: browsing.EXCERPT_CHARS]) for e in entries)
    yield "entries", list(listed - given), list(given - listed)
    for entry in entries[:1] + entries[-1:]:
        seen = browsing.view_entry(folder, blog.site, entry.id)
        yield entry.url, (seen.text, seen.authors, seen.tags), (entry.text, entry.authors, entry.tags)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crawl", type=open_folder)
    compared = list(comparisons(parser.parse_args().crawl))
    wrong = [each for each in compared if each[1] != each[2]]
    for each in wrong:
        print(*each, sep="\n  ")
    print(f"{len(wrong)} disagreements in {len(compared):,} comparisons")
