"""Numbers that describe a page's address and build. Each is named as the evidence would name it."""

import re

from blogtrawl.models.detector.fields import Address
from blogtrawl.models.reading.records import Reading
from blogtrawl.storage.records import Verdict

Facts = dict[str, float]

_DATED_PATH = re.compile(r"(?:19|20)\d\d[/-]\d\d?[/-]")
_LONG_NUMBER = re.compile(r"\d{5}")
_SAMPLED = 1500  # elements


def address_facts(address: Address) -> Facts:
    host, segments, query = address
    path = "/".join(segments)
    slug = segments[-1] if segments else ""
    return {
        "levels in the address": len(segments),
        "characters in the last part of the address": len(slug),
        "hyphens in the last part of the address": slug.count("-") + slug.count("_"),
        "characters in the address's query": len(query),
        "an address that ends in a number": slug.isdigit(),
        "a date in the address": _DATED_PATH.search(path) is not None,
        "a long number in the address": _LONG_NUMBER.search(path) is not None,
        '"blog" in the address': "blog" in host or "blog" in path,
        '"blog" in the host or the section': "blog" in host or "blog" in path[: -len(slug)],
    }


def content_facts(reading: Reading, verdict: Verdict) -> Facts:
    content = reading.content
    listed = content.listed[:50]
    return {
        "a blog platform's host": verdict.rule.startswith("host"),
        "a blog engine's signature": verdict.rule.startswith(("generator", "powered")),
        "a sign of a blog": verdict.promising,
        "a sign of a blog together with dated entries": verdict.label == "blog",
        "a feed": content.feed is not None,
        "a publication date": content.published is not None,
        "a named author": content.author is not None,
        "a known platform": content.platform is not None,
        "listed entries": len(content.listed),
        "dated entries": sum([entry.published is not None for entry in listed]),
        "characters per listed entry": sum([len(entry.text) for entry in listed]) // max(1, len(listed)),
        "characters in the title": len(content.title or ""),
        "characters of main text": len(content.text),
        "exclamation marks in the text": content.text.count("!", 0, 3000),
        'mentions of "blog"': reading.visible.count("blog", 0, 3000) + reading.visible[3000:][-3000:].count("blog"),
        "a declared type of blog post": "BlogPosting" in reading.item_types,
        "a declared type of news article": "NewsArticle" in reading.item_types,
        "a declared type of article": reading.meta.get("og:type") == "article",
    }


def layout_facts(reading: Reading) -> Facts:
    lines, main, places = reading.lines, reading.main_lines, reading.places[:_SAMPLED]
    characters = len(reading.visible) + 1
    tags = reading.tags[:_SAMPLED]
    return {
        "characters on the page": characters,
        "per cent of the page that is main text": 100 * len(reading.content.text) // characters,
        "lines before the main text": main[0] if main else 0,
        "lines after the main text": len(lines) - main[-1] - 1 if main else 0,
        "lines of main text": len(main),
        "characters per line of main text": len(reading.content.text) // (len(main) + 1),
        "links": len(reading.anchors),
        "links per 1,000 characters": 1000 * len(reading.anchors) // characters,
        "elements": len(reading.tags),
        "scripts": len(reading.scripts),
        "metadata tags": len(reading.meta),
        "form fields": len(reading.inputs),
        "headings": len(reading.headings),
        "marked-up dates": len(reading.dates),
        "marked-up authors": len(reading.authors),
        "lines of comments": places.count("comments"),
        "lines of navigation": places.count("navigation"),
        "article elements": tags.count("article"),
        "a title shown on the page": reading.title_line is not None,
    }
