"""Numbers that describe a page's address and build. Each is named as the evidence would name it."""

import re

from blogtrawl.models.detector.fields import Address, address_of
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
        "an address at the top of a site": not segments,
        "an address one level down": len(segments) == 1,
        "characters in the address's query": len(query),
        "an address that ends in a number": slug.isdigit(),
        "a date in the address": _DATED_PATH.search(path) is not None,
        "a long number in the address": _LONG_NUMBER.search(path) is not None,
        '"blog" in the address': "blog" in host or "blog" in path,
        '"blog" in the host or the section': "blog" in host or "blog" in path[: -len(slug)],
    }


def content_facts(reading: Reading, verdict: Verdict) -> Facts:
    content, visible = reading.content, reading.visible
    listed = content.listed[:20]
    relations = [link.get("rel") for link in reading.head_links[:30]]
    listed_characters = sum([len(entry.text) + len(entry.title or "") for entry in listed])
    return {
        "a blog platform's host": verdict.rule.startswith("host"),
        "a blog engine's signature": verdict.rule.startswith(("generator", "powered")),
        "a sign of a blog that the heuristic knows": verdict.promising,
        "a sign of a blog beside dated entries": verdict.label == "blog",
        "a feed": content.feed is not None,
        "a publication date": content.published is not None,
        "a link to a next or previous page": "next" in relations or "prev" in relations,
        "a site named after its author": _is_named_after_author(reading),
        "a named author": content.author is not None,
        "a known platform": content.platform is not None,
        "listed entries": len(content.listed),
        "a date or dated entries": content.published is not None or any(entry.published for entry in listed),
        "dated entries": sum([entry.published is not None for entry in listed]),
        "per cent of the page that is listed entries": 100 * listed_characters // (len(visible) + 1),
        "characters per listed entry": listed_characters // max(1, len(listed)),
        "characters in the title": len(content.title or ""),
        "characters of main text": len(content.text),
        "exclamation marks in the text": content.text.count("!", 0, 3000),
        'mentions of "blog"': visible.count("blog", 0, 2000) + visible.count("blog", max(2000, len(visible) - 2000)),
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


def menu_facts(reading: Reading, address: Address) -> Facts:
    """Where the page stands by its site's own menu: a section at /news/ may be called "Blog" there."""
    blogs = [each.href for each in reading.anchors[:100] if "log" in each.text and _names_blog(each.text)]
    targets = [address_of(url) for href in blogs[:2] if (url := reading.resolve(href))]
    paths = [target.segments for target in targets if target and target.host == address.host]
    is_inside = any(path == address.segments[: len(path)] for path in paths if path)
    return {
        'a place in the section that the menu calls "blog"': is_inside,
        'a place outside the section that the menu calls "blog"': bool(targets) and not is_inside and [] not in paths,
        'a front page that the menu calls "blog"': [] in paths,
    }


def _names_blog(text: str) -> bool:
    return len(text) < 24 and "blog" in text.lower()


def _is_named_after_author(reading: Reading) -> bool:
    name = (reading.content.author or "").lower().split()[:3]
    site = f"{reading.content.site_title} {reading.url[:40]}".lower()
    return any(len(part) > 2 and part in site for part in name)
