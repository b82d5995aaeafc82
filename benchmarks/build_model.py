"""Rebuild the shipped page model, its starter set and the section model from the data folder.

python -m benchmarks.build_model ../shared/data
python -m benchmarks.build_model ../shared/data --without-fold 0 --output fold-0.npz
"""

import argparse
import asyncio
import hashlib
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.archives import Archives, SavedPage, read_archives
from benchmarks.folds import fold_of
from blogtrawl.models.detector.examples import STARTER, save_examples
from blogtrawl.models.detector.features.vectors import Example
from blogtrawl.models.detector.model import SHIPPED, PageModel
from blogtrawl.models.detector.sections.model import SectionModel
from blogtrawl.models.detector.sections.training import train_sections
from blogtrawl.models.detector.training import train
from blogtrawl.models.numeric.folds import FOLDS
from blogtrawl.storage.records import Member
from blogtrawl.storage.writing import sections as store
from blogtrawl.storage.writing.database import open_database

MOST_PER_SITE_AND_LABEL = 10


def sampled(pages: Sequence[SavedPage]) -> list[Example]:
    """A few labelled pages of each site and label, chosen by the hash of their names."""
    groups = defaultdict(list)
    for page in sorted(pages, key=lambda page: hashlib.sha1(page.file.encode()).digest()):
        if page.is_labelled:
            groups[page.example.site, page.example.kind].append(page.example)
    return [example for group in groups.values() for example in group[:MOST_PER_SITE_AND_LABEL]]


def train_without(fold: int, examples: Sequence[Example]) -> PageModel:
    return train([example for example in examples if fold_of(example.site) != fold], f"without-fold-{fold}")


def out_of_fold(examples: Sequence[Example]) -> Callable[[str], PageModel]:
    """For each site, a page model that never saw it."""
    models = [train_without(fold, examples) for fold in range(FOLDS)]
    return lambda site: models[fold_of(site)]


def members_of(archives: Archives, pages: Sequence[SavedPage], model_for: Callable[[str], PageModel]) -> list[Member]:
    """As a crawl with these page models would give them to the section model. The folder is left as it was."""
    judgements = [(page.id, model_for(page.example.site).judge_vector(page.example.vector)) for page in pages]

    async def read() -> list[Member]:
        async with open_database(archives.folder) as db:
            await store.save_judgements(db, judgements)
            return await store.members(db, [page.id for page in pages])

    return asyncio.run(read())


def section_model(members: Sequence[Member], pages: Sequence[SavedPage]) -> SectionModel:
    truths = {page.id: page.example for page in pages if page.is_labelled}
    ids = {page.id for page in pages}
    return train_sections([member for member in members if member.id in ids], truths)


def scores_of(examples: Sequence[Example], model_for: Callable[[str], PageModel]) -> dict[str, float]:
    pairs = [(each.label, model_for(each.site).judge_vector(each.vector).label) for each in examples]
    found, wrong = pairs.count(("blog", "blog")), sum(truth != label for truth, label in pairs)
    return {"accuracy": round(1 - wrong / len(pairs), 4), "f1": round(2 * found / (2 * found + wrong), 4)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--without-fold", type=int, choices=range(FOLDS), help="only a page model, less this fold")
    parser.add_argument("--output", type=Path, help="where that model goes")
    arguments = parser.parse_args()
    if (arguments.without_fold is None) != (arguments.output is None):
        parser.error("--without-fold and --output go together")

    archives = read_archives(arguments.data)
    examples = archives.singles + sampled(archives.pages)
    if arguments.output:
        train_without(arguments.without_fold, examples).save(arguments.output)
        return
    model, model_for = train(examples, "shipped"), out_of_fold(examples)
    model.version += f"-{zlib.crc32(model.network.hidden.tobytes()):08x}"
    model.scores = scores_of(examples, model_for)
    model.save(SHIPPED)
    save_examples(STARTER, examples)
    section_model(members_of(archives, archives.pages, model_for), archives.pages).save()
    print(f"{model.version}: {len(examples):,} pages, {model.scores}")


if __name__ == "__main__":
    main()
