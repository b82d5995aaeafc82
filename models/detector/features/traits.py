"""The small record that is stored with each page, from which its section is judged without reading it again."""

import re
import struct
from datetime import date
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.detector.features.fields import Address
from blogtrawl.models.reading.paths import path_of
from blogtrawl.models.reading.records import Reading
from blogtrawl.models.urls.patterns import pattern_of

MENU_LINKS = 32
_AT_TOP = 22  # of those; the rest are the last on the page
_MENU_LABEL_CHARS = 32
_LINKS_SOUGHT = 60  # from each end
_KEYS = ("folder", "pattern", "template", "author", "day")
_PACKED = struct.Struct(f"<{len(_KEYS)}I{1 + MENU_LINKS}H")

_PLAYERS = re.compile(
    r"\.(?:mp3|m4a|ogg|opus)\b|anchor\.fm|podbean|libsyn|buzzsprout|simplecast|transistor\.fm|megaphone\.fm|acast\.com"
    r"|podigee|spreaker|captivate\.fm|blubrry|podcasts\.apple|spotify\.com/(?:embed|show|episode)"
)
_MARKED_TYPES = {
    "marked_episode": ("PodcastEpisode", "PodcastSeries", "RadioEpisode", "Episode"),
    "marked_event": ("Event", "MusicEvent", "SportsEvent", "BusinessEvent", "EducationEvent", "SocialEvent"),
    "marked_job": ("JobPosting",),
    "marked_organisation": ("Organization", "Corporation", "LocalBusiness", "NewsMediaOrganization"),
}
MARKS = ["has_player", *_MARKED_TYPES]


def record_type(cues: int) -> np.dtype[np.void]:
    """Keys are hashes, and 0 is none. `link` is the key under which other pages' `menu` would hold this page."""
    keys = [(name, "<u4") for name in _KEYS]
    return np.dtype([("mark", "V4"), *keys, ("link", "<u2"), ("menu", "<u2", MENU_LINKS), ("cues", "u1", cues)])


def pack_traits(reading: Reading, address: Address, cues: NDArray[np.floating]) -> bytes:
    host, segments, _ = address
    content = reading.content
    folder = segments[0] if segments and not segments[0][0].isdigit() else ""
    inner = segments[1] if len(segments) > 2 and segments[1].isalpha() else ""  # as in /en/blog/ and /en/news/
    shows_title = reading.title_line is not None
    keys = (
        _key(f"{host} {folder}"),
        _key(f"{host} {pattern_of(reading.url)} {inner}"),
        path_of(reading.lines[reading.title_line or 0].box) if shows_title else 0,
        _key(content.author or ""),
        date.fromisoformat(content.published[:10]).toordinal() if content.published else 0,
    )
    counts: NDArray[np.uint8] = np.fmin(cues, 255).astype(np.uint8)
    return _PACKED.pack(*keys, _link_key(reading.url), *_menu(reading)) + counts.tobytes()


def marks_of(reading: Reading) -> list[bool]:
    """Each of `MARKS`."""
    types = set(reading.item_types[:50])
    return [_has_player(reading), *[not types.isdisjoint(names) for names in _MARKED_TYPES.values()]]


def _has_player(reading: Reading) -> bool:
    start = reading.title_line or 0
    end = reading.main_lines[-1] + 5 if reading.main_lines else start
    hrefs = [anchor.href for anchor in reading.anchors[:200] if start <= anchor.line <= end]
    return "audio" in reading.tags or "og:audio" in reading.meta or bool(_PLAYERS.search(" ".join(hrefs[:8])))


def _menu(reading: Reading) -> list[int]:
    """The links with short labels that stand before and after the main text. Few themes mark their menus as such."""
    main, anchors = reading.main_lines, reading.anchors
    start, end = (main[0], main[-1]) if main else (len(reading.lines), -1)
    top = [a.href for a in anchors[:_LINKS_SOUGHT] if a.line < start and 0 < len(a.text) < _MENU_LABEL_CHARS]
    foot = [a.href for a in anchors[-_LINKS_SOUGHT:] if a.line > end and 0 < len(a.text) < _MENU_LABEL_CHARS]
    hrefs = top[:_AT_TOP]
    hrefs += foot[len(hrefs) - MENU_LINKS :]
    return [*map(_link_key, hrefs), *[0] * (MENU_LINKS - len(hrefs))]


@lru_cache(maxsize=4096)
def _link_key(href: str) -> int:
    """Of the last part of the path, which is the same however a link is spelled and needs no resolving."""
    path = href.partition("#")[0].removesuffix("index.html").removesuffix(".html").rstrip("/")
    return _key(path.rpartition("/")[2].lower()) & 0xFFFF


def _key(text: str) -> int:
    return crc32(text.encode(errors="replace"))
