import random

import pytest
from msgspec.structs import replace

from benchmarks.folds import fold_of
from blogtrawl.models.detector.examples import load_examples, save_examples
from blogtrawl.models.detector.features.vectors import Example
from blogtrawl.models.detector.training import train
from tests.samples import blog_post, vector


@pytest.fixture(scope="module")
def starter():
    return load_examples()


@pytest.fixture(scope="module")
def few(starter):
    return random.Random(0).sample([example for example in starter if fold_of(example.site)], 100)


def accuracy(model, starter):
    unseen = [example for example in starter if not fold_of(example.site)]
    return sum(model.judge_vector(example.vector).label == example.label for example in unseen) / len(unseen)


def test_four_folds_teach_the_fifth(starter):
    assert accuracy(train([example for example in starter if fold_of(example.site)], "test"), starter) > 0.92


def test_a_hundred_bare_labels_are_enough_to_start(starter, few):
    assert accuracy(train([Example(each.vector, each.site, each.label) for each in few], "test"), starter) > 0.8


def test_the_same_examples_give_the_same_file(few, tmp_path):
    for name in "ab":
        train(few, "test").save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize("label", ["blog", "non-blog"])
def test_of_two_opposite_labels_the_heavier_wins(few, label):
    page = vector(blog_post())
    pair = [Example(page, "ann.example", each, weight=20 if each == label else 0.1) for each in ("blog", "non-blog")]
    assert train(few + pair, "test").judge_vector(page).label == label


def test_one_class_from_one_site_still_gives_a_model():
    page = vector(blog_post())
    assert train([Example(page, "ann.example", "blog")], "test").judge_vector(page).label == "blog"


@pytest.mark.parametrize("count", [0, 30])
def test_examples_come_back_from_a_file_as_they_were(few, tmp_path, count):
    examples = [replace(example, weight=0.5) for example in few[:count]]
    save_examples(tmp_path / "set.npz", examples)
    for saved, loaded in zip(examples, load_examples(tmp_path / "set.npz"), strict=True):
        assert (loaded.site, loaded.label, loaded.kind, loaded.weight) == (saved.site, saved.label, saved.kind, 0.5)
        assert loaded.vector.terms.tolist() == saved.vector.terms.tolist()
        assert loaded.vector.facts.tolist() == saved.vector.facts.tolist()
