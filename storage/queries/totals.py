"""What the running totals in `counts` add up to."""

import sqlite3
from collections.abc import Mapping, Sequence

from blogtrawl.storage.ids import name_id


def stored_pages_in(counts: Mapping[str, int]) -> int:
    """Withheld pages count, but feeds and duplicates do not."""
    return counts.get("label:blog", 0) + counts.get("label:non-blog", 0)


def exported_pages_in(counts: Mapping[str, int]) -> int:
    """The corpus, as the schema defines it."""
    return stored_pages_in(counts) - counts.get("withheld", 0)


def pages_in(counts: Mapping[str, int]) -> int:
    """What `--max-pages` counts. It bounds the work, so withheld and dropped pages count too."""
    return stored_pages_in(counts) + counts.get("fate:no-resemblance", 0)


def posts_in(counts: Mapping[str, int]) -> int:
    """Those whose pages are stored, and those that came only in bulk."""
    return counts.get("kind:post", 0) + counts.get("delivered", 0)


def usable_posts_in(counts: Mapping[str, int], languages: Sequence[str] = ()) -> int:
    """What `--until-posts` counts: the corpus's posts that have a text."""
    if languages:
        return sum(counts.get(f"usable:{language}", 0) for language in set(languages))
    return sum(count for name, count in counts.items() if name.startswith("usable:"))


def pages_taken_from(stored: sqlite3.Connection, site: str) -> int:
    """What `--max-pages-per-site` counts."""
    rows = stored.execute("SELECT pages + dropped FROM sites WHERE id = ?", (name_id(site),)).fetchall()
    return int(rows[0][0]) if rows else 0
