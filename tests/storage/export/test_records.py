from blogtrawl.crawler.actions.exporting.texts import WRITERS
from blogtrawl.storage.export.presenting import Presenter
from blogtrawl.storage.export.records import page_record
from blogtrawl.storage.records import Content, Judgement, Verdict, Wishes
from tests.corpora import change, exported, post, store, varied


def test_a_page_record_has_the_documented_values(tmp_path):
    record = exported(varied(tmp_path))[0][0]
    shared = {key: record.pop(key) for key in ("url", "title", "published", "text")}
    assert record.pop("entries") == [shared | {"complete": True}]
    assert record.pop("words") == len(shared["text"].split())
    assert len(record.pop("id")) == 16
    assert record.pop("duplicate_of") is None
    assert record == {
        "site": "ann.org",
        "fetched_at": "2023-11-14T22:13:20Z",
        "label": "blog",
        "kind": "post",
        "score": 0.875,
        "label_source": "model",
        "model": "m1",
        "heuristic": {"label": "blog", "kind": "post", "rule": "a-rule", "promising": True},
        "lang": "en",
        "tags": [],
        "author": None,
        "authors": [],
        "author_type": "personal",
        "spam": 0.125,
        "noindex": False,
        "noai": False,
        "tdm_reserved": False,
        "content_signal": None,
        "licence": "CC-BY-4.0",
    }


def test_an_entry_has_its_pages_other_fields(tmp_path):
    page, entry = (exported(varied(tmp_path), unit)[0][0] for unit in ("pages", "entries"))
    assert (entry["page_id"], entry["page_url"]) == (page.pop("id"), page["url"])
    del page["entries"]
    assert {key: entry[key] for key in page} == page


def test_an_index_lists_its_entries_and_a_non_blog_none(tmp_path):
    records = {record["url"]: record for record in exported(varied(tmp_path))[0]}
    assert [each["complete"] for each in records["https://ann.org/"]["entries"]] == [False, True]
    assert records["https://shop.org/"]["entries"] == []


def test_a_users_label_wins_and_the_others_are_still_shown(tmp_path):
    store(tmp_path, post("https://ann.org/a", score=0.9, model_author_type="personal"))
    change(tmp_path, "UPDATE pages SET user_label = 'non-blog'")
    [record], _ = exported(tmp_path)
    assert (record["label"], record["kind"], record["author_type"]) == ("non-blog", None, None)
    assert (record["label_source"], record["score"], record["heuristic"]["label"]) == ("user", 0.9, "blog")


def test_a_models_label_beats_the_heuristics():
    verdict = Verdict("blog", "post", "a-rule", True)
    judgement = Judgement("non-blog", "post", 0.2, "m1")
    record = page_record(
        "https://ann.org/", "ann.org", 0, Content(), verdict, judgement, Wishes(), Presenter(WRITERS["plain"])
    )
    assert (record.label, record.kind, record.label_source, record.entries) == ("non-blog", None, "model", [])
