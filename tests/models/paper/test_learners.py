import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from blogtrawl.models.paper.learners import LEARNERS, fit
from blogtrawl.models.paper.ripper import Ripper
from blogtrawl.models.paper.tree import PrunedTree


def two_rules(rows, noise=0.0, columns=6):
    """Rows, their true labels, and those labels with some flipped."""
    random = np.random.default_rng(rows)
    table = random.integers(10, size=(rows, columns)).astype(float)
    truth = ((table[:, 0] > 6) & (table[:, 1] <= 4)) | ((table[:, 2] > 7) & (table[:, 3] > 4))
    return table, truth, truth ^ (random.random(rows) < noise)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", [Ripper(), PrunedTree()])
def test_our_estimators_keep_scikit_learns_conventions(estimator):
    results = check_estimator(estimator, on_fail=None)
    assert [result["check_name"] for result in results if result["status"] == "failed"] == []


def test_ripper_recovers_two_rules_from_30000_noisy_rows_of_46_columns():
    table, truth, noisy = two_rules(30_000, noise=0.05, columns=46)
    ripper = Ripper().fit(table, noisy)
    assert (ripper.predict(table) == truth).all()
    assert len(ripper.rules_) == 2


def test_ripper_prints_its_rules_with_the_default_last():
    table = np.array([[posts, 0] for posts in range(10)] * 10)
    ripper = Ripper().fit(table, table[:, 0] > 6)
    assert ripper.describe(["posts", "feed"], ["no", "yes"]) == ["if posts > 6: yes", "otherwise: no"]


def test_ripper_learns_no_rule_from_noise():
    table, _, _ = two_rules(2000)
    assert Ripper().fit(table, np.random.default_rng(0).random(2000) < 0.3).rules_ == []


def test_ripper_orders_several_classes_from_the_rarest():
    table = np.arange(60.0).reshape(-1, 1).repeat(5, axis=0)
    labels = np.select([table[:, 0] < 10, table[:, 0] < 30], ["index", "post"], "no")
    ripper = Ripper().fit(table, labels)
    assert [ripper.classes_[target] for _, target in ripper.rules_] == ["index", "post"]
    assert (ripper.predict(table) == labels).all()


def test_pruning_cuts_the_branches_that_fit_noise():
    table, _, noisy = two_rules(3000, noise=0.1)
    unseen, truth, _ = two_rules(1000)
    tree = PrunedTree().fit(table, noisy)
    assert tree.n_leaves_ < tree.grown_.get_n_leaves() / 4
    assert tree.score(unseen, truth) > tree.grown_.score(unseen, truth) + 0.03


def test_our_svm_agrees_with_a_true_smo_solver():
    table, _, noisy = two_rules(1000, noise=0.05)
    libsvm = make_pipeline(MinMaxScaler(), SVC(kernel="linear")).fit(table, noisy)
    assert (fit("SMO", table, noisy).predict(table) == libsvm.predict(table)).mean() > 0.98


@pytest.mark.parametrize("name", LEARNERS)
def test_a_learner_shown_one_class_predicts_it(name):
    table, _, _ = two_rules(20)
    assert fit(name, table, np.ones(20, dtype=bool)).predict(table).all()


def test_naive_bayes_is_not_ruled_by_flags_that_one_class_never_raises():
    random = np.random.default_rng(0)
    labels = random.random(2000) < 0.3
    rare_flags = (random.random((2000, 30)) < 0.005) & ~labels[:, None]
    table = np.column_stack([random.normal(4 * labels), rare_flags])
    assert fit("NaiveBayes", table, labels).score(table, labels) > 0.96
