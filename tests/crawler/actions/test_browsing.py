"""The totals, the budget for posts, the export, the blogs' pages and the label queue agree on what the corpus is."""

from contextlib import closing

import pytest

from benchmarks.agreement import disagreements
from blogtrawl.crawler.actions.browsing import count_exported, search_blogs, view_blog
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.engine.budgets import Budgets
from blogtrawl.crawler.folder.status import read_status
from blogtrawl.crawler.reports.summary import totals
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import public_id, url_id
from blogtrawl.storage.queries.labelling import unlabelled_at, unlabelled_by_doubt
from blogtrawl.storage.queries.stored import read_counts
from tests.corpora import change, entry, exported, page, post, store
from tests.web import prose

ANN = "https://www.ann.org"
REDIRECTS = {"https://feeds.example/1": "https://short.example/1", "https://short.example/1": f"{ANN}/rye"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("awkward")
    on_index = [entry(f"{ANN}/{name}") for name in ("rye", "opted", "hidden", "deleted", "copy")]
    in_feed = [entry(f"{ANN}/only-in-feed", published="2019-01-02"), entry("https://feeds.example/1")]
    store(
        path,
        post(f"{ANN}/rye", published="2020-03-04"),
        post(f"{ANN}/empty", text=""),
        *(post(f"{ANN}/{name}") for name in ("opted", "hidden", "deleted", "copy")),
        page(f"{ANN}/", "index", listed=[*on_index, entry(f"{ANN}/teaser", complete=False)]),
        page(f"{ANN}/feed", "feed", listed=[*in_feed, entry("https://bob.org/oat")]),
        page(f"{ANN}/about"),
        post("https://bob.org/oat", lang="de"),
        post("https://closed.org/tea"),
    )
    change(path, "UPDATE pages SET opt_out = 'noai' WHERE url LIKE '%/tea'")
    change(path, "UPDATE pages SET opt_out = 'robots_disallow' WHERE url LIKE '%/opted'")
    change(path, "UPDATE pages SET hidden = 1 WHERE url LIKE '%/hidden'")
    change(path, "UPDATE pages SET gone = 1, opt_out = 'deleted' WHERE url LIKE '%/deleted'")
    change(path, "UPDATE pages SET duplicate_of = ? WHERE url LIKE '%/copy'", url_id(f"{ANN}/rye"))
    for url, target in REDIRECTS.items():
        query = "INSERT INTO urls (id, url, host_id, fate, detail) VALUES (?, ?, 0, 'redirected', ?)"
        change(path, query, url_id(url), url, target)
    return Folder.open(path)


def test_status_counts_what_a_default_export_gives_and_leaves_out(folder):
    status, (pages, left_out) = read_status(folder), exported(folder.path)
    posts = [each for each in exported(folder.path, "entries")[0] if each["seen_in"] == "post"]
    assert (status.exported_pages, status.left_out_pages) == (len(pages), sum(left_out.values())) == (5, 4)
    assert (status.exported_posts, status.left_out_posts) == (len(posts), 5) == (2, 5)
    assert "  Corpus    5 pages and 2 posts; an export leaves out 4 pages and 5 posts" in totals(status)
    assert (status.blogs - status.left_out_blogs, status.left_out_blogs) == (len(exported(folder.path, "blogs")[0]), 1)


@pytest.mark.parametrize(
    ("budget", "ending"),
    [({"until_posts": 2}, "until-posts"), ({"until_posts": 3}, None), ({"max_pages": 9}, "max-pages")],
)
def test_until_posts_counts_the_corpus_and_max_pages_what_is_left_out_too(folder, budget, ending):
    with closing(folder.read()) as stored:
        assert Budgets(Settings(**budget), read_counts(stored), stored).spent() == ending


def test_each_blogs_page_and_row_agree_with_the_export(folder):
    assert list(disagreements(folder)) == []


def test_views_of_a_post_and_a_feeds_item_for_an_index_are_counted_as_the_export_does(tmp_path, cli):
    text = prose("rye")
    views = [post(f"{ANN}/rye/", text=text), post(f"{ANN}/rye/print/", text=f"{text} {prose('printed')}")]
    listing = [page(f"{ANN}/blog", "index"), page(f"{ANN}/feed", "feed", listed=[entry(f"{ANN}/blog")])]
    folder = Folder.open(store(tmp_path, *views, *listing))
    assert (read_status(folder).posts, count_exported(folder, "ann.org").posts) == (2, 1)
    assert list(disagreements(folder)) == []
    assert "Export    pages: 3, entries: 2, blogs: 1" in cli("status", tmp_path, "--exact")[1]


def test_a_blogs_page_has_each_entry_once_and_marks_those_that_are_not_exported(folder):
    view = view_blog(folder, "ann.org")
    marks = sorted((each.url.removeprefix(ANN), each.left_out) for each in view.entries)
    assert marks == [("/empty", "empty"), ("/only-in-feed", None), ("/rye", None), ("/teaser", "teaser")]
    assert view.months == {"2020-03": 1, "2019-01": 1}


def test_a_blog_that_has_opted_out_shows_no_entries_and_says_why(folder):
    view, (row,) = view_blog(folder, "closed.org"), search_blogs(folder, "closed", "blogs", "posts", 0).blogs
    assert (view.entries, view.posts, row.pages, row.posts, row.left_out) == ([], 0, 0, 0, 1)
    assert ("of these, by a noai mark", 1) in view.left_out


def test_only_pages_of_the_corpus_are_offered_for_labelling(folder):
    with closing(folder.read()) as stored:
        at_random = unlabelled_at(stored, list(range(20)))
        by_doubt = [page_id for page_id, _, _ in unlabelled_by_doubt(stored, [0], 20, 0)]
    corpus = {each["id"] for each in exported(folder.path)[0]}
    assert set(map(public_id, at_random)) == set(map(public_id, by_doubt)) == corpus
