import pandas as pd

from blogtrawl.crawler.actions.exporting.writing import export
from tests.corpora import exported, post, store, varied


def test_each_entry_is_a_file_that_the_index_describes(tmp_path):
    crawl, folder = varied(tmp_path / "crawl"), tmp_path / "texts"
    store(crawl, post("https://medium.com/@ann/a"), post("http://[::1]:8000/a"), post("https://index.csv/a"))
    export(crawl, folder, format="text")
    index = pd.read_csv(folder / "index.csv")
    texts = {row.url: (folder / row.file).read_text(encoding="utf-8") for row in index.itertuples()}
    assert texts == {record["url"]: record["text"] + "\n" for record in exported(crawl, "entries")[0]}
    assert len(list(folder.glob("*/*.txt"))) == len(texts) == 7
