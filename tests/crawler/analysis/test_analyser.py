import gzip

from blogtrawl.crawler.analysis import analyser
from blogtrawl.crawler.analysis.messages import Job, Setup
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.folder.opening import create_folder
from blogtrawl.crawler.frontier import candidates
from blogtrawl.storage.records import Document
from tests.web import post

HEADERS = [("Content-Type", "text/html"), ("Content-Encoding", "gzip")]


def test_a_batch_holds_few_pages_at_once_however_well_they_were_compressed(tmp_path, monkeypatch):
    body, urls = post("Tea").encode(), [f"https://a.org/{number}" for number in range(8)]
    reading_steps, held, peaks = analyser.reading_steps, set(), []

    def watched(document):
        held.add(document.url)
        peaks.append(len(held))
        reading = yield from reading_steps(document)
        held.remove(document.url)
        return reading

    monkeypatch.setattr(analyser, "reading_steps", watched)
    monkeypatch.setattr(analyser, "LARGE_BYTES", 3 * len(body))
    setup = Setup(str(create_folder(tmp_path / "c").path), Settings(detector="heuristic", order="breadth"))
    jobs = [Job(candidates.seed(url), Document(url, gzip.compress(body), HEADERS)) for url in urls]
    assert [each.page.row.url for each in analyser.Analyser(setup).analyse(jobs)] == urls
    assert max(peaks) == 3
