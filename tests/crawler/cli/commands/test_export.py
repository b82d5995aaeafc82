"""`blogtrawl export` on real HTML that came in through the importer."""

import gzip
import io
import json
import sys

import pytest
from scipy.io import arff

from blogtrawl.crawler.actions.importing import import_documents
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.cli.main import main
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Document
from blogtrawl.storage.sources import read_documents
from tests import corpora
from tests.web import page, post

HEADERS = [("Content-Type", "text/html; charset=utf-8"), ("Content-Encoding", "gzip")]
SETTINGS = Settings(detector="heuristic", processes=1)
PAGES = {
    "https://ann:hunter2@ann.org/2024/03/rye": post("Rye für alle", "/2024/03/tea", "https://shop.org/"),
    "https://ann.org/2024/03/tea": post("Tea"),
    "https://ann.org/2024/03/private": post("Private", head='<meta name="robots" content="noai">'),
    "https://shop.org/": page("Shop"),
}


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    folder = Folder.create(tmp_path_factory.mktemp("imported"))
    import_documents(folder, [Document(url, html.encode(), HEADERS, 1.7e9) for url, html in PAGES.items()], SETTINGS)
    return folder.path


def export(*arguments):
    return main(["export", *map(str, arguments)])


def test_the_summary_counts_what_each_filter_took_out(imported, tmp_path, capsys):
    assert export(imported, "-o", tmp_path / "new" / "a.jsonl", "--label", "blog", "--lang", "de", "--lang", "en") == 0
    first, heading, *reasons = capsys.readouterr().out.splitlines()
    assert (first, heading) == (f"Wrote 2 pages to {tmp_path}/new/a.jsonl.", "Pages left out:")
    assert [line.split()[:3] for line in reasons] == [
        ["1", "by", "--label"],
        ["1", "opted", "out"],
        ["1", "of", "these,"],
    ]


def test_standard_output_gets_the_records_and_standard_error_the_rest(imported, capsys):
    assert export(imported, "-o", "-", "--unit", "entries", "--json") == 0
    printed = capsys.readouterr()
    assert {json.loads(line)["title"] for line in printed.out.splitlines()} == {"Rye für alle", "Tea"}
    assert json.loads(printed.err.splitlines()[-1])["left_out"] == {"opted_out": 1}


def test_a_terminal_is_sent_no_control_characters(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    export(corpora.varied(tmp_path), "-o", "-", "--site", "bob.org")
    shown = capsys.readouterr().out
    assert shown.rstrip().isprintable()
    assert json.loads(shown)["title"] == "<script>&\x1b[31m\x9b"
    assert export(tmp_path, "-o", "-", "--format", "parquet") == 2


def test_a_warc_imports_as_the_same_corpus_and_holds_no_password(imported, tmp_path):
    file = tmp_path / "a.warc.gz"
    export(imported, "-o", file)
    import_documents(Folder.create(tmp_path / "copy"), read_documents(file, pytest.fail), SETTINGS)
    assert corpora.exported(tmp_path / "copy")[0] == corpora.exported(imported)[0]
    assert b"hunter2" not in gzip.decompress(file.read_bytes())


def test_an_arff_reader_gets_the_papers_attributes_and_the_label(imported, tmp_path):
    export(imported, "-o", tmp_path / "a.arff")
    rows, about = arff.loadarff(io.StringIO((tmp_path / "a.arff").read_text()))
    assert (about["feed"], about["avgPostLength"][0]) == (("nominal", ("0", "1")), "numeric")
    assert sorted(zip(rows["class"], rows["nrOfPosts"], rows["host=shop.org"], strict=True)) == [
        (b"blog", 1, b"0"),
        (b"blog", 1, b"0"),
        (b"non-blog", 0, b"1"),
    ]


def test_links_come_with_their_page_and_a_prediction(imported, capsys):
    export(imported, "-o", "-", "--unit", "links")
    links = {link["url"]: link for link in map(json.loads, capsys.readouterr().out.splitlines())}
    to_post, to_shop = links["https://ann.org/2024/03/tea"], links["https://shop.org/"]
    assert (to_post["page_url"], to_post["anchor"]) == ("https://ann.org/2024/03/rye", "link")
    assert to_post["post_chance"] > to_shop["post_chance"]
    assert to_post["predicted_words"]


@pytest.mark.parametrize("name", ["a.jsonl.zst", "a.parquet", "a.warc", "a.arff", "a.opml", "a"])
def test_a_crawl_with_no_pages_exports_nothing_and_says_so(tmp_path, capsys, name):
    assert export(corpora.store(tmp_path / "crawl"), "-o", tmp_path / name) == 0
    assert capsys.readouterr().out.startswith("Wrote 0 ")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "a.xlsx"], "No format ends in .xlsx"),
        (["-o", "a.opml", "--unit", "pages"], "holds blogs"),
        (["-o", "-", "--format", "dataset"], "cannot be streamed"),
        (["-o", "."], "current folder"),
        (["-o", "a.csv", "--site", "two words"], "not a web address"),
        (["-o", "a.csv", "--unit", "entries", "--balanced"], "Use --unit pages"),
        (["nowhere", "-o", "a.csv"], "not a crawl folder"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(imported, tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert export(imported, *arguments) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_the_crawls_own_files_cannot_be_overwritten(imported):
    assert export(imported, "-o", imported / "crawl.db", "--format", "csv") == 2
    assert export(imported, "-o", imported) == 2
    assert len(corpora.exported(imported)[0]) == 3
