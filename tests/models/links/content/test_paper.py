import numpy as np
import pytest

from blogtrawl.models.links.content.estimator import measure
from blogtrawl.models.links.content.pairs import Pairs
from blogtrawl.models.links.content.paper import FrequentWords, NearestLinks, cut_to_length
from blogtrawl.storage.records import Link
from tests.links import pairs_of, terms_in

URL = "https://example.org/"


def predicted_for_last(predictor, linked_texts):
    pairs = pairs_of(linked_texts)
    predictor.fit(pairs.links[:-1], pairs.targets[:-1])
    return terms_in(pairs, predictor.predict(pairs.links[-1:]))[0]


@pytest.mark.parametrize("part", ["anchor", "item", "heading"])
def test_a_link_is_its_anchor_its_item_and_its_heading(part):
    seen = [(Link(URL, "bread"), "flour"), (Link(URL, "violin"), "rosin")]
    assert predicted_for_last(NearestLinks(k=1), [*seen, (Link(URL, **{part: "violin"}), "x")]) == {"rosin"}
    assert predicted_for_last(NearestLinks(k=1), [*seen, (Link(URL, **{part: "bread"}), "x")]) == {"flour"}


def test_several_links_to_one_page_are_separate_examples():
    seen = [(Link(URL, "bread"), text) for text in ("flour", "flour", "yeast")]
    assert predicted_for_last(NearestLinks(k=3), [*seen, (Link(URL, "bread"), "x")]) == {"flour"}


@pytest.mark.parametrize(
    ("votes", "chosen"),
    [([3, 2, 1, 0], [1, 1, 0, 0]), ([3, 1, 1, 1], [1, 0, 0, 0]), ([2, 2, 2, 1], [1, 1, 1, 0]), ([0] * 4, [0] * 4)],
)
def test_the_threshold_comes_closest_to_the_neighbours_mean_length(votes, chosen):
    assert cut_to_length(np.array([votes]), k=3).tolist() == [chosen]


def test_the_neighbours_are_those_of_a_search_by_brute_force():
    pairs = Pairs.sample()[np.arange(0, 3000, 10)]
    counts = pairs.links.anchor.astype(float) + pairs.links.item + pairs.links.heading
    counts = counts[:, np.unique(counts.indices)].toarray()
    unit = counts / np.linalg.norm(counts, axis=1, keepdims=True).clip(1e-9)
    cosines = unit[250:] @ unit[:250].T
    numbered = pairs.targets[:250]
    numbered.rows = np.arange(250)

    model = NearestLinks(k=5).fit(pairs.links[:250], numbered)
    found = model.targets_.rows[model.kneighbors(pairs.links[250:])]

    assert cosines.max() > 0.5
    assert np.allclose(np.take_along_axis(cosines, found, axis=1), -np.sort(-cosines)[:, :5], atol=1e-5)
    assert all(len(set(row)) == 5 for row in found.tolist())


def test_k_may_exceed_the_number_of_pairs():
    assert predicted_for_last(NearestLinks(k=15), [(Link(URL, "bread"), "flour"), (Link(URL), "x")]) == {"flour"}


def test_the_baseline_gives_as_many_frequent_words_as_a_target_has():
    seen = [(Link(URL), text) for text in ("flour", "flour", "yeast", "x")]
    assert predicted_for_last(FrequentWords(), seen) == {"flour"}


def test_precision_recall_and_f1_are_taken_link_by_link():
    pairs = pairs_of([(Link(URL), "flour yeast"), (Link(URL), "flour")])
    said = pairs.targets[np.array([1, 1])].matrix()
    assert np.allclose(measure(said, pairs.targets), [[1, 1 / 3, 0.5], [1, 1, 1]])
