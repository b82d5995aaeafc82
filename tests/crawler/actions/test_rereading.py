import pytest

from blogtrawl.crawler.actions import rereading
from blogtrawl.crawler.actions.importing import import_documents
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.packing import pack_content
from blogtrawl.storage.records import Content, Document
from tests import corpora
from tests.corpora import change, exported
from tests.web import Crawl, post

QUICK = {"detector": "heuristic", "processes": 1}
BLOG = "https://ann.example/"


def feed(name):
    text = f"This is all that I have to say about {name}, and it is not very much."
    item = f"<item><title>{name}</title><link>{BLOG}{name}</link><description>{text}</description></item>"
    return f"<rss><channel><title>Ann</title>{item}</channel></rss>"


@pytest.fixture
def fresh(tmp_path):
    pages = [
        ("feed", feed("scrolled-off")),
        ("a", post("A")),
        ("a?print=1", post("A")),
        ("b", post("B", head='<meta name="robots" content="noai">')),
        ("c", post("C")),
    ]
    crawl = Crawl(tmp_path / "crawl")
    folder = Folder.create(crawl.path)
    import_documents(folder, [Document(BLOG + path, html.encode(), [], 5.0) for path, html in pages], Settings(**QUICK))
    import_documents(folder, [Document(BLOG + "feed", feed("new").encode(), [], 9.0)], Settings(**QUICK))
    return crawl


def state(crawl):
    tables = ("pages", "bodies", "entries", "urls", "sites", "counts WHERE value")
    return [crawl.query(f"SELECT * FROM {table}") for table in tables]


def test_a_stopped_run_goes_on_and_ends_as_a_fresh_crawl_with_all_that_happened_since(fresh, monkeypatch):
    change(fresh.path, "UPDATE pages SET user_label = 'non-blog', checked_at = 7 WHERE url LIKE '%/c'")
    change(fresh.path, "UPDATE pages SET gone = 1, opt_out = 'deleted' WHERE url LIKE '%/c'")
    expected = state(fresh)
    assert fresh.query("SELECT sum(is_feed), count(duplicate_of) FROM pages") == [(2, 1)]
    change(fresh.path, "UPDATE bodies SET content = ?", pack_content(Content("Old", "An old reading")))
    change(fresh.path, "UPDATE pages SET length = 3, lang = 'xx', duplicate_of = NULL, fingerprint = seq")
    change(fresh.path, "DELETE FROM entries")
    monkeypatch.setattr(rereading, "COMMIT_SECONDS", -1)
    monkeypatch.setattr(rereading, "BACKLOG_PER_PROCESS", 0)

    def stop(done, total):
        if done == 2:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        rereading.reread(fresh.folder, QUICK, stop)
    shown = []
    rereading.reread(fresh.folder, QUICK, lambda *progress: shown.append(progress))

    assert shown == [(3, 6), (4, 6), (5, 6), (6, 6)]
    for rows, expected_rows in zip(state(fresh), expected, strict=True):
        assert rows == expected_rows
    assert not fresh.query("SELECT 1 FROM meta WHERE key = 'reread_after'")


def test_a_page_that_is_refused_now_leaves_the_corpus_and_keeps_its_response(crawl, cli):
    corpora.store(crawl.path, corpora.post(BLOG + "a", text="This domain is for sale"), corpora.post(BLOG + "b"))
    sources = crawl.query("SELECT source FROM bodies")

    code, out, _ = cli("reread", crawl.path, "--detector", "heuristic", "--processes", 1)

    assert code == 0 and "1  parked" in out
    assert corpora.urls(exported([crawl.path])[0]) == crawl.corpus == {BLOG + "b"}
    assert crawl.query("SELECT source FROM bodies") == sources


def test_it_says_what_to_do_with_a_busy_folder_and_with_a_clusters(crawl, cli, monkeypatch):
    monkeypatch.setattr(Folder.writer_lock, "__defaults__", (0,))
    folder = Folder.create(crawl.path)
    with folder.writer_lock():
        assert "Stop that process" in cli("reread", crawl.path)[2]
    folder.cluster_file.write_text("{}")
    assert f"blogtrawl gather {crawl.path} NEW" in cli("reread", crawl.path)[2]
