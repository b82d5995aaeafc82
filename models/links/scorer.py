"""How much each link is worth fetching. NumPy is used to load the model, and nothing heavier at all."""

from collections.abc import Sequence
from itertools import repeat
from pathlib import Path

from blogtrawl.models.links.features import link_features
from blogtrawl.models.links.model import LinkModel, chance
from blogtrawl.models.links.sightings import LinkSource, Sighting
from blogtrawl.models.links.wanted import Topic, language_chance
from blogtrawl.storage.records import Link

__all__ = ["LinkScorer", "LinkSource", "Sighting"]

# A list that says nothing of the topic still shows many titles for one request, and some of them may.
_LEAST_MATCH_OF_A_LIST = 0.1


class LinkScorer:
    """A post is worth 1, a list what it leads to, and a link to another site its chance of being a blog."""

    def __init__(self, model: LinkModel, topic: str | None = None, languages: Sequence[str] = ()) -> None:
        self.model = model
        self.topic = Topic(topic) if topic else None
        self._languages = frozenset(languages)

    @classmethod
    def load(cls, path: Path | None = None, topic: str | None = None, languages: Sequence[str] = ()) -> "LinkScorer":
        return cls(LinkModel.load(path), topic, languages)

    def score(self, links: list[Link], source: LinkSource, outward: bool = True) -> list[float]:
        """From 0 to 1, for all the new links of one page or listing.

        A crawl that stays on its seeds saves half the time with `outward=False`: all links that leave get one score.
        """
        features = link_features(links, source, outward)
        worths = [chance(self.model.worth, of_link) for of_link in features]
        if not (self.topic or self._languages):
            return worths
        return list(map(self.favour_wanted, links, repeat(source), features, worths, self.matches(links, source)))

    def matches(self, links: list[Link], source: LinkSource) -> list[float]:
        """Each link's chance of leading to the topic, by its own words and its page's. Without a topic, all do."""
        return self.topic.chances(links, source) if self.topic else [1.0] * len(links)

    def favour_wanted(self, link: Link, source: LinkSource, features: list[str], worth: float, match: float) -> float:
        """The worth, lowered where the page will not be on the topic or in a wanted language."""
        as_post = min(worth, chance(self.model.post, features))
        worth = as_post * match + (worth - as_post) * max(match, _LEAST_MATCH_OF_A_LIST)
        return worth * language_chance(link, source, self._languages) if self._languages else worth
