"""How much a page's text looks like blog spam: the words of spam's trades, a sales pitch, and keyword stuffing.

The weights are set by judgement, since the data holds no labelled spam. docs/evaluation/model-card.md has the checks.
"""

import math
from collections import Counter

from blogtrawl.models.detector.features.concepts import CONCEPTS
from blogtrawl.models.text.words import words
from blogtrawl.storage.records import Content

_PRIOR_LOG_ODDS = math.log(1 / 99)
_READ_CHARS = 2500
_LEAST_WORDS = 60  # a shorter text counts as this long, so that one word makes no rate
_KEYWORD_LETTERS = 4
_PROSE_CHARS = 120

_TRADES = frozenset(CONCEPTS.words["spam_trades"])
_PITCH = frozenset(CONCEPTS.words["pitch"])


def spam_score(content: Content, has_spam_words: bool, repeats_itself: bool) -> float:
    """The two flags come from the page's hashed words. Only a page that raises one is read word by word."""
    log_odds = _PRIOR_LOG_ODDS
    if has_spam_words:
        log_odds += _selling(f"{(content.title or '')[:200]} {content.text[:_READ_CHARS]}")
    if repeats_itself:
        log_odds += _stuffing(content.text[:_READ_CHARS])
    return round(1 / (1 + math.exp(-log_odds)), 3)


def trades_named(text: str, besides: str) -> list[str]:
    """Each mention in a text of spam's trades, in words that the other never uses."""
    foreign = _TRADES.difference(words(besides))
    return [word for word in words(text) if word in foreign]


def _selling(text: str) -> float:
    """Neither a trade nor a pitch is enough alone: people write about poker, and about bargains."""
    counts = Counter(words(text))
    trades = _rate(sum(counts[word] for word in _TRADES.intersection(counts)), counts.total())
    pitch = _rate(sum(counts[word] for word in _PITCH.intersection(counts)), counts.total())
    return min(trades, 3) + (0.3 + 1.2 * min(trades, 1.5)) * min(pitch, 3)


def _stuffing(text: str) -> float:
    """Three long words that keep coming in a row. Only prose counts: code and tables repeat themselves by nature."""
    prose = " ".join([line for line in text.split("\n") if len(line) > _PROSE_CHARS and " | " not in line])
    plain = [word for word in prose.lower().split() if len(word) >= _KEYWORD_LETTERS and word.isalpha()]
    repeats = max(Counter(zip(plain, plain[1:], plain[2:], strict=False)).values(), default=0)
    return 2.5 * min(max(_rate(repeats, text.count(" ")) - 2, 0), 3)


def _rate(count: int, among: int) -> float:
    """Per hundred words."""
    return 100 * count / max(among, _LEAST_WORDS)
