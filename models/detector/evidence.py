"""Why the model judged a page as it did, in plain words.

A reason's weight is how far the log odds of "blog" would fall if that one thing were as on an average page.
"""

import tomllib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from blogtrawl.models.detector.features.concepts import COUNTS
from blogtrawl.models.detector.features.fields import FIELDS, VIEWS, View, address_of, read_fields
from blogtrawl.models.detector.features.hashing import terms_of, tokens_in
from blogtrawl.models.detector.features.vectors import FACTS, YES_OR_NO_FACTS, Vector
from blogtrawl.models.numeric.arrays import Floats, Indices
from blogtrawl.models.numeric.network import Network
from blogtrawl.models.reading.records import Reading
from blogtrawl.models.text.words import coarse_words

DESCRIPTIONS = tomllib.loads((Path(__file__).parent / "features" / "facts.toml").read_text(encoding="utf-8")) | COUNTS
MOST_FOR_VERDICT = 5
MOST_AGAINST_VERDICT = 2
_LEAST_FOR, _LEAST_AGAINST = 0.1, 0.4  # in log odds
_WORDS_SHOWN = 3
_VIEW_NAMES = {"url": "the address", "structure": "the markup", "words": "the menus and labels", "text": "the wording"}


class Reason(NamedTuple):
    text: str
    weight: float  # above zero for "blog"


def explain(reading: Reading, vector: Vector, inputs: Floats, network: Network, term_weights: Indices) -> list[Reason]:
    """The weightiest reasons for the verdict, then those against it. `inputs` are the network's, standardised."""
    # The causes are the views, each with its margins, and then the facts.
    margins = (len(inputs) - len(FACTS)) // len(VIEWS)
    causes = np.arange(len(VIEWS) + len(FACTS))
    cause_of_input = causes.repeat([margins] * len(VIEWS) + [1] * len(FACTS))
    log_odds = network.log_odds(inputs)[0]
    weights = log_odds - network.log_odds(inputs * (cause_of_input != causes[:, None]))[:, 0]

    texts = read_fields(reading, address_of(reading.url))
    is_high = inputs[-len(FACTS) :] > 0
    reasons = []
    for cause in _causes_to_show(weights if log_odds > 0 else -weights):
        if cause < len(VIEWS):
            text = _describe_view(term_weights, VIEWS[cause], texts, weights[cause] > 0)
        else:
            fact = cause - len(VIEWS)
            text = _describe_fact(FACTS[fact], int(vector.facts[fact]), is_high[fact])
        reasons.append(Reason(text, round(float(weights[cause]), 2)))
    return reasons


def _causes_to_show(support: Floats) -> list[int]:
    ranked = np.argsort(-support).tolist()
    in_favour = [cause for cause in ranked[:MOST_FOR_VERDICT] if support[cause] > _LEAST_FOR]
    against = [cause for cause in ranked[::-1][:MOST_AGAINST_VERDICT] if support[cause] < -_LEAST_AGAINST]
    return in_favour + against


def _describe_fact(name: str, value: int, is_high: bool) -> str:
    description: str = DESCRIPTIONS[name]
    if not value:
        return "no " + description.removeprefix("a ").removeprefix("an ").removeprefix("the ")
    if name in YES_OR_NO_FACTS:
        return description
    if name in COUNTS:
        return description if is_high else f"{description}: only {value}"
    return f"{description}: {value:,}, which is {'high' if is_high else 'low'}"


def _describe_view(term_weights: Indices, view: View, texts: list[str], is_for_blog: bool) -> str:
    """Names the view's most telling words."""
    support: dict[str, float] = {}
    for number, (field, text) in enumerate(zip(FIELDS.values(), texts, strict=True)):
        if field.view == view and (words := coarse_words(text)):
            weights = term_weights[terms_of(tokens_in(number, words))] / len(words) ** 0.5
            for word, weight in zip(words, weights if is_for_blog else -weights, strict=True):
                if weight > 0 and 3 < len(word.encode()) < 24:
                    support[word.lower()] = max(weight, support.get(word.lower(), 0))
    strongest = sorted(support, key=support.__getitem__, reverse=True)[:_WORDS_SHOWN]
    quoted = ", ".join(f'"{word}"' for word in strongest)
    likeness = f"{_VIEW_NAMES[view]}, {'like' if is_for_blog else 'unlike'} a blog page's"
    return f"{likeness}: {quoted}" if quoted else likeness
