"""Rebuild the shipped page model, its twin, its starter set and the section model from the data folder.

python -m benchmarks.build_model ../shared/data
python -m benchmarks.build_model ../shared/data --without-fold 0 --output fold-0.npz
"""

import argparse
import zlib
from pathlib import Path

from benchmarks.archives import Archives, read_archives
from benchmarks.sections import judge_set_aside, models_without_set_aside, print_rates, rates_of
from benchmarks.stacking import members_of, out_of_fold, sampled, section_model, train_without
from blogtrawl.models.detector.examples import STARTER, save_examples
from blogtrawl.models.detector.model import SHIPPED
from blogtrawl.models.detector.training import train
from blogtrawl.models.learning.gate import SHIPPED_TWIN, train_twin
from blogtrawl.models.numeric.folds import FOLDS


def scores_of(archives: Archives) -> dict[str, float]:
    """The figures that the data card gives: of crawls of the sites set aside, by models that never saw them."""
    _, results = judge_set_aside(archives, *models_without_set_aside(archives))
    rates = rates_of(archives, results)
    print_rates("The sites set aside", rates)
    of_blogs = {"blogs with the right author type": round(rates.pop("author type right").by_site, 3)}
    return {name: round(each.by_page, 3) for name, each in rates.items()} | of_blogs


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
    model.scores = scores_of(archives)
    model.save(SHIPPED)
    save_examples(STARTER, examples)
    train_twin(examples).save(SHIPPED_TWIN)
    members = members_of(archives, archives.pages, model_for)
    section_model(members, archives.pages, archives.singles, model_for).save()
    print(f"{model.version}: {len(examples):,} pages, {model.scores}")


if __name__ == "__main__":
    main()
