"""The standard folds, in which all published figures are scored."""

from blogtrawl.models.numeric.folds import FOLDS, site_number


def fold_of(site: str) -> int:
    return site_number(site) % FOLDS


def is_set_aside(host: str) -> bool:
    """A third of the saved sites of both archives. No choice in the section model was made on them."""
    return site_number(f"aside {host}") % 3 == 0
