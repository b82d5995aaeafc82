from types import SimpleNamespace

from blogtrawl.crawler.actions.exporting import links
from blogtrawl.storage.records import Link


def test_no_page_is_parted_between_batches_since_its_links_chances_depend_on_each_other(monkeypatch):
    monkeypatch.setattr(links, "BATCH_LINKS", 4)
    page = SimpleNamespace(url="https://ann.org/", label="blog", kind="index", lang="en", text="Tea")
    source = SimpleNamespace(links=[Link(f"https://ann.org/{number}", "Tea") for number in range(3)])
    assert [len(batch) for batch in links._batches([(page, source)] * 3)] == [6, 3]
