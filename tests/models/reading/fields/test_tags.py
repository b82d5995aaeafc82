import pytest

from blogtrawl.models.formats.listings import read_listing
from blogtrawl.models.reading.fields.tags import listed_tags
from blogtrawl.storage.records import Document
from tests.models.samples import PROSE, post, read

CLOUD = "".join(f'<li><a href="/tags/{tag}/">{tag}</a> (3)</li>' for tag in ("jam", "bread", "boats"))


@pytest.mark.parametrize(
    "tags",
    [
        '<a rel="category tag" href="/c/1">Woods</a>, <a rel="tag" href="/t/2"># soup</a>',
        '<a href="/category/woods.html">Woods</a> <a href="../tags/soup/">soup<sup>12</sup></a>',
        '<a href="/search/label/Woods">Woods</a> <a href="/?tag=soup">soup</a> <a href="/?cat=1">Uncategorized</a>',
        'Tags: <a href="/w">Woods</a> <a href="/s">soup</a>',
        "Schlagwörter: Woods, soup",
        '<span class="post-tag">Woods</span> <span class="post-tag">#soup</span>',
    ],
)
def test_tags_are_read_however_the_theme_shows_them(tags):
    assert read(post(tags)).content.tags == ["Woods", "soup"]


def test_declared_tags_add_to_those_shown():
    head = """<meta property="article:tag" content="soup"><meta property="article:tag" content="C++">
        <meta name="keywords" content="best walks"><script type="application/ld+json">
        {"@type": "BlogPosting", "articleSection": "Diary", "keywords": "C, Soup"}</script>"""
    assert read(post('<a rel="tag" href="/s">Soup</a>'), head).content.tags == ["Soup", "C++", "Diary", "C"]


@pytest.mark.parametrize(
    "after",
    [
        f"<aside><ul>{CLOUD}</ul></aside>",
        f"<div><ul>{CLOUD}</ul></div>",
        '<div class="related-posts"><a href="/swim">A swim</a> <a rel="tag" href="/tags/sea/">sea</a></div>',
    ],
)
def test_the_tags_of_the_site_and_of_other_posts_are_left_out(after):
    assert read(post() + after).content.tags == []


def test_a_link_in_a_sentence_is_no_tag():
    assert (
        read(post(text=PROSE.replace("soup", '<a href="/tags/soup/">soup</a> of nettles and sorrel'))).content.tags
        == []
    )


def test_each_entry_of_an_index_has_its_own_authors_and_tags():
    entries = [
        post(f'July {day}, 2019 by {name} in <a href="/tag/{tag}/">{tag}</a>', title=f'<a href="/{day}">Day {day}</a>')
        for day, name, tag in ((6, "Ann Lee", "sea"), (5, "Bo Wu", "woods"), (4, "Cy Dam", "soup"))
    ]
    content = read("".join(entries), url="https://example.org/").content
    assert [(entry.author, *entry.tags) for entry in content.listed][1:] == [("Bo Wu", "woods"), ("Cy Dam", "soup")]
    assert content.tags == []


@pytest.mark.parametrize(
    "feed",
    [
        """<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><item><title>A walk</title>
        <dc:creator>Ann</dc:creator><dc:creator>Bo</dc:creator><category>Woods</category><category>soup</category>
        </item></channel></rss>""",
        """<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>A walk</title><author><name>Ann</name></author>
        <author><name>Bo</name></author><category term="http://example.org/kind#post"/>
        <category term="w" label="Woods"/><category term="soup"/></entry></feed>""",
        """{"version": "https://jsonfeed.org/version/1.1", "items": [{"title": "A walk", "tags": ["Woods", 5, "soup"],
        "authors": [{"name": "Ann"}, {"name": "Bo"}]}]}""",
    ],
    ids=["rss", "atom", "json"],
)
def test_a_feed_gives_all_authors_and_categories(feed):
    (entry,) = read_listing(Document("https://example.org/feed", feed.encode())).entries
    assert (entry.author, entry.authors, entry.tags) == ("Ann, Bo", ["Ann", "Bo"], ["Woods", "soup"])


def test_a_posts_footer_counts_though_a_stray_line_follows_it():
    rows = ["<time>4 July 2019</time>", '<a href="/tags/soup/">soup</a>', "One", "Two", "Three", "Four"]
    footer = "".join(f"<div>{row}</div>" for row in rows)
    content = read(f"<article><h1>A walk</h1>{PROSE * 5}<footer>{footer}</footer><p>Goodbye.</p></article>").content
    assert (content.published, content.tags) == ("2019-07-04", ["soup"])


def test_a_listed_entry_does_not_take_the_side_bars_categories():
    links = "".join(f'<li><a href="/category/c{at}/">Kind {at}x</a></li>' for at in range(20))
    own = '<p><a href="/category/soup/">soup</a></p>'
    reading = read(f'<div>{PROSE}{own}</div><div class="sidebar"><ul>{links}</ul></div>')
    assert listed_tags(reading, reading.anchors) == ["soup"]
