"""Where a crawl stands, from running totals: quick however large it is."""

import sqlite3
import time
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from blogtrawl.crawler.base.settings import Settings, load_settings
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.activity import read_growth_since
from blogtrawl.storage.queries.frontier import count_troubled_hosts, troubled_hosts
from blogtrawl.storage.queries.stored import read_counts, read_meta
from blogtrawl.storage.queries.totals import exported_pages_in, pages_in, posts_in, stored_pages_in, usable_posts_in

RATE_SECONDS = 30.0
HOSTS_SHOWN = 10

State = Literal["new", "running", "paused", "finished", "interrupted"]


class TroubledHost(Struct):
    host: str
    problem: str
    retry_at: float
    trouble: str  # "failing", "refusing", "asked-to-wait" or "crawl-delay"
    waiting: int  # URLs
    set_aside: bool  # the crawl may end without it


class Status(Struct):
    state: State
    ending: str | None  # why the last run ended; None if it was killed
    activity: str | None  # why a running crawl is idle
    pid: int | None
    pages: int
    blog_pages: int
    non_blog_pages: int
    posts: int
    usable_posts: int  # complete, not opted out, and in the wanted languages
    opted_out_posts: dict[str, int]  # by the first signal that applies
    exported_pages: int  # those that an export gives by default
    exported_posts: int  # likewise, in any language; an export adds the entries that are only listed
    left_out_pages: int  # opted out or noindex
    left_out_posts: int  # opted out, noindex, without a text, teasers, and the later parts of posts
    left_out_blogs: int  # those whose blog pages are all left out
    blogs: int
    sites: int
    requests: int
    waiting: int
    bad_links: int
    fates: dict[str, int]
    troubled_hosts: list[TroubledHost]  # those with the most waiting URLs
    troubled_host_count: int
    seconds: float
    pages_per_second: float
    seconds_left: float | None  # until the first budget is spent
    bytes_received: int
    disk_bytes: int
    projected_disk_bytes: int | None  # at the page budget, or else with all that waits
    model: str | None  # the file in use; None for the shipped model


def read_status(folder: Folder) -> Status:
    settings, pid, disk_bytes = load_settings(folder), folder.writer_pid(), folder.disk_bytes()
    with folder.snapshot() as stored:
        counts, meta = read_counts(stored), read_meta(stored)
        troubled, troubled_count = _troubled_hosts(stored), count_troubled_hosts(stored)
        page_rate, post_rate = _recent_rates(stored)
    state = _state(meta, pid)
    disk_bytes += counts.get("remote-bytes", 0)  # a cluster's shards
    fates = _under("fate:", counts)
    waiting = fates.get("waiting", 0) + fates.get("retrying", 0)
    seconds, pages = counts.get("milliseconds", 0) / 1000, pages_in(counts)
    is_live = state in ("running", "paused")
    return Status(
        state=state,
        ending=meta.get("ending"),
        activity=meta.get("activity") if is_live else None,
        pid=pid if is_live else None,
        pages=stored_pages_in(counts),
        blog_pages=counts.get("label:blog", 0),
        non_blog_pages=counts.get("label:non-blog", 0),
        posts=posts_in(counts),
        usable_posts=usable_posts_in(counts, settings.lang),
        opted_out_posts=_under("opted-out:", counts),
        exported_pages=exported_pages_in(counts),
        exported_posts=usable_posts_in(counts),
        left_out_pages=stored_pages_in(counts) - exported_pages_in(counts),
        left_out_posts=posts_in(counts) - usable_posts_in(counts),
        left_out_blogs=counts.get("withheld-blogs", 0),
        blogs=counts.get("blogs", 0),
        sites=counts.get("sites", 0),
        requests=counts.get("requests", 0),
        waiting=waiting,
        bad_links=counts.get("bad-links", 0),
        fates=dict(sorted(fates.items(), key=lambda item: -item[1])),
        troubled_hosts=troubled,
        troubled_host_count=troubled_count,
        seconds=seconds,
        pages_per_second=round(page_rate if is_live or not seconds else pages / seconds, 1),
        seconds_left=_seconds_left(settings, counts, page_rate, post_rate) if is_live else None,
        bytes_received=counts.get("bytes", 0),
        disk_bytes=disk_bytes,
        projected_disk_bytes=_projected(settings, disk_bytes - folder.wal_bytes(), pages, waiting),
        model=meta.get("page_model"),
    )


def _under(prefix: str, counts: Mapping[str, int]) -> dict[str, int]:
    return {name.removeprefix(prefix): count for name, count in counts.items() if name.startswith(prefix)}


def _state(meta: Mapping[str, object], pid: int | None) -> State:
    if "alive_at" not in meta:
        return "new"
    if ending := meta.get("ending"):
        return "interrupted" if ending in ("interrupted", "offline") else "finished"
    if pid is None:
        return "interrupted"
    return "paused" if meta.get("is_held") else "running"


def _troubled_hosts(stored: sqlite3.Connection) -> list[TroubledHost]:
    return [
        TroubledHost(
            host.name, host.problem or "", host.ready_at, str(host.trouble), host.waiting or 0, bool(host.set_aside)
        )
        for host in troubled_hosts(stored, HOSTS_SHOWN)
    ]


def _recent_rates(stored: sqlite3.Connection) -> tuple[float, float]:
    """Pages and posts a second."""
    rows = read_growth_since(stored, time.time() - RATE_SECONDS)
    if len(rows) < 2:
        return 0.0, 0.0
    elapsed, pages, posts = (last - first for first, last in zip(rows[0], rows[-1], strict=True))
    return max(0, pages) / elapsed, max(0, posts) / elapsed


def _seconds_left(settings: Settings, counts: Mapping[str, int], page_rate: float, post_rate: float) -> float | None:
    estimates = []
    if settings.max_time:
        estimates.append(settings.max_time - counts.get("milliseconds", 0) / 1000)
    if settings.max_pages and page_rate:
        estimates.append((settings.max_pages - pages_in(counts)) / page_rate)
    if settings.until_posts and post_rate and (usable := usable_posts_in(counts, settings.lang)):
        usable_rate = post_rate * usable / posts_in(counts)
        estimates.append((settings.until_posts - usable) / usable_rate)
    return max(0.0, round(min(estimates))) if estimates else None


def _projected(settings: Settings, disk_bytes: int, pages: int, waiting: int) -> int | None:
    if pages < 100 or not waiting:
        return None
    projected = disk_bytes * max(pages, settings.max_pages or pages + waiting) // pages
    return min(projected, settings.max_disk or projected)
