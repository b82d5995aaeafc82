import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogtrawl.models.reading.addresses import joined
from blogtrawl.models.reading.links import MAX_ANCHOR_CHARS, MAX_ITEM_CHARS, LinkMemory, read_links
from blogtrawl.models.reading.page import MAX_LINKS, read_page
from blogtrawl.models.urls.normalise import normalise
from blogtrawl.storage.records import Document, Link, Refused
from tests.models.samples import post, read


def urls(reading, memory=None):
    return [link.url for link in read_links(reading, memory).links]


def test_a_link_has_its_anchor_item_heading_and_place():
    side = '<aside><h3>Blogroll</h3><ul><li><a href="//bob.test" rel=friend>Bob</a> bakes bread</ul></aside>'
    assert read_links(read(post() + side)).links == [
        Link("https://bob.test/", "Bob", "Bob bakes bread", "Blogroll", "side", "friend")
    ]


def test_a_bad_link_is_counted_and_the_others_kept():
    hrefs = ["http://example.org]", "javascript:go()", "#top", " /a\nb ", "http://bücher.test/"]
    found = read_links(read("".join(f'<a href="{href}">x</a>' for href in hrefs)))
    assert [link.url for link in found.links] == ["https://example.org/ab", "http://xn--bcher-kva.test/"]
    assert found.bad == 1


@pytest.mark.parametrize(("base", "wanted"), [("/b/", "/b/a"), ("http://[", "/a"), ("javascript:x", "/a")])
def test_links_are_relative_to_a_sound_base(base, wanted):
    assert urls(read('<a href="a">x</a>', f'<base href="{base}">')) == ["https://example.org" + wanted]


def test_frames_are_links():
    reading = read_page(Document("https://example.org/", b"<frameset><frame src=menu.html><frame src=blog/>"))
    assert urls(reading) == ["https://example.org/menu.html", "https://example.org/blog/"]


def test_the_head_offers_feeds_blogrolls_and_the_next_page():
    head = """<link rel=alternate type=application/atom+xml href=/atom><link rel=canonical href=/c>
        <link rel=next href=/2><link rel=outline type=text/x-opml href=/roll><link rel=stylesheet href=/s>"""
    assert [(link.rel, link.place) for link in read_links(read("", head)).links] == [
        ("feed", "head"), ("canonical", "head"), ("next", "head"), ("opml", "head"),
    ]  # fmt: skip


def test_an_entrys_links_are_one_link_under_its_title():
    entry = '<article><h2><a href="/p{0}">A walk, part {0}</a></h2>July {0}, 2019 <a href="/p{0}">More</a></article>'
    links = read_links(read(entry.format(1) + entry.format(2), url="https://example.org/")).links
    assert [(link.anchor, link.place) for link in links] == [("A walk, part 1", "entry"), ("A walk, part 2", "entry")]


def test_the_memory_leaves_out_repeats_and_not_a_relative_link_to_somewhere_new():
    memory = LinkMemory()
    body = '<a href="/about">About</a> <a href="next">Next</a> <a href="?page=2">Older</a>'
    assert len(urls(read(body, url="https://example.org/a/"), memory)) == 3
    assert urls(read(body, url="https://example.org/b/"), memory) == [
        "https://example.org/b/next", "https://example.org/b/?page=2",
    ]  # fmt: skip


def test_a_link_to_the_page_itself_is_not_remembered():
    memory = LinkMemory()
    body = '<a href="/a">A</a>'
    assert urls(read(body, url="https://example.org/a"), memory) == []
    assert urls(read(body, url="https://example.org/b"), memory) == ["https://example.org/a"]


def test_context_is_cut_around_the_anchor():
    link = read_links(read(f'<p>{"far " * 200}near <a href="/a">{"x" * 160}</a> by{" far" * 200}')).links[0]
    assert (len(link.anchor), len(link.item)) == (MAX_ANCHOR_CHARS, MAX_ITEM_CHARS)
    assert "near x" in link.item


def test_a_page_with_too_many_links_is_refused():
    with pytest.raises(Refused, match="links"):
        read("<a href=a>a</a>" * (MAX_LINKS + 1))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(["../", "./", "/", "a", "é", ".", "?q=/", "#f", " ", "\\", "%2e", "\n", ":"])).map(
        "".join
    ),
    st.sampled_from(["https://example.org/", "http://example.org:81/a/b/c?d=/e", "https://example.org/a//b/"]),
)
def test_the_quick_join_agrees_with_the_url_parser(href, base):
    def target(href):
        try:
            return normalise(href, base)
        except ValueError:
            return "malformed"

    assert target(joined(href, base)) == target(href)
