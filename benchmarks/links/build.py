"""Rebuild the shipped link model and the sample of pairs. Run it inside webbox.

python -m benchmarks.links.build ../shared/data all-sites
python -m benchmarks.links.build ../shared/data all-sites --without-fold 0 --output fold-0.npz

The second argument is a crawl of all the saved sites, which is made if it is not there.
"""

import argparse
import csv
import random
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.folds import fold_of
from benchmarks.links.saved import SavedSites, run_blogtrawl
from blogtrawl.crawler.actions.evaluation.links import folder_pairs
from blogtrawl.crawler.workers.links.examples import examples_in
from blogtrawl.crawler.workers.links.stored import LinkReader, SourceLinks
from blogtrawl.models.links.content.pairs import SAMPLE
from blogtrawl.models.links.features import link_features
from blogtrawl.models.links.model import SHIPPED, LinkModel
from blogtrawl.models.links.sightings import NOWHERE, LinkSource
from blogtrawl.models.links.training import LinkExample, train
from blogtrawl.models.numeric.arrays import save_arrays
from blogtrawl.models.numeric.folds import FOLDS
from blogtrawl.models.urls.normalise import normalise
from blogtrawl.models.urls.sites import host_of
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.links import Target, pages_after
from blogtrawl.storage.records import Fate, Link

SAMPLE_PAIRS = 8000
TYPED_SHARE = 0.1


def whole_crawl(path: Path, saved: SavedSites) -> Folder:
    """Breadth first and by the heuristic, so that no learned model has a hand in it."""
    if not Folder(path).exists():
        options = "--scope seeds --delay 0 --allow-private --order breadth --detector heuristic --no-workers"
        run_blogtrawl("crawl", path, "--seeds", saved.box / "seeds.txt", *options.split())
    return Folder.open(path)


def true_links(reader: LinkReader, saved: SavedSites) -> Iterator[SourceLinks]:
    """Every stored link, with its target's true kind.

    Half of the source pages keep the heuristic's label, so that the model does not trust a crawl's labels blindly.
    """
    page_ids = sorted(pages_after(reader.stored, 0, sys.maxsize).values())
    for group in (*reader.in_sitemaps(page_ids), *reader.on_pages(page_ids)):
        source, label = group.source, saved.label_of(group.source.url)
        if group.id % 2 and label in ("post", "index", "no"):
            source = source._replace(label="non-blog" if label == "no" else "blog", kind=_kind(label))
        targets = [_true_target(*both, saved) for both in zip(group.links, group.targets, strict=True)]
        yield group._replace(source=source._replace(text=""), targets=targets)


def posts_led_to(groups: list[SourceLinks]) -> Counter[int]:
    """A page is credited with the posts that no earlier page showed; a feed or sitemap with those it found first."""
    return Counter(
        group.id
        for group in groups
        for target in group.targets
        if target and target.kind == "post" and (group.source.label or target.parent_id == group.id)
    )


def _true_target(link: Link, target: Target | None, saved: SavedSites) -> Target | None:
    """Dead links are left out: most are dead only because a site was cut off when it was saved."""
    label = saved.label_of(link.url)
    if target is None or label == "unsure" or (label is None and target.fate != Fate.LISTING):
        return None
    return target._replace(kind=_kind(label), site_has_blog=_kind(label) is not None)


def _kind(label: str | None) -> str | None:
    return label if label in ("post", "index") else None


def saved_examples(folder: Folder, saved: SavedSites) -> Iterator[LinkExample]:
    """Each is filed under its source's host. Some come again as a user would type them, with and without address."""
    with closing(folder.read()) as stored:
        groups = list(true_links(LinkReader(stored), saved))
    posts_by_parent, rng = posts_led_to(groups), random.Random(0)
    for group in groups:
        for place, _, example in examples_in(group, posts_by_parent):
            link, example = group.links[place], example._replace(site=host_of(group.source.url))
            if host_of(link.url).removeprefix("www.") != example.site.removeprefix("www."):
                continue  # it would carry one site's labels into another's fold
            yield example
            if link.anchor and rng.random() < TYPED_SHARE:
                typed = Link(rng.choice(["", link.url]), link.anchor)
                yield example._replace(features=link_features([typed], NOWHERE)[0])


def address_examples(data: Path) -> Iterator[LinkExample]:
    """The labelled pages' URLs as links from elsewhere: they show the model shops, news sites and platforms."""
    elsewhere = LinkSource("https://elsewhere.invalid/")
    with (data / "pages.tsv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
            if row["label"] != "unsure" and (url := normalise(row["url"])):
                features = link_features([Link(url, place="head")], elsewhere)[0]
                if len(features) > 1:  # the few articles chosen from such sites as GitHub say nothing of their links
                    yield LinkExample(features, row["site"], float(row["label"] != "no"), row["label"] == "post")


def all_examples(data: Path, folder: Folder, saved: SavedSites) -> list[LinkExample]:
    return [*saved_examples(folder, saved), *address_examples(data)]


def train_shippable(examples: list[LinkExample]) -> LinkModel:
    return train(examples, LinkModel.prior(), for_these_sites=False)


def write_sample(folder: Folder) -> None:
    pairs = folder_pairs(folder, "en")
    chosen = np.sort(np.random.default_rng(0).permutation(len(pairs))[:SAMPLE_PAIRS])
    save_arrays(SAMPLE, pairs[chosen].as_arrays())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("crawl", type=Path)
    parser.add_argument("--without-fold", type=int, choices=range(FOLDS), help="leave this fold's sites out")
    parser.add_argument("--output", type=Path, help="write the model here, and leave the package's files alone")
    arguments = parser.parse_args()
    if arguments.without_fold is not None and arguments.output is None:
        parser.error("--without-fold needs --output")

    saved = SavedSites()
    folder = whole_crawl(arguments.crawl, saved)
    examples = [e for e in all_examples(arguments.data, folder, saved) if fold_of(e.site) != arguments.without_fold]
    model = train_shippable(examples)
    model.save(arguments.output or SHIPPED)
    if arguments.output is None:
        write_sample(folder)
    print(f"{len(examples):,} links, {len(model.worth):,} features")


if __name__ == "__main__":
    main()
