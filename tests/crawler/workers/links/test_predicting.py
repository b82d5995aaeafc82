import json

import pytest

from blogtrawl.crawler.workers.links.round import run_round
from blogtrawl.storage.folder import Folder
from tests.links import SUBJECTS

pytestmark = pytest.mark.usefixtures("short_training")


def predict(cli, crawl_path, *arguments):
    code, out, _ = cli("predict", crawl_path, *arguments, "--json")
    assert code == 0
    return json.loads(out)


def test_predict_learns_from_a_folder_whose_worker_has_not_run(stopped_crawl, cli):
    words = predict(cli, stopped_crawl.path, "Notes on my", "telescope")["words"]
    assert {word for term in words for word in term.split()} & set(SUBJECTS["telescope"].split())
    assert not {word for term in words for word in term.split()} & set(SUBJECTS["bread"].split())


def test_predict_uses_a_round_s_work_and_survives_damage_to_it(copy, cli, monkeypatch):
    run_round(copy.folder)
    with monkeypatch.context() as patch:
        patch.delattr("blogtrawl.crawler.workers.links.predicting.read_pairs")
        post = predict(cli, copy.path, "How I baked my first rye bread", "--url", "example.org/blog/2024/05/rye-bread")
        assert post["post_chance"] > 0.5 > predict(cli, copy.path, "Contact")["post_chance"]
    copy.folder.link_words_file.write_bytes(b"PK\x03\x04 cut short")
    code, out, err = cli("predict", copy.path, "bread")
    assert (code, "is damaged" in err, "Chance of a blog post" in out) == (0, True, True)


def test_an_empty_crawl_predicts_from_the_shipped_sample_and_says_so(tmp_path, cli):
    code, out, err = cli("predict", Folder.create(tmp_path / "empty").path, "Python testing")
    assert (code, "python" in out, "shipped" in err) == (0, True, True)


def test_predict_says_when_the_crawl_knows_too_little(stopped_crawl, cli):
    code, out, err = cli("predict", stopped_crawl.path, "Как настроить сервер")
    assert (code, "Expected words" in out, "knows too little" in err, "(ru)" in err) == (0, False, True, True)


@pytest.mark.parametrize(
    ("arguments", "cause"), [([" ?! "], "no words"), (["tea", "--url", "a b"], "not a web address")]
)
def test_a_link_that_says_nothing_is_refused(stopped_crawl, cli, arguments, cause):
    code, _, err = cli("predict", stopped_crawl.path, *arguments)
    assert (code, cause in err) == (2, True)


def test_evaluate_links_compares_the_methods_on_the_same_pairs(stopped_crawl, cli):
    code, out, err = cli("evaluate", "links", stopped_crawl.path, "--json")
    rows = [json.loads(line) for line in out.splitlines()]
    f1 = {(row["split"], row["method"], row["k"]): row["f1"] for row in rows}
    assert code == 0
    assert {split for split, _, _ in f1} == {"pair", "page"}
    assert f1["page", "paper's k-NN", 15] > 1.3 * f1["page", "frequent words", None]
    assert "no split by site" in err


def test_evaluate_links_refuses_too_few_pairs(tmp_path, cli):
    code, _, err = cli("evaluate", "links", Folder.create(tmp_path / "empty").path)
    assert (code, "holds 0 links" in err) == (2, True)
