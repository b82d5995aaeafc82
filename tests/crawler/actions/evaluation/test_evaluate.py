import json

import pytest

from blogtrawl.crawler.actions.evaluation import reproduction
from blogtrawl.crawler.folder.control import submit_labels
from blogtrawl.models.paper.learners import LEARNERS
from blogtrawl.models.paper.pages import load_pages
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserLabel
from tests.learning import learning_folder, true_label, world


@pytest.fixture(scope="module")
def labelled(tmp_path_factory):
    documents = list(world("web", 20, 5))
    folder = learning_folder(tmp_path_factory.mktemp("evaluate") / "folder", documents)
    submit_labels(folder, [UserLabel(each.url, true_label(each.url)) for each in documents], "table")
    return folder.path


@pytest.fixture
def few_learners(monkeypatch):
    for name in set(LEARNERS) - {"ZeroR", "SMO", "J48", "JRip"}:
        monkeypatch.delitem(LEARNERS, name)


def test_classifiers_scores_every_learner_grouped_and_ungrouped(labelled, cli):
    code, output, _ = cli("evaluate", "classifiers", labelled, "--json")
    results = {(line["split"], line["learner"]): line for line in map(json.loads, output.splitlines())}
    assert code == 0
    assert set(results) == {(split, name) for split in ("site", "page") for name in ("Heuristic", *LEARNERS)}
    for (_, name), result in results.items():
        low, high = result["intervals"]["accuracy"]
        assert low <= result["accuracy"] <= high
        assert result["accuracy"] <= 0.5 if name == "ZeroR" else result["accuracy"] > 0.95


def test_classifiers_prints_a_table_and_rippers_rules(labelled, cli, few_learners):
    _, output, _ = cli("evaluate", "classifiers", labelled)
    assert "200 pages (100 of blogs) from 40 sites; 10 folds, grouped by site" in output
    assert "100.0 (100.0-100.0)" in output
    assert "\n  if " in output


def test_resampling_scores_each_round_of_each_method_and_draws_the_curves(labelled, cli):
    code, output, _ = cli("evaluate", "resampling", labelled, "--starts", 2, "--json")
    lines = [json.loads(line) for line in output.splitlines()]
    assert code == 0
    assert [(line["method"], line["round"]) for line in lines] == [
        (method, number) for method in ("bootstrapping", "co-training", "agreement") for number in (0, 1)
    ]
    assert [line["training_pages"] for line in lines[:3]] == [100, 150, 100]
    assert all(line["accuracy"] > 0.9 for line in lines)
    assert "co-training" in (labelled / "resampling.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["classifiers"], "blogtrawl label"),
        (["resampling"], "needs 200 labelled pages"),
        (["resampling", "--starts", "0"], "from 1 to 100"),
        (["resampling", "--chart", "curves.doc"], "ends in .svg"),
        (["resampling", "--chart", "missing/curves.svg"], "no folder missing"),
        (["classifiers", "--lang", "en"], "belongs to `evaluate links`"),
    ],
)
def test_bad_input_is_refused_before_the_work(tmp_path, cli, arguments, message):
    code, _, error = cli("evaluate", *arguments, Folder.create(tmp_path / "empty").path)
    assert code == 2
    assert message in error


def test_reproduce_prints_the_papers_figures_beside_ours_from_packaged_pages(monkeypatch, capsys, few_learners):
    pages = load_pages()
    assert sum(page.is_blog is not None for page in pages) > 2500
    assert sum(page.is_blog is None for page in pages) > 5000
    monkeypatch.setattr(reproduction, "load_pages", lambda: pages[::8])

    reproduction.reproduce_blog_paper(as_json=False, starts=1)

    output = capsys.readouterr().out
    rows = {line.split()[0]: line.split()[1:] for line in output.splitlines() if line}
    assert rows["SMO"][0] == "94.75"
    assert float(rows["SMO"][-1]) > float(rows["ZeroR"][-1])
    assert all(deviation in output for deviation in reproduction.DEVIATIONS)
