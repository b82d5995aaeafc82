import csv
import json

import duckdb
import pandas as pd
import pytest

from blogtrawl.crawler.actions.exporting.writing import export
from blogtrawl.storage.export.formats.lines import cell
from blogtrawl.storage.export.records import PageRecord
from tests.corpora import exported, store, varied


@pytest.fixture(scope="module")
def crawl(tmp_path_factory):
    return varied(tmp_path_factory.mktemp("crawl"))


@pytest.mark.parametrize("unit", ["pages", "entries", "blogs"])
def test_json_lines_hold_every_value_as_it_is(tmp_path, crawl, unit):
    export(crawl, tmp_path / "a.jsonl", unit=unit)
    assert list(map(json.loads, (tmp_path / "a.jsonl").read_bytes().splitlines())) == exported(crawl, unit)[0]


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz", "a.jsonl.zst", "a.csv", "a.csv.gz", "a.csv.zst"])
def test_pandas_and_duckdb_read_the_same_texts(tmp_path, crawl, name):
    file = tmp_path / name
    export(crawl, file, unit="entries")
    texts = [record["text"] for record in exported(crawl, "entries")[0]]
    frame = pd.read_csv(file) if "csv" in name else pd.read_json(file, lines=True)
    assert (list(frame.text), frame.score[0], frame.complete.dtype) == (texts, 0.875, bool)
    assert duckdb.sql(f"SELECT text, complete FROM '{file}'").fetchall() == [(text, True) for text in texts]


def test_exporting_twice_gives_the_same_bytes(tmp_path, crawl):
    for name in ("a.jsonl.gz", "B.NDJSON.GZ"):
        export(crawl, tmp_path / name)
    assert (tmp_path / "a.jsonl.gz").read_bytes() == (tmp_path / "B.NDJSON.GZ").read_bytes()


def test_csv_has_the_records_fields_and_keeps_text_as_text(tmp_path, crawl):
    export(crawl, tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert tuple(rows[0]) == PageRecord.__struct_fields__
    assert rows[0]["title"] == '\'=HYPERLINK("http://evil.test","x")'
    assert rows[2]["title"] == "<script>& [31m "
    assert json.loads(rows[1]["entries"]) == exported(crawl)[0][1]["entries"]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "\x00=1", "＝1"])
def test_no_cell_starts_a_formula(text):
    assert cell(text).startswith("'")


def test_an_empty_csv_still_has_its_header(tmp_path):
    export(store(tmp_path / "crawl"), tmp_path / "a.csv")
    assert tuple(pd.read_csv(tmp_path / "a.csv").columns) == PageRecord.__struct_fields__
