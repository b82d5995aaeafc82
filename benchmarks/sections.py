"""How well whole sites are judged, by models that never saw them: see docs/evaluation/model-card.md.

python -m benchmarks.sections ../shared/data              # the sites for tuning, in the standard folds
python -m benchmarks.sections ../shared/data --set-aside  # the other third; make no choice by it
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.archives import Archives, SavedPage, read_archives
from benchmarks.folds import fold_of, is_set_aside
from benchmarks.stacking import members_of, out_of_fold, sampled, section_model
from blogtrawl.models.detector.model import PageModel
from blogtrawl.models.detector.sections.model import SectionModel
from blogtrawl.models.detector.training import train
from blogtrawl.models.numeric.folds import FOLDS
from blogtrawl.storage.records import Member

TITLES = {"sites": "pages right on ordinary sites", "more-sites": "pages right on hosted blogs and look-alikes"}


class Result(NamedTuple):
    page: SavedPage
    kind: str | None  # None for a page judged non-blog
    is_personal: bool


class Rate(NamedTuple):
    by_page: float
    by_site: float  # the mean of the sites' rates
    pages: int
    sites: int


def alone(pages: Sequence[SavedPage], members: Sequence[Member]) -> list[Result]:
    own = {member.id: member for member in members}
    return [
        Result(page, ("index" if each.index > 0 else "post") if each.blog > 0 else None, each.personal > 0)
        for page in pages
        for each in [own[page.id]]
    ]


def in_sections(pages: Sequence[SavedPage], members: Sequence[Member], model: SectionModel) -> list[Result]:
    site_ids = {member.id: member.site_id for member in members}
    verdicts = model.judge(members)
    kinds = {each.id: each.kind if each.label == "blog" else None for each in verdicts.pages}
    return [Result(page, kinds[page.id], verdicts.personal[site_ids[page.id]] > 0) for page in pages]


def judge_tuning_sites(archives: Archives) -> tuple[list[Result], list[Result]]:
    """Each page alone, and in its section."""
    pages = [page for page in archives.pages if not is_set_aside(page.example.site)]
    model_for = out_of_fold(archives.singles + sampled(pages))
    members, results = members_of(archives, pages, model_for), []
    for fold in range(FOLDS):
        others = [page for page in pages if fold_of(page.example.site) != fold]
        singles = [each for each in archives.singles if fold_of(each.site) != fold]
        model = section_model(members, others, singles, model_for)
        results += in_sections([page for page in pages if fold_of(page.example.site) == fold], members, model)
    return alone(pages, members), results


def models_without_set_aside(archives: Archives) -> tuple[PageModel, SectionModel]:
    pages = [page for page in archives.pages if not is_set_aside(page.example.site)]
    aside = {page.example.site.removeprefix("www.") for page in archives.pages if is_set_aside(page.example.site)}
    singles = [each for each in archives.singles if each.site not in aside]
    examples = singles + sampled(pages)
    model_for = out_of_fold(examples)
    sections = section_model(members_of(archives, pages, model_for), pages, singles, model_for)
    return train(examples, "without-set-aside"), sections


def judge_set_aside(archives: Archives, model: PageModel, sections: SectionModel) -> tuple[list[Result], list[Result]]:
    pages = [page for page in archives.pages if is_set_aside(page.example.site)]
    members = members_of(archives, pages, lambda _: model)
    return alone(pages, members), in_sections(pages, members, sections)


def rate(results: Sequence[Result], holds: Callable[[Result], bool]) -> Rate:
    by_site = defaultdict(list)
    for result in results:
        by_site[result.page.example.site].append(holds(result))
    return Rate(mean(map(holds, results)), mean(map(mean, by_site.values())), len(results), len(by_site))


def rates_of(archives: Archives, results: Sequence[Result]) -> dict[str, Rate]:
    """Over the labelled pages that a crawl would keep, which leaves out duplicates."""
    with closing(archives.folder.read()) as stored:
        kept = {page_id for (page_id,) in stored.execute("SELECT id FROM pages WHERE in_corpus")}
    results = [result for result in results if result.page.is_labelled and result.page.id in kept]

    def is_right(result: Result) -> bool:
        return bool(result.kind) == bool(result.page.example.kind)

    typed = [result for result in results if result.page.example.author_type]
    return {
        **{title: rate([r for r in results if r.page.archive == name], is_right) for name, title in TITLES.items()},
        "posts missed": rate([r for r in results if r.page.example.kind == "post"], lambda r: r.kind != "post"),
        "false posts": rate([r for r in results if r.kind == "post"], lambda r: r.page.example.kind != "post"),
        "author type right": rate(typed, lambda r: r.is_personal == (r.page.example.author_type == "personal")),
    }


def print_rates(title: str, rates: dict[str, Rate]) -> None:
    print(title)
    for name, each in rates.items():
        print(f"  {name:44}{each.by_page:7.2%} of {each.pages:6,} pages  {each.by_site:7.2%} over {each.sites} sites")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--set-aside", action="store_true")
    arguments = parser.parse_args()
    archives = read_archives(arguments.data)
    if arguments.set_aside:
        judged = judge_set_aside(archives, *models_without_set_aside(archives))
    else:
        judged = judge_tuning_sites(archives)
    for title, results in zip(("Each page alone", "In its section"), judged, strict=True):
        print_rates(title, rates_of(archives, results))


if __name__ == "__main__":
    main()
