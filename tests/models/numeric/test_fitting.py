import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from blogtrawl.models.numeric.fitting import NetworkSettings, fit_logistic, fit_network

SETTINGS = NetworkSettings(units=16, steps=200, batch_size=64, learning_rate=0.05)
FEATURES = np.random.default_rng(0).normal(size=(400, 2)).astype(np.float32)
SAME_SIGN = FEATURES.prod(axis=1) > 0


def test_a_network_learns_what_no_line_separates():
    network = fit_network(FEATURES, SAME_SIGN, SETTINGS, seed=0)
    assert ((network.log_odds(FEATURES) > 0) == SAME_SIGN).mean() > 0.9


@pytest.mark.parametrize("label", [False, True])
def test_a_network_shown_one_class_predicts_it(label):
    network = fit_network(FEATURES, np.full(len(FEATURES), label), SETTINGS, seed=0)
    assert ((network.log_odds(FEATURES) > 0) == label).all()


def test_ctrl_c_stops_the_training_though_scikit_learn_swallows_it(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(MLPClassifier, "_backprop", interrupt)
    with pytest.raises(KeyboardInterrupt):
        fit_network(FEATURES, SAME_SIGN, SETTINGS, seed=0)


def test_with_a_prior_of_zero_the_regression_is_scikit_learn_s():
    random = np.random.default_rng(1)
    labels, sample_weight = FEATURES @ [2, -1] + random.logistic(size=400) > 0, random.random(400)
    weights = fit_logistic(csr_array(FEATURES), labels.astype(float), sample_weight, np.zeros(2), l2=2.0)
    theirs = LogisticRegression(C=1 / 2.0, fit_intercept=False).fit(FEATURES, labels, sample_weight)
    assert weights == pytest.approx(theirs.coef_[0], abs=0.01)
