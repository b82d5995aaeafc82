"""Merging the files of a cluster's shards and of its head into those of one ordinary folder."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from blogtrawl.storage import rounds
from blogtrawl.storage.folder import Folder, read_only_uri
from blogtrawl.storage.writing.database import Database

# Every other table is copied, so that a new one cannot be forgotten.
_NOT_COPIED = ("meta", "counts", "history", "outbox", "upgrade_steps", "sqlite_sequence")
_SUMMED = "('requests', 'bytes', 'bad-links')"  # triggers count the rest as the rows arrive


class MergedShard(NamedTuple):
    meta: dict[str, Any]
    shared_sites: list[int]  # those that an earlier shard has too


def merge_shard(whole: Folder, shard: Folder, is_own: Callable[[str], bool]) -> MergedShard:
    """Copy the shard as of one commit. Of two copies of a page the later stays, and of a host's row its owner's."""
    with _attached(whole, shard) as target:
        target.create_function("is_own", 1, is_own)
        shared = [site for (site,) in target.execute("SELECT id FROM other.sites JOIN main.sites USING (id)")]
        last_seq = target.execute("SELECT coalesce(max(seq), 0) FROM main.pages").fetchone()[0]
        target.execute("DELETE FROM main.hosts WHERE id IN (SELECT id FROM other.hosts WHERE is_own(name))")
        for table, key in (("pages", "id"), ("site_files", "url")):
            target.execute(
                f"""DELETE FROM main.{table} WHERE {key} IN (
                    SELECT {key} FROM other.{table} AS new JOIN main.{table} AS old USING ({key})
                    WHERE new.fetched_at > old.fetched_at
                )"""
            )
        tables = [name for (name,) in target.execute("SELECT name FROM main.sqlite_schema WHERE type = 'table'")]
        for table in sorted(set(tables).difference(_NOT_COPIED), key=lambda name: (name != "pages", name)):
            _copy_table(target, table, last_seq)
        target.execute(
            f"""INSERT INTO main.counts SELECT * FROM other.counts WHERE name IN {_SUMMED}
            ON CONFLICT DO UPDATE SET value = value + excluded.value"""
        )
        return MergedShard(dict(target.execute("SELECT key, value FROM other.meta")), shared)


def merge_head(whole: Folder, head: Folder, meta: Mapping[str, object]) -> None:
    with _attached(whole, head) as target:
        target.execute("DELETE FROM main.pseudonym_key")
        for table in ("blocked_sites", "history", "pseudonym_key"):
            _copy_table(target, table, last_seq=0)
        target.execute("INSERT INTO main.counts SELECT * FROM other.counts WHERE name = 'milliseconds'")
        target.executemany("INSERT INTO main.meta VALUES (?, ?)", meta.items())


def copy_learning(whole: Folder, head: Folder) -> None:
    """Labels and rounds stay. The rounds' places were in the sample, so the batches start again."""
    with closing(head.read_control()) as control, whole.control() as copy:
        control.backup(copy)
        copy.executescript(
            "DROP TRIGGER journalled; DELETE FROM journal; DELETE FROM commands; DELETE FROM link_rounds"
        )
        has_own_model = rounds.read_state(copy).in_use != rounds.SHIPPED  # the shards may not have finished relabelling
        rounds.update_state(
            copy, used_seq=0, tried_seq=0, requested_seq=None, relabel_laps=2 * has_own_model, relabel_seq=0
        )


async def reconcile(db: Database) -> None:
    """Total the sites, as a blog with two addresses may lie in two shards, and leave no host idle while a URL waits."""
    await db.run(
        """UPDATE sites SET (pages, blog_pages, posts, withheld_pages, withheld_posts, withheld_blog_pages) = (
            SELECT count(*), total(label = 'blog'), total(kind = 'post'),
                count(withheld), count(withheld) FILTER (WHERE kind = 'post'),
                count(withheld) FILTER (WHERE label = 'blog')
            FROM pages WHERE site_id = sites.id AND in_corpus
        )"""
    )
    await db.run("REPLACE INTO counts SELECT 'sites', count(*) FROM sites WHERE pages")
    await db.run("REPLACE INTO counts SELECT 'blogs', count(*) FROM sites WHERE blog_pages")
    await db.run("REPLACE INTO counts SELECT 'withheld-blogs', count(*) FROM sites WHERE is_withheld_blog")
    await db.run(
        """UPDATE hosts SET state = 'queued'
        WHERE state = 'idle' AND EXISTS (SELECT 1 FROM urls WHERE host_id = hosts.id AND fate = 'waiting')"""
    )


@contextmanager
def _attached(whole: Folder, other: Folder) -> Iterator[sqlite3.Connection]:
    """One transaction on the whole's file, in which the other's is `other`."""
    with closing(sqlite3.connect(whole.crawl_file, isolation_level=None, uri=True)) as target:
        target.execute("ATTACH ? AS other", (read_only_uri(other.crawl_file),))
        target.execute("BEGIN")
        yield target
        target.execute("COMMIT")


def _copy_table(target: sqlite3.Connection, table: str, last_seq: int) -> None:
    """Pages are numbered on from `last_seq`, and their parts are copied only for those that were."""
    names = [column[1] for column in target.execute(f"PRAGMA main.table_info({table})")]
    values = ", ".join(f"seq + {last_seq}" if name == "seq" else name for name in names)
    rows = f"SELECT {values} FROM other.{table}"
    if "seq" in names and table != "pages":
        rows += f" WHERE seq + {last_seq} IN (SELECT seq FROM main.pages)"
    target.execute(f"INSERT OR IGNORE INTO main.{table} ({', '.join(names)}) {rows}")
