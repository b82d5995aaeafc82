"""The section model: four logistic regressions, each over the signals that the answers before it allow.

A page's verdict depends on its site's members alone: not on their order, nor on the other sites judged with them.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from blogtrawl.models.detector.features.vectors import TRAITS_MARK
from blogtrawl.models.detector.sections import signals
from blogtrawl.models.detector.sections.corrections import follow_author_labels, follow_labels
from blogtrawl.models.detector.sections.groups import Pages
from blogtrawl.models.detector.sections.signals import Signals
from blogtrawl.models.numeric.arrays import Floats
from blogtrawl.models.numeric.network import sigmoid
from blogtrawl.storage.records import Member, SectionVerdict

SHIPPED = Path(__file__).parent.parent / "data" / "sections.json"
ENOUGH_PAGES = 6  # a site with fewer moves its pages less, and a lone page keeps its own verdict

Weights = dict[str, dict[str, float]]  # by question and signal


class LogOdds(NamedTuple):
    blog: Floats
    is_index: Floats
    personal: Floats


class Verdicts(NamedTuple):
    pages: list[SectionVerdict]
    personal: dict[int, float]  # by site, above zero for a personal blog; the parts of a large site add up


class SectionModel:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights

    @classmethod
    def load(cls, path: Path = SHIPPED) -> "SectionModel":
        return cls(msgspec.json.decode(path.read_bytes(), type=Weights))

    def save(self, path: Path = SHIPPED) -> None:
        path.write_bytes(msgspec.json.format(msgspec.json.encode(self.weights)) + b"\n")

    def judge(self, members: Sequence[Member]) -> Verdicts:
        """Pages whose traits another release laid out get no verdict."""
        members = sorted((each for each in members if each.traits.startswith(TRAITS_MARK)), key=lambda each: each.id)
        if not members:
            return Verdicts([], {})
        pages = Pages(members)
        blog, index, personal = answer(pages, self.log_odds)
        blog, index = follow_labels(pages, blog, index)
        votes = follow_author_labels(pages, personal) * pages.site.total(sigmoid(blog) + 1e-3)
        scores = sigmoid(blog).round(4).tolist()
        return Verdicts(
            [
                SectionVerdict(each.id, "blog" if score > 0.5 else "non-blog", "index" if lists else "post", score)
                for each, score, lists in zip(members, scores, (index > 0).tolist(), strict=True)
            ],
            dict(zip((each.site_id for each in members), votes.tolist(), strict=True)),
        )

    def log_odds(self, question: str, shown: Signals) -> Floats:
        weights = self.weights[question]
        return np.asarray(sum(weights[name] * values for name, values in shown.items()) + weights["bias"])


def answer(pages: Pages, ask: Callable[[str, Signals], Floats]) -> LogOdds:
    """The four questions in turn. Training asks them too."""
    trust = np.minimum(1, (pages.site.total() - 1) / (ENOUGH_PAGES - 1))

    def moved(own: Floats, by_section: Floats) -> Floats:
        return own + trust * (by_section - own)

    index = moved(pages.column("index"), ask("kind", signals.kind_signals(pages)))
    is_index = index > 0
    as_entries = ask("entry", signals.entry_signals(pages, is_index))
    as_indexes = ask("index", signals.index_signals(pages, is_index, as_entries))
    blog = moved(pages.column("blog"), np.where(is_index, as_indexes, as_entries))
    of_author = signals.author_signals(pages, is_index, blog)
    return LogOdds(blog, index, moved(of_author["own"], ask("author", of_author)))
