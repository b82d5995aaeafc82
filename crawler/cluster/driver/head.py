"""The head's folder as a view of the whole crawl: its totals and sites, and a sample of its pages for the trainer.

`status`, the progress display and the dashboard read it as they read any folder.
"""

import math
import time
from collections.abc import Mapping, Sequence

import msgspec

from blogtrawl.crawler.cluster.driver.states import KEY, ShardState
from blogtrawl.crawler.stores.wide_labels import label_arrivals
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.blocks import is_blocked
from blogtrawl.storage.shards import head
from blogtrawl.storage.shards.sample import PAGES_SWEPT, Sample, SampleRequest
from blogtrawl.storage.writing.database import Database

SAMPLE_STEP = 5000  # the sample is whole up to here, and grows by as many pages whenever the crawl doubles
LABELLED_AT_ONCE = 2000


def sample_size(pages: int) -> int:
    return pages if pages <= SAMPLE_STEP else int(SAMPLE_STEP * (1 + math.log2(pages / SAMPLE_STEP)))


async def sample_request(db: Database, state: ShardState, states: Sequence[ShardState]) -> SampleRequest:
    """Each shard's part of the sample is its part of the crawl."""
    total = sum(each.report.newest_seq for each in states if each.report)
    own = state.report.newest_seq if state.report else 0
    due = sample_size(total) * own // max(1, total) - state.sampled.taken
    lacking = await head.lacking_labelled_pages(db, LABELLED_AT_ONCE)
    swept = await head.page_ids_after(db, state.sampled.swept_page, PAGES_SWEPT)
    return SampleRequest(state.sampled, max(0, due), own, lacking, swept)


async def take_in(db: Database, sample: Sample, blocked: set[str]) -> None:
    """A sample may have been taken before a site was removed."""
    if blocked:
        sample.urls = [row for row in sample.urls if not is_blocked(site_of(row.url), blocked)]
        sample.site_files = [file for file in sample.site_files if not is_blocked(site_of(file.url), blocked)]
        sample.pages = [page for page in sample.pages if not is_blocked(page.site.name, blocked)]
        sample.sites = [site for site in sample.sites if not is_blocked(site.name, blocked)]
    await head.add_sample(db, sample)
    await label_arrivals(db, sample.pages)


async def show(db: Database, states: Sequence[ShardState], counts: Mapping[str, int], activity: str | None) -> None:
    """The cluster's totals take the place of the sample's own."""
    await head.replace_totals(db, counts, [host for state in states if state.report for host in state.report.troubled])
    await db.set_meta(alive_at=time.time(), activity=activity, **{KEY: msgspec.json.encode(states)})
