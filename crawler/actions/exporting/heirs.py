"""Which of one blog's entries inherit an opt-out, as an export of the whole crawl would find."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from blogtrawl.crawler.actions.exporting.keeping import kept
from blogtrawl.models.urls.sites import home_of
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.queries.sites import others_opt_out

if TYPE_CHECKING:
    from blogtrawl.storage.export.copies.nearby import Bands

T = TypeVar("T")


def find_heirs(folder: Folder, site: str, entry_id: int | None = None) -> dict[int, str]:
    """By the entry's id, the site whose wish it inherits. With `entry_id`, that is sure only of that entry or page."""
    if not any(_ask_all(folder, _others_opt_out, site)):
        return {}
    from blogtrawl.crawler.actions.exporting.reading import open_sites
    from blogtrawl.crawler.cluster.views import ask_owner
    from blogtrawl.storage.export.copies.nearby import bands_of

    bands = ask_owner(folder, home_of(site), bands_of, site, entry_id)
    others = set().union(*_ask_all(folder, _sites_sharing, bands)) - {name_id(site)}
    if not others:
        return {}
    with open_sites(folder, "entries" if entry_id is None else "pages", {name_id(site), *others}) as corpus:
        return corpus.heirs(site)


def _ask_all(folder: Folder, function: Callable[..., T], *arguments: Any) -> list[T]:
    if not folder.is_spread():
        return [function(folder, *arguments)]
    from blogtrawl.crawler.cluster.views import Shards

    shards = Shards(folder)
    return [shards.run(shard, function, *arguments) for shard in shards.begun if shards.has_folder(shard)]


def _others_opt_out(folder: Folder, site: str) -> bool:
    with closing(folder.read()) as stored:
        return others_opt_out(stored, site)


def _sites_sharing(folder: Folder, bands: "Bands") -> set[int]:
    from blogtrawl.storage.export.copies.nearby import opted_out_texts

    return kept(folder, "opted out", partial(opted_out_texts, folder)).sites_sharing(bands)
