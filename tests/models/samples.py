"""Small pages for the tests of dates, the heuristic and screening."""

from blogtrawl.models.reading.page import read_page
from blogtrawl.storage.records import Document

PROSE = "<p>We walked through the woods for most of the day, and afterwards we made soup and talked until late.</p>" * 4
MENU = "<nav>" + "".join(f'<a href="/part-{number}">Part {number}</a> ' for number in range(30)) + "</nav>"


def read(body, head="<title>A walk</title>", url="https://example.org/walk", lang="en", headers=()):
    html = f'<!doctype html><html lang="{lang}"><head><meta charset="utf-8">{head}</head><body>{body}</body></html>'
    return read_page(Document(url, html.encode(), list(headers)))


def post(byline="July 4, 2019", text=PROSE, title="A walk"):
    return f'<article><h1>{title}</h1><p>{byline}</p><div class="entry-content">{text}</div></article>'
