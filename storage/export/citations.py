"""The links by which a snapshot's entries, blogrolls and comments cite other sites."""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import NamedTuple

from blogtrawl.storage.export.choosing.namesakes import Fold
from blogtrawl.storage.export.comments.gathering import unpack_comment
from blogtrawl.storage.export.masking import is_contact, mask_text
from blogtrawl.storage.export.records import CitationPlace, CitationRecord, CommentRecord
from blogtrawl.storage.export.secrets import Secrets
from blogtrawl.storage.export.templates import content_of
from blogtrawl.storage.ids import name_id, public_id, stored_id, url_id
from blogtrawl.storage.packing import Source
from blogtrawl.storage.records import Block, Document, Entry, Inline, Link

LEAST_REPEATS = 4  # entries of a blog. A link that so many have in the very same line is part of a template.
_TELLING = 200  # characters of that line

Watch = Callable[[Iterable[None]], Iterable[None]]  # passes on one item for each entry, and so can tell the progress

is_list_page = re.compile(
    r"https?://[^/]+/(?:(?!tags?/|tagged/|[ck]ategor|topics?/|type/)[^/\d]+/)?"
    r"(?:links?|blog-?roll|blogs-i-(?:read|follow|like)|friends?|flink|liens|enlaces|linki|freunde|%E5%8F%8B%E9%93%BE)"
    r"(?:/|/index\.html|\.\w+)?",
    re.IGNORECASE,
).fullmatch

# `dropped` would not do: for a site that a filter leaves out, it names only that filter.
_KNOWN = """
    CREATE TABLE known_entries (id INTEGER PRIMARY KEY, site);
    INSERT OR IGNORE INTO known_entries
    SELECT sighted.id, site FROM sighted CROSS JOIN pages USING (key) LEFT JOIN listed USING (key, position)
    WHERE pages.label = 'blog' AND pages.withheld IS NOT 'private' AND listed.withheld IS NOT 'not_blog';

    CREATE TABLE known_blogs (site_id INTEGER PRIMARY KEY);
    INSERT OR IGNORE INTO known_blogs SELECT site_id FROM pages WHERE label = 'blog' AND withheld IS NOT 'private';
"""
_KNOWN_ENTRY = """
    SELECT id, site FROM known_entries WHERE id IN (:view, :post, (SELECT target FROM aliases WHERE id = :post))
    ORDER BY id = :view DESC, id = :post DESC LIMIT 1
"""
_LINKED = "CREATE TABLE linked (site, url, published, entry_id, target_url, anchor, print INT, is_chosen)"
# Entries that are left out count too, so that no filter changes what is taken for a template's.
_ENTRIES = """
    SELECT key, position, sighted.id, url, site, dropped IS NULL FROM sighted CROSS JOIN pages USING (key)
    WHERE pages.label = 'blog' AND +key IN (SELECT key FROM bodies)
      AND +pages.site_id IN (SELECT site_id FROM sighted WHERE dropped IS NULL)
    ORDER BY key, position
"""
_OF_AUTHORS = f"""
    SELECT site, url, published, entry_id, target_url, anchor FROM linked
    WHERE is_chosen AND print NOT IN (SELECT print FROM linked GROUP BY print HAVING count(*) >= {LEAST_REPEATS})
    ORDER BY rowid
"""
# Of several folders' views of a page, the latest counts.
_BLOGROLL_PAGES = """
    SELECT site, url, key, dictionary_id, source, max(fetched_at) FROM bodies CROSS JOIN pages USING (key)
    WHERE source NOT NULL AND withheld IS NULL AND site_id IN (SELECT site_id FROM chosen WHERE dropped IS NULL)
    GROUP BY site, url ORDER BY site, kind IS 'post', length(url), url
"""


class Citing(NamedTuple):
    """Functions of `models`, which storage may not import."""

    in_text: Callable[[Sequence[Block], str], list[Link]]
    in_blogroll: Callable[[Document, bool], list[Link]]
    site_of: Callable[[str], str]
    platform_of: Callable[[str], str | None]
    fold: Fold


class _Origin(NamedTuple):
    place: CitationPlace
    site: str
    url: str
    published: str | None = None
    entry_id: str | None = None
    comment_id: str | None = None


class Citations:
    def __init__(self, database: sqlite3.Connection, citing: Citing, secrets: Secrets, mask: bool) -> None:
        self._database, self._citing, self._secrets, self._mask = database, citing, secrets, mask
        database.executescript(_KNOWN)

    def of_entries(self, watch: Watch = iter) -> Iterator[CitationRecord]:
        self._database.execute(_LINKED)
        for _ in watch(self._note_links()):
            pass
        for site, url, published, entry_id, *link in self._database.execute(_OF_AUTHORS):
            yield from self._records(_Origin("entry", site, url, published, entry_id), [Link(*link)])

    def _note_links(self) -> Iterator[None]:
        """Fills `linked`, and pauses after each chosen entry."""
        self._database.execute("BEGIN")
        for key, of_page in groupby(self._database.execute(_ENTRIES), lambda row: row[0]):
            content = content_of(self._database, key)
            for _, position, entry_id, page_url, site, is_chosen in of_page:
                entry = content.listed[position - 1] if position else content
                url = (isinstance(entry, Entry) and entry.url) or page_url
                origin = site, url, entry.published, public_id(entry_id)
                rows = [
                    (*origin, link.url, link.anchor, name_id(f"{site} {link.url} {link.item[:_TELLING]}"), is_chosen)
                    for link in self._citing.in_text(self._secrets.redact(entry.blocks), url)
                ]
                self._database.executemany("INSERT INTO linked VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
                if is_chosen:
                    yield
        self._database.execute("COMMIT")

    def of_blogrolls(self, unpack: Callable[[int, int, bytes], Source]) -> Iterator[CitationRecord]:
        """Of the blogs that anything was chosen from. A blog's roll names each site once."""
        for site, pages in groupby(self._database.execute(_BLOGROLL_PAGES), lambda row: row[0]):
            found: dict[str, CitationRecord] = {}
            for _, url, *stored, _ in pages:
                source = self._secrets.redact(unpack(*stored))
                links = self._citing.in_blogroll(Document(url, source.body, source.headers), bool(is_list_page(url)))
                for record in self._records(_Origin("blogroll", site, url), links):
                    found.setdefault(record.target, record)
            yield from found.values()

    def of_comments(
        self, comments: Iterable[tuple[CommentRecord, list[Block]]], real_names: bool
    ) -> Iterator[CitationRecord]:
        """A link to any page of a commenter's own site would undo the pseudonym."""
        for entry_id, thread in groupby(comments, lambda pair: pair[0].entry_id):
            homes = set() if real_names else self._commenters_sites(entry_id)
            for comment, blocks in thread:
                if comment.kind == "pingback":  # it is the other site that cites
                    continue
                origin = _Origin("comment", comment.site, comment.entry_url, comment.published, entry_id, comment.id)
                links = self._citing.in_text(blocks, comment.entry_url)
                yield from self._records(
                    origin, [each for each in links if self._citing.site_of(each.url) not in homes]
                )
                if comment.author_url:
                    name = comment.author or ""
                    signature = Block(name, inlines=[Inline("link", 0, len(name), comment.author_url)])
                    links = self._citing.in_text([signature], comment.entry_url)
                    yield from self._records(origin._replace(place="commenter"), links)

    def fill_cited_blogs(self, blogrolls: Iterable[CitationRecord]) -> None:
        """The table `cited_blogs`, for the blogs' `links_to`."""
        in_entries = (each for each in self.of_entries() if each.target_kind != "other")
        pairs = ((each.source, each.target) for each in chain(in_entries, blogrolls))
        self._database.executemany("INSERT OR IGNORE INTO cited_blogs VALUES (?, ?)", pairs)

    def _commenters_sites(self, entry_id: str) -> set[str]:
        rows = self._database.execute("SELECT comment FROM comments WHERE entry_id = ?", (stored_id(entry_id),))
        thread = (unpack_comment(packed) for (packed,) in rows)
        return {self._citing.site_of(each.author_url) for each in thread if each.author_url and not each.is_pingback}

    def _records(self, origin: _Origin, links: Iterable[Link]) -> list[CitationRecord]:
        records = (self._record(origin, link) for link in links if not (self._mask and is_contact(link.url)))
        return [self._secrets.redact(record) for record in records if record.target != origin.site]

    def _record(self, origin: _Origin, link: Link) -> CitationRecord:
        """A link that redirects to a known entry cites that entry's site."""
        citing, execute = self._citing, self._database.execute
        ids = {"view": url_id(citing.fold(link.url, True)), "post": url_id(citing.fold(link.url))}
        entry_id, target = execute(_KNOWN_ENTRY, ids).fetchone() or (None, citing.site_of(link.url))
        is_held = execute("SELECT 1 FROM known_blogs WHERE site_id = ?", (name_id(target),)).fetchone()
        return CitationRecord(
            id=public_id(name_id(f"{origin.place} {origin.comment_id or origin.entry_id or origin.site} {link.url}")),
            source=origin.site,
            target=target,
            place=origin.place,
            published=origin.published,
            source_url=origin.url,
            target_url=link.url,
            anchor=mask_text(link.anchor) if self._mask else link.anchor,
            target_kind="entry" if entry_id else "blog" if is_held or citing.platform_of(link.url) else "other",
            entry_id=origin.entry_id,
            comment_id=origin.comment_id,
            target_entry_id=entry_id and public_id(entry_id),
        )
