"""Which texts of a snapshot are copies of each other. Bands only nominate a pair, and the texts decide.

SQLite sorts the bands on disk. Memory holds a few bytes for each text, and a text is compared a bounded number of
times, so that thousands of similar posts take no more than their share of time.
"""

import json
import sqlite3
from array import array
from functools import lru_cache

from blogtrawl.storage.export.copies.likeness import Wording, are_copies, wording
from blogtrawl.storage.export.copies.originals import declared_sources
from blogtrawl.storage.export.templates import content_of

NEIGHBOURS = 8  # that a text is compared with in one bucket
MOST_FAILURES = 24  # of a text's comparisons
MOST_SIMILAR = 4  # posts, that are asked what is boilerplate in a text

# Texts with one digest are sure copies, and the first stands for all. If they lie on several sites, it is of none.
_BUCKETS = """
    CREATE TABLE firsts (digest INTEGER PRIMARY KEY, number INT, site_id INT);
    INSERT INTO firsts
    SELECT digest, min(number), iif(min(site_id) = max(site_id), site_id, digest) FROM texts GROUP BY digest;

    CREATE VIEW all_bands AS SELECT value AS band, length, number, firsts.site_id
    FROM texts CROSS JOIN firsts USING (digest, number) CROSS JOIN sketches ON sketches.rowid = sketch
    CROSS JOIN json_each(bands);

    -- Few bands recur, and bare bands sort twice as fast.
    CREATE TABLE buckets AS SELECT band, json_group_array(json_array(length, number, site_id)) AS members FROM all_bands
    WHERE band IN (SELECT band FROM all_bands GROUP BY band HAVING count(*) > 1)
    GROUP BY band HAVING min(site_id) != max(site_id) ORDER BY count(*), min(number), band;

    CREATE TABLE banded (band INT, site_id INT, number INT, PRIMARY KEY (band, site_id, number)) WITHOUT ROWID;
    INSERT OR IGNORE INTO banded
    SELECT band, site_id, number FROM buckets CROSS JOIN json_each(members)
    CROSS JOIN texts ON number = json_extract(value, '$[1]') WHERE json_array_length(members) > 2;
"""
_SIMILAR = f"""
    SELECT DISTINCT banded.number
    FROM texts CROSS JOIN sketches ON sketches.rowid = sketch CROSS JOIN json_each(bands)
    CROSS JOIN banded ON band = value AND {{}}
    WHERE texts.number = ? AND banded.number != texts.number LIMIT {MOST_SIMILAR}
"""
_OF_SAME_SITE, _OF_ANY_SITE = _SIMILAR.format("banded.site_id = texts.site_id"), _SIMILAR.format("TRUE")
_POINTERS = "SELECT pointers FROM texts CROSS JOIN sketches ON sketches.rowid = sketch WHERE number = ?"
_HAS_ADDRESS = "SELECT 1 FROM texts WHERE number = ? AND id = folded_id(?)"
_FAMILIES = """
    CREATE TABLE families AS SELECT digest, coalesce(family_of(number), number) AS family FROM firsts
    WHERE site_id = digest OR family_of(number) NOT NULL
"""


def group_copies(database: sqlite3.Connection) -> None:
    """From `texts`, fill `families`, which has a number for the digests of each text and its copies."""
    database.executescript(_BUCKETS)
    families = _Families(database)
    for (members,) in database.execute("SELECT members FROM buckets"):
        families.compare(sorted(json.loads(members)))
    database.create_function("family_of", 1, families.family_of)
    database.execute(_FAMILIES)


class _Families:
    """A union-find over the texts' numbers, which start at 1."""

    def __init__(self, database: sqlite3.Connection) -> None:
        (last,) = database.execute("SELECT coalesce(max(number), 0) FROM texts").fetchone()
        self._database = database
        self._parents = array("i", [0]) * (last + 1)  # 0 for a text with no copy
        self._failures = bytearray(last + 1)
        self._content = lru_cache(maxsize=4)(lambda key: content_of(database, key))
        self._wording = lru_cache(maxsize=256)(self._read)
        self._are_copies = lru_cache(maxsize=1 << 16)(self._decide)

    def family_of(self, number: int) -> int | None:
        parents = self._parents
        while parents[number] not in (0, number):
            parents[number] = number = parents[parents[number]]
        return parents[number] or None

    def compare(self, bucket: list[list[int]]) -> None:
        """It is sorted by length. Each text meets the shortest, to which the others may only have added."""
        if len({self.family_of(number) or number for _, number, _ in bucket}) == 1:
            return
        for at, (_, one, site) in enumerate(bucket):
            for _, other, other_site in bucket[:1] + bucket[max(1, at - NEIGHBOURS) : at]:
                if site == other_site or max(self._failures[one], self._failures[other]) >= MOST_FAILURES:
                    continue
                family, other_family = self.family_of(one) or one, self.family_of(other) or other
                if family != other_family and self._are_copies(one, other):
                    self._parents[family] = self._parents[other_family] = other_family

    def _decide(self, one: int, other: int) -> bool:
        def similar(of_any_site: bool) -> list[Wording]:
            query = _OF_ANY_SITE if of_any_site else _OF_SAME_SITE
            numbers = {row[0] for each in (one, other) for row in self._database.execute(query, (each,))}
            return [self._wording(number) for number in sorted(numbers - {one, other})]

        def is_declared() -> bool:
            return self._names_as_source(one, other) or self._names_as_source(other, one)

        if are_copies(self._wording(one), self._wording(other), is_declared, similar):
            return True
        self._failures[one] += 1
        self._failures[other] += 1
        return False

    def _names_as_source(self, copy: int, source: int) -> bool:
        (pointers,) = self._database.execute(_POINTERS, (copy,)).fetchone()
        return any(self._database.execute(_HAS_ADDRESS, (source, url)).fetchone() for url in declared_sources(pointers))

    def _read(self, number: int) -> Wording:
        key, position = self._database.execute("SELECT key, position FROM texts WHERE number = ?", (number,)).fetchone()
        content = self._content(key)
        return wording(content.listed[position - 1] if position else content)
