import json

import pytest

from blogtrawl.models.formats.replays import original_of, unwrapped
from blogtrawl.models.reading.links import read_links
from blogtrawl.models.reading.page import read_page
from blogtrawl.storage.records import Document


@pytest.mark.parametrize(
    ("address", "original"),
    [
        ("https://web.archive.org/web/20100601120000/http://ann.org/a?b=1", "http://ann.org/a?b=1"),
        ("http://web.archive.org/web/2010id_/ann.org/a", "http://ann.org/a"),
        ("https://web.archive.org/web/20100601120000if_/https:/ann.org/", "https://ann.org/"),
        ("http://localhost:8080/blogs/20100601120000mp_/https://ann.org/", "https://ann.org/"),
        ("https://ann.org/web/2010/05/beans", None),
        ("https://ann.org/posts/20100601120000/beans", None),
        ("https://web.archive.org/web/*/ann.org", None),
    ],
)
def test_the_original_address(address, original):
    assert original_of(address) == original


def sample(shared, name):
    (reply,) = json.loads((shared / f"data/platforms/samples/wayback/replay-{name}.json").read_text())
    body = reply.get("body") or reply["body_excerpt"]
    return unwrapped(Document(reply["url"], body.encode(), list(reply["headers"].items()), 1.7e9))


def test_a_real_replay_with_its_toolbar_reads_as_the_raw_capture(shared):
    dressed, raw = sample(shared, "toolbar"), sample(shared, "raw")
    assert (dressed.url, dressed.fetched_at, dressed.status) == ("https://www.fws.gov/birds/", 1511536395, 200)
    assert dressed.header("date") == "Fri, 24 Nov 2017 15:13:14 GMT"
    assert b"archive.org" not in dressed.body
    assert read_page(dressed).visible == read_page(raw).visible
    assert read_links(read_page(dressed)) == read_links(read_page(raw))


def test_a_notice_of_exclusion_is_no_page(shared):
    assert sample(shared, "excluded-200").status == 451


def replayed(body):
    return unwrapped(Document("http://localhost/blogs/20100601120000mp_/http://ann.org/a", body, [], 0))


@pytest.mark.parametrize(
    "body",
    [
        b"<p>My applet threw java.security.AccessControlException, and was not indexed due to robots.txt.",
        b"<!-- WB Insert --><!-- End WB Insert --><p>My old site has been excluded from the Wayback Machine.",
    ],
)
def test_a_post_that_speaks_of_exclusions_is_none(body):
    assert replayed(body).status == 200


def test_a_feed_that_pywb_rewrote_as_html_gets_its_brackets_back():
    feed = b'<?xml version="1.0"?><rss><title><![CDATA[Beans]]></title><category><![CDATA[Food]]></category></rss>'
    assert replayed(feed.replace(b"]]>", b"]>")).body == replayed(feed).body == feed
