import json

import pandas as pd
import pytest

from blogtrawl.crawler.actions.exporting.writing import export
from blogtrawl.storage.export.filters import Filters
from blogtrawl.storage.records import UserError
from tests.corpora import change, page, post, store, varied


def rows(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def replay(*paths):
    state = {}
    for row in (row for path in paths for row in rows(path)):
        if row.pop("change", None) == "deleted":
            del state[row["id"]]
        else:
            state[row["id"]] = row
    return state


def a_week_passes(crawl):
    store(crawl, post("https://ann.org/old", text="The fuller text"), post("https://cat.org/new"))
    change(crawl, "UPDATE pages SET user_label = 'non-blog' WHERE url = 'https://bob.org/post'")


@pytest.mark.parametrize("name", ["full.jsonl", "full.jsonl.gz", "full.jsonl.zst", "full.csv", "full.parquet", "full"])
@pytest.mark.parametrize("unit", ["pages", "entries"])
def test_changes_are_found_against_any_table(tmp_path, name, unit):
    crawl = varied(tmp_path / "crawl")
    export(crawl, tmp_path / name, unit=unit)
    a_week_passes(crawl)
    summary = export(crawl, tmp_path / "week.jsonl", unit=unit, since=tmp_path / name)
    expected = {"pages": (2, 1, 0, 3), "entries": (1, 1, 1, 2)}[unit]
    assert summary.changes == dict(zip(("added", "changed", "deleted", "unchanged"), expected, strict=True))
    assert summary.records == len(rows(tmp_path / "week.jsonl")) == 3


@pytest.mark.parametrize("unit", ["pages", "entries", "blogs"])
@pytest.mark.parametrize("filters", [Filters(), Filters(label="blog", lang=("en",)), Filters(mask=True, min_length=20)])
def test_replaying_weeks_of_changes_equals_a_full_export(tmp_path, unit, filters):
    crawl = varied(tmp_path / "crawl")
    files = [tmp_path / "0.jsonl"]
    export(crawl, files[0], unit=unit)
    for step in (
        lambda: a_week_passes(crawl),
        lambda: None,
        lambda: change(crawl, "DELETE FROM pages WHERE url LIKE '%cat.org%'"),
        lambda: change(crawl, "UPDATE pages SET user_label = NULL"),
    ):
        step()
        export(crawl, tmp_path / f"{len(files)}.jsonl", unit=unit, filters=filters, since=files)
        files.append(tmp_path / f"{len(files)}.jsonl")
        export(crawl, tmp_path / "full.jsonl", unit=unit, filters=filters)
        assert replay(*files) == replay(tmp_path / "full.jsonl")


def test_a_page_that_leaves_a_balanced_sample_is_deleted(tmp_path):
    crawl = store(tmp_path / "crawl", post("https://ann.org/a"), page("https://shop.org/"))
    export(crawl, tmp_path / "full.parquet", filters=Filters(balanced=True))
    change(crawl, "DELETE FROM pages WHERE url LIKE '%shop%'")
    export(crawl, tmp_path / "week.parquet", filters=Filters(balanced=True), since=tmp_path / "full.parquet")
    week = pd.read_parquet(tmp_path / "week.parquet")
    assert list(week.change) == ["deleted"] * 2
    assert set(week.id) == set(pd.read_parquet(tmp_path / "full.parquet").id)


def test_what_could_not_be_replayed_is_refused(tmp_path):
    crawl = varied(tmp_path / "crawl")
    full, week, cut = tmp_path / "full.jsonl.gz", tmp_path / "week.jsonl", tmp_path / "cut.jsonl.gz"
    export(crawl, full)
    a_week_passes(crawl)
    export(crawl, week, since=full)
    cut.write_bytes(full.read_bytes()[:-30])
    (tmp_path / "text.parquet").write_text("no Parquet")
    for output, options, message in [
        ("out.jsonl", {"since": week}, "holds only changes"),
        ("out.jsonl", {"since": full, "unit": "entries"}, "not an export of entries"),
        ("out.jsonl", {"since": cut}, "cannot read"),
        ("out.jsonl", {"since": tmp_path / "text.parquet"}, "cannot read"),
        ("out.jsonl", {"since": tmp_path / "none.jsonl"}, "does not exist"),
        ("out.warc", {"since": full}, "cannot hold changes"),
        (full.name, {"since": full}, "a replay needs"),
    ]:
        with pytest.raises(UserError, match=message):
            export(crawl, tmp_path / output, **options)
    assert not list(tmp_path.glob("*out*"))
