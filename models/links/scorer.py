"""How much each link is worth fetching. NumPy is used to load the model, and nothing heavier at all."""

from collections.abc import Sequence
from pathlib import Path

from blogtrawl.models.links.features import link_features
from blogtrawl.models.links.model import LinkModel, chance
from blogtrawl.models.links.sightings import LinkSource, Sighting
from blogtrawl.models.links.wanted import Topic, language_chance
from blogtrawl.storage.records import Link

__all__ = ["LinkScorer", "LinkSource", "Sighting"]

# A list that says nothing of the topic still shows many titles for one request, and some of them may.
_LEAST_MATCH_OF_A_LIST = 0.3


class LinkScorer:
    """A post is worth 1, a list what it leads to, and a link to another site its chance of being a blog."""

    def __init__(self, model: LinkModel, topic: str | None = None, languages: Sequence[str] = ()) -> None:
        self.model = model
        self.topic = Topic(topic) if topic else None
        self._languages = frozenset(languages)

    @classmethod
    def load(cls, path: Path | None = None, topic: str | None = None, languages: Sequence[str] = ()) -> "LinkScorer":
        return cls(LinkModel.load(path), topic, languages)

    def score(self, links: list[Link], source: LinkSource) -> list[float]:
        """From 0 to 1, for all the new links of one page or listing."""
        features = link_features(links, source)
        worths = [chance(self.model.worth, of_link) for of_link in features]
        matches = self.topic.chances(links, source) if self.topic else None
        return self.favour_wanted(links, source, features, worths, matches)

    def favour_wanted(
        self,
        links: list[Link],
        source: LinkSource,
        features: list[list[str]],
        worths: list[float],
        matches: list[float] | None,
    ) -> list[float]:
        """The worths, lowered where the page will not be on the topic or in a wanted language."""
        if matches is not None:
            worths = list(map(self._worth_for_topic, features, worths, matches))
        if self._languages:
            chances = [language_chance(link, source, self._languages) for link in links]
            worths = [worth * wanted for worth, wanted in zip(worths, chances, strict=True)]
        return worths

    def _worth_for_topic(self, features: list[str], worth: float, match: float) -> float:
        as_post = min(worth, chance(self.model.post, features))
        return as_post * match + (worth - as_post) * max(match, _LEAST_MATCH_OF_A_LIST)
