import numpy as np

from benchmarks.build_paper_pages import save_pages
from blogtrawl.models.paper.attributes import PaperAttributes, observe
from blogtrawl.models.paper.pages import PaperPage, load_pages
from blogtrawl.models.reading.page import read_page
from blogtrawl.storage.records import Document, Entry
from tests.web import page, post

WORDS = " ".join(f"word{number}" for number in range(100))


def seen(html, url="https://example.org/a", listed=()):
    reading = read_page(Document(url, html.encode()))
    reading.content.listed = list(listed) or reading.content.listed
    return observe(reading)


def row_of(attributes, observation):
    return dict(zip([column.name for column in attributes.columns], attributes.rows([observation])[0], strict=True))


def entry(text, published="2024-03-15"):
    return Entry(None, "Title", published, text, True)


def test_posts_are_the_dated_entries():
    index = seen(page("Home"), listed=[entry("a" * 10), entry("b" * 30), entry("c" * 99, published=None)])
    row = row_of(PaperAttributes.learn([index], [True]), index)
    assert [row[name] for name in ("nrOfPosts", "minPostLength", "maxPostLength", "avgPostLength")] == [2, 10, 30, 20]


def test_a_dated_page_is_one_post_and_an_undated_one_none():
    assert [seen(html).measures[0] for html in (post("Walk"), page("Lamp"))] == [1, 0]


def test_phrases_and_style_sheets_are_flags():
    marked = seen(page("Home", text="3 Comments. Archives", head='<link rel="stylesheet" href="a.css">'))
    attributes = PaperAttributes.learn([marked], [True])
    for observation, expected in ((marked, 1), (seen(page("Home")), 0)):
        assert {row_of(attributes, observation)[name] for name in ("comments", "archives", "styleSheet")} == {expected}


def test_first_and_last_lines_are_scored_by_the_training_blogs_alone():
    blog = seen(page("Home"), listed=[entry("dear diary\nrain\nposted by ann")])
    shop = seen(page("Home"), listed=[entry("great offer\nlamps\nbuy now")])
    attributes = PaperAttributes.learn([blog, shop], [True, False])
    row = row_of(attributes, seen(page("Home"), listed=[entry("dear friend, great offer\nposted by bob, buy now")]))
    assert (row["firstLine"], row["lastLine"]) == (1, 2)


def test_content_type_needs_more_than_60_of_the_100_frequent_terms_and_the_profile_grows_with_them():
    attributes = PaperAttributes.learn([seen(f"<p>{WORDS}")], [True])
    rows = [row_of(attributes, seen(f"<p>{' '.join(WORDS.split()[:found])}")) for found in (60, 61)]
    assert [row["contentType"] for row in rows] == [0, 1]
    assert np.allclose([row["frequencyProfile"] for row in rows], [0.60, 0.61])


def test_the_30_commonest_hosts_make_45_columns_and_a_platform_is_one_host():
    urls = [f"https://site{number}.org/" for number in range(40)] + [
        f"https://{name}.livejournal.com/" for name in "ab"
    ]
    pages = [seen(page("Home"), url) for url in urls]
    attributes = PaperAttributes.learn(pages, [False] * len(pages))
    assert attributes.rows(pages).shape == (42, 45)
    assert attributes.hosts[0] == "livejournal.com"
    assert row_of(attributes, pages[-1])["host=livejournal.com"] == 1


def test_saved_pages_give_the_same_rows(tmp_path):
    pages = [PaperPage("a.org", seen(post("Walk")), True, True), PaperPage("b.org", seen(page("Lamp")), False, False)]
    save_pages(pages, tmp_path / "pages.npz")
    loaded = load_pages(tmp_path / "pages.npz")
    tables = [
        PaperAttributes.learn([each.observation for each in some], [True, False]).rows(
            [each.observation for each in some]
        )
        for some in (pages, loaded)
    ]
    assert np.allclose(*tables)
    assert [(each.site, each.heuristic, each.is_blog) for each in loaded] == [
        ("a.org", True, True),
        ("b.org", False, False),
    ]
