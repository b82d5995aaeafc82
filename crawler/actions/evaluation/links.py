"""`evaluate links`, and the hyperlink paper's half of `reproduce`."""

import random
from contextlib import closing

from blogtrawl.crawler.base.terminal import say, show, show_json, show_table
from blogtrawl.crawler.workers.links.examples import read_pairs
from blogtrawl.crawler.workers.links.stored import LinkReader
from blogtrawl.models.links.content.experiments import LEAST_PAIRS, PredictorResult, experiments
from blogtrawl.models.links.content.pairs import Pairs
from blogtrawl.models.numeric.folds import FOLDS
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.links import pages_in_language
from blogtrawl.storage.records import UserError

MOST_PAIRS = 1_000_000
REPRODUCED_LINKS = 2000  # tested in each experiment

PAPER = "Mladenic and Grobelnik (1999)"
PAPER_FIGURES = {"precision": 0.15, "recall": 0.33}
DEVIATIONS = (
    "The paper's results section is lost. Its abstract gives about 15% precision and 33% recall, for an unknown k.",
    "Its links came from the Yahoo directory, where an editor describes each page. Ours come from English saved "
    "sites and mostly lead within a site, so the figures compare in kind, not in value.",
    "The heading above a link stands for Yahoo's category name, and the line around it for the directory's item.",
    "A document is a page's main text, up to 20,000 characters. The stop list is ours, and numbers are left out.",
    "The vocabulary is the 6,000 commonest words and word pairs, chosen once for all folds; the paper had 4,000 to "
    "8,000.",
    "Ties between neighbours, those at cosine 0 too, are broken at random. The paper does not say.",
    "Precision, recall and F1 are means over links. The paper's way of averaging is lost.",
    "The splits by page and by site, the baseline and the default predictor are our additions.",
)
_SPLITS = {
    "pair": "random pairs, as in the paper",
    "page": "pairs, split by target page (known sites)",
    "site": "pairs, split by site (unseen sites)",
}


def report_evaluation(folder: Folder, as_json: bool, lang: str | None = None) -> None:
    say("Reading links and the pages that they lead to.")
    pairs = folder_pairs(folder, lang)
    if len(pairs) < LEAST_PAIRS:
        raise UserError(
            f"{folder.path} holds {len(pairs)} links between stored pages{f' in {lang}' if lang else ''}, and "
            f"the evaluation needs {LEAST_PAIRS}. Crawl more first: blogtrawl resume {folder.path}"
        )
    say(f"{len(pairs):,} pairs and a vocabulary of {len(pairs.vocabulary):,} terms; {FOLDS} folds.")
    for results in experiments(pairs):
        _report(results, as_json)
    if results[0].split != "site":
        say(f"There is no split by site: the links lead to fewer than {FOLDS} sites.")


def report_reproduction(as_json: bool) -> None:
    if as_json:
        show_json({"paper": PAPER, "reported": PAPER_FIGURES, "deviations": DEVIATIONS})
    else:
        show(f"{PAPER}: predicting content from hyperlinks")
        show("The paper reports: " + ", ".join(f"{name} about {value}" for name, value in PAPER_FIGURES.items()))
        show()
    for results in experiments(Pairs.sample(), REPRODUCED_LINKS):
        _report(results, as_json, paper=PAPER)
    if not as_json:
        show("Deviations:\n" + "\n".join(f"- {deviation}" for deviation in DEVIATIONS))


def folder_pairs(folder: Folder, lang: str | None = None) -> Pairs:
    """The links between the folder's stored pages, or between those in one language."""
    with closing(folder.read()) as stored:
        page_ids = pages_in_language(stored, lang, MOST_PAIRS)
        random.Random(0).shuffle(page_ids)
        return read_pairs(LinkReader(stored), page_ids, MOST_PAIRS, among=page_ids if lang else None)


def _report(results: list[PredictorResult], as_json: bool, **more: str) -> None:
    if as_json:
        for result in results:
            rounded = {name: round(getattr(result, name), 4) for name in ("precision", "recall", "f1")}
            show_json(more | result._asdict() | rounded)
        return
    first = results[0]
    sampled = f"; {first.tested:,} of them tested" if first.tested < first.pairs else ""
    show(f"{first.pairs:,} {_SPLITS[first.split]}{sampled}")
    rows = [(each.method, each.k or "", *(f"{score:.3f}" for score in each[-3:])) for each in results]
    show_table(("method", "k", "precision", "recall", "F1"), rows)
    show()
