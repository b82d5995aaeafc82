"""Reads signs.toml."""

import re
import tomllib
from pathlib import Path

from blogtrawl.models.links.priors import read_priors

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _addresses(name: str) -> re.Pattern[str]:
    return re.compile(rf"https?://(?:www\.)?(?:{'|'.join(_TABLE[name].split())})", re.IGNORECASE)


BUTTON, PICTURE = _addresses("buttons"), _addresses("pictures")
SERVICES = read_priors().without_blogs.union(_TABLE["services"].split())
BLOGROLL, NO_BLOGROLL, BESIDE_TEXT, RELATIONS = (
    frozenset(_TABLE[name].split()) for name in ("blogroll", "no_blogroll", "beside_text", "relations")
)
ROLL_MARKUP, READERS_MARKUP = (re.compile("|".join(_TABLE[name].split())) for name in ("roll_markup", "readers_markup"))
