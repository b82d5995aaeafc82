"""Which sites may share a text with a given blog, found without an export of the whole crawl.

It reads the stored texts, before any template, and names more sites than an export will bear out.
"""

from array import array
from collections.abc import Iterable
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


class Texts:
    """The bands of some pages' texts, which take about half a kilobyte for each text."""

    def __init__(self, pages: Iterable[tuple[int, bool, bytes]]) -> None:
        """Each page comes with its site's id, and with whether it has a text of its own."""
        bands, sites = array("q"), array("q")
        for site_id, has_own_text, packed in pages:
            content = unpack_content(packed)
            for entry in [content] * has_own_text + [entry for entry in content.listed if entry.complete]:
                bands.extend(of_text := loose_bands(entry))
                sites.extend([site_id] * len(of_text))
        self._bands, self._sites = np.asarray(bands), np.asarray(sites)

    @staticmethod
    def sorted_bands(several: Iterable["Texts"]) -> Bands:
        return np.sort(np.concatenate([np.empty(0, np.int64), *(texts._bands for texts in several)]))

    def sites_sharing(self, bands: Bands) -> set[int]:
        """`bands` are sorted."""
        if not (len(bands) and len(self._sites)):
            return set()
        is_shared = bands.take(bands.searchsorted(self._bands), mode="clip") == self._bands
        return set(self._sites[is_shared].tolist())


def opted_out_texts(folder: Folder) -> Texts:
    with closing(folder.read()) as stored:
        return Texts(stored.execute(_TEXTS.format(_OPTED_OUT)))


def bands_of(folder: Folder, site: str, entry_id: int | None) -> Bands:
    """Of the blog's texts, or of the pages that show one of its entries."""
    query = _TEXTS.format(_OF_BLOG if entry_id is None else _OF_ENTRY)
    with closing(folder.read()) as stored:
        return Texts.sorted_bands([Texts(stored.execute(query, {"site_id": name_id(site), "id": entry_id}))])
