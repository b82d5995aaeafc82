"""Training, by scikit-learn and SciPy. Each function returns plain arrays, which NumPy alone can score.

The libraries cost a second and 100 MB to import, so a process loads them only when it comes to train.
"""

import warnings
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from blogtrawl.models.numeric.arrays import Floats, Mask, Sparse
from blogtrawl.models.numeric.network import Network, sigmoid

_STAGES = 5  # scikit-learn's Adam keeps one learning rate, so we lower it between calls
_NETWORK_L2 = 0.01
_TOLERANCE = 1e-5  # a regression ends when a step takes less than this share off its loss


class NetworkSettings(NamedTuple):
    units: int
    steps: int
    batch_size: int
    learning_rate: float
    add_noise: Callable[[Floats, np.random.Generator], None] | None = None  # changes the rows in place


def fit_network(
    features: Floats, labels: Mask, settings: NetworkSettings, seed: int, sample_weight: Floats | None = None
) -> Network:
    """A network with one output, by Adam on the log loss at a falling learning rate."""
    from sklearn.neural_network import MLPClassifier

    if labels.all() or not labels.any():
        return _constant_network(features.shape[1], labels)
    random = np.random.default_rng(seed)
    classifier = MLPClassifier(
        [settings.units],
        alpha=_NETWORK_L2,
        batch_size=settings.batch_size,
        beta_2=0.99,
        max_iter=1,
        shuffle=False,
        warm_start=True,
        random_state=seed,
    )
    rows_per_stage = max(len(labels), settings.steps * settings.batch_size // _STAGES)
    for stage in range(_STAGES):
        rows = random.permutation(rows_per_stage) % len(labels)
        drawn = features.take(rows, axis=0)
        if settings.add_noise:
            settings.add_noise(drawn, random)
        classifier.set_params(learning_rate_init=settings.learning_rate * (1 - (stage + 0.5) / _STAGES))
        weights = None if sample_weight is None else sample_weight[rows] / sample_weight.mean()
        with (
            warnings.catch_warnings(action="ignore", category=UserWarning),  # that one pass does not converge
            _thread_pools().limit(limits=1),  # on batches this small, more threads only wait for each other
        ):
            classifier.fit(drawn, labels[rows], weights)
        if not classifier.n_iter_:  # `fit` swallows Ctrl-C, and would leave us a half-trained model
            raise KeyboardInterrupt
    (hidden, output), (hidden_biases, output_biases) = classifier.coefs_, classifier.intercepts_
    return Network(hidden, hidden_biases, output.ravel(), output_biases)


def fit_svm(features: Sparse, labels: Mask, sample_weight: Floats, cost: float, epochs: int) -> tuple[Floats, float]:
    """The weights and the bias of a linear support-vector machine."""
    from sklearn.svm import LinearSVC

    if labels.all() or not labels.any() or not features.shape[1]:
        return np.zeros(features.shape[1]), float(np.tanh(_base_log_odds(labels) / 2))
    svm = LinearSVC(C=cost, dual=True, max_iter=epochs, random_state=0)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # that so few epochs do not converge
        svm.fit(features, labels, sample_weight)
    return svm.coef_[0], svm.intercept_[0]


def fit_logistic(features: Sparse, targets: Floats, sample_weight: Floats, prior: Floats, l2: float) -> Floats:
    """The weights of a logistic regression, with an L2 penalty on their distance from `prior`.

    scikit-learn's has no such prior, and takes no targets between 0 and 1.
    """
    from scipy.optimize import minimize

    # Each weight is searched in units of its own curvature, so that rare features converge as fast as common ones.
    scales = (features.power(2).T @ sample_weight / 4 + l2) ** -0.5
    prior_log_odds = features @ prior

    def loss_and_gradient(scaled: Floats) -> tuple[float, Floats]:
        change = scaled * scales
        log_odds = prior_log_odds + features @ change
        loss = sample_weight @ log_losses(log_odds, targets) + l2 / 2 * change @ change
        gradient = features.T @ (sample_weight * (sigmoid(log_odds) - targets)) + l2 * change
        return float(loss), gradient * scales

    best = minimize(loss_and_gradient, np.zeros(len(prior)), jac=True, method="L-BFGS-B", options={"ftol": _TOLERANCE})
    weights: Floats = prior + best.x * scales
    return weights


def log_losses(log_odds: Floats, targets: Floats) -> Floats:
    losses: Floats = np.logaddexp(0, log_odds) - targets * log_odds
    return losses


@cache
def _thread_pools() -> Any:
    """Finding them takes as long as twenty steps of training."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _base_log_odds(labels: Mask) -> float:
    return float(np.log((labels.sum() + 0.5) / ((~labels).sum() + 0.5)))


def _constant_network(width: int, labels: Mask) -> Network:
    no_units = np.zeros(0, np.float32)
    return Network(np.zeros((width, 0), np.float32), no_units, no_units, np.array([_base_log_odds(labels)], np.float32))
