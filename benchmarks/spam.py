"""How the spam score answers to real blog posts, and to the same posts doctored in the ways of spam blogs.

python -m benchmarks.spam ../shared/data
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable
from html import escape
from pathlib import Path

from benchmarks.labelled import labelled_pages, read_all
from blogtrawl.models.detector.features.vectors import vectorise
from blogtrawl.models.heuristic import detect
from blogtrawl.models.reading.page import read_page
from blogtrawl.storage.records import Document

# The first share words with the score's own table. The second hold none of its trades.
KNOWN_PITCHES = (
    "claim your bonus at the best online casino today",
    "buy cheap viagra and cialis with no prescription",
    "payday loans with instant approval and no credit check",
    "situs judi slot gacor terpercaya hari ini",
    "cheap replica handbags at our outlet store",
)
OTHER_PITCHES = (
    "emergency plumber springfield",
    "luxury garage doors installation",
    "miracle keto gummies review",
    "affordable wedding limousine hire",
    "crypto trading robot profits",
)


def inserted(pitches: tuple[str, ...], every: int) -> Callable[[list[str], random.Random], list[str]]:
    def doctor(words: list[str], chance: random.Random) -> list[str]:
        pitch = chance.choice(pitches)
        return [f"{word} {pitch}" if number % every == every - 1 else word for number, word in enumerate(words)]

    return doctor


DOCTORS = {
    "untouched": lambda words, _: words,
    "a known trade's pitch every 40 words": inserted(KNOWN_PITCHES, 40),
    "a known trade's pitch every 150 words": inserted(KNOWN_PITCHES, 150),
    "other keywords every 5 words": inserted(OTHER_PITCHES, 5),
    "other keywords every 20 words": inserted(OTHER_PITCHES, 20),
    "words shuffled": lambda words, chance: chance.sample(words, len(words)),
}


def is_flagged(text: str) -> bool:
    html = f"<meta charset=utf-8><article><p>{escape(text)}</p></article>"
    reading = read_page(Document("https://example.org/post", html.encode()))
    return vectorise(reading, detect(reading)).spam > 0.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    posts = read_all(page for page in labelled_pages(parser.parse_args().data) if page.label == "post")
    texts = [words for _, reading in posts if len(words := reading.content.text.split()[:1500]) >= 150]
    chance = random.Random(0)
    flagged = Counter(
        name for words in texts for name, doctor in DOCTORS.items() if is_flagged(" ".join(doctor(words, chance)))
    )
    for name in DOCTORS:
        print(f"{name:40}{flagged[name]:4} of {len(texts)} flagged ({flagged[name] / len(texts):.0%})")


if __name__ == "__main__":
    main()
