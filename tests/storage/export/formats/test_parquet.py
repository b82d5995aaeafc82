import duckdb
import pandas as pd
import pyarrow.parquet as pq
import pytest

from blogtrawl.crawler.actions.exporting.writing import export
from blogtrawl.storage.export import batching
from blogtrawl.storage.export.formats import parquet
from tests.corpora import exported, post, store, varied


@pytest.mark.parametrize("unit", ["pages", "entries", "blogs"])
def test_duckdb_and_pandas_read_every_value_back(tmp_path, unit):
    crawl, file = varied(tmp_path / "crawl"), tmp_path / "a.parquet"
    export(crawl, file, unit=unit)
    records, _ = exported(crawl, unit)
    table = duckdb.read_parquet(str(file))
    assert [dict(zip(table.columns, row, strict=True)) for row in table.fetchall()] == records
    assert list(pd.read_parquet(file).url) == [record["url"] for record in records]


def test_the_schema_does_not_depend_on_the_values(tmp_path):
    export(varied(tmp_path / "full"), tmp_path / "full.parquet")
    export(store(tmp_path / "empty"), tmp_path / "empty.parquet")
    schema = pq.read_schema(tmp_path / "empty.parquet")
    assert schema == pq.read_schema(tmp_path / "full.parquet")
    assert [str(schema.field(name).type) for name in ("score", "author", "noai")] == ["double", "string", "bool"]


def test_a_long_export_is_written_group_by_group_in_order(tmp_path, monkeypatch):
    monkeypatch.setattr(batching, "BATCH_SIZE", 2000)
    monkeypatch.setattr(parquet, "ROW_GROUP_BYTES", 8000)
    urls = [f"https://ann.org/{number}" for number in range(25)]
    export(store(tmp_path / "crawl", *(post(url, text=url * 60) for url in urls)), tmp_path / "a.parquet")
    assert pq.ParquetFile(tmp_path / "a.parquet").num_row_groups > 4
    assert list(pd.read_parquet(tmp_path / "a.parquet").url) == urls
