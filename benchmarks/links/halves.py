"""Random halves of the saved sites, each with page and link models that never saw it.

A fold is too small to crawl by itself: with so few hosts all are asked at once, and their ranks make no difference.
"""

import argparse
import random
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.links.build import all_examples, train_shippable, whole_crawl
from benchmarks.links.saved import SavedSites
from blogtrawl.models.detector.examples import load_examples
from blogtrawl.models.detector.training import train
from blogtrawl.models.links.training import LinkExample


class Half(NamedTuple):
    hosts: list[str]
    page_model: Path
    link_model: Path

    @property
    def options(self) -> list[object]:
        # One process keeps half as many requests under way as two do on all the sites.
        return ["--page-model", self.page_model, "--link-model", self.link_model, "--processes", 1]


def split_parser(description: str | None, splits: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("crawl", type=Path, help="a crawl of all the saved sites, made if it is not there")
    parser.add_argument("--splits", type=int, default=splits)
    return parser


def make_splits(arguments: argparse.Namespace, saved: SavedSites) -> list[list[Half]]:
    """The models are kept in the crawl's folder `halves`. Delete it to have them trained again."""
    folder = whole_crawl(arguments.crawl, saved)
    (folder.path / "halves").mkdir(exist_ok=True)

    @cache
    def link_examples() -> list[LinkExample]:
        return all_examples(arguments.data, folder, saved)

    def half(name: str, hosts: list[str]) -> Half:
        made = Half(hosts, *(folder.path / "halves" / f"{name}-{role}.npz" for role in ("page", "link")))
        unseen = {*hosts, *(host.removeprefix("www.") for host in hosts)}
        if not made.page_model.exists():
            train([each for each in load_examples() if each.site not in unseen], name).save(made.page_model)
        if not made.link_model.exists():
            model = train_shippable([each for each in link_examples() if each.site not in unseen])
            model.save(made.link_model)
        return made

    splits = []
    for number in range(arguments.splits):
        hosts = random.Random(number).sample(sorted(saved.seeds), len(saved.seeds))
        splits.append([half(f"{number}a", hosts[::2]), half(f"{number}b", hosts[1::2])])
    return splits
