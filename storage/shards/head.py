"""Writing the head's folder: the shards' samples, and their totals in the place of its own."""

from collections.abc import Mapping, Sequence

from msgspec.structs import astuple

from blogtrawl.storage.rows import HostRow
from blogtrawl.storage.shards.sample import Sample, SiteTotals
from blogtrawl.storage.writing.database import Database, overwrite
from blogtrawl.storage.writing.frontier.hosts import save_hosts
from blogtrawl.storage.writing.opt_outs import save_files
from blogtrawl.storage.writing.pages import add_pages


async def lacking_labelled_pages(db: Database, most: int) -> list[int]:
    query = "SELECT id FROM user_labels WHERE id NOT IN (SELECT id FROM pages) ORDER BY random() LIMIT ?"
    return await db.column(query, most)


async def page_ids_after(db: Database, page_id: int, most: int) -> list[int]:
    return await db.column("SELECT id FROM pages WHERE id > ? ORDER BY id LIMIT ?", page_id, most)


async def add_sample(db: Database, sample: Sample) -> None:
    await db.put("urls", sample.urls, overwrite("fate", "detail", "parent_id"))
    await add_pages(db, sample.pages)
    await save_files(db, sample.site_files)
    await db.insert(
        """UPDATE pages SET opt_out = column2, hidden = column3, signals = column4, gone = column5 FROM ({rows})
        WHERE id = column1 AND (opt_out, hidden, signals, gone) IS NOT (column2, column3, column4, column5)""",
        [astuple(status) for status in sample.statuses],
    )
    # The shard that holds only a blog's feed, which is on another domain, knows none of its pages.
    await db.put("sites", sample.sites, f"{overwrite(*SiteTotals.__struct_fields__[1:])} WHERE excluded.pages")


async def replace_totals(db: Database, counts: Mapping[str, int], troubled: Sequence[HostRow]) -> None:
    await db.run("DELETE FROM counts")
    await db.add_counts(counts)
    await db.run("DELETE FROM hosts")
    await save_hosts(db, troubled)
