import pytest

from tests.corpora import entry, page, post, store
from tests.dashboards import page_id


@pytest.fixture(autouse=True)
def pages(crawl):
    listed = [entry(f"https://ann.org/{name}", published="2019-01-02") for name in ("first", "old", "about")]
    store(
        crawl.path,
        post("https://ann.org/first", title="Ann's 100% tea", published="2020-03-04", score=0.9),
        post("https://ann.org/second", title="Second", published="2020-03-20", score=0.7),
        page("https://ann.org/", "index", listed=listed),
        page("https://ann.org/about"),
        post("https://bob.org/post", title="Блог Боба"),
        page("https://shop.org/"),
    )


@pytest.mark.parametrize(
    ("text", "sites"),
    [
        ("", ["ann.org", "bob.org"]),
        ("TEA", ["ann.org"]),
        ("%", ["ann.org"]),
        ("_", []),
        ("блог", ["bob.org"]),
        ("https://www.bob.org/", ["bob.org"]),
        ("WWW.BOB", ["bob.org"]),
        ("blog.bob.org:8443/2020/post?page=2", ["bob.org"]),
    ],
)
async def test_blogs_are_found_by_title_or_address(dashboard, text, sites):
    found = await dashboard.read("blogs", text=text)
    assert ([blog["site"] for blog in found["blogs"]], found["total"]) == (sites, len(sites))


async def test_a_blog_shows_each_entry_once_from_its_own_page_if_that_is_stored(dashboard):
    blog = await dashboard.read("blog", site="ann.org")
    assert [(each["url"], each["page"]) for each in blog["entries"]] == [
        ("https://ann.org/second", page_id("https://ann.org/second")),
        ("https://ann.org/first", page_id("https://ann.org/first")),
        ("https://ann.org/old", None),
    ]
    assert blog["months"] == {"2020-03": 2, "2019-01": 1}


async def test_a_blog_shows_who_labelled_it_and_how_surely(dashboard):
    evidence = (await dashboard.read("blog", site="ann.org"))["evidence"]
    assert (evidence["blog_pages"], evidence["pages"]) == (3, 4)
    assert evidence["sources"] == {"model": 2, "heuristic": 1}
    assert evidence["mean_score"] == pytest.approx(0.8)
    assert (await dashboard.read("page", page=evidence["typical_page"]))["reasons"]


async def test_a_missed_blog_can_be_found_among_the_other_sites(dashboard):
    assert [site["site"] for site in (await dashboard.read("blogs", among="others"))["blogs"]] == ["shop.org"]
    assert [row["url"] for row in (await dashboard.read("blog", site="shop.org"))["non_blog"]] == ["https://shop.org/"]
