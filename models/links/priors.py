"""Reads priors.toml."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Priors(NamedTuple):
    weights: dict[str, float]
    without_blogs: frozenset[str]  # operators


@cache
def read_priors() -> Priors:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    weights: dict[str, float] = {}
    for row in table["prior"]:
        names = row["names"].split() if isinstance(row["names"], str) else row["names"]
        weights |= {f"{row['prefix']} {name}": row["weight"] for name in names}
    return Priors(weights, frozenset(table["without_blogs"].split()))
