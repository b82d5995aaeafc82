"""What only a whole site shows of each page. `signals.toml` puts each signal into words, and says what we expect of it.

No signal reads a page's length, links or code, and a listed entry stands or falls with the others of its section.
"""

import tomllib
from pathlib import Path

import numpy as np

from blogtrawl.models.detector.sections.groups import Groups, Pages
from blogtrawl.models.numeric.arrays import Floats, Mask
from blogtrawl.models.numeric.network import sigmoid

Signals = dict[str, Floats]

TABLE = tomllib.loads(Path(__file__).with_name("signals.toml").read_text(encoding="utf-8"))
SUREST = 7.0  # in log odds; one page's certainty must not outweigh its section

_USUAL_AUTHORS = 3
_SEASON_DAYS = 100


def kind_signals(pages: Pages) -> Signals:
    """That a page is an index. A round-up of links looks like one, but is listed and laid out as the posts are."""
    own = _bounded(pages.column("index"))
    is_entry = _is_listed(pages) * (1 - _standing(pages))
    return {
        "own": own,
        "section": pages.section.mean(own),
        "listed": is_entry,
        "listed_among_posts": is_entry * pages.section.mean(own < 0, doubt=1),
    }


def entry_signals(pages: Pages, is_index: Mask) -> Signals:
    """That a page which is no index is a blog's post."""
    own, listed = _bounded(pages.column("blog")), _is_listed(pages)
    in_feed, on_list, lists = pages.column("feeds") > 0, pages.column("dated_lists") > 0, pages.column("lists")
    section = pages.section.split(is_index)
    # Posts often share a URL pattern with standing pages, and may vary in template.
    is_serial = (pages.traits["day"] > 0) | (listed > 0)
    series = pages.pattern.split(is_index, is_serial)
    standing = _standing(pages)
    is_entry = (listed > 0) & (standing < 0.5)
    shown: Signals = {
        "own": np.where(is_entry, series.mean(own), own),
        "section": np.where(is_entry, series.mean(own), section.mean(own)),
        "lists": _bounded(series.mean(pages.column("lists_blog") / np.maximum(lists, 1), lists > 0, doubt=1)),
        "listed": listed,
        "series_in_feed": np.sqrt(series.mean(in_feed, doubt=1)) * (1 - standing),
        "series_not_in_feed": (pages.site.total(in_feed) > 0) * (series.total(in_feed) == 0) * 1.0,
        "podcast_feed": np.sqrt(series.mean(pages.column("podcast_feeds") > 0, doubt=1)),
        "unlisted": pages.site.mean(1, listed, doubt=2) * (1 - listed) * (1 - section.mean(listed, doubt=0.5)),
        "standing": standing,
        "many_authors": np.log1p(np.maximum(0, series.distinct(pages.traits["author"]) - _USUAL_AUTHORS)),
        **_date_signals(pages, series),
        **{name: series.mean(shown, doubt=1) ** 2 for name, shown in _cues(pages, "entry", "genre").items()},
        **{name: series.mean(shown, doubt=1) for name, shown in _cues(pages, "entry", "share").items()},
        **{name: shown * ~on_list for name, shown in _cues(pages, "entry", "page").items()},
        **_list_signals(pages, series, is_index),
    }
    # Blog software gives its looks to notices and news too, so looks alone count for less.
    unnamed = 1 - np.maximum(shown["called_blog"], shown["on_blog_index"])
    impersonal = (1 - shown["first_person"]) ** 2 * (1 - shown["comments"])
    return shown | {"only_looks": is_serial * (shown["own"] > 0) * unnamed * impersonal}


def index_signals(pages: Pages, is_index: Mask, as_entries: Floats) -> Signals:
    """That an index is a blog's. It is what its entries are."""
    own, entries, first = _bounded(pages.column("blog")), _bounded(as_entries), pages.first_entries
    has_entry = ~is_index[first]
    may_be_post = ~is_index & ((pages.column("lists") > 0) | (pages.traits["day"] > 0))
    section = pages.section.split(is_index)
    return {
        "own": own,
        "section": section.mean(own),
        "entry": has_entry * entries[first],
        "section_entries": section.mean(entries[first], has_entry, doubt=0.5),
        "own_beside_entries": own * section.mean(1, has_entry, doubt=0.5),
        "site_shift": pages.site.mean(entries - own, may_be_post, doubt=1),
        "folder_posts": pages.folder.mean(entries, may_be_post, doubt=1),
        "site_posts": pages.site.mean(np.tanh(entries), may_be_post, doubt=1),
        "no_posts": pages.site.mean(1, ~is_index, doubt=3) / (1 + pages.site.total((entries > 0) & ~is_index)),
    }


def author_signals(pages: Pages, is_index: Mask, blog: Floats) -> Signals:
    """That a site's blog is personal. All its pages have the same signals."""
    site, weights = pages.site, sigmoid(blog) ** 2 * np.where(is_index, 0.1, 1) + 1e-6
    is_post = (blog > 0) & ~is_index
    return {
        "own": site.mean(_bounded(pages.column("personal")), weights),
        "authors": np.log(np.maximum(1, site.distinct(pages.traits["author"] * is_post))),
        "other_pages": site.mean(blog < 0, ~is_index, doubt=5),
        **{name: site.mean(shown, weights, doubt=1) for name, shown in _cues(pages, "author", "share").items()},
    }


def _bounded(log_odds: Floats) -> Floats:
    return log_odds.clip(-SUREST, SUREST)


def _is_listed(pages: Pages) -> Floats:
    return ((pages.column("feeds") > 0) | (pages.column("dated_lists") > 0)).astype(float)


def _standing(pages: Pages) -> Floats:
    """Sidebars link to the latest posts as menus do to standing pages. Those have a date, and a list that gives it."""
    on_list = pages.column("dated_lists") > 0
    is_new = (pages.column("feeds") > 0) & (pages.traits["day"] > 0)  # an index of it may not have been fetched
    is_post = np.maximum(np.maximum(on_list, pages.has("path_has_date")), is_new * pages.pattern.mean(on_list))
    standing: Floats = pages.in_menus * (1 - is_post)
    return standing


def _date_signals(pages: Pages, series: Groups) -> Signals:
    days = pages.traits["day"]
    dated = days > 0
    spread = np.sqrt(series.mean((days - series.mean(days, dated, doubt=1e-12)) ** 2, dated))
    shared = series.total(dated) - series.distinct(days)
    return {"date_spread": np.log1p(spread / _SEASON_DAYS), "shared_dates": shared / (series.total() + 2)}


def _list_signals(pages: Pages, series: Groups, is_index: Mask) -> Signals:
    """The share of a series' indexes that show each cue. An index speaks for the series of its first entry."""

    def of_indexes(values: Floats) -> Floats:
        return series.total(np.bincount(pages.first_entries, values * is_index, len(values)))

    indexes = of_indexes(np.ones(len(is_index))) + 0.5
    return {name: of_indexes(shown) / indexes for name, shown in _cues(pages, "entry", "indexes").items()}


def _cues(pages: Pages, question: str, use: str) -> Signals:
    rows = {name: row for name, row in TABLE[question].items() if use in row}
    return {name: pages.has(*row[use].split(), least=row.get("least", 1)) for name, row in rows.items()}
