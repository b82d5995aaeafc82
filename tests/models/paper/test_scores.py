import numpy as np
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from blogtrawl.models.paper.scores import interval, score


def test_scores_match_scikit_learns():
    truth, predicted = np.random.default_rng(0).random((2, 200)) < 0.3
    precision, recall, *_ = precision_recall_fscore_support(truth, predicted)
    expected = [accuracy_score(truth, predicted), precision[1], recall[1], precision[0], recall[0]]
    assert np.allclose(score(truth, predicted), expected)


def test_an_interval_is_wider_where_errors_come_by_the_site():
    truth = np.ones(400, dtype=bool)
    predicted = np.arange(400) >= 80
    (low, high), (site_low, site_high) = (interval(truth, predicted, np.arange(400) // size) for size in (1, 40))
    assert site_low.accuracy < low.accuracy < 0.8 < high.accuracy < site_high.accuracy
    assert abs(high.accuracy - low.accuracy - 2 * 1.96 * (0.8 * 0.2 / 400) ** 0.5) < 0.01
