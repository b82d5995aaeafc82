import random
import sqlite3
from contextlib import closing

import pytest

from blogtrawl.crawler.actions.importing import import_documents
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.folder.control import submit, submit_labels
from blogtrawl.crawler.folder.status import read_status
from blogtrawl.storage.commands import Relabel
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import url_id
from blogtrawl.storage.queries.stored import PageReader
from blogtrawl.storage.records import Document, Judgement, UserLabel
from tests.web import page, post, prose


def store(crawl, pages, at=1.0):
    documents = [Document(url, html.encode(), [("Content-Type", "text/html")], at) for url, html in pages]
    return import_documents(Folder.create(crawl.path), documents, Settings(detector="heuristic", processes=1))


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


@pytest.mark.parametrize("order", range(2))
def test_a_posts_spellings_and_views_are_one_record_whichever_comes_first(crawl, order):
    text = prose("tea", 30)
    same = ["https://a.org/tea/", "http://a.org/tea/", "https://www.a.org/tea/index.html", "https://a.org/?p=1&x=long"]
    pages = [(url, post("Tea", text=text)) for url in same]
    pages.append(("https://a.org/tea/amp/", post("Tea", text=f"{text} Read the full version.")))
    pages.append(("https://a.org/n", post("Tea, printed", text=f"Printed. {text}", head=canonical(same[0]))))
    random.Random(order).shuffle(pages)

    store(crawl, pages[:3])
    store(crawl, pages[3:])

    assert crawl.corpus == {same[0]}
    assert set(crawl.query("SELECT fate, detail FROM urls")) == {("stored", None), ("duplicate", same[0])}
    assert read_status(crawl.folder).pages == 1


def test_no_post_is_lost_to_a_wrong_canonical_or_to_another_site(crawl):
    pages = [(f"https://a.org/{n}", post(f"Post {n}", head=canonical("https://a.org/"))) for n in range(30)]
    pages += [(f"https://a.org/photo-{n}", post("Photo", f"/{n}.jpg", text=".", head=canonical("/"))) for n in range(3)]
    pages.append(("https://a.org/", page("Front")))
    pages.append(("https://b.org/", post("Post 1", head=canonical("https://a.org/1"))))

    store(crawl, pages)

    assert crawl.corpus == {url for url, _ in pages}


def test_a_page_arriving_again_replaces_itself_and_frees_its_duplicates(crawl):
    store(crawl, [("https://a.org/x", post("Old")), ("https://a.org/copy", post("Old"))])
    assert crawl.corpus == {"https://a.org/x"}

    store(crawl, [("https://a.org/x", post("New"))], at=2.0)
    store(crawl, [("https://a.org/x", post("Older"))], at=0.5)

    titles = {stored.row["url"]: stored.content.title for stored in PageReader(crawl.folder.read()).scan()}
    assert titles == {"https://a.org/x": "New", "https://a.org/copy": "Old"}
    assert set(crawl.fates.values()) == {"stored"}


def test_the_html_reads_back_byte_for_byte(crawl):
    pages = [(f"https://site{n % 3}.org/{n}", post(f"Post {n}", text=prose(n, 5 * n * n))) for n in range(1, 30, 4)]

    store(crawl, pages)

    assert [stored.document.body.decode() for stored in PageReader(crawl.folder.read()).scan()] == [
        html for _, html in pages
    ]


def test_a_users_label_beats_a_models_which_beats_the_heuristics_and_all_are_kept(crawl):
    url = "https://a.org/x"
    store(crawl, [(url, post("A post"))])

    def labels():
        return *crawl.query("SELECT label, kind, label_source FROM pages")[0], read_status(crawl.folder).blog_pages

    assert labels() == ("blog", "post", "heuristic", 1)
    submit_labels(crawl.folder, [UserLabel(url, "blog", "index")], "test")
    submit(crawl.folder, Relabel([(url_id(url), Judgement("non-blog", "post", 0.1, "m1"))]))
    assert labels() == ("blog", "index", "user", 1)
    submit_labels(crawl.folder, [UserLabel(url, None)], "test")
    assert labels() == ("non-blog", None, "model", 0)
    assert crawl.query("SELECT heuristic_label FROM pages") == [("blog",)]


def test_a_change_to_what_is_not_counted_writes_no_totals(crawl):
    store(crawl, [("https://a.org/x", post("A post"))])
    with closing(sqlite3.connect(crawl.folder.crawl_file)) as stored:
        stored.execute("UPDATE pages SET score = 0.9, model_label = 'blog', checked_at = 2")
        assert stored.total_changes == 1
        stored.execute("UPDATE pages SET hidden = 1")
        assert stored.execute("SELECT posts, withheld_posts FROM sites").fetchall() == [(1, 1)]


def test_a_label_waits_for_its_page(crawl):
    submit_labels(Folder.create(crawl.path), [UserLabel("https://a.org/x", "non-blog")], "test")

    store(crawl, [("https://a.org/x", post("A post"))])

    assert crawl.query("SELECT label, label_source FROM pages") == [("non-blog", "user")]
