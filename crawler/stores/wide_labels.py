"""Applying a user's labels of sites and prefixes to the pages that they cover, as either arrives.

The narrowest label decides. `blog` says that there is a blog here, and not that every page is a post, so it takes only
the pages that list entries, are listed or are dated. The detector keeps the others.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from urllib.parse import unquote

from blogtrawl.models.urls.noise import VIEW_SUBDOMAINS
from blogtrawl.models.urls.normalise import fold
from blogtrawl.models.urls.roles import has_plain_name, names_no_post
from blogtrawl.models.urls.sites import origin_of, site_of
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import url_id
from blogtrawl.storage.queries.urls import read_all_labels
from blogtrawl.storage.records import Kind, Label, UserLabel
from blogtrawl.storage.rows import PackedPage
from blogtrawl.storage.writing import wide_labels as store
from blogtrawl.storage.writing.database import Database

PAGES_AT_ONCE = 20_000


class WideLabels:
    def __init__(self, labels: Iterable[UserLabel]) -> None:
        self._by_owner: dict[str, list[UserLabel]] = defaultdict(list)
        for given in labels:
            self._by_owner[store.owner_of(given.url)].append(given)

    def deciding(self, url: str, site: str) -> tuple[UserLabel | None, UserLabel | None]:
        """The narrowest that gives the page a label, and the narrowest that gives it an author type."""
        spelled = spelling_of(url) + "/"  # so that /blog/* covers /blog
        near = (given for owner in owners_of(url, site) for given in self._by_owner.get(owner, ()))
        covering = [each for each in near if each.url == site or _is_prefix(each.url, spelled)]
        covering.sort(key=lambda given: len(given.url), reverse=True)
        by_label = next((each for each in covering if each.label), None)
        return by_label, next((each for each in covering if each.author_type), None)


def spelling_of(url: str) -> str:
    """As a prefix is kept: with no scheme, no www and no escapes."""
    return _host(url) + unquote(url.removeprefix(origin_of(url)))


def owners_of(url: str, site: str) -> set[str]:
    return {site, _host(url)}


def refusals(folders: Sequence[Folder]) -> Callable[[str], bool] | None:
    """A test of whether a user's label makes an address non-blog. None if no label could."""
    single: dict[int, Label] = {}
    wide: list[UserLabel] = []
    for folder in folders:
        with closing(folder.read()) as stored:
            its_single, its_wide = read_all_labels(stored)
        single, wide = single | its_single, wide + its_wide
    labels = WideLabels(wide)

    def is_refused(url: str) -> bool:
        given = labels.deciding(url, site_of(url))[0] if wide else None
        return single.get(url_id(url), given and given.label) == "non-blog"

    return is_refused if "non-blog" in (*single.values(), *(given.label for given in wide)) else None


async def set_wide_labels(db: Database, labels: Sequence[UserLabel]) -> None:
    await store.save(db, labels)
    for owner in {store.owner_of(given.url) for given in labels}:
        await _apply(db, await store.pages_of(db, owner, [start + owner for start in ("", *VIEW_SUBDOMAINS)]))


async def label_arrivals(db: Database, pages: Sequence[PackedPage]) -> None:
    """A list that arrives is also news about the pages that it lists."""
    if not (pages and await store.has_any(db)):
        return
    owners = [owners_of(page.row.url, page.site.name) for page in pages]
    labelled = {store.owner_of(given.url) for given in await store.of_owners(db, set().union(*owners))}
    if near := [page for page, own in zip(pages, owners, strict=True) if own & labelled]:
        entries = (entry.id for page in near for entry in page.entries if entry.position)
        await _apply(db, {*(page.row.id for page in near), *await store.listed_pages(db, entries)})


async def _apply(db: Database, page_ids: set[int]) -> None:
    ids = sorted(page_ids)
    for start in range(0, len(ids), PAGES_AT_ONCE):
        pages = await store.evidence_on(db, ids[start : start + PAGES_AT_ONCE])
        labels = WideLabels(
            await store.of_owners(db, {name for page in pages for name in owners_of(page.url, page.site)})
        )
        effects = []
        for page in pages:
            given, by_author = labels.deciding(page.url, page.site)
            effects.append((page.id, *_effect(given, page), by_author.author_type if by_author else None))
        await store.save_effects(db, effects)


def _effect(given: UserLabel | None, page: store.CoveredPage) -> tuple[Label | None, Kind | None]:
    """With no kind, the detector's holds."""
    if given is None:
        return None, None
    if given.label == "non-blog" or given.kind == "index":
        return given.label, given.kind
    may_be_post = not names_no_post(page.url)
    if page.lists_entries:
        return "blog", given.kind if may_be_post and page.is_listed else "index"
    is_dated = page.is_dated and not has_plain_name(page.url)  # some engines date every page
    if may_be_post and (given.kind or page.is_listed or is_dated):
        return "blog", given.kind
    return None, None


def _is_prefix(address: str, spelled: str) -> bool:
    return address.endswith("*") and spelled.startswith(address[:-1])


def _host(url: str) -> str:
    return fold(f"{origin_of(url)}/").split("/")[2]
