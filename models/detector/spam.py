"""How much a page's text looks like blog spam: the words of spam's trades, a sales pitch, and keyword stuffing.

The weights are set by judgement, since the data holds no labelled spam: docs/model-card.md says how it was checked.
"""

import math
from collections import Counter

from blogtrawl.models.detector.concepts import concept_words
from blogtrawl.models.text.words import words
from blogtrawl.storage.records import Content

NO_SIGN = 0.01
_READ_CHARS = 5000
_LEAST_WORDS = 60  # a shorter text counts as this long, so that one word makes no rate
_KEYWORD_LETTERS = 4

_TRADES = concept_words("spam_trades")
_PITCH = concept_words("pitch")


def spam_signs(content: Content) -> dict[str, float]:
    """Each sign's part of the log odds."""
    text = words(f"{(content.title or '')[:200]} {content.text[:_READ_CHARS]}")
    counts = Counter(text)
    hundreds = max(len(text), _LEAST_WORDS) / 100
    # A post about one of the trades repeats its name, so a word counts five times at most.
    trades = sum(min(counts[word], 5) for word in _TRADES.intersection(counts)) / hundreds
    pitch = sum(counts[word] for word in _PITCH.intersection(counts)) / hundreds
    keywords = [count for word, count in counts.most_common(12) if len(word) >= _KEYWORD_LETTERS and word.isalpha()]
    stuffing = sum(keywords[:3]) / hundreds if not content.listed and len(text) >= _LEAST_WORDS else 0
    return {
        "words of gambling, pills, loans, counterfeits or the like": 1.2 * min(trades, 3),
        "a sales pitch": (0.3 + 0.4 * min(trades, 2)) * min(pitch, 5),
        "a few keywords repeated over and over": 0.25 * min(max(stuffing - 10, 0), 16),
    }


def spam_score(content: Content) -> float:
    log_odds = math.log(NO_SIGN / (1 - NO_SIGN)) + sum(spam_signs(content).values())
    return round(1 / (1 + math.exp(-log_odds)), 3)
