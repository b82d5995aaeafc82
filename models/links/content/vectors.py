"""Links and documents as sparse rows, which is all that the predictors see."""

from array import array
from dataclasses import dataclass, fields
from functools import lru_cache

import numpy as np

from blogtrawl.models.links.content.terms import Vocabulary, address_text
from blogtrawl.models.numeric.arrays import Indices, Sparse
from blogtrawl.models.numeric.folds import site_number
from blogtrawl.models.numeric.sparse import RowBuilder
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.records import Link

NO_DOCUMENT = 0  # the row that stands for an unknown page: it is empty


@dataclass
class Documents:
    """A sequence of sets of terms. A document that many links lead to is held once."""

    table: Sparse  # documents by vocabulary terms, 0 or 1
    rows: Indices

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: Indices | slice) -> "Documents":
        return Documents(self.table, self.rows[chosen])

    def matrix(self) -> Sparse:
        return self.table[self.rows]

    def lengths(self) -> Indices:
        lengths: Indices = np.diff(self.table.indptr)[self.rows]
        return lengths


@dataclass
class Links:
    """The counts of terms in each part of a link, with a row for each link."""

    anchor: Sparse
    item: Sparse
    heading: Sparse
    address: Sparse
    site: Indices  # `site_number` of the site that it leads to
    page: Documents  # the page that it stands on

    def __len__(self) -> int:
        return len(self.site)

    def __getitem__(self, chosen: Indices | slice) -> "Links":
        return Links(*(getattr(self, field.name)[chosen] for field in fields(self)))


class Vectoriser:
    """Takes documents and links one at a time, so that their texts need never be in memory together."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._link_columns = lru_cache(maxsize=256)(vocabulary.link_columns)  # neighbours share headings and items
        self._documents = RowBuilder(len(vocabulary))
        self._documents.add([])
        self._parts = [RowBuilder(vocabulary.width) for _ in range(4)]
        self._sites = array("q")
        self._pages = array("i")
        self._targets = array("i")

    def __len__(self) -> int:
        return len(self._sites)

    def add_document(self, text: str) -> int:
        """Returns the document's row, or `NO_DOCUMENT` if it has no term of the vocabulary."""
        columns = self._vocabulary.document_columns(text)
        return self._documents.add(columns) if columns else NO_DOCUMENT

    def add_link(self, link: Link, page: int = NO_DOCUMENT, target: int = NO_DOCUMENT) -> None:
        texts = (link.anchor, link.item, link.heading, address_text(link.url))
        for part, text in zip(self._parts, texts, strict=True):
            part.add(self._link_columns(text))
        self._sites.append(site_number(site_of(link.url)) if link.url else 0)
        self._pages.append(page)
        self._targets.append(target)

    def build(self) -> tuple[Links, Documents]:
        """The links, and the documents that they lead to."""
        table = self._documents.build()
        anchor, item, heading, address = (part.build() for part in self._parts)
        pages = Documents(table, np.array(self._pages))
        links = Links(anchor, item, heading, address, np.array(self._sites), pages)
        return links, Documents(table, np.array(self._targets))
