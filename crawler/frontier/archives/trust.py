"""Whether a blog's feeds and API may stand for its pages, by the posts that were read both ways."""

from collections.abc import Sequence

from blogtrawl.storage.rows import PageRow
from blogtrawl.storage.writing.frontier.archives import Comparison

WITNESSES = 2

_SLACK = 150  # characters, for a theme's own lines
_NEARLY = 0.9
_FAR_LESS = 0.6
_MOST = 0.75


def marks_of(page: PageRow) -> str:
    """The posts of a blog that is read in bulk must all have the same."""
    return repr((page.noindex, page.noai, page.tdm_reserved, page.content_signal, page.content_usage))


def objection(samples: Sequence[Comparison]) -> str | None:
    if any(_shows_more(sample) for sample in samples):
        return "its feed or API shows more of a post than the post's page does"
    if len(samples) > WITNESSES and 2 * sum(sample.is_blog for sample in samples) < len(samples):
        return "most of the pages that its feed or API lists are no posts"
    return None


def proven_ways(samples: Sequence[Comparison]) -> set[str]:
    proven = set()
    for way in {sample.way for sample in samples}:
        agree = [each.listed_length + _SLACK >= _NEARLY * each.page_length for each in samples if each.way == way]
        if sum(agree) >= max(WITNESSES, _MOST * len(agree)):
            proven.add(way)
    return proven


def _shows_more(sample: Comparison) -> bool:
    """A page with no text at all has only failed to be read."""
    shown = sample.page_length + _SLACK
    return sample.listed_length > shown and (not sample.is_whole or _SLACK < shown < _FAR_LESS * sample.listed_length)
