import numpy as np
import pytest

from blogtrawl.models.links.content.likeness import Correction
from blogtrawl.models.links.model import LinkModel, chance
from blogtrawl.models.links.training import LinkExample, train, worth_of_list

START = LinkModel({"believed": 2.0}, {"believed": 1.0})
EXAMPLES = [
    LinkExample([name, f"@site{site}/{name}", f"only site{site}"], f"site{site}", worth, worth == 1)
    for site in range(4)
    for name, worth in (("post", 1.0), ("list", 0.5), ("other", 0.0))
    for _ in range(8)
]


def test_worth_and_the_chance_of_a_post_are_learned_apart():
    model = train(EXAMPLES, START, for_these_sites=False)
    assert [chance(model.worth, [name]) for name in ("post", "list", "other")] == pytest.approx([1, 0.5, 0], abs=0.15)
    assert chance(model.post, ["list"]) < 0.15


def test_a_weight_that_no_example_bears_on_stays():
    assert train(EXAMPLES, START, for_these_sites=False).worth["believed"] == 2.0


def test_only_a_crawl_s_own_model_learns_the_ways_of_one_site():
    assert set(train(EXAMPLES, START, for_these_sites=False).worth) == {"believed", "post", "list", "other"}
    assert train(EXAMPLES, START, for_these_sites=True).worth["@site0/post"] > 0


def test_a_model_that_is_trained_again_and_again_stays_bounded(monkeypatch):
    monkeypatch.setattr("blogtrawl.models.links.training.MAX_FEATURES", 5)
    model = train(EXAMPLES, START, for_these_sites=True)
    assert len(model.worth) == 5
    assert {"believed", "post", "other"} <= set(model.worth)


def test_a_list_is_worth_more_the_more_it_leads_to_but_less_than_a_post():
    assert 0 == worth_of_list(0) < worth_of_list(1) < worth_of_list(10) < worth_of_list(1000) < 1


def test_a_model_survives_saving(tmp_path):
    START.save(tmp_path / "model.npz")
    assert LinkModel.load(tmp_path / "model.npz") == START


def test_predicted_content_moves_a_score_where_it_tells_posts_apart():
    likeness = np.tile([1.0, -1.0], 50)
    correction = Correction.fit(np.zeros(100), likeness, (likeness > 0).astype(float))
    post, other = correction.apply(np.zeros(2), likeness[:2])
    assert post > 1 > -1 > other
