"""Rules on the pages of a folder of the first format, from its robots.txt files and its stored responses."""

from contextlib import closing
from itertools import islice

from blogtrawl.crawler.stores.opt_outs import PAGES_AT_ONCE, review
from blogtrawl.models.formats.robots import ROBOTS_PATH
from blogtrawl.models.reading.page import read_page
from blogtrawl.models.screening.opt_outs import is_front_page
from blogtrawl.models.screening.site_files import read_site_file
from blogtrawl.models.screening.wishes import read_marks
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.stored import PageReader, StoredPage
from blogtrawl.storage.records import Document, Refused, Wishes
from blogtrawl.storage.writing import opt_outs as store
from blogtrawl.storage.writing.database import Database

FILES_AT_ONCE = 200


async def rule_on_stored_pages(folder: Folder, db: Database) -> None:
    with_robots = await _take_cached_robots(db)
    page_ids = []
    with closing(folder.read()) as stored:
        pages = PageReader(stored).scan()
        while marks := [_marks_of(page, with_robots) for page in islice(pages, PAGES_AT_ONCE)]:
            await store.save_marks(db, marks)
            page_ids += [page_id for page_id, _, _ in marks]
    await review(db, page_ids)


async def _take_cached_robots(db: Database) -> set[str]:
    """Returns the origins whose file says anything."""
    origins: set[str] = set()
    last = ""
    while rows := await store.cached_robots(db, last, FILES_AT_ONCE):
        answers = [Document(row.origin + ROBOTS_PATH, row.body.encode(), [], row.fetched_at) for row in rows]
        files = [file for file in map(read_site_file, answers) if file]
        await store.save_files(db, files)
        origins.update(file.url.removesuffix(ROBOTS_PATH) for file in files if file.body)
        last = rows[-1].origin
    return origins


def _marks_of(page: StoredPage, with_robots: set[str]) -> tuple[int, bool, Wishes]:
    """The first format read no feed's headers and no Content-Usage, and gave robots.txt's signals as a page's own."""
    row, url = page.row, page.row["url"]
    marks = read_marks(page.document, {})
    if row["heuristic_rule"] == "feed":
        is_front = False
    else:
        is_front = is_front_page(url, "index" in (row["kind"], row["heuristic_kind"]))
        marks.noindex, marks.noai, marks.tdm_reserved = row["noindex"], row["noai"], row["tdm_reserved"]
    if row["content_signal"] and not marks.content_signal:
        # An empty robots.txt may have been a refusal, which withdraws nothing.
        is_in_robots = "/".join(url.split("/", 3)[:3]) in with_robots
        marks.content_signal = _signal_in_meta(page.document) if is_in_robots else row["content_signal"]
    return row["id"], is_front, marks


def _signal_in_meta(document: Document) -> str | None:
    if b"content-signal" not in document.body.lower():
        return None
    try:
        return read_marks(document, read_page(document).meta).content_signal
    except Refused:
        return None
