import ast
import json
import re
from datetime import datetime

import pytest
from msgspec.structs import replace

from blogtrawl.models.formats.listings import read_listing
from blogtrawl.models.reading.text import html_to_text
from blogtrawl.models.urls.normalise import normalise
from blogtrawl.storage.records import Block, Document, Entry, Link

URL = "https://example.org/feed"
POST = "https://example.org/tea"


def read(body, headers=()):
    return read_listing(Document(URL, body.encode() if isinstance(body, str) else body, list(headers)))


def rss(*items):
    body = "".join(f"<item>{item}</item>" for item in items)
    return read(f"<rss><channel><title>Notes</title><link>https://example.org/</link>{body}</channel></rss>")


def plain(listing):
    return [replace(entry, blocks=[], authors=[]) for entry in listing.entries]


def test_an_rss_item_becomes_an_entry_and_a_link():
    listing = rss(
        "<title>Tea &amp;#8217;n cake</title><link>/tea?utm_source=rss#more</link>"
        "<pubDate>Tue, 05 May 2020 10:00:00 +0200</pubDate><author>ann@example.org (Ann)</author>"
        "<description>Short</description><content:encoded><![CDATA[<p>One.</p><p>Two.</p>]]></content:encoded>"
    )
    assert listing.entries[0].blocks == [Block("One."), Block("Two.")]
    assert plain(listing) == [Entry(POST, "Tea ’n cake", "2020-05-05T10:00:00+02:00", "One.\n\nTwo.", True, "Ann")]
    assert listing.links == [
        Link(POST, "Tea ’n cake", "One. Two.", "Notes", "feed"),
        Link("https://example.org/", "Notes", place="feed", rel="home"),
    ]


def test_atom_is_read_under_any_prefix_with_its_base_and_its_feeds_author():
    listing = read(
        """<a:feed xmlns:a="http://www.w3.org/2005/Atom" xml:base="/blog/"><a:author><a:name>Ann</a:name></a:author>
        <a:link rel="next" href="feed2"/><a:entry><a:title>The &lt;div&gt; element</a:title>
        <a:link rel="replies" href="c"/><a:link href="div"/>
        <a:updated>2021-01-01</a:updated><a:published>2020-05-05</a:published>
        <a:content type="xhtml"><div><p>a &lt; <b>b</b></p><p>c</p></div></a:content></a:entry></a:feed>"""
    )
    assert plain(listing) == [
        Entry(
            "https://example.org/blog/div", "The <div> element", "2020-05-05", "a < b\n\nc", True, "Ann", "2021-01-01"
        )
    ]
    assert listing.links[-1] == Link("https://example.org/blog/feed2", place="feed", rel="feed")


def test_a_json_feed_survives_fields_of_the_wrong_type():
    item = {"id": POST, "title": 5, "content_text": "a <b>\nc", "date_published": "2020-05-05", "authors": "x"}
    listing = read(json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": [None, item]}))
    assert plain(listing) == [Entry(POST, None, "2020-05-05", "a <b>\nc", True)]


@pytest.mark.parametrize(
    ("field", "text", "complete"),
    [
        ("description", "A summary.", False),
        ("description", "A long post. " * 200, True),
        ("description", "A long start " * 200 + "...", False),
        ("content:encoded", "A short post.", True),
        ("content:encoded", "It began [&#8230;]", False),
        ("content:encoded", "<p>It began.</p><a href='/tea'>Weiterlesen »</a>", False),
        ("content:encoded", "<p>One.</p><p>I should read more books.</p>", True),
    ],
    ids=range(7),
)
def test_a_teaser_is_not_complete(field, text, complete):
    assert rss(f"<{field}><![CDATA[{text}]]></{field}>").entries[0].complete == complete


def test_wordpress_s_footer_is_not_part_of_the_post():
    footer = f'<p>The post <a href="{POST}">Tea</a> appeared first on <a href="/">Notes</a>.</p>'
    listing = rss(f"<link>{POST}</link><description><![CDATA[<p>One.</p>{footer}]]></description>")
    assert listing.entries[0].text == "One."


def test_a_link_blogs_entry_has_its_own_address():
    assert rss(f"<link>https://news.example.com/a</link><guid>{POST}</guid>").entries[0].url == POST


def test_entries_that_share_a_page_keep_their_fragments():
    listing = rss(f"<link>{POST}#a</link>", f"<link>{POST}#b</link>")
    assert [entry.url for entry in listing.entries] == [POST + "#a", POST + "#b"]
    assert [link.url for link in listing.links if not link.rel] == [POST]


def test_a_comment_is_not_taken_for_its_post():
    assert rss(f"<link>{POST}#comment-12</link><description>Nice!</description>").entries == []


def test_an_error_in_one_item_costs_nothing_after_it():
    listing = rss(
        "<title>A & B&nbsp;\x08< C</title><description>x<br>y<p>z</description></b><link>/?p=1&copy=2</link>",
        "<title>D &amp; E</title><description>&lt;p&gt;f&lt;/p&gt;</description><link>http://[bad</link>",
    )
    assert [(entry.url, entry.title, entry.text) for entry in listing.entries] == [
        ("https://example.org/?p=1&copy=2", "A & B \x08< C", "x\ny\n\nz"),
        (None, "D & E", "f"),
    ]


def test_a_feed_that_is_cut_short_gives_no_half_post():
    item = "<item><title>Tea</title><content:encoded>All of it</content:encoded></item>"
    listing = read("<br />\n<b>Warning</b>: oops\n<?xml version='1.0'?><rss><channel>" + item + item[:48])
    assert [(entry.text, entry.complete) for entry in listing.entries] == [("All of it", True), ("", False)]


def test_gofeeds_expected_values(shared):
    folder = shared / "data/formats/feeds/gofeed-translator"
    pairs = [(path, path.with_suffix(".json")) for path in folder.glob("*/*.xml")]
    pairs += [(folder / f"json/json1{n}_full.json", folder / f"json/json1{n}_full_expected.json") for n in (0, 1)]
    assert len(pairs) > 90
    for path, expected_path in pairs:
        # An item with no title, address or text is no entry, so each gets a title of the lowest rank.
        listing = read(re.sub(rb"</(item|entry)>", rb"<dc:title>-</dc:title></\1>", path.read_bytes()))
        feed = json.loads(expected_path.read_text())
        assert listing.home in [normalise(link) for link in feed.get("links", [])] or not feed.get("link"), path.name
        checks = [(listing.title, feed.get("title"))]
        for entry, item in zip(listing.entries, feed.get("items") or [], strict=True):
            links = [normalise(link, URL) for link in item.get("links", [])]
            assert entry.url in links or not item.get("link"), path.name
            checks += [
                (entry.title, item.get("title")),
                (entry.author, item.get("author", {}).get("name")),
                (entry.text, html_to_text(item.get("content") or item.get("description", ""))),
                (moment(entry.published), moment(item.get("publishedParsed"))),
            ]
        assert [(ours, theirs) for ours, theirs in checks if theirs and ours != theirs] == [], path.name


def moment(stamp):
    return stamp and datetime.fromisoformat(stamp).replace(microsecond=0)


def test_gofeeds_detection(shared):
    paths = (shared / "data/formats/feeds/gofeed-detect").iterdir()
    no_feeds = {path.name for path in paths if read(path.read_bytes()) is None}
    assert no_feeds == {"LICENSE.txt", "empty_feed.xml", "invalid.json", "unknown_feed.xml"}


def test_feedparsers_encodings(shared):
    unread, compared = [], 0
    for path in sorted((shared / "data/formats/feeds/feedparser-encoding").glob("*.xml")):
        body = path.read_bytes()
        notes = body.decode("latin-1")
        listing = read(body, [("Content-Type", value) for value in re.findall(r"Header: +Content-type: (.*)", notes)])
        if listing is None:
            unread.append(path.name)
        elif expected := re.search(r"not bozo and (feed|entries)\S+ == ('[^<&]*')$", notes, re.MULTILINE):
            compared += 1
            assert (listing.title if expected[1] == "feed" else listing.entries[0].text) == ast.literal_eval(
                expected[2]
            )
    assert compared == 6
    assert [name[:6] for name in unread] == ["utf-32"] * 6 + ["utf_32"]


def test_every_item_of_the_real_feeds_has_its_address_and_date(shared):
    no_feeds = ("LICENSE.txt", "allthis-partial.json")
    without_addresses = ("authors.json", "jsonfeed-extension.json")
    for path in (shared / "data/formats/feeds/rsparser-real").iterdir():
        body = path.read_bytes()
        listing = read(body)
        if path.suffix == ".html" or path.name in no_feeds:
            assert listing is None, path.name
        elif path.name not in without_addresses:
            assert len(listing.entries) == len(re.findall(rb'<(?:item|entry)[ >]|"(?:date_published|guid)"', body))
            assert listing.title and all(entry.url and entry.published for entry in listing.entries), path.name
            assert not any("\ufffd" in (entry.title or "") for entry in listing.entries), path.name
