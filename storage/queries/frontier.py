"""What the frontier's rows say of a crawl's troubles."""

import sqlite3

from blogtrawl.storage.records import Fate
from blogtrawl.storage.rows import THIN_LENGTH, HostRow, Trouble

PASSING_FATES = (
    Fate.NOT_FOUND,
    Fate.HTTP_ERROR,
    Fate.NO_SUCH_HOST,
    Fate.TLS_ERROR,
    Fate.NETWORK_ERROR,
    Fate.TOO_SLOW,
    Fate.TOO_MANY_REDIRECTS,
    Fate.UNAVAILABLE,
    Fate.CONSENT_WALL,
    Fate.BOT_CHALLENGE,
    Fate.PARKED,
    Fate.SOFT_NOT_FOUND,
    Fate.UNREADABLE,
    Fate.FRUITLESS,
    Fate.ROBOTS,
)

# Besides those fates: redirects that were not plain moves, thin pages that were served under several URLs, and thin
# seeds that are all that their site gave.
MAY_PASS = f"""(
    fate IN ({", ".join(f"'{fate}'" for fate in PASSING_FATES)})
    OR fate = 'redirected' AND (echo NOT NULL OR asked_at IS NULL)
    OR fate IN ('stored', 'duplicate') AND id IN (
        SELECT value FROM pages, json_each(json_array(pages.id, duplicate_of))
        WHERE duplicate_of NOT NULL AND length < {THIN_LENGTH} AND published IS NULL
    )
    OR fate = 'stored' AND depth = 0 AND EXISTS (
        SELECT 1 FROM pages WHERE pages.id = urls.id AND length < {THIN_LENGTH} AND kind IS NULL
            AND NOT EXISTS (SELECT 1 FROM pages AS other WHERE other.site_id = pages.site_id AND other.id != pages.id)
    )
)"""

# Spelled as in the index `hosts_troubled`. A host with nothing waiting holds nothing up.
_TROUBLED = "trouble NOT NULL AND (state != 'idle' OR trouble = 'refusing')"
HOSTS_WEIGHED = 20  # of each kind of trouble
UNLISTED_HOSTS = "unlisted-troubled-hosts"  # in the counts of a cluster's head, which lists only the worst


def count_may_pass(stored: sqlite3.Connection) -> int:
    """The URLs that `retry` queues again."""
    return int(stored.execute(f"SELECT count(*) FROM urls WHERE {MAY_PASS}").fetchone()[0])


def count_troubled_hosts(stored: sqlite3.Connection) -> int:
    query = f"SELECT count(*) + (SELECT total(value) FROM counts WHERE name = ?) FROM hosts WHERE {_TROUBLED}"
    return int(stored.execute(query, (UNLISTED_HOSTS,)).fetchone()[0])


def troubled_hosts(stored: sqlite3.Connection, most: int) -> list[HostRow]:
    """Hosts that refuse us or hold the crawl up, those with the most waiting URLs first."""
    columns = ", ".join(HostRow.__struct_fields__)
    query = f"SELECT {columns} FROM hosts WHERE {_TROUBLED} AND trouble = ? ORDER BY priority DESC LIMIT ?"
    hosts = [HostRow(*row) for trouble in Trouble for row in stored.execute(query, (trouble, HOSTS_WEIGHED))]
    for host in hosts:
        if host.waiting is None:
            host.waiting = _count_waiting(stored, host.id)
    return sorted(hosts, key=lambda host: (-(host.waiting or 0), host.name))[:most]


def _count_waiting(stored: sqlite3.Connection, host_id: int) -> int:
    query = """SELECT (SELECT count(*) FROM urls WHERE host_id = ?1 AND fate = 'waiting')
        + (SELECT count(*) FROM urls INDEXED BY urls_due WHERE due_at NOT NULL AND host_id = ?1)"""
    return int(stored.execute(query, (host_id,)).fetchone()[0])


def state_of_post(stored: sqlite3.Connection, folded_id: int) -> str | None:
    """Its state in `listed_posts`, unless it is "stored" already."""
    query = """SELECT 'stored' FROM pages WHERE folded_id = :id AND in_corpus
        UNION ALL SELECT state FROM listed_posts WHERE id = :id LIMIT 1"""
    rows = stored.execute(query, {"id": folded_id}).fetchall()
    return rows[0][0] if rows else None
