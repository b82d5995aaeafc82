"""Deleting a site, or all sites under a domain."""

from blogtrawl.models.urls.sites import home_of, site_of
from blogtrawl.storage.blocks import ALL_UNDER, is_blocked
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.writing.database import Database
from blogtrawl.storage.writing.removal import remove_blocked, remove_labels


def current_name(block: str) -> str:
    """A command that an earlier release queued may name a blog by its other address."""
    return block if block.startswith(ALL_UNDER) else site_of(home_of(block))


async def remove(folder: Folder, db: Database, block: str) -> None:
    def owns(url: str) -> bool:
        return is_blocked(site_of(url), {block})

    host, _, path = block.removeprefix(ALL_UNDER).partition("/")
    label, _, platform = host.partition(".")
    likely_hosts = [prefix + name for name in (host, platform) if name for prefix in ("", "www.", "m.")]
    await remove_blocked(db, block, owns, likely_hosts, path.rpartition("/")[2] or label)
    await remove_labels(folder, db, owns)
    folder.link_words_file.unlink(missing_ok=True)  # it holds the words of stored pages; the next round makes another
