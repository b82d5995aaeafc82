"""The standard folds, in which all published figures are scored."""

from blogtrawl.models.numeric.folds import FOLDS, site_number


def fold_of(site: str) -> int:
    return site_number(site) % FOLDS
