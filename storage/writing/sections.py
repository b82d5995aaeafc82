"""What is known of a site's pages, for the section model to judge, and its verdicts."""

from collections.abc import Iterable, Sequence

from msgspec.structs import astuple

from blogtrawl.storage.records import AuthorType, Judgement, Member, SectionVerdict
from blogtrawl.storage.writing.database import AMONG, Database, listed

# A framed post is listed under the address of the page that frames it.
_OUTER_ADDRESS = "(SELECT min(folded_id) FROM pages WHERE joined_to = page.joined_to AND part_of = page.folded_id)"
_MEMBERS = f"""
    SELECT page.id, page.site_id, page.own_blog, page.own_index, page.own_personal, page.traits,
        page.user_label, page.user_kind, page.user_author_type,
        total(list.heuristic_rule IN ('feed', 'feed-page', 'api')), total(list.is_podcast),
        count(list.own_blog), total(list.own_blog NOT NULL AND entries.published NOT NULL), total(list.own_blog),
        (
            SELECT min(first.id) FROM pages AS first WHERE first.traits NOT NULL AND first.folded_id = (
                SELECT own.id FROM entries AS own WHERE own.seq = page.seq AND own.position BETWEEN 1 AND 30
                    AND EXISTS (SELECT 1 FROM pages WHERE folded_id = own.id AND traits NOT NULL)
                ORDER BY own.position LIMIT 1
            )
        )
    FROM pages AS page
    LEFT JOIN entries ON entries.id IN (page.folded_id, page.canonical_id, {_OUTER_ADDRESS}) AND entries.position > 0
    LEFT JOIN pages AS list ON list.seq = entries.seq AND list.site_id = page.site_id
    WHERE page.id {AMONG} GROUP BY page.id ORDER BY page.id
"""


async def unsettled_sites(db: Database, most: int, least_change: float) -> list[tuple[int, int]]:
    """Those in which this share of the pages has changed, each with about its number of pages."""
    query = "SELECT site_id, size + changes FROM unsettled WHERE changes >= ? * size LIMIT ?"
    return await db.rows(query, least_change, most)


async def unsettled_among(db: Database, site_ids: Iterable[int]) -> list[int]:
    return await db.column(f"SELECT site_id FROM unsettled WHERE site_id {AMONG}", listed(site_ids))


async def judged_pages(db: Database, site_ids: Iterable[int]) -> list[int]:
    """Those with traits, in the order of their addresses, which keeps a section's pages together."""
    query = f"SELECT id FROM pages WHERE site_id {AMONG} AND traits NOT NULL ORDER BY url, id LIMIT -1"
    return await db.column(query, listed(site_ids))


async def labelled_pages(db: Database, site_ids: Iterable[int], most: int) -> list[int]:
    query = (
        f"SELECT id FROM pages WHERE site_id {AMONG} AND traits NOT NULL AND user_label NOT NULL ORDER BY id LIMIT ?"
    )
    return await db.column(query, listed(site_ids), most)


async def members(db: Database, page_ids: Iterable[int]) -> list[Member]:
    return [Member(*row) for row in await db.rows(_MEMBERS, listed(page_ids))]


async def save_judgements(db: Database, judgements: Sequence[tuple[int, Judgement]]) -> None:
    """Of pages alone, by page id. Their sites are then unsettled."""
    await db.insert(
        """UPDATE pages SET model_label = column2, model_kind = column3, score = column4, model = column5,
            model_author_type = column6, spam = column7,
            own_blog = column8, own_index = column9, own_personal = column10, traits = column11
        FROM ({rows}) WHERE id = column1""",
        [(page_id, *astuple(new)[:6], *(astuple(new.own) if new.own else [None] * 4)) for page_id, new in judgements],
    )


async def save_verdicts(db: Database, verdicts: Sequence[SectionVerdict]) -> None:
    await db.insert(
        """UPDATE pages SET model_label = column2, model_kind = column3, score = column4 FROM ({rows})
        WHERE id = column1 AND (model_label, model_kind, score) IS NOT (column2, column3, column4)""",
        [astuple(verdict) for verdict in verdicts],
    )


async def follow_heads(db: Database, site_ids: Iterable[int]) -> None:
    """Nothing lists a post's later parts, which would count against them. They are what its head is."""
    await db.run(
        f"""UPDATE pages SET model_label = head.model_label, model_kind = head.model_kind, score = head.score
        FROM pages AS head
        WHERE pages.site_id {AMONG} AND head.id = pages.joined_to AND head.id != pages.id
            AND pages.traits NOT NULL AND head.model_label = 'blog' AND head.model_kind = 'post'""",
        listed(site_ids),
    )


async def save_author_types(db: Database, by_site: dict[int, AuthorType]) -> None:
    await db.insert(
        """UPDATE pages SET model_author_type = column2 FROM ({rows})
        WHERE site_id = column1 AND traits NOT NULL AND model_author_type IS NOT column2""",
        list(by_site.items()),
    )


async def mark_settled(db: Database, site_ids: Iterable[int]) -> None:
    await db.run(f"DELETE FROM unsettled WHERE site_id {AMONG}", listed(site_ids))


async def hiding_fronts(db: Database, site_ids: Iterable[int]) -> list[int]:
    """The front pages with noindex, whose reach depends on which pages are posts."""
    return await db.column(
        f"""SELECT pages.id FROM sites CROSS JOIN pages ON site_id = sites.id
        WHERE sites.id {AMONG} AND fronts IS NOT '' AND is_front AND noindex""",
        listed(site_ids),
    )
