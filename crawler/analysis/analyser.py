"""Turns one response into all that the writer needs: its fate, its packed page, and the URLs that it leads to."""

import re
from datetime import date
from pathlib import Path

from blogtrawl.crawler.analysis import changes, feeds, rows
from blogtrawl.crawler.analysis.judging import Judge, JudgedPage
from blogtrawl.crawler.analysis.messages import Analysis, Job, Setup
from blogtrawl.crawler.analysis.novelty import echo_of, leads_on
from blogtrawl.crawler.analysis.site_memory import HASHES_KEPT, SITES_KEPT, Recent, SiteMemory, SourcePacker
from blogtrawl.crawler.fetching.responses import PAGE_TYPES, decoded, media_type_of
from blogtrawl.crawler.fetching.spool import LARGE_BYTES
from blogtrawl.crawler.frontier import candidates
from blogtrawl.crawler.frontier.priority import link_score
from blogtrawl.models.formats.bulk.interfaces import interfaces_of
from blogtrawl.models.formats.listings import Listing, read_listing
from blogtrawl.models.links.scorer import LinkScorer, LinkSource
from blogtrawl.models.reading.links import LinkMemory, PageLinks, read_links
from blogtrawl.models.reading.page import Reading, reading_steps
from blogtrawl.models.screening.captures import Version, goes_on_past_text, is_open, marks_of
from blogtrawl.models.screening.stand_ins import STAND_INS
from blogtrawl.models.screening.walls import refuse_walls
from blogtrawl.models.screening.wishes import read_wishes
from blogtrawl.models.steps import Steps, finish, in_step
from blogtrawl.models.urls.sites import host_of, origin_of, site_of
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id, url_id
from blogtrawl.storage.packing import Source, pack_content, pack_urls
from blogtrawl.storage.queries.stored import PageReader
from blogtrawl.storage.records import Content, Document, Fate, Link, Refused
from blogtrawl.storage.rows import PackedPage, PageRow, SitemapRow, SiteRow, UrlRow

TRIM_EVERY = 200  # pages
_LISTING_RELS = ("feed", "sitemap", "opml", "home")
_HTML_START = re.compile(rb"<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)


class Analyser:
    def __init__(self, setup: Setup) -> None:
        self._folder = Folder(setup.folder)
        self._packer = SourcePacker(self._folder)
        self._stored_pages = PageReader(self._folder.read())
        self._since_trim = 0
        self.set_up(setup)

    def set_up(self, setup: Setup) -> None:
        self._settings = settings = setup.settings
        self._sites: Recent[SiteMemory] = Recent(SITES_KEPT)
        self._judge = Judge(settings.detector, self._file(setup.page_model))
        self._scorer = None
        if settings.order == "learned":
            self._scorer = LinkScorer.load(self._file(setup.link_model), settings.topic, settings.lang)

    def analyse(self, jobs: list[Job]) -> list[Analysis]:
        self._since_trim += len(jobs)
        if self._since_trim >= TRIM_EVERY:
            self._since_trim = 0
            self._sites.trim(SiteMemory.hash_count, HASHES_KEPT)
        self._room = LARGE_BYTES  # for the pages that are read together, whose trees take up to 60 times as much
        return in_step(list(map(self._answer, jobs)))

    def _file(self, name: str | None) -> Path | None:
        return self._folder.path / name if name else None

    def _answer(self, job: Job) -> Steps[Analysis]:
        site = site_of(job.url.url)
        memory = self._sites.get(site, SiteMemory)
        try:
            if listing := _listing_in(job):
                is_unwanted = job.only_screen or (job.only_blogs and not listing.entries)
                return Analysis(Fate.LISTING) if is_unwanted else self._take_listing(job, site, memory, listing)
            steps = self._take_page(job, site, memory)
            if len(job.document.body) > self._room:
                return finish(steps)
            self._room -= len(job.document.body)
            return (yield from steps)
        except Refused as refusal:
            return Analysis(refusal.fate, refusal.detail)
        except Exception as error:
            # The memory may hold links or a dictionary that will now never be stored.
            memory.links.clear()
            self._packer.forget(site)
            return Analysis(Fate.UNREADABLE, f"reading it failed: {error!r:.200}")
        finally:
            job.document.body = b""  # which need not wait for the rest of the batch

    def _take_page(self, job: Job, site: str, memory: SiteMemory) -> Steps[Analysis]:
        yield
        reading = yield from reading_steps(job.document)
        reading.content.is_open = is_open(job.document.body)
        if (target := reading.refresh) and target != job.document.url:
            return Analysis(Fate.REDIRECTED, target, found=[candidates.redirected(target, job.url)])
        if job.only_screen:
            return self._screen(job, reading)
        yield
        try:
            judged = yield from self._judge.judging_steps(reading)
        except Refused as refusal:
            if refusal.fate not in STAND_INS or read_wishes(reading).nofollow:
                raise
            found = self._found(job, read_links(reading).links, LinkSource(job.url.url), is_novel=False)
            return Analysis(refusal.fate, refusal.detail, found=found, is_novel=False)
        if job.only_blogs and not judged.bears_on_a_blog:
            return Analysis(Fate.NO_RESEMBLANCE)
        yield
        row = _row_of(judged, site)
        analysis, links = self._find_links(job, site, memory, judged, row)
        if self._settings.drop_unlike and not (row.kind or row.promising):
            analysis.fate = Fate.NO_RESEMBLANCE
            return analysis
        yield
        analysis.page = self._pack(row, site, job.document, reading.content, links)
        analysis.page.vector = self._judge.packed_vector(judged)
        if job.url.depth == 0 or row.url == f"{origin_of(row.url)}/":
            analysis.revisit_after = self._revisit_after(reading.content)
        return analysis

    def _screen(self, job: Job, reading: Reading) -> Analysis:
        if not job.wants_version:
            refuse_walls(reading)
            return Analysis(Fate.STORED, echo=echo_of(reading))
        judged = finish(self._judge.judging_steps(reading))
        version = Version(job.document.fetched_at, judged.kind, reading.content, judged.wishes, marks_of(reading))
        version.is_cut = reading.content.is_open and not (judged.kind == "post" and goes_on_past_text(reading))
        return Analysis(Fate.STORED, version=version)

    def _find_links(
        self, job: Job, site: str, memory: SiteMemory, judged: JudgedPage, row: PageRow
    ) -> tuple[Analysis, list[Link]]:
        reading, wishes, content = judged.reading, judged.wishes, judged.reading.content
        memory.lang = content.lang or memory.lang
        links, bad = PageLinks([], 0) if wishes.nofollow else read_links(reading, self._link_memory(memory, job.url))
        _upgrade_to_https(links, row.url)
        is_post = row.kind == "post" and bool(row.published)
        is_novel = is_post or memory.novelty.is_shown_by(reading)
        source = LinkSource(row.url, "blog" if row.kind else "non-blog", row.kind, content.lang, content.text)
        found = self._found(job, links, source, is_novel)
        _mark_feeds(found, links, site)
        if self._settings.entries_only and row.kind and job.is_live:
            feeds.hasten_own(found, content.feed)
        if job.is_live and not wishes.nofollow and (row.kind == "post" or not (content.part and content.part.number)):
            found += [candidates.sequel(url, job.url) for url in reading.sequels]
        analysis = Analysis(Fate.STORED, found=found, bad_links=bad, is_novel=is_novel, echo=echo_of(reading))
        analysis.is_dead_end = not leads_on(reading)
        analysis.interfaces = interfaces_of(reading) if row.kind and not wishes.nofollow else []
        self._compare(job, content, analysis)
        return analysis, links

    def _take_listing(self, job: Job, site: str, memory: SiteMemory, listing: Listing) -> Analysis:
        if listing.batch:
            listing.links += feeds.outward_links(listing.entries, site)
        _upgrade_to_https(listing.links, job.url.url)
        is_novel = any(link.rel not in _LISTING_RELS for link in listing.links)
        found = self._found(job, listing.links, LinkSource(job.url.url, lang=memory.lang), is_novel)
        analysis = Analysis(Fate.LISTING, listing.kind, found=found, is_novel=is_novel, batch=listing.batch)
        is_taken = job.url.feed_of != site and _belongs_to(listing, job.url.feed_of)
        site = (is_taken and job.url.feed_of) or site
        if listing.kind == "feed" and (is_taken or not job.only_feed):
            _mark_feeds(found, listing.links, site)
        if job.url.depth == 0 and listing.kind != "sitemap":
            analysis.seeds = [link.url for link in listing.links if listing.kind == "opml" or link.rel == "home"]
        if listing.kind == "sitemap":
            if self._settings.entries_only:
                feeds.hasten_sitemaps(found, listing)
            own = pack_urls([link.url for link in listing.links if not link.rel and site_of(link.url) == site])
            analysis.sitemap = SitemapRow(url_id(job.url.url), name_id(site), job.document.fetched_at, own)
        if listing.entries or listing.comments:
            row, content = feeds.as_page(job.document, site, listing, memory.lang)
            content.feed = job.url.url if is_taken else None
            analysis.page = self._pack(row, site, job.document, content, listing.links)
            if not (self._settings.max_pages or self._settings.max_pages_per_site):  # which count no feeds
                feeds.hasten_older(found, listing)
            if (listing.entries and not listing.batch) or job.url.depth == 0:
                analysis.revisit_after = self._revisit_after(content)
                self._compare(job, content, analysis)
        return analysis

    def _compare(self, job: Job, content: Content, analysis: Analysis) -> None:
        if job.url.has_page and content.listed and (earlier := self._stored_pages.get(job.url.id)):
            analysis.changed_entries = changes.changed_entries(earlier.content.listed, content.listed)
            analysis.shows_gap = changes.shows_gap(earlier.content.listed, content.listed)

    def _link_memory(self, memory: SiteMemory, url: UrlRow) -> LinkMemory | None:
        if url.has_page:
            return None  # catching up needs all the links of a list
        # Under a depth limit, a link that was too deep from one page may be in reach from a shallower one.
        if self._settings.max_depth is not None and url.depth < memory.links_depth:
            memory.links.clear()
        memory.links_depth = url.depth
        return memory.links.get(origin_of(url.url), LinkMemory)

    def _found(self, job: Job, links: list[Link], source: LinkSource, is_novel: bool) -> list[UrlRow]:
        if not (links and job.is_live):
            return []
        outward = self._settings.scope == "web"
        worths = self._scorer.score(links, source, outward) if self._scorer else [0.0] * len(links)
        parent, stale = job.url, 0 if is_novel else job.url.stale + 1
        return [
            candidates.linked(link.url, parent, link_score(worth, parent.depth + 1, self._settings), stale)
            for link, worth in zip(links, worths, strict=True)
        ]

    def _pack(self, row: PageRow, site: str, document: Document, content: Content, links: list[Link]) -> PackedPage:
        site_row = SiteRow(row.site_id, site, content.site_title, content.feed, content.platform, row.fetched_at)
        linked_sites = [name_id(other) for other in {site_of(link.url) for link in links} if other != site]
        entries, packed_content = rows.entry_rows(row, site, content), pack_content(content)
        source, dictionary_id, dictionary = self._packer.pack(
            site, Source(document.body, document.headers, document.status, links)
        )
        return PackedPage(row, site_row, entries, packed_content, source, dictionary_id, dictionary, linked_sites)

    def _revisit_after(self, content: Content) -> float:
        return rows.revisit_after(content, date.today(), self._settings.follow_every)


def _listing_in(job: Job) -> Listing | None:
    """A feed, a sitemap or the like. None for a page, and `Refused` for all else."""
    document = decoded(job.document) if job.is_live else job.document
    listing = read_listing(document)
    if job.only_feed and not (listing and listing.kind == "feed"):
        raise Refused(Fate.OUT_OF_SCOPE, "it was named as a feed, and is none")
    if listing:
        return listing
    media_type = media_type_of(document)
    if media_type not in PAGE_TYPES and not _HTML_START.search(document.body, 0, 4096):
        raise Refused(Fate.NOT_HTML, f"its type is {media_type[:100] or 'not given'}")
    if not document.body.strip():  # as PHP answers after a fatal error
        raise Refused(Fate.UNAVAILABLE, "the page is empty")
    return None


def _row_of(judged: JudgedPage, site: str) -> PageRow:
    reading = judged.reading
    row = rows.page_row(reading.document, site, reading.content, judged.wishes, judged.verdict)
    if judged.judgement:
        rows.add_judgement(row, judged.judgement)
    if reading.canonical:
        rows.add_canonical(row, reading.content, site, reading.canonical)
    return row


def _mark_feeds(found: list[UrlRow], links: list[Link], site: str) -> None:
    for row, link in zip(found, links, strict=False):  # an import finds nothing
        if link.rel == "feed":
            row.feed_of = site


def _belongs_to(feed: Listing, site: str | None) -> bool:
    """Whether a feed returns a site's claim to it, by its home page or by most of its entries."""
    own = sum(site_of(entry.url) == site for entry in feed.entries if entry.url)
    return 2 * own > len(feed.entries) or bool(feed.home and site_of(feed.home) == site)


def _upgrade_to_https(links: list[Link], page_url: str) -> None:
    """A page served over https often links to its own host by http. Following both would fetch the site twice."""
    if page_url.startswith("https:"):
        plain = f"http://{host_of(page_url)}/"
        for link in links:
            if link.url.startswith(plain):
                link.url = f"https{link.url.removeprefix('http')}"
