import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogtrawl.models.formats.listings import read_listing
from blogtrawl.storage.records import Document, Refused

WORDPRESS = "https://ann.example/wp-json/wp/v2/posts?per_page=100"
TUMBLR = "https://ann.example/api/read/json?num=50&start=0"
POST = {
    "link": "https://ann.example/rye/",
    "date": "2024-03-15T12:00:00",
    "date_gmt": "2024-03-15T10:00:00",
    "modified_gmt": "2024-04-01T08:00:00",
    "title": {"rendered": "Rye &amp; oats"},
    "content": {"rendered": "<p>It rose at last.</p>", "protected": False},
    "class_list": ["post"],
    "yoast_head_json": {"robots": {"index": "index"}},
    "_embedded": {"author": [{"name": "Ann Lee"}], "wp:term": [[{"taxonomy": "post_tag", "name": "bread"}]]},
}
TUMBLR_POST = {
    "url": "https://ann.example/post/1",
    "date-gmt": "",
    "regular-body": "",
    "photo-url-1280": "",
    "tags": [],
}

_odd = st.sampled_from(
    [
        "0001-01-01T00:00:00",
        "9999-12-31T23:59:59",
        "2024-03-15T12:00:00Z",
        "0001-01-01T00:00:00+05:00",
        "http://[",
        "\ud800",
    ]
)
_keys = st.sampled_from(["rendered", "name", "author", "wp:term", "taxonomy", "robots"])
_values = st.recursive(
    _odd | st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_keys, inner, max_size=2),
    max_leaves=4,
)


def _damaged(post):
    changes = st.dictionaries(st.sampled_from(list(post)), _odd | _values, max_size=2)
    return st.lists(changes.map(lambda change: post | change), max_size=3)


def read(url, body, headers=()):
    return read_listing(Document(url, body if isinstance(body, bytes) else body.encode(), headers=list(headers)))


@pytest.fixture
def sample(shared):
    return lambda name, url: read(url, (shared / "data/platforms/samples" / name).read_bytes())


def test_a_wordpress_post_has_all_its_fields():
    listing = read(WORDPRESS, json.dumps([POST]), [("x-wp-total", "1"), ("x-wp-totalpages", "1")])

    [entry] = listing.entries
    assert (entry.title, entry.text, entry.authors, entry.tags) == (
        "Rye & oats",
        "It rose at last.",
        ["Ann Lee"],
        ["bread"],
    )
    assert entry.published == "2024-03-15T12:00:00+02:00"
    assert (listing.batch.next, listing.batch.total, listing.batch.stamps) == (None, 1, ["2024-04-01T08:00:00Z"])


@pytest.mark.parametrize(
    "mark", [{"class_list": ["pmpro-level-required"]}, {"yoast_head_json": {"robots": {"index": "noindex"}}}]
)
def test_a_marked_wordpress_post_is_only_named(mark):
    [entry] = read(WORDPRESS, json.dumps([POST | mark])).entries
    assert (entry.url, entry.text, entry.complete) == (POST["link"], "", False)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(_damaged(POST), _damaged(TUMBLR_POST), _values, st.none() | st.integers(0, 600))
def test_damaged_json_never_raises(posts, tumblr_posts, total, cut):
    answers = {WORDPRESS: posts, WORDPRESS.replace("posts", "comments"): posts}
    for url, answer in (answers | {TUMBLR: {"posts": tumblr_posts, "posts-total": total}}).items():
        with suppress(Refused):
            listing = read(url, json.dumps(answer)[:cut])
            assert listing is None or len(listing.batch.posts) == len(listing.batch.stamps) <= 3


def test_tumblrs_real_answer(sample):
    listing = sample("tumblr/api-read.json", TUMBLR)

    assert len(listing.entries) == 20
    assert all(entry.url and entry.published for entry in listing.entries)
    assert sum(entry.complete for entry in listing.entries) > 10
    assert listing.batch.next == TUMBLR.replace("start=0", "start=20")


def test_bloggers_real_answers(sample):
    feeds = "https://ann.example/feeds/{}/default?max-results=150&start-index=1"
    posts = sample("blogger/posts-page1.atom.xml", feeds.format("posts"))
    comments = sample("blogger/post-comments.atom.xml", feeds.format("comments"))

    assert all(entry.complete == bool(entry.text) and entry.published and entry.author for entry in posts.entries)
    assert posts.batch.next.endswith(f"start-index={1 + len(posts.entries)}")
    assert posts.batch.total > len(posts.entries) > 0
    assert not any("blogger.com" in link.url for link in posts.links)
    assert (comments.entries, comments.batch.way) == ([], "comments")
    assert comments.batch.stamps
    assert all(comments.batch.stamps)
    assert sample("blogger/comments-empty.atom.xml", feeds.format("comments")).batch.next is None


def test_a_real_paged_feed_leads_to_its_next_page(sample):
    listing = sample("rfc5005/paged-rss.xml", "https://ann.example/feed")
    assert [link.rel for link in listing.links].count("feed") == 1
