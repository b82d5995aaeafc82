"""The features of a term that may stand behind a link, drawn from the link itself and from the pairs seen before.

Every step of a query is bounded, whatever the number of pairs: a term remembers only its strongest pages, and a link
asks only with its strongest terms.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import rel_entr

from blogtrawl.models.links.content.vectors import NO_DOCUMENT, Documents, Links
from blogtrawl.models.numeric.arrays import Floats, Indices, Mask, Sparse
from blogtrawl.models.numeric.sparse import keep_largest, unit_rows

_PAGES_PER_TERM = 400
_TERMS_PER_QUERY = 24
_LEAST_SHARE = 0.06  # a term that the link and its page lack is weighed only if some source gives it this share
_TELLING_SHARE = 0.4  # under it, such a term all but never gets an even chance
_LEAST_COSINE = 0.15  # a text that is less like the link mentions its words only in passing
_LEAST_SEEN = 3  # pages: among thousands of terms, any two pages share some
_LEAST_EXPECTED = 0.2  # pages, so that no term is too rare to be there by chance


class Candidates(NamedTuple):
    """The terms worth weighing for some links, in the order of the links."""

    link: Indices
    term: Indices
    features: Floats  # a row for each candidate


class Votes(NamedTuple):
    """Each link's weights for the pages behind links like it, and for the pages with texts like it."""

    by_link: Sparse
    link_cosine: Floats
    by_text: Sparse
    text_cosine: Floats


class Neighbourhood:
    """Finds the pages whose keys resemble a query, by the cosine of TF-IDF vectors."""

    def __init__(self, keys: Sparse, k: int) -> None:
        self._k = k
        uses = np.bincount(keys.indices, minlength=keys.shape[1])
        self._idf = np.log((keys.shape[0] + 2) / (uses + 1)).astype(np.float32)
        self._pages_by_term = keep_largest(self._weigh(keys).T.tocsr(), _PAGES_PER_TERM)

    def vote(self, queries: Sparse) -> tuple[Sparse, Floats]:
        """Each query's weights for its k nearest pages, which add up to 1, and its best cosine."""
        cosines = keep_largest(keep_largest(self._weigh(queries), _TERMS_PER_QUERY) @ self._pages_by_term, self._k)
        return unit_rows(cosines.power(2), norm=1), cosines.max(axis=1).toarray()

    def _weigh(self, counts: Sparse) -> Sparse:
        weighted = counts.astype(np.float32)
        weighted.data = np.sqrt(weighted.data) * self._idf[weighted.indices]
        return unit_rows(weighted)


class PairIndex:
    """The training pairs, indexed by target page."""

    def __init__(self, links: Links, targets: Documents, k: int) -> None:
        rows, first_link, page_of_link = np.unique(targets.rows, return_index=True, return_inverse=True)
        self.pages = len(rows)
        self._pages = targets.table[rows]
        self._size = self._pages.shape[1]
        self._log_lengths = np.log1p(np.diff(self._pages.indptr))
        links_by_page = _members(page_of_link, len(rows))
        self._by_link = Neighbourhood(links_by_page @ link_keys(links), k)
        self._by_text = Neighbourhood(self._pages, 2 * k)
        self._learn_sites(links.site[first_link])
        self._learn_carry_over(links.page[first_link].matrix())
        self._table = targets.table
        self._siblings = unit_rows(_members(links.page.rows, targets.table.shape[0]) @ links_by_page.T, norm=1)

    def _learn_sites(self, site_of_page: Indices) -> None:
        self._sites, site_of_page = np.unique(site_of_page, return_inverse=True)
        self._site_of_page = site_of_page
        pages_by_site = _members(site_of_page, len(self._sites) + 1)  # the last row is any unknown site
        self._site_sizes = pages_by_site.sum(axis=1)
        self._site_shares = unit_rows(pages_by_site, norm=1) @ self._pages
        # A large site counts for more than a small one, but not in proportion.
        self._site_weights = np.sqrt(self._site_sizes) / np.sqrt(self._site_sizes).sum()
        self.prior: Floats = (self._site_weights @ self._site_shares).astype(np.float32)
        self._site_frequency = np.bincount(self._site_shares.indices, minlength=self._size) / len(self._sites)

    def _learn_carry_over(self, sources: Sparse) -> None:
        """How often a term of the linking page is on the linked page too."""
        carried = np.bincount(sources.multiply(self._pages).indices, minlength=self._size)
        self._carry_over = (carried + 1) / (np.bincount(sources.indices, minlength=self._size) + 4)

    def votes(self, links: Links) -> Votes:
        keys = link_keys(links)
        return Votes(*self._by_link.vote(keys), *self._by_text.vote(keys[:, : self._size]))

    def candidates(self, links: Links, votes: Votes | None = None, favoured: Mask | None = None) -> Candidates:
        """With `favoured`, only those terms, and the ones that could have an even chance."""
        site = self._site_rows(links.site)
        similar_links, link_cosine, similar_texts, text_cosine = votes or self.votes(links)
        siblings = self._siblings_of(links.page)
        shares = [votes @ self._pages for votes in (similar_links, similar_texts, siblings)] + [self._site_shares[site]]
        parts = (links.anchor, links.item, links.heading, links.address)
        own = [part[:, : self._size] for part in parts] + [links.page.matrix()]

        dense_shares = [share.toarray() for share in shares]
        own_bits = np.zeros((len(links), self._size), np.uint8)  # one for each part that has the term
        for bit, part in enumerate(own):
            own_bits[np.arange(len(links)).repeat(np.diff(part.indptr)), part.indices] |= 1 << bit
        best_share = np.maximum(dense_shares[0], dense_shares[1])
        for share in dense_shares[2:]:
            np.maximum(best_share, share, out=best_share)
        worth_weighing = (best_share > _LEAST_SHARE) | (self.prior > _LEAST_SHARE / 2)
        if favoured is not None:
            worth_weighing &= favoured | (best_share > _TELLING_SHARE)
        worth_weighing |= own_bits > 0
        cells = np.flatnonzero(worth_weighing)
        counts = np.diff(cells.searchsorted(np.arange(len(links) + 1) * self._size))
        link = np.arange(len(links)).repeat(counts)
        term = cells - link * self._size

        of_link = [
            link_cosine,
            text_cosine,
            similar_links @ self._log_lengths / 4,
            np.log1p(self._site_sizes[site]) / 4,
            np.log1p(np.diff(siblings.indptr)) / 3,
            *(np.log1p(np.diff(part.indptr)) / 3 for part in (*parts, own[-1])),
        ]
        of_term = [np.log(self.prior + 1e-3) / 3 + 1, self._site_frequency, self._carry_over]
        columns = chain(
            (feature.astype(np.float32).repeat(counts) for feature in of_link),
            (feature.astype(np.float32).take(term) for feature in of_term),
            (np.sqrt(share.take(cells)) for share in dense_shares),
            (own_bits.take(cells) >> bit & 1 for bit in range(len(own))),
        )
        # Filled one feature at a time: with half a million candidates, a second copy would be the worker's peak.
        features = np.empty((len(of_link) + len(of_term) + len(shares) + len(own), len(cells)), np.float32)
        for place, column in enumerate(columns):
            features[place] = column
        return Candidates(link, term, features.T)

    def support(self, votes: Votes) -> Floats:
        """For each link and term: how many more of the link's neighbours have it than chance would give.

        That is the binomial log-likelihood ratio. A site's pages echo each other, so n of them count as the root of n,
        or as more where the prior is largely that site's and so allows for its echoes.
        """
        by_link, link_cosine, by_text, text_cosine = votes
        neighbours = (by_link + by_text).tocoo()
        is_near = ((link_cosine > 0) | (text_cosine >= _LEAST_COSINE))[:, None]
        site = self._site_of_page[neighbours.col]
        link_and_site = neighbours.row.astype(np.int64) * len(self._sites) + site
        _, group, sizes = np.unique(link_and_site, return_inverse=True, return_counts=True)
        neighbours.data = (sizes[group] ** ((self._site_weights[site] - 1) / 2)).astype(np.float32)
        all_seen, weight = (neighbours.tocsr() @ self._pages).toarray(), neighbours.sum(axis=1)
        relative_length = all_seen.sum(axis=1) / (weight * self.prior.sum() + 1e-9)  # a long page has more of all
        link, term = np.divmod(np.flatnonzero(is_near & (all_seen >= _LEAST_SEEN)), self._size)
        share = 1 - (1 - self.prior[term].clip(max=1)) ** relative_length[link]
        expected, total = weight[link] * share + _LEAST_EXPECTED, weight[link] + 1.01 * _LEAST_EXPECTED
        seen = np.maximum(all_seen[link, term], expected)
        ratio: Floats = np.zeros_like(all_seen)
        ratio[link, term] = rel_entr(seen, expected) + rel_entr(total - seen, total - expected)
        return ratio

    def _siblings_of(self, pages: Documents) -> Sparse:
        """The targets of the training links on each page. The rows of another table number other pages."""
        if pages.table is self._table:
            return self._siblings[pages.rows]
        return csr_array((pages.rows == NO_DOCUMENT)[:, None], dtype=np.float32) @ self._siblings[[NO_DOCUMENT]]

    def _site_rows(self, sites: Indices) -> Indices:
        places = np.searchsorted(self._sites, sites).clip(max=len(self._sites) - 1)
        return np.where(self._sites[places] == sites, places, len(self._sites))


def link_keys(links: Links) -> Sparse:
    """A link's terms, with more weight for the parts that speak of the target alone."""
    return 4 * links.anchor.astype(np.float32) + 4 * links.address.astype(np.float32) + links.item + links.heading


def _members(group_of: Indices, groups: int) -> Sparse:
    """Groups by members, with a 1 where the member belongs."""
    count = len(group_of)
    return csr_array((np.ones(count, np.float32), (group_of, np.arange(count))), shape=(groups, count))
