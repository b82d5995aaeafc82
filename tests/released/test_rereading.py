import tarfile
from pathlib import Path

from tests.web import Crawl

KEPT = "SELECT id, url, fetched_at, user_label, source FROM pages JOIN bodies USING (seq)"


def test_its_pages_are_read_again_under_their_ids_and_labels(tmp_path, cli):
    with tarfile.open(Path(__file__).with_name("folder.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    crawl = Crawl(tmp_path / "crawl")
    assert cli("status", crawl.path)[0] == 0
    kept, fates, readings = crawl.query(KEPT), crawl.fates, crawl.query("SELECT content FROM bodies")

    code, out, _ = cli("reread", crawl.path, "--processes", 1)

    assert code == 0 and "Read 360 " in out
    assert (crawl.query(KEPT), crawl.fates) == (kept, fates)
    assert set(crawl.query("SELECT content FROM bodies")).isdisjoint(readings)
    assert crawl.query("SELECT DISTINCT model FROM pages") == [("round-1",)]
