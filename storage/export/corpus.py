"""One or more crawl folders, read as one stream of records."""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from blogtrawl.storage.blocks import is_blocked
from blogtrawl.storage.export.batching import Spread
from blogtrawl.storage.export.blogs import read_blogs
from blogtrawl.storage.export.choosing.aliases import keep_aliases_of_posts, resolve_aliases
from blogtrawl.storage.export.choosing.listings import IsRefused, promote_listed, refuse_listed
from blogtrawl.storage.export.choosing.namesakes import Fold, part_namesakes
from blogtrawl.storage.export.choosing.selection import choose, withhold_withdrawn
from blogtrawl.storage.export.choosing.twins import fold_twins, withhold_twins
from blogtrawl.storage.export.choosing.withholding import RuleMaker, rule_over
from blogtrawl.storage.export.citations import Citations, Citing, Watch
from blogtrawl.storage.export.comments.gathering import choose_comments, count_missing, gather_comments, of_their_posts
from blogtrawl.storage.export.comments.pseudonyms import Pseudonyms
from blogtrawl.storage.export.comments.threads import Threads
from blogtrawl.storage.export.copies import marking
from blogtrawl.storage.export.copies.sketches import sketch
from blogtrawl.storage.export.coverage import Addresses, PostShape, coverage_of, measure_coverage
from blogtrawl.storage.export.filters import Filters, check_fit
from blogtrawl.storage.export.masking import mask_link, mask_text
from blogtrawl.storage.export.parts import join_texts
from blogtrawl.storage.export.presenting import Presented, Presenter, Writer
from blogtrawl.storage.export.records import (
    TIME_FORMAT,
    BlogRecord,
    CitationRecord,
    CommentRecord,
    Coverage,
    EntryRecord,
    Heuristic,
    PageRecord,
    Unit,
    page_record,
)
from blogtrawl.storage.export.secrets import SecretFinder, read_secrets, withhold_private_pages
from blogtrawl.storage.export.snapshot import FOLDER_SHIFT, Snapshot
from blogtrawl.storage.export.summary import group_opt_outs
from blogtrawl.storage.export.templates import Teaching, TemplateMaker, apply_templates, content_of
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id, public_id, url_id
from blogtrawl.storage.packing import Dictionary, Source, unpack_content
from blogtrawl.storage.records import Block, Content, Entry, Judgement, UserLabel, Verdict, Wishes

_PAGES = """
    SELECT pages.*, content, dictionary_id, source, (SELECT original FROM copies WHERE id = folded_id) AS original
    FROM chosen CROSS JOIN pages USING (key) CROSS JOIN bodies USING (key)
    WHERE dropped IS NULL ORDER BY chosen.key
"""

# One row for a page and all the entries taken from it. SQLite spells ids and times several times faster than Python.
_PUBLIC_ID = "printf('%016x', {})"
_ENTRIES = f"""
    SELECT content, group_concat({_PUBLIC_ID.format("chosen.id")}) AS entry_ids, group_concat(position) AS positions,
           {_PUBLIC_ID.format("pages.id")} AS page_id, url, site,
           strftime('{TIME_FORMAT}', CAST(fetched_at AS INTEGER), 'unixepoch'), kind, score, label_source, model,
           heuristic_label, heuristic_kind, heuristic_rule, promising, lang, author_type, spam,
           noindex, noai, tdm_reserved, content_signal, licence, way,
           group_concat((SELECT count(*) FROM comments WHERE entry_id = chosen.id)) AS comments,
           group_concat(coalesce((SELECT original FROM copies WHERE id = chosen.id), '')) AS originals
    FROM chosen CROSS JOIN pages USING (key) CROSS JOIN bodies USING (key)
    WHERE dropped IS NULL AND {{wanted}} GROUP BY chosen.key ORDER BY chosen.key
"""
_COMMENTED_ON = "EXISTS (SELECT 1 FROM comments WHERE entry_id = chosen.id AND comments.dropped IS NULL)"

_SEEN_IN = {"api": "api", "feed": "feed", "feed-page": "feed"}

_TIMELINE = """
    SELECT covered.id, key, position, covered.published, dropped, pages.id, url
    FROM covered CROSS JOIN pages USING (key)
    WHERE covered.site_id = ? AND coalesce(dropped, 'teaser') IN ('teaser', 'empty')
    ORDER BY covered.published DESC, key, position
"""


class TimelineEntry(NamedTuple):
    """Where an entry stands. Position 0 is its own page."""

    id: int
    key: int
    position: int
    published: str | None
    left_out: Literal["teaser", "empty"] | None
    page_id: int
    page_url: str


class EntryReading(NamedTuple):
    url: str
    fields: Presented
    body: list[Block]
    template: list[Block]  # what the page alone took for its body, and the blog's template took off
    around: list[Block]  # what stands near the body, and never counted as part of it


class Corpus:
    """The records of one unit that pass the filters, as they were when this was made. Close it after use.

    Links are chosen by their page and citations by their entry, so `size` and `left_out` count those. With `sites`,
    only what bears on the sites of these ids is read, and only `blogs` (less their links), `coverage`, `timeline`,
    `entry_at` and `heirs` are meaningful. With `heirs`, those entries inherit an opt-out, and no copies are sought.
    """

    def __init__(
        self,
        folders: Sequence[Folder],
        unit: Unit,
        filters: Filters,
        fold: Fold,
        secrets_in: SecretFinder,
        make_rule: RuleMaker,
        learn_template: TemplateMaker,
        writer: Writer,
        post_shape: PostShape,
        is_refused: IsRefused | None,
        spread: Spread,
        with_sources: bool = False,
        with_coverage: bool = False,
        in_splits: bool = False,
        sites: Collection[int] = (),
        heirs: Collection[int] | None = None,
    ) -> None:
        check_fit(filters, unit)
        self.folders = folders
        self.unit = unit
        self.filters = filters
        if unit == "comments":  # they come with their posts
            unit, filters = "entries", of_their_posts(filters)
        with_blogrolls = unit in ("blogs", "citations") and not sites
        if unit == "citations":
            unit = "entries"
        removals = [folder.queued_removals() for folder in folders]  # first, since the writer may apply them meanwhile
        with rule_over(folders, make_rule) as rule:
            snapshot = Snapshot(folders, unit, filters, rule, with_sources, with_blogrolls, sites)
        self._database = snapshot.database
        self._secrets = read_secrets(folders, secrets_in)
        self._presenter = Presenter(writer, filters.mask, self._secrets)
        self.settings = self._secrets.redact(snapshot.settings)
        if any(removals):
            _drop_removed(self._database, removals)
        resolve_aliases(self._database, fold)
        if filters.include_listed:
            promote_listed(self._database, filters)
        if unit not in ("pages", "links"):
            if is_refused:
                refuse_listed(self._database, is_refused)
            withhold_withdrawn(self._database)
        if self._secrets and not filters.include_private:
            withhold_private_pages(self._database, self._secrets)
        if heirs is not None:
            self._database.execute("CREATE TABLE untaught (key INTEGER PRIMARY KEY, content)")
            self._database.execute("INSERT INTO untaught SELECT key, content FROM bodies")
        are_texts = self.unit in ("pages", "entries")
        seeks_copies = heirs is None and marking.may_matter(self._database, are_texts or filters.dedupe or in_splits)
        if filters.site and self.unit != "citations":  # only its template tells which of a cited blog's posts are twins
            marking.pass_over_other_sites(self._database, seeks_copies, spread)
        with_blocks = bool(writer.marked_up or filters.mask or not are_texts)
        apply_templates(self._database, Teaching(learn_template, with_blocks, sketch if seeks_copies else None), spread)
        join_texts(self._database, FOLDER_SHIFT, as_entries=unit not in ("pages", "links"))
        part_namesakes(self._database, fold)
        keep_aliases_of_posts(self._database)
        if unit in ("pages", "links"):
            withhold_twins(self._database)
        else:
            fold_twins(self._database)
        if seeks_copies:
            marking.mark_copies(self._database, unit in ("pages", "links"), spread)
        elif heirs:
            marking.withhold_heirs(self._database, heirs)
        self._dictionary = lru_cache(maxsize=64)(self._load_dictionary)
        self.size, by_reason = choose(self._database, unit, filters, with_sources, in_splits)
        if unit == "entries":
            is_private = self._secrets.is_private if self._secrets and not filters.include_private else None
            gather_comments(self._database, fold, is_private)
        if self.unit == "comments":
            self.size, by_reason = choose_comments(self._database, self.filters)
        self.missing_comments = count_missing(self._database) if self.unit == "comments" else 0
        self.left_out, self.opt_outs = group_opt_outs(by_reason)
        if with_coverage or unit == "blogs":
            measure_coverage(self._database, folders, Addresses(fold, post_shape))

    def close(self) -> None:
        self._database.close()

    def pages(self) -> Iterator[PageRecord]:
        return map(self._page, self._page_rows())

    def pages_with_sources(self) -> Iterator[tuple[PageRecord, Source]]:
        """Masking reaches the record and the links, never the response."""
        for row in self._page_rows():
            source = self._source(row["key"], row["dictionary_id"], row["source"])
            if self.filters.mask:
                source.links = [mask_link(link) for link in source.links]
            yield self._page(row), self._secrets.redact(source)

    def entries(self) -> Iterator[EntryRecord]:
        return self._entries("TRUE")

    def comments(self) -> Iterator[CommentRecord]:
        return (record for record, _ in self.comments_with_blocks())

    def comments_with_blocks(self) -> Iterator[tuple[CommentRecord, list[Block]]]:
        """Of the chosen entries. The blocks are those of the record's text, and hold its links with their anchors."""
        pseudonyms = Pseudonyms(self.folders[0])
        threads = Threads(self._database, self._presenter, pseudonyms, self.filters.real_names, self.filters.mask)
        for entry in self._entries(_COMMENTED_ON):
            yield from map(self._secrets.redact, threads.of(entry))

    def citations(self, citing: Citing, watch: Watch) -> Iterator[CitationRecord]:
        citations = Citations(self._database, citing, self._secrets, self.filters.mask)
        yield from citations.of_entries(watch)
        yield from citations.of_blogrolls(self._source)
        yield from citations.of_comments(self.comments_with_blocks(), self.filters.real_names)

    def blogs(self, citing: Citing | None = None) -> Iterator[BlogRecord]:
        """Without `citing`, their `links_to` stay empty."""
        if citing:
            citations = Citations(self._database, citing, self._secrets, self.filters.mask)
            citations.fill_cited_blogs(citations.of_blogrolls(self._source))
        for blog in read_blogs(self._database):
            if blog.title and self.filters.mask:
                blog.title = mask_text(blog.title)
            if blog.feed and self._secrets.is_private(blog.feed):
                blog.feed = None
            yield self._secrets.redact(blog)

    def coverage(self, site: str | None = None) -> Coverage:
        """Of one blog or of all. It needs the unit of blogs, or that of entries and `with_coverage`."""
        return coverage_of(self._database, site)

    def heirs(self, site: str) -> dict[int, str]:
        """The site's entries that inherit an opt-out, each with the site that has opted out."""
        return marking.heirs_of(self._database, site)

    def timeline(self, site: str) -> list[TimelineEntry]:
        """What an export of entries holds of a blog, with its teasers and its empty posts. The newest comes first."""
        return [TimelineEntry(*row) for row in self._database.execute(_TIMELINE, (name_id(site),))]

    def entry_at(self, sighting: TimelineEntry) -> EntryReading:
        (packed,) = self._database.execute("SELECT content FROM untaught WHERE key = ?", (sighting.key,)).fetchone()
        alone, entry = (
            content.listed[sighting.position - 1] if sighting.position else content
            for content in (unpack_content(packed), content_of(self._database, sighting.key))
        )
        body = [block for block in entry.blocks if block.is_body]
        kept = {(block.path, block.text) for block in body}
        others = [block for block in alone.blocks if (block.path, block.text) not in kept]
        url = (isinstance(entry, Entry) and entry.url) or sighting.page_url
        template, around = ([block for block in others if block.is_body == was] for was in (True, False))
        redact = self._secrets.redact
        fields = Presented._make(map(redact, self._presenter.show(entry)))
        return EntryReading(redact(url), fields, redact(body), redact(template), redact(around))

    def _entries(self, wanted: str) -> Iterator[EntryRecord]:
        for row in self._database.execute(_ENTRIES.format(wanted=wanted)):
            yield from map(self._secrets.redact, _entries_of(row, unpack_content(row[0]), self._presenter))

    def _page_rows(self) -> sqlite3.Cursor:
        cursor = self._database.cursor()
        cursor.row_factory = sqlite3.Row
        return cursor.execute(_PAGES)

    def _page(self, row: sqlite3.Row) -> PageRecord:
        content = unpack_content(row["content"])
        label, kind, author_type = row["label"], row["kind"], row["author_type"]
        verdict = Verdict(row["heuristic_label"], row["heuristic_kind"], row["heuristic_rule"], bool(row["promising"]))
        judgement = Judgement(label, kind, row["score"], row["model"], author_type, row["spam"])
        wishes = Wishes(
            noindex=bool(row["noindex"]),
            noai=bool(row["noai"]),
            tdm_reserved=bool(row["tdm_reserved"]),
            content_signal=row["content_signal"],
            licence=row["licence"],
        )
        record = page_record(
            row["url"],
            row["site"],
            row["fetched_at"],
            content,
            verdict,
            judgement if row["model"] is not None else None,
            wishes,
            self._presenter,
            UserLabel(row["url"], label, kind, author_type) if row["label_source"] == "user" else None,
            row["original"],
        )
        return self._secrets.redact(record)

    def _source(self, key: int, dictionary_id: int, packed: bytes) -> Source:
        return self._dictionary(key >> FOLDER_SHIFT, dictionary_id).unpack(packed)

    def _load_dictionary(self, folder: int, dictionary_id: int) -> Dictionary:
        query = "SELECT body FROM dictionaries WHERE folder = ? AND id = ?"
        return Dictionary(self._database.execute(query, (folder, dictionary_id)).fetchone()[0])


def _drop_removed(database: sqlite3.Connection, removals: list[set[str]]) -> None:
    """A removal counts from the moment that it is queued. `removals` has each folder's."""
    database.create_function("is_removed", 2, lambda key, site: is_blocked(site, removals[key >> FOLDER_SHIFT]))
    database.execute("DELETE FROM pages WHERE is_removed(key, site)")


def _entries_of(row: tuple[Any, ...], content: Content, presenter: Presenter) -> Iterator[EntryRecord]:
    _, entry_ids, positions, page_id, page_url, site, fetched_at, kind, score, label_source, model = row[:11]
    heuristic = Heuristic(row[11], row[12], row[13], bool(row[14]))
    lang, author_type, spam, noindex, noai, tdm_reserved, content_signal, licence, way, comments, originals = row[15:]
    seen_in = kind
    if kind is None:  # a feed, or a list's earlier state, which is stored under another id than its URL's
        page_id = public_id(url_id(page_url))
        seen_in = _SEEN_IN.get(way, "index")
    columns = entry_ids.split(","), map(int, positions.split(",")), map(int, comments.split(",")), originals.split(",")
    for entry_id, position, held, original in zip(*columns, strict=True):
        listed = content.listed[position - 1] if position else None
        entry = listed or content
        shown = presenter.show(entry)
        yield EntryRecord(
            id=entry_id,
            url=(listed and listed.url) or page_url,
            site=site,
            fetched_at=fetched_at,
            label="blog",
            kind=kind,
            score=score,
            label_source=label_source,
            model=model,
            heuristic=heuristic,
            title=shown.title,
            text=shown.text,
            words=shown.words,
            lang=(listed and listed.lang) or lang,
            published=entry.published,
            tags=shown.tags,
            author=shown.author,
            authors=shown.authors,
            author_type=author_type,
            spam=spam,
            noindex=bool(noindex),
            noai=bool(noai),
            tdm_reserved=bool(tdm_reserved),
            content_signal=content_signal,
            licence=licence,
            complete=entry.complete,
            seen_in=seen_in,
            page_id=page_id,
            page_url=page_url,
            comments=held,
            comments_claimed=entry.comments_claimed,
            duplicate_of=public_id(int(original)) if original else None,
        )
