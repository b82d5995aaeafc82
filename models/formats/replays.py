"""What a Wayback Machine or pywb adds to a capture when it replays it, and how to take that off again."""

import re
from datetime import UTC, datetime
from email.utils import formatdate, parsedate_to_datetime

from blogtrawl.storage.records import Document

EXCLUDED = 451  # the status

_KEPT_AS = "x-archive-orig-"  # the prefix of the captured headers that the archive must not send as its own
_ON_THE_WIRE = ("content-encoding", "content-length", "transfer-encoding", "set-cookie")
_ADDRESS = re.compile(r"(https?://[^/?#]++(?:/[\w.-]++){0,3}?/)(\d{1,14})([a-z]{2}_)?/(https?://?)?([^/].*)", re.DOTALL)
_WAYBACK_MACHINE = re.compile(r"https?://(?:(?:web|wayback|www)\.)?archive\.org/web/")

# Each is a pair of marks, and goes with all that is between them.
_INSERTS = (
    (b"<!-- BEGIN WAYBACK TOOLBAR INSERT -->", b"<!-- END WAYBACK TOOLBAR INSERT -->"),
    (b"<!-- WB Insert -->", b"<!-- End WB Insert -->"),  # pywb
    (b"<!--\n     FILE ARCHIVED ON ", b"-->"),
    (b"<!--\nplayback timings (ms):", b"-->"),
)
_HEAD = re.compile(rb"<head(?:\s[^<>]*+)?>", re.IGNORECASE)
_END_OF_SCRIPTS = b"<!-- End Wayback Rewrite JS Include -->"
_MARKS_OF_A_CAPTURE = (_END_OF_SCRIPTS, *(opening for opening, _ in _INSERTS[:3]))
_EXCLUSIONS = (
    b"has been excluded from the Wayback Machine",
    b"displayed due to robots.txt",
    b"AdministrativeAccessControlException",
    b"RobotAccessControlException",
)


def time_of(stamp: str) -> float | None:
    """Of a timestamp of 14 digits. Archives hold some that name no day."""
    try:
        return datetime.fromisoformat(f"{stamp[:8]}T{stamp[8:]}Z").timestamp() if len(stamp) == 14 else None
    except ValueError:
        return None


def stamp_of(time: float) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%Y%m%d%H%M%S}"


def original_of(url: str) -> str | None:
    """The address inside one such as web.archive.org/web/2012/example.org/. Other archives must spell it in full."""
    match = _ADDRESS.fullmatch(url)
    if not (match and ((len(match[2]) == 14 and match[4]) or _WAYBACK_MACHINE.fullmatch(match[1]))):
        return None
    return f"{(match[4] or 'http:').rstrip('/')}//{match[5]}"


def captured_at(replay: Document) -> float | None:
    """None for an answer that is the archive's own, and no capture (RFC 7089, 2.1.1)."""
    try:
        return parsedate_to_datetime(replay.header("memento-datetime")).replace(tzinfo=UTC).timestamp()
    except (ValueError, OverflowError):
        return None


def is_exclusion(replay: Document) -> bool:
    """Whether the archive says that it may not show a capture. The Wayback Machine has said so with status 200."""
    is_capture = captured_at(replay) or any(mark in replay.body for mark in _MARKS_OF_A_CAPTURE)
    return not is_capture and (replay.status == EXCLUDED or any(each in replay.body for each in _EXCLUSIONS))


def is_cut_short(replay: Document) -> bool:
    return "content truncated" in replay.header("warning")


def captured_headers(replay: Document) -> list[tuple[str, str]]:
    """Those of a decoded replay that the site had sent, under their own names."""
    kept = [(name[len(_KEPT_AS) :], value) for name, value in replay.headers if name.lower().startswith(_KEPT_AS)]
    replaced = {name.lower() for name, _ in kept} - {"content-type"}
    passed = [
        (name, value)
        for name, value in replay.headers
        if not (name.lower() in replaced or name.lower().startswith(("x-archive-", "memento-")))
        and not (name.lower() == "link" and 'rel="original"' in value)
    ]
    return [(name, value) for name, value in passed + kept if name.lower() not in _ON_THE_WIRE]


def unwrapped(document: Document) -> Document:
    """A replay as the page that was captured, at the time of capture. Any other document as it is."""
    if not ((original := original_of(document.url)) and (match := _ADDRESS.fullmatch(document.url))):
        return document
    time = captured_at(document) or time_of(match[2] + "19960101000000"[len(match[2]) :]) or document.fetched_at
    body = document.body if match[3] == "id_" else _without_prefixes(_without_inserts(document.body), match[1])
    if body.startswith(b"<?xml") and body.count(b"<![CDATA[") > 2 * body.count(b"]]>"):
        body = body.replace(b"]></", b"]]></")  # pywb drops a bracket in a feed that was served as HTML
    status = EXCLUDED if is_exclusion(document) else document.status
    headers = [*captured_headers(document), ("Memento-Datetime", formatdate(time, usegmt=True))]
    return Document(original, body, headers, time, status)


def _without_inserts(body: bytes) -> bytes:
    if (end := body.find(_END_OF_SCRIPTS)) >= 0 and (head := _HEAD.search(body, 0, end)):
        body = body[: head.end()] + body[end + len(_END_OF_SCRIPTS) :]
    for opening, closing in _INSERTS:
        if (start := body.find(opening)) >= 0 and (end := body.find(closing, start)) >= 0:
            body = body[:start] + body[end + len(closing) :]
    return body


def _without_prefixes(body: bytes, prefix: str) -> bytes:
    """Links bear the prefix with the archive's host or without it, and in scripts with escaped slashes."""
    _, _, host, path = map(re.escape, prefix.split("/", 3))
    pattern = rf"(?:(?:https?:)?//{host})?/{path}\d{{14}}(?:[a-z]{{2}}_)?/(?=[a-z]+:|//)"
    return re.sub(pattern.replace("/", r"\\?/").encode(), b"", body)
