"""A user's table of labels, matched to the crawl's pages."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from blogtrawl.crawler.actions.why import page_urls
from blogtrawl.crawler.cluster.views import ask_owners
from blogtrawl.crawler.folder.control import submit_labels
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserLabel


class Labelled(NamedTuple):
    matched: int
    unmatched: list[str]  # kept for when these URLs are fetched
    disputed: list[str]  # pages that got different labels under different URLs, and so none
    applied: bool


def label_pages(folder: Folder, labels: Sequence[UserLabel]) -> Labelled:
    by_page: dict[str, UserLabel] = {}
    unmatched, disputed = [], set()
    held_as = ask_owners(folder, page_urls, [given.url for given in labels])
    for given in labels:
        url = held_as[given.url]
        if url is None:
            unmatched.append(given)
        elif by_page.setdefault(url, replace(given, url=url)).label != given.label:
            disputed.add(url)
    agreed = [given for url, given in by_page.items() if url not in disputed]
    applied = submit_labels(folder, [*agreed, *unmatched], origin="table")
    return Labelled(len(agreed), [given.url for given in unmatched], sorted(disputed), applied)
