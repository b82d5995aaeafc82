"""Giving, withdrawing and listing a user's labels. Those of single pages are matched to the crawl's pages."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from blogtrawl.crawler.actions.inputs.addresses import quoted
from blogtrawl.crawler.actions.inputs.labels import label_address, read_label_table
from blogtrawl.crawler.actions.seeding import report_problems
from blogtrawl.crawler.actions.why import page_urls
from blogtrawl.crawler.cluster.views import ask_owners
from blogtrawl.crawler.folder.control import submit_labels
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.labels import LabelRecord, is_wide, is_withdrawal, read_all_standing, read_history, read_standing
from blogtrawl.storage.records import UserError, UserLabel


class Labelled(NamedTuple):
    matched: int  # single pages
    unmatched: list[str]  # kept for when these URLs are fetched
    disputed: list[str]  # pages that got different labels under different URLs, and so none
    wide: list[str]  # the sites and prefixes
    withdrawn: int
    applied: bool
    unsure: int = 0


def label_from_table(folder: Folder, path: Path) -> Labelled:
    table = read_label_table(path)
    report_problems(str(path), table.problems)
    if not table.labels:
        raise UserError(f"{path} holds no label. Give each URL blog or non-blog, yes or no, post or index.")
    result = label_pages(folder, table.labels)
    report_problems(str(path), [f"its rows disagree on {url}, which is left as it is" for url in result.disputed])
    return result._replace(unsure=table.unsure)


def label_pages(folder: Folder, labels: Sequence[UserLabel], origin: str = "table") -> Labelled:
    by_page: dict[str, UserLabel] = {}
    wide, unmatched, disputed = [], [], set()
    held_as = ask_owners(folder, page_urls, [given.url for given in labels if not is_wide(given.url)])
    withdrawals = _standing(folder, [given.url for given in labels if is_withdrawal(given)], held_as)
    for given in (given for given in labels if not is_withdrawal(given)):
        if is_wide(given.url):
            wide.append(given)
        elif (url := held_as[given.url]) is None:
            unmatched.append(given)
        elif by_page.setdefault(url, replace(given, url=url)).label != given.label:
            disputed.add(url)
    agreed = [given for url, given in by_page.items() if url not in disputed]
    applied = submit_labels(folder, [*withdrawals, *wide, *agreed, *unmatched], origin)
    return Labelled(len(agreed), _urls(unmatched), sorted(disputed), _urls(wide), len(withdrawals), applied)


def withdraw_labels(folder: Folder, addresses: Sequence[str]) -> Labelled:
    """Refuses them all if one has no label."""
    withdrawals = []
    for text in addresses:
        address = label_address(text)
        held_as = ask_owners(folder, page_urls, [address] if address and not is_wide(address) else [])
        if not (address and (found := _standing(folder, [address], held_as))):
            raise UserError(f"You have no label for {quoted(text)}. See yours with: blogtrawl labels {folder.path}")
        withdrawals += found
    return label_pages(folder, withdrawals, "withdrawal")


def list_labels(folder: Folder, history: bool = False) -> Iterator[LabelRecord]:
    """The oldest first."""
    with closing(folder.read_control()) as control:
        yield from read_history(control) if history else read_all_standing(control)


def _standing(folder: Folder, addresses: list[str], held_as: dict[str, str | None]) -> list[UserLabel]:
    """The withdrawals that change something. A label may be kept under the address as given, or under its page's."""
    spellings = dict.fromkeys(each for address in addresses for each in (address, held_as.get(address)))
    with closing(folder.read_control()) as control:
        return [UserLabel(address, None) for address in spellings if address and read_standing(control, address)]


def _urls(labels: list[UserLabel]) -> list[str]:
    return [given.url for given in labels]
