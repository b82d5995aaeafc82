import pytest

from tests.models.samples import PROSE, post, read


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
