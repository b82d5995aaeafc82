"""A data set's splits."""

import hashlib
from functools import lru_cache

SPLIT_OF_TENTH = ("train",) * 8 + ("validation", "test")


@lru_cache(maxsize=4096)
def split_of(site: str) -> str:
    """A site's split follows from its name alone, so it is the same in every export of every crawl."""
    return SPLIT_OF_TENTH[int(hashlib.sha256(site.encode()).hexdigest(), 16) % len(SPLIT_OF_TENTH)]
