import json
import time

import blogtrawl
from blogtrawl.crawler.actions.evaluation import model
from blogtrawl.storage import rounds
from tests.corpora import change
from tests.learning import learning_folder, true_label, world


def test_the_model_is_scored_only_on_sites_that_it_has_not_learned_from(tmp_path, cli, monkeypatch):
    documents = list(world("web", 2, 2))
    folder = learning_folder(tmp_path / "folder", documents)
    early = [each.url for each in documents if "diary0" in each.url]
    blogtrawl.label(folder.path, "web-diary0.example", "blog")
    assert "those of sites and prefixes do not count" in cli("evaluate", "model", folder.path)[2]
    with folder.control() as control:
        rounds.add_round(control, rounds.Round(1, time.time(), 0, "agreement", 0, 0, 0, 0, "promoted", ""))
    for each in documents:
        blogtrawl.label(folder.path, each.url, true_label(each.url))
    change(folder.path, "UPDATE pages SET model = 'round-1', model_label = 'non-blog'")
    trained_on, train = [], model.train
    monkeypatch.setattr(model, "train", lambda given, name: trained_on.append(given) or train(given, name))

    lines = map(json.loads, cli("evaluate", "model", folder.path, "--json")[1].splitlines())

    unseen, by_folds = (line for line in lines if line["learner"] == "Model")
    assert (unseen["pages"], unseen["accuracy"]) == (len(documents) - len(early), round(4 / 6, 4))
    assert by_folds["pages"] == len(documents)
    assert sum("web-diary0.example" not in {each.site for each in given} for given in trained_on) == 1
