"""The blog and non-blog stores: adding pages, and changing their labels."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from msgspec.structs import astuple

from blogtrawl.storage.ids import name_id, url_id
from blogtrawl.storage.packing import unpack_content
from blogtrawl.storage.records import Kind, UserLabel, Wishes
from blogtrawl.storage.rows import EntryRow, PackedPage, PageRow
from blogtrawl.storage.writing.database import AMONG, Database, listed
from blogtrawl.storage.writing.duplicates import fold_duplicates
from blogtrawl.storage.writing.parts import join_parts, posts_with_parts

_MARKS = ("noindex", "noai", "tdm_reserved", "content_signal", "content_usage", "licence")
_SITE_UPDATE = """UPDATE SET
    title = coalesce(title, excluded.title),
    feed = coalesce(feed, excluded.feed),
    platform = coalesce(platform, excluded.platform),
    last_fetched_at = excluded.last_fetched_at
"""


class PageState(NamedTuple):
    """One of a page's, as far as choosing between two needs it."""

    id: int
    time: float
    kind: Kind | None
    content: bytes
    wishes: Wishes


Replaces = Callable[[PageState, PageState], bool]  # whether the first, which arrives, takes the place of the second


def is_no_older(new: PageState, old: PageState) -> bool:
    return new.time >= old.time


async def add_pages(db: Database, pages: Sequence[PackedPage], replaces: Replaces = is_no_older) -> dict[int, str]:
    """Store the pages. Returns those that proved to be duplicates, each with the URL that stands for it."""
    if not pages:
        return {}
    dictionaries = [(page.dictionary_id, page.site.id, page.new_dictionary) for page in pages if page.new_dictionary]
    await db.insert("INSERT OR IGNORE INTO dictionaries {rows}", dictionaries)
    await db.put("sites", [page.site for page in pages], _SITE_UPDATE)
    links = [(page.site.id, target) for page in pages for target in page.linked_sites]
    await db.insert("INSERT OR IGNORE INTO site_links {rows}", links)

    arriving: dict[int, PackedPage] = {}
    for page in pages:
        if page.row.id not in arriving or replaces(_state_of(page), _state_of(arriving[page.row.id])):
            arriving[page.row.id] = page
    earlier_posts = await posts_with_parts(db, list(arriving))
    released = await _make_way(db, arriving, replaces)
    await _insert(db, list(arriving.values()))
    await _apply_user_labels(db, list(arriving))
    await fold_duplicates(db, [*arriving, *released])
    await join_parts(db, [*arriving, *released], earlier_posts)
    duplicates = await db.rows(
        f"""SELECT copy.id, kept.url FROM pages AS copy JOIN pages AS kept ON kept.id = copy.duplicate_of
        WHERE copy.id {AMONG}""",
        listed(page.row.id for page in pages),
    )
    return dict(duplicates)


async def _insert(db: Database, pages: list[PackedPage]) -> None:
    last = await db.value("SELECT seq FROM sqlite_sequence WHERE name = 'pages'") or 0
    numbered = list(enumerate(pages, last + 1))
    await db.insert(
        f"INSERT INTO pages (seq, {', '.join(PageRow.__struct_fields__)}) {{rows}}",
        [(seq, *astuple(page.row)) for seq, page in numbered],
    )
    await db.insert(
        "INSERT INTO bodies (seq, content, dictionary_id, source, vector) {rows}",
        [(seq, page.content, page.dictionary_id, page.source, page.vector) for seq, page in numbered],
    )
    await add_entries(db, [(seq, entry) for seq, page in numbered for entry in page.entries])


async def add_entries(db: Database, entries: Sequence[tuple[int, EntryRow]]) -> None:
    """Each after its page's seq."""
    await db.insert("INSERT INTO entries {rows}", [(seq, *astuple(entry)) for seq, entry in entries])


def _wishes(marks: Iterable[Any]) -> Wishes:
    return Wishes(**dict(zip(_MARKS, marks, strict=True)))


def _state_of(page: PackedPage) -> PageState:
    return PageState(
        page.row.id,
        page.row.fetched_at,
        page.row.kind,
        page.content,
        _wishes(getattr(page.row, mark) for mark in _MARKS),
    )


async def _make_way(db: Database, arriving: dict[int, PackedPage], replaces: Replaces) -> list[int]:
    """Clear earlier states of pages that arrive again, and drop from `arriving` those that have not changed.

    Returns the pages that had been folded into a cleared one, and must be judged anew.
    """
    earlier = await db.rows(
        f"""SELECT id, seq, is_feed OR kind IS 'index', fetched_at, coalesce(checked_at, fetched_at), gone,
            iif(model_label IS NULL, heuristic_kind, iif(model_label = 'blog', model_kind, NULL)),
            content, {", ".join(_MARKS)}
        FROM pages JOIN bodies USING (seq) WHERE id {AMONG}""",
        listed(arriving),
    )
    cleared = []
    for page_id, seq, lists_entries, fetched_at, checked_at, gone, kind, content, *marks in earlier:
        page = arriving[page_id]
        is_older = page.row.fetched_at < checked_at
        sightings = (PageState(page_id, at, kind, content, _wishes(marks)) for at in {fetched_at, checked_at})
        if (is_older and gone) or not all(replaces(_state_of(page), each) for each in sightings):
            del arriving[page_id]
            continue
        has_same_marks = marks == [getattr(page.row, mark) for mark in _MARKS]
        if has_same_marks and unpack_content(content) == unpack_content(page.content):
            await db.run("UPDATE pages SET checked_at = ? WHERE seq = ?", page.row.fetched_at, seq)
            del arriving[page_id]
            continue
        if lists_entries and not is_older and await _lists_more(db, seq, page):
            # Entries that have scrolled off may be seen nowhere else, so the earlier state stays on for them.
            await db.run("UPDATE pages SET id = ?, is_feed = 1 WHERE seq = ?", name_id(f"{page.row.url} {seq}"), seq)
        else:
            await db.run("DELETE FROM pages WHERE seq = ?", seq)
        cleared.append(page_id)
    return await release_copies(db, cleared)


async def stored_among(db: Database, page_ids: Iterable[int]) -> list[int]:
    return await db.column(f"SELECT id FROM pages WHERE id {AMONG}", listed(page_ids))


async def drop_pages(db: Database, page_ids: Sequence[int]) -> None:
    earlier_posts = await posts_with_parts(db, page_ids)
    await db.run(f"DELETE FROM pages WHERE id {AMONG}", listed(page_ids))
    await fold_duplicates(db, released := await release_copies(db, page_ids))
    await join_parts(db, released, earlier_posts)


async def release_copies(db: Database, page_ids: Sequence[int]) -> list[int]:
    """Of pages that no longer stand for them."""
    if not page_ids:
        return []
    released = await db.column(f"SELECT id FROM pages WHERE duplicate_of {AMONG}", listed(page_ids))
    await db.run(f"UPDATE pages SET duplicate_of = NULL WHERE id {AMONG}", listed(released))
    await db.run(
        f"UPDATE urls SET fate = 'stored', detail = NULL WHERE id {AMONG} AND fate = 'duplicate'", listed(released)
    )
    return released


async def _lists_more(db: Database, seq: int, page: PackedPage) -> bool:
    """Whether the stored page lists an entry that neither its new state nor a page of its own holds."""
    return bool(
        await db.value(
            f"""SELECT 1 FROM entries WHERE seq = ? AND position > 0 AND id NOT {AMONG}
            AND NOT EXISTS (SELECT 1 FROM pages WHERE folded_id = entries.id)""",
            seq,
            listed(entry.id for entry in page.entries),
        )
    )


async def set_user_labels(db: Database, labels: Sequence[UserLabel]) -> None:
    latest = {url_id(given.url): given for given in labels}
    await db.run(f"DELETE FROM user_labels WHERE id {AMONG}", listed(latest))
    rows = [(page_id, given.label, given.kind, given.author_type) for page_id, given in latest.items() if given.label]
    await db.insert("INSERT INTO user_labels {rows}", rows)
    await _apply_user_labels(db, list(latest))


async def _apply_user_labels(db: Database, page_ids: list[int]) -> None:
    await db.run(
        f"""UPDATE pages SET (user_label, user_kind, user_author_type) =
            (SELECT label, kind, author_type FROM user_labels WHERE id = pages.id)
        WHERE id {AMONG}
            AND (user_label NOT NULL OR EXISTS (SELECT 1 FROM user_labels WHERE id = pages.id))""",
        listed(page_ids),
    )
