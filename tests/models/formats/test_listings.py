import gzip
import html
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogtrawl.models.formats.listings import MAX_UNPACKED_BYTES, read_listing
from blogtrawl.models.formats.records import MAX_LISTED, resolve
from blogtrawl.models.urls.normalise import normalise
from blogtrawl.storage.records import Document, Fate, Link, Refused

URL = "https://example.org/list"


def read(body):
    return read_listing(Document(URL, body.encode() if isinstance(body, str) else body))


def fate_of(body):
    with pytest.raises(Refused) as refusal:
        read(body)
    return refusal.value.fate


@pytest.mark.parametrize(
    "body",
    [
        "",
        "<!DOCTYPE html><rss>",
        "<!-- <rss> --><div><feed>",
        "Hello https://example.org/",
        '{"items": [1]}',
        "<rdf:RDF><foaf:Person/></rdf:RDF>",
        b"\x89PNG\0\0",
    ],
)
def test_other_documents_are_no_listings(body):
    assert read(body) is None


def test_a_gzipped_sitemap_gives_its_pages_and_not_their_images():
    body = b"""<urlset><url><loc> /a?b=1&amp;c=2 </loc><image:loc>/a.png</image:loc></url><!-- <loc>/old</loc> -->
        <url><loc><![CDATA[https://example.org/d]]></loc></url><url><loc>http://[bad</loc></url><url><loc>/cut"""
    assert read(gzip.compress(body)).links == [
        Link("https://example.org/a?b=1&c=2", place="sitemap"),
        Link("https://example.org/d", place="sitemap"),
    ]


def test_an_index_gives_sitemaps():
    listing = read("<sitemapindex><sitemap>\n<loc>/s.xml</loc></sitemap></sitemapindex>")
    assert listing.links == [Link("https://example.org/s.xml", place="sitemap", rel="sitemap")]


def test_opml_that_is_not_well_formed_gives_every_blog():
    listing = read(
        """<opml><head><title>Mine</title></head><body><outline text="Food">
        <outline text="A & B" description="By <a href="x">"Ann"</a>" xmlUrl="feed://a.org/rss"/>
        <!-- <outline htmlUrl="https://gone.org/"/> --></outline>
        <outline title='C' htmlurl='https://c.org/'><outline type="include" url="more.opml"/>"""
    )
    assert listing.title == "Mine"
    assert [(link.url, link.anchor, link.heading, link.rel) for link in listing.links] == [
        ("http://a.org/rss", "A & B", "Food", "feed"),
        ("https://c.org/", "C", "", ""),
        ("https://example.org/more.opml", "", "", "opml"),
    ]


def test_entities_are_neither_expanded_nor_fetched(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("private")
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    prologue = f'<!DOCTYPE rss [<!ENTITY e0 "<b>ha</b>">{entities}<!ENTITY file SYSTEM "{secret.as_uri()}">]>'
    assert read(prologue + "<rss><channel><title>&e9; &file;</title></channel></rss>").title == "&e9; &file;"


def test_a_gzip_bomb_and_damaged_gzip_are_refused():
    assert fate_of(gzip.compress(bytes(MAX_UNPACKED_BYTES + 1), compresslevel=1)) == Fate.TOO_LARGE
    assert fate_of(b"\x1f\x8b nothing like gzip") == Fate.UNREADABLE


def test_too_many_or_too_deep_elements_are_refused():
    assert fate_of("<rss>" + "<a/>" * 500_001) == Fate.TOO_LARGE
    assert fate_of("<opml>" + "<outline/>" * (MAX_LISTED + 1)) == Fate.TOO_LARGE
    assert fate_of("<urlset>" + "<loc>/a</loc>" * (MAX_LISTED + 1)) == Fate.TOO_LARGE
    assert fate_of("<rss>" + "<a>" * 1000) == Fate.TOO_NESTED
    assert fate_of("<rss>" + "<a>" * 1000 + "</a>" * 1000 + "</rss>") == Fate.TOO_NESTED


NAMES = ["channel", "item", "entry", "title", "link", "content", "author", "pubDate", "guid", "loc", "outline"]
PIECES = [
    *(form.format(name) for name in NAMES for form in ("<{}>", "</{}>", "<{} ")),
    *["<![CDATA[", "]]>", "<!--", "-->", "&amp;", "&#xD800;", "&#99999999999;", "href=", "xmlUrl=", "xml:base="],
    *["http://a.org/", "2020-13-45", *"<>&\"'/#[ é\0"],
]


@settings(derandomize=True, max_examples=250, deadline=None)
@given(st.sampled_from(["<rss><item>", "<feed><entry>", "<urlset>", "<opml>"]), st.lists(st.sampled_from(PIECES)))
def test_any_markup_gives_only_normalised_links(root, pieces):
    with suppress(Refused):
        assert all(normalise(link.url) == link.url for link in read(root + "".join(pieces)).links)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1), st.sampled_from(["", "&", "</b>"]))
def test_a_title_survives_whether_or_not_the_feed_is_well_formed(title, fault):
    assert read(f'<feed>{fault}<title type="text">{html.escape(title)}</title></feed>').title == title


def test_crawler_commons_sitemaps(shared):
    counts = {"sitemap.index.xml": 15, "sitemap.ns.xml": 2, "sitemap.txt.gz": 5, "xmlSitemap.gz": 5, "atom.xml": 2}
    counts |= {"sitemap.txt": 2, "sitemap-with-bom.txt": 2}
    paths = [path for path in (shared / "data/formats/sitemaps").rglob("*.*") if path.name != "LICENSE.txt"]
    assert len(paths) == 17
    for path in paths:
        body = path.read_bytes()
        assert len(read(body).links) == counts.get(path.name, body.count(b"<loc>")), path.name


def test_every_address_in_the_real_opml_files_is_found(shared):
    paths = list((shared / "data/formats/opml").rglob("*.opml"))
    assert len(paths) == 36
    for path in paths:
        written = re.findall(r'(?:xml|html)Url="([^"]+)"', path.read_text())
        expected = {resolve(address.replace("&amp;", "&"), URL) for address in written} - {None}
        assert {link.url for link in read(path.read_bytes()).links} == expected, path.name
