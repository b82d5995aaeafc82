"""A crawl's settings: what each means, how it may be typed, and its place in the folder."""

import difflib
import re
import tomllib
import unicodedata
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct

from blogtrawl.crawler.base import quantities
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError

MAX_SETTINGS_BYTES = 1_000_000


class Settings(Struct, frozen=True, kw_only=True):
    scope: Literal["web", "seeds"] = "web"
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    max_pages: int | None = None
    max_pages_per_site: int | None = None
    max_depth: int | None = None
    max_time: float | None = None
    max_disk: int | None = None
    until_posts: int | None = None
    delay: float = 1.0
    contact: str | None = None
    bandwidth: int | None = None
    timeout: float = 30.0
    min_free_disk: int = 500_000_000
    allow_private: bool = False
    detector: Literal["model", "heuristic"] = "model"
    drop_unlike: bool = False
    order: Literal["learned", "breadth"] = "learned"
    topic: str | None = None
    lang: tuple[str, ...] = ()
    entries_only: bool = False
    follow: bool = False
    follow_every: float = 3600.0
    workers: bool = True
    processes: int | None = None
    wayback: bool = False
    wayback_from: str | None = None
    wayback_to: str | None = None
    wayback_server: str | None = None

    @property
    def wayback_span(self) -> tuple[float, float]:
        """The first and the last second whose captures count."""
        return quantities.period(self.wayback_from or "1990")[0], quantities.period(self.wayback_to or "2999")[1]

    def changed(self, typed: Mapping[str, object]) -> "Settings":
        """These settings with others laid over them, given as users type them: `{"max-time": "2h"}`."""
        values = {}
        for key, value in typed.items():
            name = _option_named(key)
            try:
                values[name] = _DEFAULTS[name] if _means_default(value) else OPTIONS[name].read(value)
            except ValueError as error:
                raise UserError(f"{name.replace('_', '-')} cannot be {value!r}: {error}.") from None
        return msgspec.structs.replace(self, **values)


class Setting(NamedTuple):
    read: Callable[[Any], object]
    metavar: str
    help: str


def _one_of(*choices: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if (choice := str(value).strip().lower()) not in choices:
            raise ValueError(f"give {' or '.join(choices)}")
        return choice

    return read


def switch(value: object) -> bool:
    return _one_of("true", "false", "yes", "no", "on", "off", "1", "0")(value) in ("true", "yes", "on", "1")


def _texts(value: object) -> list[str]:
    return [str(item) for item in value] if isinstance(value, list | tuple) else [str(value)]


def patterns(value: object) -> tuple[str, ...]:
    for pattern in _texts(value):
        try:
            re.compile(pattern)
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(f"{error}; give a regular expression to find in the URL, such as /tag/") from None
    return tuple(pattern for pattern in _texts(value) if pattern)


def languages(value: object) -> tuple[str, ...]:
    tags = re.findall(r"[^\s,;]+", " ".join(_texts(value)).lower())
    codes = tuple(re.split("[-_]", tag)[0] for tag in tags)
    if not all(re.fullmatch("[a-z]{2}", code) for code in codes):
        raise ValueError("give two-letter ISO 639-1 codes, such as en,de")
    return codes


def _words(value: object) -> str:
    return " ".join(unicodedata.normalize("NFKC", " ".join(_texts(value))).split())


def _contact(value: object) -> str:
    if not re.fullmatch(r"[ -~]{1,200}", contact := str(value).strip()):
        raise ValueError("it goes into a header, so give one line of plain ASCII, such as you@example.org")
    return contact


def _server(value: object) -> str:
    address = str(value).strip().partition("?")[0].rstrip("/*")
    if not (match := re.fullmatch(r"(?i)(https?://)?((?:[a-z0-9.-]+|\[[0-9a-f:]+\])(:\d{1,5})?)(/[!-~]*)?", address)):
        raise ValueError("give a web address, such as http://localhost:8080/blogs")
    return f"{match[1] or ('http://' if match[3] else 'https://')}{match[2]}".lower() + (match[4] or "")


def _above_zero(read: Callable[[object], float]) -> Callable[[object], float]:
    def checked(value: object) -> float:
        if not (number := read(value)):
            raise ValueError("give more than 0, or `none` for the default")
        return number

    return checked


_count, _seconds, _size = map(_above_zero, (quantities.count, quantities.seconds, quantities.size))

OPTIONS = {
    "scope": Setting(
        _one_of("web", "seeds"), "web|seeds", "follow links anywhere (the default), or on the seeds' hosts"
    ),
    "include": Setting(patterns, "REGEX", "follow only links in which this is found; may be repeated"),
    "exclude": Setting(patterns, "REGEX", "follow no link in which this is found; may be repeated"),
    "max_pages": Setting(_count, "N", "stop at N pages"),
    "max_pages_per_site": Setting(_count, "N", "take at most N pages from a site"),
    "max_depth": Setting(quantities.count, "N", "go at most N links from a seed"),
    "max_time": Setting(_seconds, "TIME", "stop after this much crawling, such as 90s, 30m, 12h or 7d"),
    "max_disk": Setting(_size, "SIZE", "stop when the folder reaches this size, such as 20GB"),
    "until_posts": Setting(_count, "N", "stop at N distinct, complete posts in the languages of --lang"),
    "delay": Setting(quantities.seconds, "SECONDS", "the pause between a host's response and its next request (1)"),
    "contact": Setting(_contact, "ADDRESS", "your e-mail address or web page, for the user agent"),
    "bandwidth": Setting(_size, "SIZE", "download at most this much a second, such as 2MB"),
    "timeout": Setting(_seconds, "TIME", "the deadline for a whole request (30s)"),
    "min_free_disk": Setting(quantities.size, "SIZE", "pause while the disk has less room than this (500MB)"),
    "allow_private": Setting(switch, "", "let links lead to loopback, private and link-local addresses"),
    "detector": Setting(_one_of("model", "heuristic"), "model|heuristic", "what labels the pages (model)"),
    "drop_unlike": Setting(switch, "", "store no page that bears no resemblance to a blog"),
    "order": Setting(_one_of("learned", "breadth"), "learned|breadth", "which links go first (learned)"),
    "topic": Setting(
        _words,
        "WORDS",
        "favour links whose predicted content matches these words",
    ),
    "lang": Setting(languages, "CODES", "favour pages in these languages, such as en,de"),
    "entries_only": Setting(switch, "", "end each blog once its posts are in, and skip its other pages"),
    "follow": Setting(switch, "", "keep running, and revisit known blogs for new posts"),
    "follow_every": Setting(_seconds, "TIME", "revisit no blog more often than this (1h)"),
    "workers": Setting(switch, "", "learn in the background while crawling (on)"),
    "processes": Setting(_count, "N", "the most processes that read pages (one for each core)"),
    "wayback": Setting(switch, "", "take the seeds' sites from a web archive, and never from their own hosts"),
    "wayback_from": Setting(quantities.day, "DATE", "take no capture before this year, month or day, such as 2009-06"),
    "wayback_to": Setting(quantities.day, "DATE", "take no capture after it"),
    "wayback_server": Setting(_server, "URL", "another archive with a CDX API, such as pywb (the Wayback Machine)"),
}
_DEFAULTS = msgspec.structs.asdict(Settings())


def _means_default(value: object) -> bool:
    return value is None or (isinstance(value, str) and value.strip().lower() in ("", "none"))


def plain_name(key: str) -> str:
    """An option's name, however it was spelled: `--max-pages`, `Max Pages` and `maxPages` are one."""
    return re.sub("[^a-z]", "", key.lower())


def _option_named(key: str) -> str:
    names = {plain_name(name): name for name in OPTIONS}
    if plain_name(key) in names:
        return names[plain_name(key)]
    close = difflib.get_close_matches(plain_name(key), names, n=1)
    hint = f"Did you mean {names[close[0]].replace('_', '-')}?" if close else "`blogtrawl crawl --help` lists them."
    raise UserError(f"There is no setting called {key!r}. {hint}")


def read_settings_file(path: Path) -> dict[str, object]:
    """The options in a TOML file. Tables, such as [crawl], only group them."""
    from blogtrawl.crawler.base.text import decode

    if not path.is_file():
        raise UserError(f"There is no settings file at {path}. Check the path.")
    if path.stat().st_size > MAX_SETTINGS_BYTES:
        raise UserError(f"{path} is too large for a settings file. Put seeds in a file of their own, for --seeds.")
    try:
        table = tomllib.loads("\n".join(decode(path.read_bytes()).replace("\xa0", " ").splitlines()))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UserError(f'{path} is not valid TOML: {error}. Write one option a line, as in: scope = "seeds"') from None
    options: dict[str, object] = {}
    for key, value in table.items():
        options.update(value if isinstance(value, dict) else {key: value})
    return options


def load_settings(folder: Folder) -> Settings:
    if not folder.settings_file.exists():
        return Settings()
    stored = read_settings_file(folder.settings_file)
    try:
        return Settings().changed(stored)
    except UserError as error:
        raise UserError(f"In {folder.settings_file}: {error}") from None


def save_settings(folder: Folder, settings: Settings) -> None:
    values = {name: value for name, value in msgspec.to_builtins(settings).items() if value is not None}
    draft = folder.settings_file.with_suffix(".draft")
    draft.write_bytes(msgspec.toml.encode(values))
    draft.replace(folder.settings_file)
