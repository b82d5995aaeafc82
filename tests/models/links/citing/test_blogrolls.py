import pytest

from blogtrawl.models.links.citing.blogrolls import blogroll_of
from blogtrawl.storage.records import Document

FOUR = ["https://bob.org/", "https://cat.org/blog/", "https://dan.tumblr.com/", "https://eve.net/"]
MINE = [f"https://{site}.com/ann" for site in ("github", "twitter", "flickr", "facebook")]
PELICANS = ["https://getpelican.com/", "https://www.python.org/", "http://jinja.pocoo.org/"]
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
        (f"<footer><ul><li><h2>Me</h2>{listed(MINE)}<li><h2>Blogs</h2>{listed(FOUR[:2])}</ul></footer>", FOUR[:2]),
        (f'<aside><div class="blogroll">{listed([*MINE, FOUR[0]])}</div></aside>', FOUR[:1]),
        (f"<aside><h3>Links</h3>{listed(['/about', '/now', *FOUR[:2]])}</aside>", FOUR[:2]),
        (f'<aside class="blogroll">{listed(PELICANS)}</aside>', []),
        (f"<aside>{listed(['https://bob.org/' + 'blog' * 60 + '!', *FOUR[1:]])}</aside>", []),  # and it ends
    ],
)
def test_only_a_list_of_other_peoples_sites_is_a_blogroll(around, expected):
    assert found(around) == expected


def test_a_list_in_the_text_is_a_blogroll_only_on_a_page_of_links():
    assert (found(within=listed(FOUR)), found(within=listed(FOUR), is_list_page=True)) == ([], FOUR)


def test_a_table_in_the_text_is_no_blogroll():
    rows = "".join(f'<tr><td>A talk</td><td><a href="{url}">A name</a></td></tr>' for url in FOUR)
    assert found(within=f"<table><tr><th>What</th><th>Who</th></tr>{rows}</table>") == []


@pytest.mark.parametrize(
    "item",
    [
        '<li><a href="{}">A name</a> o <a href="/tea#comment-7">Tea</a></li>',
        '<li><a rel="external nofollow ugc" href="{}">A name</a> o Tea</li>',
    ],
)
def test_the_latest_commenters_are_no_blogroll_in_any_language(item):
    assert found(f"<aside><h3>Hozzászólások</h3><ul>{''.join(map(item.format, FOUR))}</ul></aside>") == []


def test_a_category_named_links_is_no_page_of_links():
    entry = '<article><h2><a href="/p{0}">Post {0}</a></h2><time>2020-03-0{0}</time>{1}<a href="{2}">A</a></article>'
    html = "".join(entry.format(day, POST, url) for day, url in enumerate(FOUR, 1))
    assert blogroll_of(Document("https://ann.org/entries/links/", html.encode()), True) == []
