"""What is known of authors' wishes, for the rule to judge, and its rulings."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import astuple

from blogtrawl.storage.ids import host_id_range
from blogtrawl.storage.records import OptOut, PageMarks, Ruling, SiteFile, Wishes
from blogtrawl.storage.writing.database import AMONG, Database, listed, overwrite

# A page is ruled on together with its other spellings and earlier states, with the page that stands for it, and
# with the other parts of its post.
# The test for a marked front page is spelled as in the index `pages_marked_fronts`.
_EVIDENCE = f"""
    WITH given AS (SELECT site_id, folded_id, duplicate_of FROM pages WHERE id {AMONG}),
    near AS (
        SELECT id, folded_id, joined_to FROM pages WHERE folded_id IN (SELECT folded_id FROM given)
        UNION SELECT id, folded_id, joined_to FROM pages WHERE id IN (SELECT duplicate_of FROM given)
    ),
    wanted AS (
        SELECT id, folded_id FROM near
        UNION SELECT id, folded_id FROM pages WHERE joined_to IN (SELECT joined_to FROM near)
    ),
    fronts AS (
        SELECT site_id, folded_id, noindex FROM pages
        WHERE site_id IN (SELECT site_id FROM given)
          AND is_front AND (noindex OR noai OR tdm_reserved OR content_signal NOT NULL OR content_usage NOT NULL)
    ),
    addresses AS (
        SELECT folded_id FROM wanted
        UNION SELECT folded_id FROM pages WHERE duplicate_of IN (SELECT id FROM wanted)
        UNION SELECT folded_id FROM fronts
        UNION SELECT (
            SELECT folded_id FROM page_marks WHERE site_id = hiding.site_id ORDER BY posted_on DESC, url DESC LIMIT 1
        ) FROM (SELECT DISTINCT site_id FROM fronts WHERE noindex) AS hiding
    )
    SELECT page_marks.*, page_marks.id IN (SELECT id FROM wanted) AS is_wanted, sites.fronts AS site_fronts
    FROM page_marks CROSS JOIN sites ON sites.id = site_id WHERE folded_id IN addresses
"""


class Evidence(PageMarks, array_like=True, gc=False):
    site_id: int
    site_fronts: str | None
    is_wanted: bool  # or else it is only here for what it says of the others
    opt_out: OptOut | None
    hidden: bool
    signals: str | None

    @property
    def ruling(self) -> Ruling:
        return Ruling(self.id, self.opt_out, self.hidden, self.signals)


class RobotsRow(Struct, array_like=True):
    origin: str
    fetched_at: float
    body: str


async def evidence_on(db: Database, page_ids: Iterable[int]) -> list[Evidence]:
    return await db.select(Evidence, _EVIDENCE, listed(page_ids))


async def save_rulings(db: Database, rulings: Sequence[Ruling]) -> None:
    await db.insert(
        "UPDATE pages SET opt_out = column2, hidden = column3, signals = column4 FROM ({rows}) WHERE id = column1",
        [astuple(ruling) for ruling in rulings],
    )


async def save_fronts(db: Database, by_site: dict[int, str]) -> None:
    await db.insert("UPDATE sites SET fronts = column2 FROM ({rows}) WHERE id = column1", list(by_site.items()))


async def save_files(db: Database, files: Sequence[SiteFile]) -> None:
    """An older copy, as an archive may bring, never replaces a newer one."""
    await db.put("site_files", files, f"{overwrite('fetched_at', 'body')} WHERE excluded.fetched_at >= fetched_at")


async def files_of(db: Database, bare_hosts: Iterable[str]) -> list[SiteFile]:
    return await db.select(SiteFile, f"SELECT * FROM site_files WHERE host {AMONG}", listed(bare_hosts))


async def pages_on(db: Database, bare_hosts: Iterable[str]) -> list[int]:
    hosts = [prefix + host for host in bare_hosts for prefix in ("", "www.")]
    return await db.column(
        """SELECT pages.id FROM json_each(?) AS host CROSS JOIN pages
        ON pages.id BETWEEN json_extract(host.value, '$[1]') AND json_extract(host.value, '$[2]')
            AND instr(url, json_extract(host.value, '$[0]'))""",
        listed((f"://{host}/", *host_id_range(host)) for host in hosts),
    )


async def pages_of(db: Database, site_ids: Iterable[int]) -> list[int]:
    return await db.column(f"SELECT id FROM pages WHERE site_id {AMONG}", listed(site_ids))


async def cached_robots(db: Database, after_origin: str, most: int) -> list[RobotsRow]:
    query = "SELECT * FROM robots WHERE origin > ? ORDER BY origin LIMIT ?"
    return await db.select(RobotsRow, query, after_origin, most)


async def save_marks(db: Database, pages: Sequence[tuple[int, bool, Wishes]]) -> None:
    """Each page's id, whether it is a front page, and its marks."""
    await db.insert(
        """UPDATE pages SET is_front = column2, noindex = column3, noai = column4, tdm_reserved = column5,
            content_signal = column6, content_usage = column7
        FROM ({rows}) WHERE id = column1""",
        [
            (page_id, is_front, new.noindex, new.noai, new.tdm_reserved, new.content_signal, new.content_usage)
            for page_id, is_front, new in pages
        ],
    )
