import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError

from blogtrawl import UserError
from blogtrawl.estimators import LEARNERS, Link, LinkPredictor, PaperFeatures, labelled_pages, learner
from tests.corpora import varied

TOPICS = {"bread": "flour yeast oven dough crust", "stars": "telescope galaxy orbit comet night"}


def test_every_learner_is_a_classifier_that_can_be_cloned():
    assert all(is_classifier(clone(learner(name.lower()))) for name in LEARNERS)
    with pytest.raises(UserError, match="JRip"):
        learner("C5")


def test_paper_features_name_their_columns(tmp_path):
    pages, is_blog, sites = labelled_pages(varied(tmp_path))
    assert list(zip(sites, is_blog, strict=True))[-2:] == [("bob.org", True), ("shop.org", False)]
    frame = PaperFeatures().set_output(transform="pandas").fit_transform(pages, is_blog)
    assert list(frame["host=ann.org"]) == [1, 1, 0, 0]


def test_the_link_predictor_learns_what_lies_behind_a_word():
    links = [f"{topic} part{number}" for topic in TOPICS for number in range(30)]
    texts = [f"{text} part{number}" for text in TOPICS.values() for number in range(30)]
    predictor = clone(LinkPredictor(k=5))
    with pytest.raises(NotFittedError):
        predictor.predict(["bread"])
    bread, stars = predictor.fit(links, texts).predict(["bread", Link("https://ann.org/a", "stars")])
    assert ("yeast" in bread, "comet" in bread, "comet" in stars) == (True, False, True)
    assert predictor.score(["bread"], [TOPICS["bread"]]) > predictor.score(["bread"], [TOPICS["stars"]])
