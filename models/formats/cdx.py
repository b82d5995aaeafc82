"""The CDX API, by which a web archive lists its captures, and the three ways to get all of a long list.

The Wayback Machine ends each answer with a key for the next. pywb with a ZipNum index numbers its pages. Plain pywb
does neither, so a query whose answer is full is divided by time.
"""

import json
from typing import Any, NamedTuple
from urllib.parse import urlencode

from msgspec import Struct
from msgspec.structs import replace

from blogtrawl.models.formats.replays import stamp_of, time_of

ROWS = 10_000
FEWEST_ROWS = 500
MOST_ROWS = 120_000  # about as many as fit the limit of a listing's size

_FIRST, _LAST = "19900101000000", "29991231235959"
_PYWB_NAMES = {"url": "original", "mime": "mimetype", "status": "statuscode"}


class CdxQuery(Struct, omit_defaults=True):
    url: str
    is_prefix: bool = False
    since: str = ""  # timestamps, both included
    until: str = ""
    limit: int = 0
    resume_key: str = ""
    page: int | None = None
    counts_pages: bool = False
    is_part: bool = False  # of a query that was divided

    @property
    def spelled(self) -> str:
        parameters = {
            "url": self.url,
            "matchType": "prefix" if self.is_prefix else "exact",
            "output": "json",
            "from": self.since,
            "to": self.until,
            "limit": 1 if self.counts_pages else self.limit or ROWS,
            "page": str(self.page or ""),
            "showNumPages" if self.counts_pages else "showResumeKey": "true",
            "resumeKey": self.resume_key,
        }
        return urlencode({name: value for name, value in parameters.items() if value})

    def smaller(self) -> "CdxQuery":
        """For a server that does not finish its answer in time."""
        return replace(self, limit=max(FEWEST_ROWS, (self.limit or ROWS) // 2))


class CdxRow(NamedTuple):
    time: float
    url: str
    media_type: str
    status: str  # "-" for a revisit, which has the body of another capture
    digest: str


class CdxAnswer(NamedTuple):
    rows: list[CdxRow]
    further: list[CdxQuery]
    is_cut: bool = False  # and no query can bring the rest


def read_cdx(query: CdxQuery, body: bytes) -> CdxAnswer:
    """Raises ValueError for what no CDX server would answer."""
    try:
        if body.lstrip().startswith(b"["):
            return _read_table(query, json.loads(body))
        return _read_lines(query, [json.loads(line) for line in body.splitlines() if line.strip()])
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("it is no list of captures") from error


def _read_table(query: CdxQuery, table: list[list[str]]) -> CdxAnswer:
    key = table[-1][0] if table[-2:-1] == [[]] else ""
    records = [dict(zip(table[0], row, strict=True)) for row in table[1 : -2 if key else None] if row]
    if table and table[0] and "timestamp" not in table[0]:
        raise ValueError("it is no list of captures")
    if key:
        return CdxAnswer(_rows(records), [replace(query, resume_key=key)] if key != query.resume_key else [])
    return _divided_if_full(query, records) if not query.resume_key else CdxAnswer(_rows(records), [])


def _read_lines(query: CdxQuery, records: list[dict[str, Any]]) -> CdxAnswer:
    if query.counts_pages:  # a server that has no pages answers with a capture
        pages = range(1, int(records[0].get("pages", 0)) if records else 0)
        return CdxAnswer([], [replace(query, counts_pages=False, page=page) for page in pages])
    answer = _divided_if_full(query, [{_PYWB_NAMES.get(k, k): v for k, v in each.items()} for each in records])
    if not (query.is_part or query.page):
        answer.further.append(replace(query, counts_pages=True))
    return answer


def _divided_if_full(query: CdxQuery, records: list[dict[str, Any]]) -> CdxAnswer:
    rows, limit = _rows(records), query.limit or ROWS
    if len(records) != limit or not rows:
        return CdxAnswer(rows, [])
    part = replace(query, is_part=True)
    if query.since and query.since == query.until:
        return CdxAnswer(rows, [replace(part, limit=MOST_ROWS)] if limit <= ROWS else [], limit > ROWS)
    first, last = query.since or _FIRST, query.until or _LAST
    middle = sorted(row.time for row in rows)[len(rows) // 2]
    if not first <= stamp_of(middle) <= last:  # the server pays no heed to dates
        return CdxAnswer(rows, [], is_cut=True)
    spans = ((first, stamp_of(middle - 1)), (stamp_of(middle), stamp_of(middle)), (stamp_of(middle + 1), last))
    return CdxAnswer(rows, [replace(part, since=since, until=until) for since, until in spans if since <= until])


def _rows(records: list[dict[str, Any]]) -> list[CdxRow]:
    return [
        CdxRow(
            time, str(each["original"]), *(str(each.get(name, "-")) for name in ("mimetype", "statuscode", "digest"))
        )
        for each in records
        if (time := time_of(str(each["timestamp"])))
    ]
