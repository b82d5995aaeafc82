"""robots.txt by RFC 9309, with the lines that say what the content may be used for."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from w3lib.encoding import read_bom

from blogtrawl.models.formats.path_patterns import PathPatterns, path_of

PRODUCT_TOKEN = "blogtrawl"
ROBOTS_PATH = "/robots.txt"
MAX_CRAWL_DELAY = 120.0  # seconds; a longer one rules the host out, so that a crawl can end
MAX_ROBOTS_BYTES = 512 * 1024  # section 2.5 asks for at least 500 KiB

_SPELLINGS = {
    "agent": r"user[- ]?agent",
    "allow": r"allow",
    "disallow": r"d[ie]ss?all?[oa]w|diasllow",
    "delay": r"crawl[- ]?delay",
    "signal": r"content-signals?",
    "usage": r"content-usage",
    "sitemap": r"site-?maps?",
}
_RECORD = re.compile(
    rf"^[ \t]*+({'|'.join(_SPELLINGS.values())})(?:[ \t]*+:|[ \t])([^#\n]*)", re.IGNORECASE | re.MULTILINE
)
_AGENT = re.compile(r"\*(?!\S)|[a-z0-9_-]+")
_SECONDS = re.compile(r"\d*[.,]\d+|\d+")
_PREFERENCE = re.compile(r"(?<![a-z-])([a-z-]++)\s*+=\s*+(yes|no|y|n)\b")


@dataclass(slots=True)
class _Group:
    agents: set[str] = field(default_factory=set)
    allow: list[str] = field(default_factory=list)
    disallow: list[str] = field(default_factory=list)


class Rules:
    """The Allow and Disallow lines that one agent must follow."""

    def __init__(self, groups: Collection[_Group]) -> None:
        disallow = list({pattern for group in groups for pattern in group.disallow})
        allow = list({pattern for group in groups for pattern in group.allow})
        self._first_allow = len(disallow)
        self._patterns = PathPatterns(disallow + allow) if disallow else None

    def allow(self, url: str) -> bool:
        """The longest match decides, and Allow wins a tie (section 2.2.2)."""
        matches = self._patterns and self._patterns.matching(url)
        return not matches or max(matches)[1] >= self._first_allow or path_of(url) == ROBOTS_PATH


class Preferences:
    """Content-Signal or Content-Usage lines. A line may start with the pattern of the paths that it is for."""

    def __init__(self, lines: Iterable[str]) -> None:
        by_path: dict[str, list[str]] = {}
        for line in lines:
            path, _, uses = line.replace("\t", " ").partition(" ") if line.startswith("/") else ("/", "", line)
            by_path.setdefault(path.rstrip("*"), []).append(uses)
        self._answers = [read_preferences(",".join(uses)) for uses in by_path.values()]
        self._patterns = PathPatterns(list(by_path))

    def at(self, url: str) -> dict[str, str]:
        """Each use has the answer of the longest pattern that names it."""
        answers: dict[str, str] = {}
        for _, number in sorted(self._patterns.matching(url)) if self._answers else ():
            answers |= self._answers[number]
        return answers


class Robots:
    """What one host's robots.txt asks of us. `sitemaps` are as written, so they may be relative."""

    def __init__(self, text: str, token: str = PRODUCT_TOKEN) -> None:
        self._token = token.lower()
        self._groups, self._notes = _parse(text, self._token)
        self._agent = self._token if any(self._token in group.agents for group in self._groups) else "*"
        delays = (_SECONDS.match(value[:20]) for value in self._notes.get((self._agent, "delay"), ()))
        self.delay: float | None = max((float(each[0].replace(",", ".")) for each in delays if each), default=None)
        self.sitemaps: list[str] = list(dict.fromkeys(self._notes.get(("", "sitemap"), ())))

    def allows(self, url: str) -> bool:
        return self._rules.allow(url)

    def content_signal(self, url: str) -> str | None:
        """The Content-Signal for this URL, such as "search=yes, ai-train=no"."""
        return spell_preferences(self.signals.at(url))

    def rules_aimed_at(self, agents: Iterable[str]) -> list[Rules]:
        """The rules for those of the agents, in lower case, that have a group which is not everyone's too."""
        apart = [group for group in self._groups if "*" not in group.agents]
        numbers = {tuple(number for number, group in enumerate(apart) if agent in group.agents) for agent in agents}
        return [Rules([apart[number] for number in each]) for each in numbers if each]

    @cached_property
    def signals(self) -> Preferences:
        return self._preferences("signal")

    @cached_property
    def usage(self) -> Preferences:
        return self._preferences("usage")

    @cached_property
    def _rules(self) -> Rules:
        return Rules([group for group in self._groups if self._agent in group.agents])

    def _preferences(self, name: str) -> Preferences:
        # They speak of the content, so those addressed to all hold even where we have rules of our own.
        addressed = (self._notes.get((agent, name)) for agent in (self._token, "*", ""))
        return Preferences(next(filter(None, addressed), []))


def read_preferences(text: str) -> dict[str, str]:
    """Each use with its answer, from "search=yes, ai-train=no" or "train-ai=n". Of two answers, a refusal holds."""
    answers: dict[str, str] = {}
    for use, answer in _PREFERENCE.findall(text.lower()):
        if not answers.get(use, "").startswith("n"):
            answers[use] = answer
    return answers


def spell_preferences(answers: dict[str, str]) -> str | None:
    return ", ".join(f"{use}={answer}" for use, answer in answers.items()) or None


def robots_text(body: bytes) -> str:
    """The text of a fetched robots.txt. Past the size limit, only whole lines are kept."""
    encoding, _ = read_bom(body)
    text = body[:MAX_ROBOTS_BYTES].decode(encoding or "utf-8", errors="replace")
    return text if len(body) <= MAX_ROBOTS_BYTES else text[: max(text.rfind("\n"), text.rfind("\r"), 0)]


def is_robots_text(text: str) -> bool:
    """Whether it has a record or says nothing at all, unlike a page or a message that is served in its place."""
    lines = text.lstrip("\ufeff").splitlines()
    return any(_records(text)) or not any(line.partition("#")[0].strip() for line in lines)


def _parse(text: str, token: str) -> tuple[list[_Group], dict[tuple[str, str], list[str]]]:
    """The groups, and the other lines by agent and field. The agent "" has those that are addressed to nobody.

    Only a rule ends a group's list of agents (section 2.2.4), but another agent's Crawl-delay in our group is not
    ours: such a line is for the agents named just above it.
    """
    groups = [_Group()]
    notes: dict[tuple[str, str], list[str]] = {}
    addressed, has_rules, is_naming = {""}, True, False
    for name, value in _records(text):
        if name == "sitemap":
            notes.setdefault(("", name), []).extend([value] if value else [])
            continue
        if name == "agent":
            if has_rules:
                groups.append(_Group())
            agent = named[0] if (named := _AGENT.match(value.lower())) else ""
            groups[-1].agents.add(agent)
            addressed = (addressed if is_naming else set()) | ({agent} & {token, "*"})
            has_rules = False
        elif name in ("allow", "disallow"):
            has_rules = True
            if value:
                getattr(groups[-1], name).append(value)
        else:
            for agent in addressed:
                notes.setdefault((agent, name), []).append(value)
        is_naming = name == "agent"
    return groups, notes


def _records(text: str) -> Iterable[tuple[str, str]]:
    text = text.lstrip("\ufeff\ufffd").replace("\r", "\n")  # a byte-order mark, or what is left of one
    return ((_field_of(spelling), value.strip()) for spelling, value in _RECORD.findall(text))


@lru_cache(maxsize=256)
def _field_of(spelling: str) -> str:
    return next(name for name, pattern in _SPELLINGS.items() if re.fullmatch(pattern, spelling, re.IGNORECASE))
