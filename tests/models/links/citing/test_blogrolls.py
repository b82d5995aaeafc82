import pytest

from blogtrawl.models.links.citing.blogrolls import blogroll_of
from blogtrawl.storage.records import Document

FOUR = ["https://bob.org/", "https://cat.org/blog/", "https://dan.tumblr.com/", "https://eve.net/"]
POST = "<p>" + "A sentence of the post, which is long enough to be its text. " * 8 + "</p>"


def listed(urls):
    return "<ul>" + "".join(f'<li><a href="{url}">A name</a></li>' for url in urls) + "</ul>"


def found(around="", within="", is_list_page=False):
    html = f"<article><h1>Tea</h1>{POST}{within}{POST}</article>{around}"
    return [link.url for link in blogroll_of(Document("https://ann.org/tea", html.encode()), is_list_page)]


@pytest.mark.parametrize(
    ("around", "expected"),
    [
        (f"<aside><h3>Freunde</h3>{listed([FOUR[0], 'https://twitter.com/ann'])}</aside>", FOUR[:1]),
        (f"<aside><h3>Was ich lese</h3>{listed(FOUR)}</aside>", FOUR),
        (f"<aside><h3>Sponsors</h3>{listed(FOUR)}</aside>", []),
        (f"<aside>{listed(['https://github.com/ann', 'https://social.org/@ann', *FOUR[:2]])}</aside>", []),
        ('<footer>By <a href="https://engine.io/">Engine</a>, theme <a href="https://bob.org/">Bob</a></footer>', []),
        (f'<div id="comments">{listed(FOUR)}</div>', []),
    ],
)
def test_only_a_list_of_other_peoples_sites_is_a_blogroll(around, expected):
    assert found(around) == expected


def test_a_list_in_the_text_is_a_blogroll_only_on_a_page_of_links():
    assert (found(within=listed(FOUR)), found(within=listed(FOUR), is_list_page=True)) == ([], FOUR)
