"""What the running totals in `counts` add up to."""

from collections.abc import Mapping, Sequence


def pages_in(counts: Mapping[str, int]) -> int:
    """What `--max-pages` counts: the corpus, and the pages dropped as bearing no resemblance."""
    return counts.get("label:blog", 0) + counts.get("label:non-blog", 0) + counts.get("fate:no-resemblance", 0)


def usable_posts_in(counts: Mapping[str, int], languages: Sequence[str]) -> int:
    if languages:
        return sum(counts.get(f"usable:{language}", 0) for language in set(languages))
    return sum(count for name, count in counts.items() if name.startswith("usable:"))
