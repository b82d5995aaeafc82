"""Train the first stage of `import --blogs-only`, and score it on sites that it never saw.

python -m benchmarks.mining.sieve ../shared/data            # scores, by the standard folds
python -m benchmarks.mining.sieve ../shared/data --build    # rebuilds the shipped sieve

A single page counts as a blog's if the pipeline says so, since that is what a full import would find.
"""

import argparse
import asyncio
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from benchmarks.folds import fold_of
from benchmarks.labelled import ARCHIVES, LabelledPage, labelled_pages, saved_pages
from blogtrawl.crawler.analysis.judging import Judge
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.folder.opening import create_folder
from blogtrawl.crawler.intake.sieving import under_own_address
from blogtrawl.crawler.intake.storing import open_store
from blogtrawl.models.detector.sieve import BITS, THRESHOLD, URL_WEIGHT, Features, Sieve, features_of
from blogtrawl.models.numeric.fitting import fit_logistic
from blogtrawl.models.numeric.folds import FOLDS
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Document, Refused
from blogtrawl.storage.sources import read_documents

PAGES_PER_SITE = 12  # of each label
PAGES_OF_WHOLE_SITES = 30
FEWEST_SITES = 4  # that must show a feature
L2 = 0.02
SET_ASIDE = 4  # the fold on which no choice was made


class Sample(NamedTuple):
    features: Features
    site: str
    is_blog: bool
    origin: str


def samples_of(data: Path) -> Iterator[Sample]:
    judge = Judge()

    def judged(document: Document, site: str, origin: str) -> Sample:
        try:
            is_blog = judge.judge(document).kind is not None
        except Refused:
            is_blog = False
        return Sample(features_of(document), site, is_blog, origin)

    for page in labelled_pages(data):
        yield judged(page.document, page.site, "labelled pages")
    for document in read_documents(data / "open-web.warc.gz", print):
        yield judged(document, site_of(document.url), "open web")
    for archive in ARCHIVES:
        for page in saved_pages(data, PAGES_PER_SITE, archive):
            yield Sample(features_of(page.document), page.site, page.label != "no", "saved sites")


def train(samples: list[Sample]) -> Sieve:
    """A logistic regression whose features are scaled by how well each tells the classes apart alone."""
    is_blog = np.array([sample.is_blog for sample in samples])
    alike = Counter((sample.site, sample.is_blog) for sample in samples)
    weights = np.array([alike[sample.site, sample.is_blog] ** -0.7 for sample in samples])
    rows = _matrix([sample.features for sample in samples])
    shown = rows.sign().T
    in_blogs, in_others = shown @ (weights * is_blog), shown @ (weights * ~is_blog)
    kept = np.flatnonzero(in_blogs + in_others >= FEWEST_SITES)
    ratios = (in_blogs + 1) / weights[is_blog].sum() / ((in_others + 1) / weights[~is_blog].sum())
    scales = np.abs(np.log(ratios[kept])) ** 0.75
    scaled = hstack([rows[:, kept] @ diags_array(scales), np.ones((len(samples), 1))], format="csr")
    *fitted, bias = fit_logistic(scaled, is_blog.astype(float), weights, np.zeros(len(kept) + 1), L2)
    table = np.zeros(1 << BITS, np.float32)
    table[kept] = fitted * scales
    return Sieve(table, bias)


def _matrix(pages: list[Features]) -> csr_array:
    columns = np.concatenate([part for page in pages for part in page]).astype(np.int32)
    values = [np.repeat([page.scale, URL_WEIGHT], [len(page.of_body), len(page.of_url)]) for page in pages]
    starts = np.cumsum([0, *map(len, values)])
    return csr_array((np.concatenate(values), columns, starts), shape=(len(pages), 1 << BITS))


def fold_sieves(samples: list[Sample]) -> list[Sieve]:
    return [train([sample for sample in samples if fold_of(sample.site) != fold]) for fold in range(FOLDS)]


def print_scores(samples: list[Sample], sieves: list[Sieve], threshold: float = THRESHOLD) -> None:
    print("| pages | blogs' pages kept | other pages kept |\n|---|---|---|")
    for name, folds in (("", range(FOLDS)), (f", fold {SET_ASIDE}", [SET_ASIDE])):
        for origin in dict.fromkeys(sample.origin for sample in samples):
            counts = Counter(
                (sample.is_blog, sieves[fold].log_odds(sample.features) > threshold)
                for sample in samples
                if sample.origin == origin and (fold := fold_of(sample.site)) in folds
            )
            kept = [(counts[each, True], counts[each, True] + counts[each, False]) for each in (True, False)]
            print(
                f"| {origin}{name} | " + " | ".join(f"{n / max(1, of):.1%} ({n:,} of {of:,})" for n, of in kept) + " |"
            )


def print_whole_sites(data: Path, sieves: list[Sieve]) -> None:
    """Against a full import, where each site's pages are judged together."""
    pages = [page for archive in ARCHIVES for page in saved_pages(data, PAGES_OF_WHOLE_SITES, archive)]
    sifted = [page for page in pages if sieves[fold_of(page.site)].passes(page.document)]
    full, mined = _blog_pages(pages, blogs_only=False), _blog_pages(sifted, blogs_only=True)
    true = {page.document.url for page in pages if page.label != "no"}
    for name, folds in (("all folds", range(FOLDS)), (f"fold {SET_ASIDE}", [SET_ASIDE])):
        urls = {page.document.url for page in pages if fold_of(page.site) in folds}
        print(
            f"{name}: of {len(urls):,} pages a full import finds {len(full & urls):,} blogs' pages, and mining keeps "
            f"{len(full & mined & urls):,} of them. It finds {len(mined & urls - full):,} more. "
            f"Labelled as no blog's: {len(full & urls - true):,} and {len(mined & urls - true):,}."
        )


def _blog_pages(pages: list[LabelledPage], blogs_only: bool) -> set[str]:
    async def store_all(folder: Folder) -> None:
        async with open_store(folder, Settings(), blogs_only) as store:
            await store.take(filter(None, (under_own_address(page.document) for page in pages)))
            await store.finish()

    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(store_all(folder := create_folder(scratch)))
        with closing(folder.read()) as stored:
            return {url for (url,) in stored.execute("SELECT url FROM pages WHERE label = 'blog'")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--build", action="store_true")
    arguments = parser.parse_args()
    samples = list(samples_of(arguments.data))
    if arguments.build:
        train(samples).save()
    else:
        print_scores(samples, sieves := fold_sieves(samples))
        print_whole_sites(arguments.data, sieves)


if __name__ == "__main__":
    main()
