"""One record for a page that is served under several URLs.

URLs, canonical links and fingerprints only nominate a pair, and only within a site; the text decides. Which of two
stands for both depends on the pages alone, never on which came first. The other stays stored.
"""

from collections.abc import Sequence

from msgspec import Struct

from blogtrawl.storage.packing import unpack_content
from blogtrawl.storage.records import Content
from blogtrawl.storage.rows import TELLING_LENGTH
from blogtrawl.storage.writing.database import AMONG, Database, listed

RELATED_OVERLAP = 0.8  # for pages whose URLs or canonical links say that they are one
UNRELATED_OVERLAP = 0.95
MOST_COMPARED = 20
COMPARED_CHARS = 20_000  # this runs on the event loop

_NOMINATED = f"""
    SELECT new.id AS one, old.id AS other FROM pages AS new JOIN pages AS old ON old.seq IN (
        SELECT seq FROM pages
        WHERE (fingerprint = new.fingerprint OR folded_id = new.folded_id
                OR folded_id = new.canonical_id OR canonical_id = new.folded_id)
            AND +site_id = new.site_id AND in_corpus AND seq != new.seq
        LIMIT {MOST_COMPARED}
    )
    WHERE new.id {AMONG} AND new.in_corpus
"""


class _Pair(Struct, array_like=True):
    one: int
    other: int


class _StoredPage(Struct):
    id: int
    url: str
    folded_id: int
    canonical_id: int | None
    fingerprint: int
    gone: bool
    noindex: bool
    is_post: bool  # by itself: its section's verdict depends on when it is asked
    content: Content


async def fold_duplicates(db: Database, page_ids: Sequence[int]) -> None:
    while pairs := await db.select(_Pair, _NOMINATED, listed(page_ids)):
        pages = await _load(db, {page_id for pair in pairs for page_id in (pair.one, pair.other)})
        kept_for: dict[int, _StoredPage] = {}
        for pair in pairs:
            one, other = _standing(pages[pair.one], kept_for), _standing(pages[pair.other], kept_for)
            if one is not other and _are_same(one, other):
                kept, copy = _in_order_of_merit(one, other)
                kept_for[copy.id] = kept
        await _fold(db, {copy: _standing(kept, kept_for) for copy, kept in kept_for.items()})
        if not kept_for or len(pairs) < MOST_COMPARED:  # otherwise the limit may have hidden a pair
            return


def _standing(page: _StoredPage, kept_for: dict[int, _StoredPage]) -> _StoredPage:
    while page.id in kept_for:
        page = kept_for[page.id]
    return page


async def _load(db: Database, page_ids: set[int]) -> dict[int, _StoredPage]:
    rows = await db.rows(
        f"""SELECT content, id, url, folded_id, canonical_id, fingerprint, gone, noindex,
            coalesce(own_blog > 0 AND own_index <= 0, kind IS 'post')
        FROM pages JOIN bodies USING (seq) WHERE id {AMONG}""",
        listed(page_ids),
    )
    return {row[1]: _StoredPage(*row[1:], unpack_content(row[0])) for row in rows}  # type: ignore[call-arg]


def _are_same(one: _StoredPage, other: _StoredPage) -> bool:
    first, second = one.content, other.content
    spelled_alike = one.folded_id == other.folded_id
    if min(len(first.text), len(second.text)) < TELLING_LENGTH:
        same_body = one.fingerprint == other.fingerprint  # a short page's fingerprint is that of its bytes
        return same_body or (spelled_alike and (first.title, first.text) == (second.title, second.text))
    related = spelled_alike or one.canonical_id == other.folded_id or other.canonical_id == one.folded_id
    if not related and first.published and second.published and first.published[:10] != second.published[:10]:
        return False
    least = RELATED_OVERLAP if related else UNRELATED_OVERLAP
    return first.text == second.text or _overlap(first.text, second.text) >= least


def _overlap(one: str, other: str) -> float:
    """The share of runs of three words that two texts have in common."""
    by_length = min(len(one), len(other)) / max(len(one), len(other))
    if by_length < RELATED_OVERLAP:
        return by_length
    first, second = word_runs(one), word_runs(other)
    return min(by_length, len(first & second) / len(first | second))


def _ends(text: str) -> str:
    half = COMPARED_CHARS // 2
    return text if len(text) <= COMPARED_CHARS else f"{text[:half]} {text[-half:]}"


def word_runs(text: str) -> set[tuple[str, ...]]:
    text = _ends(text)
    words = text.split()
    if len(words) * 20 < len(text):  # a script written without spaces
        words = list(text)
    return set(zip(words, words[1:], words[2:], strict=False))


def _in_order_of_merit(one: _StoredPage, other: _StoredPage) -> tuple[_StoredPage, _StoredPage]:
    # A front page that shows the latest post will change; the post's own address will not.
    shows_a_post = (one.is_post or other.is_post) and one.folded_id != other.folded_id

    def demerits(page: _StoredPage) -> tuple[object, ...]:
        is_front = not page.url.split("/", 3)[3]
        is_plain_http = page.url.startswith("http:")
        # WordPress's block themes can call a post's first page of comments canonical.
        points_away = page.canonical_id is not None or "/comment-page-" in page.url
        return (page.gone, page.noindex, shows_a_post and is_front, points_away, is_plain_http, len(page.url), page.url)

    return (one, other) if demerits(one) < demerits(other) else (other, one)


async def _fold(db: Database, kept_for: dict[int, _StoredPage]) -> None:
    if not kept_for:
        return
    query = f"SELECT id, duplicate_of FROM pages WHERE duplicate_of {AMONG}"
    kept_for |= {earlier: kept_for[copy] for earlier, copy in await db.rows(query, listed(kept_for))}
    folds = [(copy, kept.id, kept.url) for copy, kept in kept_for.items()]
    await db.insert("UPDATE pages SET duplicate_of = column2 FROM ({rows}) WHERE id = column1", folds)
    await db.insert(
        "UPDATE urls SET fate = 'duplicate', detail = column3 FROM ({rows}) WHERE id = column1 AND fate != 'waiting'",
        folds,
    )
