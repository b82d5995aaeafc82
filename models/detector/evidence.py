"""Why the model judged a page as it did, in plain words.

A reason's weight is how far the log odds of "blog" would fall if that one thing were as on an average page.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from blogtrawl.models.detector.concepts import COUNTS
from blogtrawl.models.detector.fields import FIELDS, VIEWS, View, address_of, read_fields
from blogtrawl.models.detector.hashing import split_words, terms_of, tokens_in
from blogtrawl.models.detector.vectors import FACTS, YES_OR_NO_FACTS, vectorise
from blogtrawl.models.reading.records import Reading
from blogtrawl.storage.records import Verdict

if TYPE_CHECKING:
    from blogtrawl.models.detector.model import PageModel

MOST_FOR_VERDICT = 5
MOST_AGAINST_VERDICT = 2
_LEAST_FOR, _LEAST_AGAINST = 0.1, 0.4  # in log odds
_WORDS_SHOWN = 3
_VIEW_NAMES = {"url": "the address", "structure": "the markup", "words": "the menus and labels", "text": "the wording"}


class Reason(NamedTuple):
    text: str
    weight: float  # above zero for "blog"


def explain(model: "PageModel", reading: Reading, verdict: Verdict) -> list[Reason]:
    """The weightiest reasons for the model's verdict, then those against it."""
    vector = vectorise(reading, verdict)
    values = model.standardised(vector)
    margins = (len(values) - len(FACTS)) // len(VIEWS)
    cause_of = np.concatenate((np.arange(len(VIEWS)).repeat(margins), len(VIEWS) + np.arange(len(FACTS))))
    without_each = values * (cause_of != np.arange(len(VIEWS) + len(FACTS))[:, None])
    log_odds = model.network.log_odds(values)[0]
    weights = log_odds - model.network.log_odds(without_each)[:, 0]

    side = 1 if log_odds > 0 else -1
    ranked = np.argsort(-side * weights).tolist()
    shown = [cause for cause in ranked[:MOST_FOR_VERDICT] if side * weights[cause] > _LEAST_FOR]
    shown += [cause for cause in ranked[::-1][:MOST_AGAINST_VERDICT] if side * weights[cause] < -_LEAST_AGAINST]
    texts = read_fields(reading, address_of(reading.url))
    reasons = []
    for cause in shown:
        if (fact := cause - len(VIEWS)) < 0:
            text = _describe_view(model, VIEWS[cause], texts, weights[cause] > 0)
        else:
            text = _describe_fact(FACTS[fact], int(vector.facts[fact]), values[fact - len(FACTS)] > 0)
        reasons.append(Reason(text, round(float(weights[cause]), 2)))
    return reasons


def _describe_fact(name: str, value: int, is_high: bool) -> str:
    if not value:
        return "no " + name.removeprefix("a ").removeprefix("an ").removeprefix("the ")
    if name in YES_OR_NO_FACTS:
        return name
    if name in COUNTS:
        return name if is_high else f"{name}: only {value}"
    return f"{name}: {value:,}, which is {'high' if is_high else 'low'}"


def _describe_view(model: "PageModel", view: View, texts: list[str], is_for_blog: bool) -> str:
    """Names the view's most telling words."""
    pull: dict[str, float] = {}
    for number, (field, text) in enumerate(zip(FIELDS.values(), texts, strict=True)):
        if field.view == view and (words := split_words(text)):
            weights = model.table[terms_of(tokens_in(number, words)), 0] / len(words) ** 0.5
            for word, weight in zip(words, weights if is_for_blog else -weights, strict=True):
                if weight > 0 and 3 < len(word.encode()) < 24:
                    pull[word.lower()] = max(weight, pull.get(word.lower(), 0))
    telling = ", ".join(f'"{word}"' for word in sorted(pull, key=pull.__getitem__, reverse=True)[:_WORDS_SHOWN])
    likeness = f"{_VIEW_NAMES[view]}, {'like' if is_for_blog else 'unlike'} a blog page's"
    return f"{likeness}: {telling}" if telling else likeness
