"""Applying the rule for opt-outs to a snapshot: across folders, and to the entries that other pages show."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import groupby
from typing import Protocol

from msgspec.structs import astuple

from blogtrawl.storage.export.choosing.aliases import ENTRY_ID
from blogtrawl.storage.export.templates import content_of, replace_content
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.packing import unpack_content
from blogtrawl.storage.queries.stored import read_site_files
from blogtrawl.storage.records import Content, OptOut, PageMarks, Ruling, SiteFile

TELLING_LINE = 80  # characters. A shorter line may be anyone's; a longer one is known by its start, as teasers cut it.

_MARKS = ", ".join(PageMarks.__struct_fields__)

# A feed cannot show the marks of its posts' own pages, so it takes on those of any blog page of its site.
_ON_PAGES = (OptOut.NOAI, OptOut.TDM_RESERVATION, OptOut.CONTENT_SIGNAL, OptOut.CONTENT_USAGE)
_OF_FEEDS = """
    UPDATE pages SET withheld = blog.withheld
    FROM (
        SELECT site_id, min(withheld) AS withheld FROM pages
        WHERE label = 'blog' AND NOT is_feed AND withheld IN (?, ?, ?, ?) GROUP BY site_id
    ) AS blog
    WHERE is_feed AND pages.site_id = blog.site_id AND coalesce(pages.withheld, 'noindex') = 'noindex'
"""
_LISTED = """
    SELECT key, site, json_group_array(position) FROM listed CROSS JOIN pages USING (key)
    WHERE pages.withheld IS NULL AND (complete OR :with_teasers AND filtered IS NULL) GROUP BY key
"""
_OF_WITHHELD_PAGES = f"""
    UPDATE listed SET withheld = own.withheld
    FROM (
        SELECT folded_id, min(withheld) AS withheld FROM pages
        WHERE withheld NOT NULL AND key NOT IN spare_views GROUP BY folded_id
    ) AS own
    WHERE own.folded_id = {ENTRY_ID}
"""
_WITHHELD_POSITIONS = "SELECT position FROM listed WHERE key = ? AND withheld NOT NULL"
_WITHHELD_POSTS = """
    SELECT site_id, content FROM pages CROSS JOIN bodies USING (key)
    WHERE withheld NOT NULL AND kind = 'post' AND key NOT IN spare_views
      AND site_id IN (SELECT site_id FROM pages WHERE withheld IS NULL)
"""
_MAY_SHOW_THEM = """
    SELECT key, site_id FROM pages
    WHERE withheld IS NULL AND filtered IS NULL AND (
        key IN (SELECT key FROM listed WHERE withheld NOT NULL)
        OR kind IS NOT 'post' AND site_id IN (SELECT site_id FROM withheld_lines)
    )
"""
_MAY_REPEAT_THEM = """
    SELECT key, position, site_id FROM chosen
    WHERE position > 0 AND dropped IS NULL AND site_id IN (SELECT site_id FROM withheld_lines) ORDER BY key
"""


class Rule(Protocol):
    """`models.screening.opt_outs.OptOutRule`, which storage may not import."""

    def on_pages(self, pages: Sequence[PageMarks]) -> list[Ruling]: ...
    def on_entry(self, url: str, site: str) -> OptOut | None: ...


RuleMaker = Callable[[Callable[[str], Sequence[SiteFile]]], Rule]


@contextmanager
def rule_over(folders: Sequence[Folder], make_rule: RuleMaker) -> Iterator[Rule]:
    """The rule, with the files that any of the folders knows."""
    with ExitStack() as stack:
        readers = [stack.enter_context(closing(folder.read())) for folder in folders]
        yield make_rule(lambda host: [file for stored in readers for file in read_site_files(stored, host)])


def rule_across(database: sqlite3.Connection, folders: Sequence[Folder], rule: Rule) -> None:
    """Fill `rulings`. A folder's own rulings know nothing of what another has seen since."""
    database.execute("BEGIN")
    database.execute(f"CREATE TABLE marks (site_id, {_MARKS})")
    for folder in folders:
        with closing(folder.read()) as stored:
            rows = stored.execute(f"SELECT site_id, {_MARKS} FROM page_marks")
            database.executemany(f"INSERT INTO marks VALUES (?{', ?' * len(PageMarks.__struct_fields__)})", rows)
    for _, of_site in groupby(database.execute("SELECT * FROM marks ORDER BY site_id"), lambda row: row[0]):
        rulings = rule.on_pages([PageMarks(*row[1:]) for row in of_site])
        database.executemany("INSERT OR IGNORE INTO rulings VALUES (?, ?, ?, ?)", map(astuple, rulings))
    database.execute("DROP TABLE marks")
    database.execute("COMMIT")


def rule_on_listed(database: sqlite3.Connection, rule: Rule, with_teasers: bool) -> None:
    """An entry whose own page was never fetched still has an address, of which robots.txt may speak."""
    database.execute(_OF_FEEDS, _ON_PAGES)
    for key, site, positions in database.execute(_LISTED, {"with_teasers": with_teasers}).fetchall():
        listed = content_of(database, key).listed
        for position in json.loads(positions):
            entry = listed[position - 1]
            if entry.url and (opt_out := rule.on_entry(entry.url, site)):
                query = "UPDATE listed SET withheld = ? WHERE key = ? AND position = ?"
                database.execute(query, (opt_out, key, position))


def take_off_pages(database: sqlite3.Connection, with_sources: bool) -> None:
    """Take what is withheld off the pages that show it. A response cannot be edited, so it is left out whole."""
    execute = database.execute
    execute(_OF_WITHHELD_PAGES)
    _gather_lines(database)
    for key, site_id in execute(_MAY_SHOW_THEM).fetchall():
        content = content_of(database, key)
        positions = {row[0] for row in execute(_WITHHELD_POSITIONS, (key,))}
        shows_text = _take_off(content, positions, partial(_withheld_lines, database, site_id))
        replace_content(database, key, content)
        if shows_text and with_sources:
            execute("UPDATE pages SET filtered = 'shows_withheld' WHERE key = ?", (key,))


def drop_withheld_repeats(database: sqlite3.Connection) -> None:
    """Leave out the chosen entries that repeat a withheld post under no address, or under another."""
    if not database.execute("SELECT 1 FROM chosen WHERE position > 0 AND dropped IS NULL").fetchone():
        return
    _gather_lines(database)
    for key, of_page in groupby(database.execute(_MAY_REPEAT_THEM).fetchall(), lambda row: row[0]):
        listed = content_of(database, key).listed
        for _, position, site_id in of_page:
            text = listed[position - 1].text
            if _is_mostly(text, _withheld_lines(database, site_id, text)):
                query = "UPDATE chosen SET dropped = 'shows_withheld' WHERE key = ? AND position = ?"
                database.execute(query, (key, position))


def _take_off(content: Content, positions: set[int], withheld_lines: Callable[[str], set[str]]) -> bool:
    """Returns whether the page showed any withheld text."""
    lines, kept = withheld_lines(content.text), []
    for position, entry in enumerate(content.listed, 1):
        if position in positions or _is_mostly(entry.text, withheld_lines(entry.text)):
            lines.update(filter(None, entry.text.split("\n")))
        else:
            kept.append(entry)
    content.text = "\n".join(line for line in content.text.split("\n") if line not in lines)
    if lines or content.listed:  # its blocks hold what was taken off, if only as its other reading
        content.listed, content.blocks = kept, []
    return bool(lines)


def _gather_lines(database: sqlite3.Connection) -> None:
    database.execute("CREATE TABLE withheld_lines (site_id INT, line INT, PRIMARY KEY (site_id, line)) WITHOUT ROWID")
    for site_id, packed in database.execute(_WITHHELD_POSTS):
        lines = [(site_id, _line_id(line)) for line in _telling_lines(unpack_content(packed).text)]
        database.executemany("INSERT OR IGNORE INTO withheld_lines VALUES (?, ?)", lines)


def _withheld_lines(database: sqlite3.Connection, site_id: int, text: str) -> set[str]:
    query = "SELECT 1 FROM withheld_lines WHERE site_id = ? AND line = ?"
    return {line for line in _telling_lines(text) if database.execute(query, (site_id, _line_id(line))).fetchone()}


def _is_mostly(text: str, lines: set[str]) -> bool:
    return 2 * sum(map(len, lines)) > len(text)


def _line_id(line: str) -> int:
    return name_id(line[:TELLING_LINE])


def _telling_lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if len(line) >= TELLING_LINE]
