"""OPML 2.0, for feed readers and as the seeds of another crawl."""

from collections.abc import Iterable
from typing import IO

from blogtrawl.storage.export.formats.markup import attributes
from blogtrawl.storage.export.records import BlogRecord

_START = b"""<?xml version="1.0" encoding="UTF-8"?>
<opml version="2.0">
  <head><title>Blogs found by blogtrawl</title></head>
  <body>
"""
_END = b"  </body>\n</opml>\n"


def write_opml(file: IO[bytes], blogs: Iterable[BlogRecord]) -> None:
    file.write(_START)
    for blog in blogs:
        values = {
            "type": "rss" if blog.feed else "link",
            "text": blog.title or blog.site,
            "title": blog.title,
            "xmlUrl" if blog.feed else "url": blog.feed or blog.url,
            "htmlUrl": blog.url,
            "language": blog.lang,
        }
        file.write(f"    <outline{attributes(values)}/>\n".encode())
    file.write(_END)
