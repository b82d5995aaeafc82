"""What came of URLs, gathered and then written together: fates, pages, entries and links, in one transaction."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from blogtrawl.crawler.analysis.messages import Analysis
from blogtrawl.crawler.fetching.chains import Chain
from blogtrawl.crawler.frontier.hosts.host import Host
from blogtrawl.crawler.stores.opt_outs import review, take_site_files
from blogtrawl.crawler.stores.wide_labels import label_arrivals
from blogtrawl.models.screening.captures import Version, better_of, carries_on, updates
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.packing import unpack_content
from blogtrawl.storage.records import Fate, SiteFile
from blogtrawl.storage.rows import RevisitRow, Settled, UrlRow
from blogtrawl.storage.writing.database import Database
from blogtrawl.storage.writing.deletions import mark_present
from blogtrawl.storage.writing.frontier import captures, revisits, urls
from blogtrawl.storage.writing.pages import PageState, add_pages, is_no_older
from blogtrawl.storage.writing.sites import count_dropped, save_sitemaps


@dataclass(slots=True)
class Outcome:
    url: UrlRow
    analysis: Analysis
    host: Host | None = None  # None in an import
    asked_at: float | None = None  # None where no request was made
    refused_at: float | None = None  # in its place, where its host's failures ruled it out
    status: int = 0  # of the response, if one came
    echo: int | None = None  # set if the verdict is open to doubt
    chain: Chain | None = None
    revisit: RevisitRow | None = None  # the next one
    survey: captures.SurveyStep | None = None
    site_files: Sequence[SiteFile] = ()  # that were learned of on the way
    is_replay: bool = False  # imported from under a web archive's address

    @property
    def settled(self) -> Settled:
        row, at = self.url, self.asked_at or self.refused_at
        return Settled(row.id, row.fate, row.detail, row.score, row.attempts, row.due_at, at, self.echo)


async def write_outcomes(db: Database, outcomes: list[Outcome]) -> None:
    """Store the pages and settle the URLs. Each `url` is left holding its final fate."""
    files = (file for outcome in outcomes for file in (outcome.analysis.site_file, *outcome.site_files))
    await take_site_files(db, list(filter(None, files)))
    pages = [outcome.analysis.page for outcome in outcomes if outcome.analysis.page]
    is_better = partial(_is_better_capture, {outcome.url.id for outcome in outcomes if outcome.is_replay})
    duplicates = await add_pages(db, pages, is_no_older if any(outcome.host for outcome in outcomes) else is_better)
    if refetched := [outcome.url.id for outcome in outcomes if outcome.url.again and outcome.analysis.page]:
        await mark_present(db, refetched)
    await label_arrivals(db, pages)
    await review(db, [page.row.id for page in pages])
    await save_sitemaps(db, [outcome.analysis.sitemap for outcome in outcomes if outcome.analysis.sitemap])
    counts: Counter[str] = Counter()
    for outcome in outcomes:
        row, analysis = outcome.url, outcome.analysis
        row.fate, row.detail = analysis.fate, analysis.detail
        if row.id in duplicates:
            row.fate, row.detail = Fate.DUPLICATE, duplicates[row.id]
        if row.fate is not Fate.RETRYING:
            row.due_at = None
        if outcome.revisit:
            outcome.revisit.fate = row.fate
        counts["bad-links"] += analysis.bad_links
    await urls.settle(db, [outcome.settled for outcome in outcomes if outcome.host])
    await urls.settle_imported(db, [outcome.url for outcome in outcomes if not outcome.host])
    await count_dropped(
        db, [site_of(outcome.url.url) for outcome in outcomes if outcome.url.fate is Fate.NO_RESEMBLANCE]
    )
    await revisits.save(db, [outcome.revisit for outcome in outcomes if outcome.revisit])
    await captures.save(db, [outcome.survey for outcome in outcomes if outcome.survey])
    await db.add_counts(+counts)


def _is_better_capture(replay_ids: set[int], new: PageState, old: PageState) -> bool:
    """For an import, whose archives come in any order and may hold a page from after it was spoiled."""
    if new.content == old.content:
        return is_no_older(new, old)
    arriving, stored = (Version(each.time, each.kind, unpack_content(each.content), each.wishes) for each in (new, old))
    return better_of(stored, arriving, carries_on if new.id in replay_ids else updates) is arriving
