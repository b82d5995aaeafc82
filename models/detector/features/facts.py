"""Numbers that describe a page's address and build. facts.toml puts each into words."""

import re

from blogtrawl.models.detector.features.fields import Address, address_of
from blogtrawl.models.reading.records import Reading
from blogtrawl.storage.records import Verdict

Facts = dict[str, float]

_DATED_PATH = re.compile(r"(?:19|20)\d\d[/-]\d\d?[/-]")
_LONG_NUMBER = re.compile(r"\d{5}")
_SAMPLED = 1500  # elements
_END_CHARS = 2000


def address_facts(address: Address) -> Facts:
    host, segments, query = address
    path = "/".join(segments)
    slug = segments[-1] if segments else ""
    return {
        "path_depth": len(segments),
        "slug_length": len(slug),
        "slug_hyphens": slug.count("-") + slug.count("_"),
        "is_front_page": not segments,
        "is_one_level_down": len(segments) == 1,
        "query_length": len(query),
        "slug_is_number": slug.isdigit(),
        "path_has_date": _DATED_PATH.search(path) is not None,
        "path_has_long_number": _LONG_NUMBER.search(path) is not None,
        "blog_in_address": "blog" in host or "blog" in path,
        "blog_in_host_or_section": "blog" in host or "blog" in path[: -len(slug)],
    }


def content_facts(reading: Reading, verdict: Verdict) -> Facts:
    content, visible = reading.content, reading.visible
    listed = content.listed[:20]
    relations = [link.get("rel") for link in reading.head_links[:30]]
    listed_characters = sum([len(entry.text) + len(entry.title or "") for entry in listed])
    dated_entries = sum([entry.published is not None for entry in listed])
    top, foot = visible[:_END_CHARS], visible[max(_END_CHARS, len(visible) - _END_CHARS) :]
    return {
        "platform_host": verdict.matched == "host",
        "engine_signature": verdict.matched in ("generator", "powered-by"),
        "heuristic_promising": verdict.promising,
        "heuristic_blog": verdict.label == "blog",
        "has_feed": content.feed is not None,
        "has_date": content.published is not None,
        "has_next_or_previous": "next" in relations or "prev" in relations,
        "site_named_after_author": _is_named_after_author(reading),
        "has_author": content.author is not None,
        "has_platform": content.platform is not None,
        "listed_entries": len(content.listed),
        "has_any_date": content.published is not None or any(entry.published for entry in listed),
        "dated_entries": dated_entries,
        "listed_share": 100 * listed_characters // (len(visible) + 1),
        "entry_length": listed_characters // max(1, len(listed)),
        "title_length": len(content.title or ""),
        "text_length": len(content.text),
        "exclamations": content.text.count("!", 0, 3000),
        "blog_mentions": top.count("blog") + foot.count("blog"),
        "declares_blog_post": "BlogPosting" in reading.item_types,
        "declares_news_article": "NewsArticle" in reading.item_types,
        "declares_article": reading.meta.get("og:type") == "article",
    }


def layout_facts(reading: Reading) -> Facts:
    lines, main, places = reading.lines, reading.main_lines, reading.places[:_SAMPLED]
    characters = len(reading.visible) + 1
    tags = reading.tags[:_SAMPLED]
    return {
        "page_length": characters,
        "main_text_share": 100 * len(reading.content.text) // characters,
        "lines_before_text": main[0] if main else 0,
        "lines_after_text": len(lines) - main[-1] - 1 if main else 0,
        "text_lines": len(main),
        "text_line_length": len(reading.content.text) // (len(main) + 1),
        "links": len(reading.anchors),
        "link_density": 1000 * len(reading.anchors) // characters,
        "elements": len(reading.tags),
        "scripts": len(reading.scripts),
        "meta_tags": len(reading.meta),
        "form_fields": len(reading.inputs),
        "headings": len(reading.headings),
        "marked_dates": len(reading.dates),
        "marked_authors": len(reading.authors),
        "comment_lines": places.count("comments"),
        "navigation_lines": places.count("navigation"),
        "article_elements": tags.count("article"),
        "shows_title": reading.title_line is not None,
    }


def menu_facts(reading: Reading, address: Address) -> Facts:
    """Where the page stands by its site's own menu: a section at /news/ may be called "Blog" there."""
    blogs = [each.href for each in reading.anchors[:100] if "log" in each.text and _names_blog(each.text)]
    targets = [address_of(url) for href in blogs[:2] if (url := reading.resolve(href))]
    paths = [target.segments for target in targets if target and target.host == address.host]
    is_inside = any(path == address.segments[: len(path)] for path in paths if path)
    return {
        "inside_menu_blog": is_inside,
        "outside_menu_blog": bool(targets) and not is_inside and [] not in paths,
        "front_page_is_menu_blog": [] in paths,
    }


def _names_blog(text: str) -> bool:
    return len(text) < 24 and "blog" in text.lower()


def _is_named_after_author(reading: Reading) -> bool:
    name = (reading.content.author or "").lower().split()[:3]
    site = f"{reading.content.site_title} {reading.url[:40]}".lower()
    return any(len(part) > 2 and part in site for part in name)
