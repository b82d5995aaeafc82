"""Removing a site, or all sites under a domain: what the user named, and what it covers."""

from contextlib import closing
from typing import NamedTuple

from blogtrawl.crawler.actions.inputs.seeds import seed_url
from blogtrawl.crawler.base.quantities import counted
from blogtrawl.models.urls.sites import holds_other_sites, host_of, scope_of, site_of
from blogtrawl.storage.blocks import ALL_UNDER, is_blocked, urls_of, weigh
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError


class Reach(NamedTuple):
    block: str
    pages: int
    spared: str  # says what lies under a platform's domain and is not covered

    @property
    def outcome(self) -> str:
        deleted = f"Removed {self.block} ({counted(self.pages, 'page')}) and blocked it."
        done = deleted if self.pages else f"Blocked {self.block}. It had no stored page."
        return f"{done} {self.spared}".rstrip()

    @property
    def promise(self) -> str:
        return f"{self.block} is out of all exports now. The crawl will delete it when it can. {self.spared}".rstrip()


def block_named(text: str) -> str:
    """The site of a typed name or URL, or else a typed `*.domain`."""
    if not text.strip().startswith(ALL_UNDER):
        return site_of(seed_url(text))
    url = seed_url(text.strip().removeprefix(ALL_UNDER))
    block, example = ALL_UNDER + host_of(url), site_of(f"http://name.{host_of(url)}/")
    if site_of(url).partition("/")[1] or not is_blocked(example, {block}):
        raise UserError(f"No site lies under {text}: an address there belongs to a site such as {example}. Name that.")
    return block


def refuse_wider_than_typed(folder: Folder, text: str, block: str) -> None:
    """Whoever types ann.example.edu may not know that its site is all of example.edu."""
    typed = "" if block.startswith(ALL_UNDER) else scope_of(seed_url(text))
    if not typed.endswith(f".{block}"):
        return
    with closing(folder.read()) as stored:
        other = next((scope for scope in map(scope_of, urls_of(stored, block)) if scope != typed), None)
    if other:
        raise UserError(
            f"{typed} is part of the site {block}, which has pages of {other} too. Nothing was removed. "
            f"To remove all of it: blogtrawl remove {folder.path} {block}"
        )


def reach_of(folder: Folder, block: str) -> Reach:
    with closing(folder.read()) as stored:
        sites, pages = weigh(stored, block)
        if block.startswith(ALL_UNDER) or not holds_other_sites(block):
            return Reach(block, pages, "")
        all_sites, all_pages = weigh(stored, ALL_UNDER + block)
    kept = f"{counted(all_sites - sites, 'site')} and {counted(all_pages - pages, 'page')} so far"
    spared = f"The blogs on {block} are sites of their own, and stay ({kept}). For all of them, name '*.{block}'."
    return Reach(block, pages, spared)
