import pytest

from blogtrawl.models.reading.page import read_page
from blogtrawl.storage.records import Document
from tests.web import prose

BLOG, TEXT = "https://boats.example", prose("part", 4)


def read(path, inside="", after="", head="", text=TEXT):
    html = f"""<title>Oars</title>{head}<article><h1>Oars</h1><time datetime="2021-06-02">2 June 2021</time>
        <div class="post-content"><p>{text}</p>{inside}</div>{after}</article>"""
    return read_page(Document(BLOG + path, html.encode()))


def numbers(*paths):
    items = (f'<li><a href="{path}">{at}</a></li>' if path else f"<li>{at}</li>" for at, path in enumerate(paths, 1))
    return f"<p>Pages:</p><ul>{''.join(items)}</ul>"


@pytest.mark.parametrize(
    ("path", "pager", "first", "number", "last"),
    [
        ("/oars/", numbers(None, "2/", "3/"), "/oars", 1, 3),
        ("/oars/3/", numbers("../", "../2/", None), "/oars", 3, 3),
        ("/archives/12", numbers(None, "/archives/12/2"), "/archives/12", 1, 2),
        ("/?p=7&page=2", numbers("/?p=7", None), "/?p=7", 2, 2),
        ("/oars.html", numbers(None, "oars_2.html"), "/oars.html", 1, 2),
        ("/oars_2.html", numbers("oars.html", None, "oars_3.html"), "/oars.html", 2, 3),
        ("/oars", '<p>Page 1 of 2</p><p><a href="?page=2">Next page: varnish</a></p>', "/oars", 1, 2),
        ("/12-oars", '<p>Page 1 of 2</p><p><a href="?start=1">Next</a></p>', "/12-oars", 1, 2),
        ("/12-oars?start=1", '<p>Page 2 of 2</p><p><a href="/12-oars">Prev</a></p>', "/12-oars", 2, 2),
        ("/oars/", '<div><a href="page/2/">»</a></div>', "/oars", 1, 2),
    ],
)
def test_a_pager_gives_a_page_its_place_and_is_no_text(path, pager, first, number, last):
    content = read(path, pager).content
    assert (content.part.first, content.part.number, content.part.last) == (BLOG + first, number, last)
    assert (content.text, content.complete) == (TEXT, False)


def test_a_middle_part_that_links_only_to_its_neighbours_leaves_the_verdict_to_the_first():
    content = read("/oars/3/", '<p><a href="../2/">Previous page</a> | <a href="../4/">Next page</a></p>').content
    assert (content.text, content.complete, content.part.last) == (TEXT, True, 4)


def test_a_link_in_the_head_is_enough():
    assert read("/oars/", head='<link rel="next" href="/oars/2/">').sequels == [f"{BLOG}/oars/2/"]


@pytest.mark.parametrize(
    ("path", "after"),
    [
        ("/oars/", '<a rel="next" href="/oars-2/">Next</a>'),
        ("/oars/", '<a href="/oars-2/"><span>Next Page »</span><br>More about oars</a>'),
        ("/oars/", '<p>I tried it again in the autumn [<a href="/oars-2/">2</a>].</p>'),
        ("/oars-1/", '<a href="/oars-2/">Next page</a>'),
        ("/posts/1/", '<a rel="next" href="/posts/2/">Next</a>'),
        ("/posts/5/", '<a href="/posts/4/">4</a> <a href="/posts/">Back</a> <a rel="next" href="/posts/6/">6</a>'),
        ("/2021/06/12/", '<a href="/2021/06/1/">1</a> <a href="/2021/06/13/">13</a>'),
        ("/oars/", numbers(None, "comment-page-2/")),
        ("/oars/", f'<div id="comments"><p>Well done.</p><p>Thanks.</p>{numbers(None, "?page=2")}</div>'),
    ],
)
def test_the_next_post_and_the_comments_pages_are_no_parts(path, after):
    reading = read(path, after=after)
    assert reading.content.complete and not reading.sequels


def test_only_a_page_with_no_text_stands_for_what_it_frames():
    frames = '<iframe src="/count" width="0"></iframe><iframe src="//else.example/"></iframe><iframe src="/v?n=1">'
    assert read("/oars/", frames, text="").sequels == [f"{BLOG}/v?n=1"]
    assert not read("/oars/", frames).sequels
    frameset = b'<frameset><frame name="main" src="/text.html"><frame name="menu" src="/menu.html"></frameset>'
    assert read_page(Document(f"{BLOG}/oars/", frameset)).content.part.first == f"{BLOG}/text.html"
