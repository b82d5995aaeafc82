import pytest

from tests.models.samples import PROSE, post, read


@pytest.mark.parametrize(
    "byline",
    [
        '<span class="author">Posted by Ann Lee on 4 July</span>',
        '<a rel="author" href="/ann">Ann Lee</a>',
        "Von Ann Lee | 4. Juli 2019",
    ],
)
def test_the_author_is_the_name_in_the_byline(byline):
    assert read(post(byline)).content.author == "Ann Lee"


def test_the_author_may_be_a_reference_in_json_ld():
    graph = '{"@graph": [{"@type": "Article", "author": {"@id": "#a"}}, {"@id": "#a", "name": "Ann Lee"}]}'
    assert read(post(), f'<script type="application/ld+json">{graph}</script>').content.author == "Ann Lee"


def test_a_commenter_is_not_the_author():
    assert read(post() + '<div id="comments"><b class="author">Bob</b> Nice.</div>').content.author is None


def test_the_feed_is_not_that_of_the_comments():
    feeds = [
        f'<link rel=alternate type="application/rss+xml" href="{href}">'
        for href in ("/comments/feed/", "/walk/feed/", "/feed/")
    ]
    assert read(post(), "".join(feeds)).content.feed == "https://example.org/feed/"


@pytest.mark.parametrize(
    ("head", "platform"),
    [('<meta name=generator content="Hugo 0.120">', "hugo"), ("<script src=/wp-includes/a.js></script>", "wordpress")],
)
def test_the_platform_shows_in_the_generator_or_the_assets(head, platform):
    assert read(post(), head).content.platform == platform


@pytest.mark.parametrize(
    ("content", "body", "target"),
    [
        ("0; URL='/new'", "Moved.", "https://example.org/new"),
        ("3,new", "", "https://example.org/new"),
        ("300", "", None),
        ("0; url=/walk", "", None),
        ("0; url=javascript:go()", "", None),
        ("5; url=/new", PROSE * 3, None),
    ],
    ids=["quoted", "bare", "reload", "itself", "script", "a page of its own"],
)
def test_only_a_bare_meta_refresh_is_a_redirect(content, body, target):
    assert read(body, f'<meta http-equiv="Refresh" content="{content}">').refresh == target
