"""The learners and the link predictor as scikit-learn estimators, and a crawl's data in the shape that they take."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from blogtrawl.crawler.actions.exporting.attributes import observe_page
from blogtrawl.crawler.actions.exporting.reading import Folders, StrPath, open_corpus, open_folders
from blogtrawl.crawler.actions.predicting import links_with_texts, typed_link
from blogtrawl.crawler.folder.opening import open_folder
from blogtrawl.models.links.content.blend import BlendedWords
from blogtrawl.models.links.content.forecast import Forecast, Forecaster
from blogtrawl.models.links.content.pairs import Pairs
from blogtrawl.models.links.content.terms import Vocabulary
from blogtrawl.models.links.content.vectors import Documents, Links, Vectoriser
from blogtrawl.models.links.sightings import NOWHERE, Sighting
from blogtrawl.models.paper.attributes import Observation, PaperAttributes
from blogtrawl.models.paper.learners import LEARNERS
from blogtrawl.storage.export.filters import Filters
from blogtrawl.storage.records import Link, UserError

__all__ = ["LEARNERS", "Link", "LinkPredictor", "PaperFeatures", "labelled_pages", "learner", "link_pairs"]


class LabelledPages(NamedTuple):
    pages: list[Observation]
    is_blog: NDArray[np.bool_]
    sites: list[str]  # the groups to split by


def labelled_pages(folders: Folders, filters: Filters | None = None) -> LabelledPages:
    """What each page shows, read again from its HTML and held in memory, with its label and its site."""
    pages, is_blog, sites = [], [], []
    with open_corpus(open_folders(folders), "pages", filters or Filters(), with_sources=True) as corpus:
        for page, source in corpus.pages_with_sources():
            pages.append(observe_page(page, source))
            is_blog.append(page.label == "blog")
            sites.append(page.site)
    return LabelledPages(pages, np.array(is_blog, dtype=bool), sites)


class PaperFeatures(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns pages into the blog paper's attributes. In a pipeline, its term lists come from the training fold alone."""

    def fit(self, X: Sequence[Observation], y: ArrayLike) -> Self:
        is_blog = np.asarray(y)
        if not np.isin(is_blog, (0, 1)).all():
            raise ValueError("y must be true for a blog and false otherwise")
        self.attributes_ = PaperAttributes.learn(X, is_blog.astype(bool))
        return self

    def transform(self, X: Sequence[Observation]) -> NDArray[np.float64]:
        check_is_fitted(self)
        return self.attributes_.rows(X)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array([column.name for column in self.attributes_.columns], dtype=object)


def learner(name: str) -> Any:
    """A new classifier by the name that Weka and `blogtrawl evaluate` give it. `LEARNERS` holds the names."""
    for known, make in LEARNERS.items():
        if known.lower() == name.lower():
            return make()
    raise UserError(f"There is no learner called {name!r}. Choose from: {', '.join(LEARNERS)}.")


def link_pairs(folder: StrPath, most: int = 5000) -> tuple[list[Link], list[str]]:
    """Links between a crawl's pages, and the text of the page behind each."""
    return links_with_texts(open_folder(folder), most)


class LinkPredictor(BaseEstimator):  # type: ignore[misc]
    """Predicts the words of the page behind a link. X holds `Link`s or link texts, and y the texts behind them."""

    def __init__(self, k: int = BlendedWords.k, random_state: int = 0) -> None:
        self.k = k
        self.random_state = random_state

    def fit(self, X: Sequence[Link | str], y: Sequence[str]) -> Self:
        vocabulary = Vocabulary.of_texts(dict.fromkeys(y))
        links, targets = _vectorise(vocabulary, X, y)
        predictor = BlendedWords(k=self.k, random_state=self.random_state).fit(links, targets)
        self.forecaster_ = Forecaster(Pairs(vocabulary, links, targets), predictor)
        return self

    def predict(self, X: Sequence[Link | str]) -> list[list[str]]:
        """For each link, the words and pairs of words expected, the most telling first."""
        return [forecast.words for forecast in self.forecast(X)]

    def forecast(self, X: Sequence[Link | str]) -> list[Forecast]:
        """Those `words`, with the link's `lang`, and `knows_enough`, which is false if they are only its own."""
        check_is_fitted(self)
        return self.forecaster_.forecast([_sighting(link) for link in X])

    def score(self, X: Sequence[Link | str], y: Sequence[str]) -> float:
        """The mean F1 between all the terms predicted for a link and those of its text."""
        check_is_fitted(self)
        return self.forecaster_.predictor.score(*_vectorise(self.forecaster_.pairs.vocabulary, X, y))


def _sighting(link: Link | str) -> Sighting:
    return Sighting(link, NOWHERE) if isinstance(link, Link) else typed_link(link)


def _vectorise(vocabulary: Vocabulary, links: Sequence[Link | str], texts: Sequence[str]) -> tuple[Links, Documents]:
    check_consistent_length(links, texts)
    vectoriser = Vectoriser(vocabulary)
    rows = {text: vectoriser.add_document(text) for text in dict.fromkeys(texts)}
    for link, text in zip(links, texts, strict=True):
        vectoriser.add_link(_sighting(link).link, target=rows[text])
    return vectoriser.build()
