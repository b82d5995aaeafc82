import tracemalloc
from contextlib import closing

import pytest

import blogtrawl
from blogtrawl.crawler.actions.importing import import_documents
from blogtrawl.crawler.frontier.candidates import seed
from blogtrawl.storage.commands import RemoveSite, enqueue
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.stored import PageReader
from blogtrawl.storage.records import Document
from tests import web
from tests.corpora import change, exported, post, store, urls
from tests.dashboards import page_id, serving

ANN = {"https://ann.tumblr.com/post/1", "https://www.tumblr.com/ann/2"}
GITHUB = {"https://ann.github.io/1", "https://bob.github.io/1"}
NESTED = {"https://ann.blog.ss-blog.jp/1"}
CAMPUS = {"https://ann.example.edu/1", "https://bob.example.edu/1"}
OTHERS = {"https://www.tumblr.com/anna/1", "https://bob.blog.ss-blog.jp/1", "https://notgithub.io/1"}
ALL = ANN | GITHUB | NESTED | CAMPUS | OTHERS


@pytest.fixture
def held(crawl):
    store(crawl.path, *map(post, ALL))
    for row in map(seed, ALL):
        change(
            crawl.path,
            "INSERT INTO urls (id, url, host_id, fate) VALUES (?, ?, ?, 'stored')",
            row.id,
            row.url,
            row.host_id,
        )
    return crawl


@pytest.mark.parametrize(
    ("typed", "gone"),
    [
        ("ann.tumblr.com", ANN),
        ("https://www.tumblr.com/Ann", ANN),
        ("ann.blog.ss-blog.jp", NESTED),
        ("*.github.io", GITHUB),
        ("example.edu", CAMPUS),
    ],
)
def test_all_that_was_named_goes_and_stays_out_and_nothing_else(held, cli, typed, gone):
    code, said, _ = cli("remove", held.path, typed)

    assert code == 0 and f"({len(gone)} page" in said
    assert urls(exported(held.path)[0]) == set(held.fates) == ALL - gone
    assert not [url for url in gone if url.encode() in held.folder.crawl_file.read_bytes()]
    assert import_documents(held.folder, [Document(url, web.post(url).encode()) for url in gone]) == {
        "blocked": len(gone)
    }
    assert cli("add", held.path, *gone)[0] == 0
    assert {held.fates[url] for url in gone} == {"blocked"}
    assert cli("unblock", held.path, typed)[0] == 0
    assert {held.fates[url] for url in gone} == {"waiting"}


def test_a_platforms_domain_is_said_to_leave_its_blogs(held, cli):
    _, said, _ = cli("remove", held.path, "github.io")

    assert "no stored page" in said and "stay (2 sites and 2 pages" in said and "'*.github.io'" in said
    assert held.corpus == ALL


@pytest.mark.parametrize(
    ("typed", "advice"), [("ann.example.edu", "has pages of bob.example.edu too"), ("*.ann.example.edu", "example.edu")]
)
def test_a_part_of_a_site_is_refused_with_the_sites_name(held, cli, typed, advice):
    code, _, said = cli("remove", held.path, typed)

    assert code == 2 and advice in said
    assert held.corpus == ALL


async def test_a_removal_counts_once_it_is_queued_and_is_finished_by_the_next_command(held):
    async with serving(held.path) as dashboard:
        with held.folder.writer_lock():
            with held.folder.control() as control:
                enqueue(control, RemoveSite("ann.tumblr.com"))
                enqueue(control, RemoveSite("*.github.io"))

            for records in (blogtrawl.pages, blogtrawl.entries):
                assert {record.url for record in records(held.path)} == ALL - ANN - GITHUB
            assert "ann.tumblr.com" not in {blog.site for blog in blogtrawl.blogs(held.path)}
            assert (await dashboard.read("blogs", text="ann.tumblr"))["blogs"] == []
            assert (await dashboard.get("/api/page", params={"page": page_id(min(ANN))})).status == 400

    assert blogtrawl.status(held.path).pages == len(ALL - ANN - GITHUB)


def test_a_short_name_does_not_load_the_other_sites_urls(crawl, cli):
    store(crawl.path, post("https://t.co/1"), post("https://ann.org/1"))
    change(
        crawl.path,
        """WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50000)
        INSERT INTO urls (id, url, host_id, fate) SELECT random(), 'https://ann.org/t.co/' || i, 1, 'robots' FROM n""",
    )
    cli("remove", crawl.path, "warm-up.org")
    tracemalloc.start()
    try:
        cli("remove", crawl.path, "t.co")
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()
    with closing(Folder(crawl.path).read()) as stored:
        assert [page.row["url"] for page in PageReader(stored).scan()] == ["https://ann.org/1"]
