"""Which sites hold an opted-out text that one blog may have copied, found without an export of the whole crawl.

It reads the stored texts, before any template, and names more sites than an export will bear out.
"""

import sqlite3
from array import array
from collections.abc import Iterable, Iterator
from contextlib import closing

import numpy as np
from numpy.typing import NDArray

from blogtrawl.storage.export.copies.likeness import loose_bands
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.packing import unpack_content

Bands = NDArray[np.int64]

_TEXTS = """
    SELECT site_id, kind IS NOT 'index', content FROM pages CROSS JOIN bodies USING (seq)
    WHERE duplicate_of IS NULL AND {}
"""
# What a site's lists show may be opted out by its address, or by a mark on any of its pages.
_OPTED_OUT = """
    site_id IN (SELECT site_id FROM pages
                WHERE site_id IN (SELECT id FROM sites WHERE withheld_pages) AND opt_out NOT NULL)
    AND (opt_out NOT NULL OR is_feed OR kind = 'index')
"""
_OF_BLOG = "site_id = :site_id AND (is_feed OR label = 'blog')"
_OF_ENTRY = """
    seq IN (SELECT seq FROM pages WHERE folded_id = :id UNION SELECT seq FROM entries WHERE id = :id AND position > 0)
"""


class OptedOutTexts:
    """Their bands, which take about half a kilobyte for each text."""

    def __init__(self, folder: Folder) -> None:
        bands, sites = array("q"), array("q")
        with closing(folder.read()) as stored:
            for site_id, of_text in _bands(stored.execute(_TEXTS.format(_OPTED_OUT))):
                bands.extend(of_text)
                sites.append(site_id)
        self._bands, self._sites = np.asarray(bands), np.asarray(sites)

    def sites_sharing(self, bands: Bands) -> set[int]:
        """`bands` are sorted."""
        if not (len(bands) and len(self._sites)):
            return set()
        is_shared = bands.take(bands.searchsorted(self._bands), mode="clip") == self._bands
        return set(self._sites[is_shared.reshape(len(self._sites), -1).any(axis=1)].tolist())


def bands_of(folder: Folder, site: str, entry_id: int | None) -> Bands:
    """Of the blog's texts, or of the pages that show one of its entries."""
    query, bands = _TEXTS.format(_OF_BLOG if entry_id is None else _OF_ENTRY), array("q")
    with closing(folder.read()) as stored:
        for _, of_text in _bands(stored.execute(query, {"site_id": name_id(site), "id": entry_id})):
            bands.extend(of_text)
    return np.sort(bands)


def _bands(pages: Iterable[sqlite3.Row]) -> Iterator[tuple[int, list[int]]]:
    for site_id, has_own_text, packed in pages:
        content = unpack_content(packed)
        for text in [content.text] * has_own_text + [entry.text for entry in content.listed if entry.complete]:
            if bands := loose_bands(text):
                yield site_id, bands
