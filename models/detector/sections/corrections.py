"""A user's labels on a few pages move the pages that are like them."""

import numpy as np

from blogtrawl.models.detector.sections.groups import Groups, Pages
from blogtrawl.models.numeric.arrays import Floats, Mask
from blogtrawl.models.numeric.network import sigmoid

MODEL_VOTES = 2.5  # what the model's verdict counts for: three labels overrule it, and two where it is unsure


def follow_labels(pages: Pages, blog: Floats, index: Floats) -> tuple[Floats, Floats]:
    """Only pages that the model judged alike are alike, so labels on an about page and its kin leave the posts be."""
    says_blog, says_not = _said(pages, "user_label", "blog"), _said(pages, "user_label", "non-blog")
    is_labelled = says_blog | says_not
    if not is_labelled.any():
        return blog, index
    is_entry = (pages.traits["day"] > 0) | (pages.column("feeds") + pages.column("dated_lists") > 0)
    alike = pages.section.split(blog > 0, index > 0, is_entry & (index <= 0), pages.in_menus > 0.5)
    new_blog = _voted(alike, blog, says_blog, says_not)
    new_index = _voted(alike, index, _said(pages, "user_kind", "index"), _said(pages, "user_kind", "post"))

    # An index goes with its entries, unless its own kind has been labelled.
    first = pages.first_entries
    has_turned = ((new_blog > 0) != (blog > 0))[first] & (index[first] <= 0)
    new_blog = np.where((index > 0) & has_turned & (alike.total(is_labelled) == 0), new_blog[first], new_blog)
    # A labelled page keeps the model's verdict beneath the user's, so that the two can be compared.
    return np.where(is_labelled, blog, new_blog), np.where(is_labelled, index, new_index)


def follow_author_labels(pages: Pages, personal: Floats) -> Floats:
    """The type belongs to the blog, so one label settles it."""
    lead = _said(pages, "user_author_type", "personal") * 1.0 - _said(pages, "user_author_type", "organisation")
    votes = pages.site.total(lead)
    return np.where(votes != 0, votes, personal)


def _said(pages: Pages, field: str, answer: str) -> Mask:
    return np.array([getattr(member, field) == answer for member in pages.members])


def _voted(alike: Groups, log_odds: Floats, for_it: Mask, against: Mask) -> Floats:
    yes, no = alike.total(for_it), alike.total(against)
    doubt = 1e-9  # keeps the logarithms finite
    voted = np.log((yes + MODEL_VOTES * sigmoid(log_odds) + doubt) / (no + MODEL_VOTES * sigmoid(-log_odds) + doubt))
    return np.where(yes + no > 0, voted, log_odds)
