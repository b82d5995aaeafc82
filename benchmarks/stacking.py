"""Training the section model on the answers of page models that never saw the sites."""

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from msgspec.structs import replace

from benchmarks.archives import Archives, SavedPage
from benchmarks.folds import fold_of
from blogtrawl.models.detector.features.vectors import FACTS, TRAITS, Example
from blogtrawl.models.detector.model import PageModel
from blogtrawl.models.detector.sections.model import ENOUGH_PAGES, SectionModel
from blogtrawl.models.detector.sections.training import train_sections
from blogtrawl.models.detector.training import train
from blogtrawl.models.numeric.folds import FOLDS
from blogtrawl.storage.records import Member, OwnEvidence
from blogtrawl.storage.writing import sections as store
from blogtrawl.storage.writing.database import open_database

IMAGINED_WEIGHT = 0.4
IMAGINED_GAP_DAYS = 200
MOST_PER_SITE_AND_LABEL = 6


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


def section_model(
    members: Sequence[Member],
    pages: Sequence[SavedPage],
    singles: Sequence[Example],
    model_for: Callable[[str], PageModel],
) -> SectionModel:
    """From those of the members that are among the pages, and from a section imagined around each single page."""
    truths = {page.id: page.example for page in pages if page.is_labelled}
    ids = {page.id for page in pages}
    members = [member for member in members if member.id in ids]
    for number, example in enumerate(singles, 1):
        own = model_for(example.site).judge_vector(example.vector).own
        if own and own.index <= 0 and example.kind != "index":
            members += (section := imagined_section(example, own, number))
            truths[section[0].id] = replace(example, weight=IMAGINED_WEIGHT)
    return train_sections(members, truths)


def imagined_section(example: Example, own: OwnEvidence, number: int) -> list[Member]:
    """A site of pages like this one, listed as such pages are. The first stands for the example.

    The saved sites are mostly small and static. From them alone the model would never learn that newspapers and shops
    have feeds and dated lists too.
    """
    traits = np.frombuffer(own.traits, TRAITS).repeat(ENOUGH_PAGES)
    is_dated = bool(traits["day"][0])
    traits["day"] += np.arange(ENOUGH_PAGES, dtype=np.uint32) * IMAGINED_GAP_DAYS * is_dated
    traits["menu"] = 0
    feeds = float(is_dated and example.vector.facts[FACTS.index("has_feed")])
    return [
        Member(
            number * ENOUGH_PAGES + place,
            number,
            own.blog,
            own.index,
            own.personal,
            each.tobytes(),
            feeds=feeds,
            lists=is_dated,
            dated_lists=is_dated,
            lists_blog=is_dated * own.blog,
        )
        for place, each in enumerate(traits)
    ]
