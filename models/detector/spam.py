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
_PROSE_CHARS = 120

_TRADES = concept_words("spam_trades")
_PITCH = concept_words("pitch")


def _signs(content: Content) -> dict[str, float]:
    """Each sign's part of the log odds."""
    text = words(f"{(content.title or '')[:200]} {content.text[:_READ_CHARS]}")
    counts = Counter(text)
    hundreds = max(len(text), _LEAST_WORDS) / 100
    trades = sum(counts[word] for word in _TRADES.intersection(counts)) / hundreds
    pitch = sum(counts[word] for word in _PITCH.intersection(counts)) / hundreds
    stuffing = 0 if content.listed else _most_repeats(content.text[:_READ_CHARS]) / hundreds
    # Neither of the first two is enough alone: people write about poker, and about bargains.
    return {
        "words of gambling, pills, loans, counterfeits or the like": min(trades, 3),
        "a sales pitch": (0.3 + 1.2 * min(trades, 1.5)) * min(pitch, 3),
        "one phrase over and over": 2.5 * min(max(stuffing - 2, 0), 3),
    }


def _most_repeats(text: str) -> int:
    """Of any three long words in a row. Only prose counts, since code and tables repeat themselves by nature."""
    prose = " ".join(line for line in text.split("\n") if len(line) > _PROSE_CHARS and " | " not in line)
    plain = [word for word in prose.lower().split() if len(word) >= _KEYWORD_LETTERS and word.isalpha()]
    return max(Counter(zip(plain, plain[1:], plain[2:], strict=False)).values(), default=0)


def spam_score(content: Content) -> float:
    log_odds = math.log(NO_SIGN / (1 - NO_SIGN)) + sum(_signs(content).values())
    return round(1 / (1 + math.exp(-log_odds)), 3)
