"""robots.txt by RFC 9309.

Protego matches paths against patterns. Groups are chosen here, because Protego takes "blog" to mean us, misses
"blogtrawl/1.0" and lets a Crawl-delay end a group (against section 2.2.4). Rules are ranked here too, because
it counts each "?" or ":" in a rule as three characters, so that a shorter rule can win.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from string import punctuation
from urllib.parse import quote

from protego import Protego
from w3lib.encoding import read_bom

PRODUCT_TOKEN = "blogtrawl"
MAX_ROBOTS_BYTES = 512 * 1024  # section 2.5 asks for at least 500 KiB

_SPELLINGS = {
    "agent": r"user[- ]?agent",
    "allow": r"allow",
    "disallow": r"d[ie]ss?all?[oa]w|diasllow",
    "delay": r"crawl[- ]?delay",
    "signal": r"content-signals?",
    "sitemap": r"site-?maps?",
}
_FIELDS = "|".join(f"(?P<{name}>{spelling})" for name, spelling in _SPELLINGS.items())
_RECORD = re.compile(rf"^[ \t]*+(?:{_FIELDS})(?:[ \t]*+:|[ \t])[^#\n]*", re.IGNORECASE | re.MULTILINE)
_AGENT = re.compile(r"\*(?!\S)|[a-z0-9_-]+")
_SECONDS = re.compile(r"\d*[.,]\d+|\d+")
_OTHER_LINE_BREAKS = re.compile("[\v\f\x1c-\x1e\x85\u2028\u2029]")  # to Protego, but not to the RFC


@dataclass
class _Group:
    """All that the file says to one agent."""

    rules: list[tuple[bool, str]] = field(default_factory=list)  # whether it allows, and its pattern
    delays: list[float] = field(default_factory=list)
    signals: list[str] = field(default_factory=list)


class _Patterns:
    def __init__(self, patterns: list[str]) -> None:
        self._parser = Protego.parse("user-agent: *" + "".join(f"\ndisallow: {pattern}" for pattern in patterns))

    def match(self, url: str) -> bool:
        return not self._parser.can_fetch(url, PRODUCT_TOKEN)


class Robots:
    """What one host's robots.txt asks of us. `sitemaps` are as written, so they may be relative."""

    def __init__(self, text: str, token: str = PRODUCT_TOKEN) -> None:
        records = list(_records(text))
        groups = _groups(records, token.lower())
        group = groups.get(token.lower()) or groups.get("*") or _Group()
        # A signal speaks of the content, so one addressed to all holds even where we have rules of our own.
        signals = group.signals or groups.get("*", group).signals or groups[""].signals
        self._signals = _signals_by_path(signals)
        self._rules = group.rules
        forbidden = [pattern for allows, pattern in group.rules if not allows]
        self._forbidden = _Patterns(forbidden) if forbidden else None
        self.delay: float | None = max(group.delays, default=None)
        self.sitemaps: list[str] = list(dict.fromkeys(value for name, value in records if name == "sitemap" and value))

    def allows(self, url: str) -> bool:
        if self._forbidden is None or not self._forbidden.match(url):
            return True
        return next((allows for allows, patterns in self._ranked if patterns.match(url)), False)

    @cached_property
    def _ranked(self) -> list[tuple[bool, _Patterns]]:
        """The rules from the longest to the last Allow, which wins a tie (section 2.2.2). Most hosts never need it."""
        by_rank: dict[tuple[int, bool], list[str]] = {}
        for allows, pattern in self._rules:
            by_rank.setdefault((len(quote(pattern, safe=punctuation)), allows), []).append(pattern)
        ranks = sorted(by_rank, reverse=True)
        while ranks and not ranks[-1][1]:
            ranks.pop()
        return [(allows, _Patterns(by_rank[length, allows])) for length, allows in ranks]

    def content_signal(self, url: str) -> str | None:
        """The Content-Signal for this URL, such as "search=yes, ai-train=no"."""
        if not self._signals:
            return None
        path = "/" + url.split("/", 3)[-1]
        return next((signal for prefix, signal in self._signals if path.startswith(prefix)), None)


def robots_text(body: bytes) -> str:
    """The text of a fetched robots.txt. Past the size limit, only whole lines are kept."""
    encoding, _ = read_bom(body)
    text = body[:MAX_ROBOTS_BYTES].decode(encoding or "utf-8", errors="replace")
    return text if len(body) <= MAX_ROBOTS_BYTES else text[: max(text.rfind("\n"), text.rfind("\r"), 0)]


def _records(text: str) -> Iterator[tuple[str, str]]:
    text = text.lstrip("\ufeff\ufffd").replace("\r", "\n")  # a byte-order mark, or what is left of one
    for match in _RECORD.finditer(_OTHER_LINE_BREAKS.sub(" ", text)):
        assert match.lastgroup
        value = match.string[match.end(match.lastgroup) : match.end()]
        yield match.lastgroup, value.strip().removeprefix(":").strip()


def _groups(records: list[tuple[str, str]], token: str) -> dict[str, _Group]:
    """The groups for us and for "*", each merged. "" holds what stands before any agent."""
    groups = {"": _Group()}
    ruled: set[str] = set()  # the agents that the next rule is for
    addressed = {""}  # those named just above: another agent's Crawl-delay in our group is not ours
    has_rules, previous = False, ""
    for name, value in records:
        if name == "agent":
            if has_rules:
                ruled, has_rules = set(), False
            if previous != "agent":
                addressed = set()
            if (agent := _AGENT.match(value.lower())) and agent[0] in (token, "*"):
                groups.setdefault(agent[0], _Group())
                ruled.add(agent[0])
                addressed.add(agent[0])
        elif name != "sitemap":
            is_rule = name in ("allow", "disallow")
            has_rules |= is_rule
            for each in ruled if is_rule else addressed:
                _add(groups[each], name, value)
        previous = previous if name == "sitemap" else name
    return groups


def _add(group: _Group, name: str, value: str) -> None:
    if name == "delay":
        if seconds := _SECONDS.match(value[:20]):
            group.delays.append(float(seconds[0].replace(",", ".")))
    elif name == "signal":
        group.signals.append(value)
    elif value:
        group.rules.append((name == "allow", value))


def _signals_by_path(lines: list[str]) -> list[tuple[str, str]]:
    """Each path prefix with its signals, the longest first. A line may start with the path that it is for."""
    by_path: dict[str, list[str]] = {}
    for line in lines:
        path, _, signals = line.replace("\t", " ").partition(" ") if line.startswith("/") else ("/", "", line)
        pairs = ["".join(pair.lower().split()) for pair in signals.split(",") if "=" in pair]
        if pairs:
            by_path.setdefault(path.rstrip("*"), []).extend(pairs)
    return [(path, ", ".join(dict.fromkeys(by_path[path]))) for path in sorted(by_path, key=len, reverse=True)]
