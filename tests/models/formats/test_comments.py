import json

import pytest

from blogtrawl.models.formats.listings import read_listing
from blogtrawl.storage.records import Document

POST, DATE = "https://a.org/2020/03/tea.html", "2020-03-14T09:00:00+01:00"
ATOM = '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:thr="http://purl.org/syndication/thread/1.0">{}</feed>'
ENTRY = f"""<entry><published>{DATE}</published><content type="html">Good &lt;b>tea&lt;/b></content>
    <author><name>Ann</name><uri>https://ann.example/</uri></author>{{}}</entry>"""
IN_API = {
    "link": f"{POST}#comment-12",
    "parent": 11,
    "date": DATE[:19],
    "date_gmt": "2020-03-14T08:00:00",
    "author_name": "Ann",
    "author_url": "https://ann.example/",
    "content": {"rendered": "<p>Good <b>tea</b></p>"},
}
OF_WORDPRESS = f'<link href="{POST}#comment-12"/><thr:in-reply-to href="{POST}#comment-11"/>'
OF_BLOGGER = f"""<link href="{POST}?showComment=1#c1234567890"/><thr:in-reply-to href="{POST}"/>
    <link rel="related" href="https://www.blogger.com/feeds/1/2/comments/default/11"/>"""


@pytest.mark.parametrize(
    ("path", "body", "number", "seen_in"),
    [
        ("wp-json/wp/v2/comments?per_page=100", json.dumps([IN_API]), "12", "api"),
        ("comments/feed/atom/", ATOM.format(ENTRY.format(OF_WORDPRESS)), "12", "feed"),
        ("feeds/comments/default?start-index=1", ATOM.format(ENTRY.format(OF_BLOGGER)), "1234567890", "api"),
    ],
)
def test_feeds_and_apis_give_comments_and_no_entries(path, body, number, seen_in):
    listing = read_listing(Document(f"https://a.org/{path}", body.encode()))
    [comment] = listing.comments

    assert (comment.post, comment.number, comment.reply_to, comment.seen_in) == (POST, number, "11", seen_in)
    assert (comment.author, comment.author_url, comment.published) == ("Ann", "https://ann.example/", DATE)
    assert [block.text for block in comment.blocks] == ["Good tea"] and not listing.entries


def test_a_feed_states_how_many_comments_a_post_has():
    body = ATOM.format(ENTRY.format(f'<link href="{POST}"/><thr:total>3</thr:total>'))
    listing = read_listing(Document("https://a.org/feed", body.encode()))
    assert (listing.entries[0].comments_claimed, listing.comments) == (3, [])
