"""Gathering the shards into one ordinary folder, which resumes, trains and exports on a single machine."""

import shutil
import sqlite3
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from blogtrawl.crawler.base.blocking import run_blocking
from blogtrawl.crawler.base.settings import load_settings
from blogtrawl.crawler.cluster.driver import journal
from blogtrawl.crawler.cluster.driver.states import KEY
from blogtrawl.crawler.cluster.plan import shard_of
from blogtrawl.crawler.cluster.shard import parcels
from blogtrawl.crawler.cluster.views import Shards
from blogtrawl.crawler.engine import orders
from blogtrawl.crawler.folder.opening import create_folder
from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.storage import rounds
from blogtrawl.storage.backup import check_destination, verify
from blogtrawl.storage.commands import AddSeeds, SetLabels
from blogtrawl.storage.disk.scratch import folder_beside
from blogtrawl.storage.folder import Folder, read_only_uri
from blogtrawl.storage.queries.stored import read_counts, read_meta
from blogtrawl.storage.writing.database import open_database
from blogtrawl.storage.writing.moving import recount_sites

# Sites come after pages: their totals are copied, and the triggers must not add to them.
_TABLES = (
    *("urls", "hosts", "robots", "seeds", "revisits", "link_slices", "blocked_sites", "user_labels"),
    *("pages", "bodies", "entries", "dictionaries", "sites", "site_links"),
)
_WHERE = {"hosts": "WHERE is_own(name)"}  # a redirect of robots.txt leaves a row of another shard's host


def gather(head: Folder, destination: Path, progress: Callable[[str], None]) -> None:
    """The destination appears only once it is whole. The cluster's crawl is left as it is."""
    check_destination(head, destination)
    shards = Shards(head)
    destination = destination.resolve()
    with folder_beside(destination) as scratch:
        whole = create_folder(scratch / "whole")
        sources: dict[int, Folder] = {}
        received: dict[int, list[int]] = {}
        counts: Counter[str] = Counter()
        with closing(sqlite3.connect(whole.crawl_file, isolation_level=None, uri=True)) as target:
            for shard in shards.begun:
                progress(f"Gathering shard {shard}.")
                sources[shard] = shards.readable(shard, scratch)
                received[shard] = _merge(target, sources[shard], shard, shards.plan.shards, counts)
            _take_from_head(target, head, counts)
        _copy_learning(head, whole)
        run_blocking(_deliver_the_rest(head, whole, sources, received, shards.plan.shards))
        verify(whole, head)
        whole.path.rename(destination)


def _merge(target: sqlite3.Connection, source: Folder, shard: int, shards: int, counts: Counter[str]) -> list[int]:
    """Copy the shard as of one commit, and add to the counts. Returns what it had received by then."""
    target.create_function("is_own", 1, lambda host: shard_of(f"http://{host}/", shards) == shard)
    target.execute("ATTACH ? AS shard", (read_only_uri(source.crawl_file),))
    target.execute("BEGIN")
    offset = target.execute("SELECT coalesce(max(seq), 0) FROM main.pages").fetchone()[0]
    for table in _TABLES:
        names = [column[1] for column in target.execute(f"PRAGMA main.table_info({table})")]
        values = ", ".join(f"seq + {offset}" if name == "seq" else name for name in names)
        rows = f"SELECT {values} FROM shard.{table} {_WHERE.get(table, '')}"
        target.execute(f"INSERT OR IGNORE INTO main.{table} ({', '.join(names)}) {rows}")
    counts.update(dict(target.execute("SELECT name, value FROM shard.counts")))
    noted = target.execute("SELECT value FROM shard.meta WHERE key = ?", (parcels.RECEIVED,)).fetchone()
    target.execute("COMMIT")
    target.execute("DETACH shard")
    return parcels.received_from(noted and noted[0], shards)


def _take_from_head(target: sqlite3.Connection, head: Folder, counts: Counter[str]) -> None:
    with closing(head.read()) as stored:
        counts["milliseconds"] = read_counts(stored).get("milliseconds", 0)
        meta = {key: value for key, value in read_meta(stored).items() if key not in (KEY, "applied_command")}
        history = stored.execute("SELECT * FROM history").fetchall()
        blocked = stored.execute("SELECT * FROM blocked_sites").fetchall()
    target.execute("BEGIN")
    target.executemany("INSERT OR IGNORE INTO blocked_sites VALUES (?)", blocked)
    target.execute("DELETE FROM counts")
    target.executemany("INSERT INTO counts VALUES (?, ?)", counts.items())
    target.executemany(
        "INSERT INTO meta VALUES (?, ?)", (meta | {"ending": meta.get("ending") or "interrupted"}).items()
    )
    target.executemany("INSERT INTO history VALUES (?, ?, ?, ?, ?, ?)", history)
    target.execute("COMMIT")


def _copy_learning(head: Folder, whole: Folder) -> None:
    """Labels, rounds and models stay. The rounds' places were in the sample, so the batches start again."""
    with closing(head.read_control()) as control, whole.control() as copy:
        control.backup(copy)
        copy.executescript(
            "DROP TRIGGER journalled; DELETE FROM journal; DELETE FROM commands; DELETE FROM link_rounds"
        )
        has_own_model = rounds.read_state(copy).in_use != rounds.SHIPPED  # the shards may not have finished relabelling
        rounds.update_state(
            copy, used_seq=0, tried_seq=0, requested_seq=None, relabel_laps=2 * has_own_model, relabel_seq=0
        )
    if head.settings_file.exists():
        shutil.copy2(head.settings_file, whole.settings_file)
    if head.models.exists():
        shutil.copytree(head.models, whole.models)


async def _deliver_the_rest(
    head: Folder, whole: Folder, sources: dict[int, Folder], received: dict[int, list[int]], shards: int
) -> None:
    """What was on its way: parcels that no shard had taken, and the seeds and labels of shards that had not begun."""
    async with open_database(whole) as db:
        frontier = await Frontier.open(db, load_settings(whole))
        for shard in set(range(shards)) - set(sources):
            taken = 0
            while (given := journal.orders_for(head, shard, shards, taken)).last > taken:
                taken = given.last
                for command in given.commands:
                    if isinstance(command, AddSeeds | SetLabels):
                        await orders.apply(whole, db, frontier, 0, command)
        for sender, source in sources.items():
            with closing(source.read()) as stored:
                for shard in range(shards):
                    after = received[shard][sender] if shard in received else 0
                    while batch := parcels.read_batch(stored, shard, after):
                        await parcels.admit(frontier, batch)
                        after = batch[-1][0]
        await recount_sites(db)  # a blog with two addresses may lie in two shards
        await db.commit()
