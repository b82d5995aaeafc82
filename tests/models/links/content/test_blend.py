import numpy as np
import pytest
from sklearn.base import clone

from blogtrawl.models.links.content.blend import BlendedWords, best_cut
from blogtrawl.models.links.content.forecast import Forecaster
from blogtrawl.models.links.content.pairs import Pairs
from blogtrawl.models.links.content.paper import FrequentWords, NearestLinks
from blogtrawl.models.links.sightings import NOWHERE, Sighting
from blogtrawl.storage.records import Link
from tests.links import SUBJECTS, pairs_of, subject_pairs


@pytest.fixture(scope="module")
def forecaster():
    return Forecaster.fit(subject_pairs())


def test_it_beats_the_paper_and_the_baseline_on_unseen_real_sites():
    pairs = Pairs.sample()
    is_unseen = pairs.links.site % 5 == 0
    train, test = pairs[np.flatnonzero(~is_unseen)[::2]], pairs[np.flatnonzero(is_unseen)[::5]]
    default, *others = (
        predictor.fit(train.links, train.targets).score(test.links, test.targets)
        for predictor in (BlendedWords(steps=600), NearestLinks(), FrequentWords())
    )
    assert default > 1.3 * max(others)


def test_the_words_of_similar_links_targets_are_predicted(forecaster):
    ((words, _, _),) = forecaster.forecast([Sighting(Link("", "A Stradivari violin"), NOWHERE)])
    assert set(words) == {"stradivari", "violin", *SUBJECTS["violin"].split()}


def test_a_saved_forecaster_predicts_the_same(forecaster, tmp_path):
    forecaster.save(tmp_path / "words.npz")
    links = forecaster.pairs.links
    loaded = Forecaster.load(tmp_path / "words.npz")
    assert np.allclose(loaded.predictor.predict_proba(loaded.pairs.links), forecaster.predictor.predict_proba(links))


def test_the_cut_has_the_best_expected_f1():
    assert best_cut(np.array([[0.9, 0.05, 0.6], [0.0, 0.0, 0.0]])).tolist() == [[True, False, True], [False] * 3]


def test_no_more_than_max_pairs_are_remembered():
    pairs = subject_pairs()
    assert BlendedWords(steps=1, max_pairs=20).fit(pairs.links, pairs.targets).index_.pages == 20


@pytest.mark.parametrize("count", [1, 3])
def test_links_that_all_lead_to_one_page_can_be_learned(count):
    pairs = pairs_of([(Link("https://example.org/", "bread"), "flour")] * count)
    assert BlendedWords(steps=50).fit(pairs.links, pairs.targets).score(pairs.links, pairs.targets) == 1


@pytest.mark.parametrize("predictor", [BlendedWords(k=3, steps=1), NearestLinks(k=3), FrequentWords()])
def test_the_predictors_follow_scikit_learn(predictor):
    pairs = subject_pairs(count=9)
    copy = clone(predictor)
    assert copy.get_params() == predictor.get_params()
    assert copy.fit(pairs.links, pairs.targets).predict(pairs.links[:0]).shape == (0, len(pairs.vocabulary))
    with pytest.raises(ValueError, match="'depth'"):
        copy.set_params(depth=1)
    with pytest.raises(ValueError, match="not 2 for 9"):
        copy.fit(pairs.links, pairs.targets[:2])


@pytest.fixture(scope="module")
def bilingual():
    texts = {
        "Linux server": "the server needs a linux kernel update before installing packages and restarting services",
        "Garden flowers": "the garden flowers need water every morning during summer while roses are growing",
        "Сервер Linux": "сервер linux требует обновления ядра перед установкой пакетов и перезапуском служб",
        "Цветы в саду": "цветы в саду нужно поливать каждое утро летом пока растут розы",
    }
    usual = {True: "posted yesterday", False: "опубликовано вчера"}
    return Forecaster.fit(
        pairs_of(
            [
                (Link(f"https://site{number}.org/", anchor), f"{text} {usual[anchor.isascii()]} {number}")
                for anchor, text in texts.items()
                for number in range(12)
            ]
        )
    )


def test_a_link_gets_the_unusual_words_of_its_own_language(bilingual):
    links = [Sighting(Link("", text), NOWHERE) for text in ("Setting up my Linux server", "Как настроить сервер Linux")]
    english, russian = bilingual.forecast(links)
    assert (english.lang, russian.lang) == ("en", "ru")
    assert ("kernel" in english.words, "ядра" in russian.words) == (True, True)
    assert all(word.isascii() for word in english.words)
    assert not {"kernel", "posted", "вчера"} & set(russian.words) and "posted" not in english.words


@pytest.mark.parametrize(
    ("text", "own"),
    [("About me", []), ("Baking rye bread", ["baking", "rye", "bread"]), ("Linuxのサーバー", ["linux", "のサーバー"])],
)
def test_unknown_words_or_an_unknown_language_get_no_prediction(bilingual, text, own):
    (forecast,) = bilingual.forecast([Sighting(Link("", text), NOWHERE)])
    assert (forecast.words, forecast.knows_enough) == (own, False)
