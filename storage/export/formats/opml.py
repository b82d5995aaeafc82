"""OPML 2.0, for feed readers and as the seeds of another crawl."""

from collections.abc import Iterable
from typing import IO
from xml.sax.saxutils import quoteattr

from blogtrawl.storage.export.formats.lines import without_controls
from blogtrawl.storage.export.records import BlogRecord

_START = b"""<?xml version="1.0" encoding="UTF-8"?>
<opml version="2.0">
  <head><title>Blogs found by blogtrawl</title></head>
  <body>
"""
_END = b"  </body>\n</opml>\n"
_NOT_XML = dict.fromkeys((0xFFFE, 0xFFFF))


def write_opml(file: IO[bytes], blogs: Iterable[BlogRecord]) -> None:
    file.write(_START)
    for blog in blogs:
        attributes = {
            "type": "rss" if blog.feed else "link",
            "text": blog.title or blog.site,
            "title": blog.title,
            "xmlUrl" if blog.feed else "url": blog.feed or blog.url,
            "htmlUrl": blog.url,
            "language": blog.lang,
        }
        spelled = " ".join(f"{name}={_quoted(value)}" for name, value in attributes.items() if value)
        file.write(f"    <outline {spelled}/>\n".encode())
    file.write(_END)


def _quoted(value: str) -> str:
    return quoteattr(without_controls(value).translate(_NOT_XML))
