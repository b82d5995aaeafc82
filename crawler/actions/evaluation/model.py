"""`evaluate model`: the model that labels the corpus, against the user's labels of single pages.

A model is scored only on sites that it has not learned from, since it knows the others by their templates.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cache, partial

import numpy as np

from blogtrawl.crawler.actions.evaluation.pages import MOST_LABELLED
from blogtrawl.crawler.actions.evaluation.tables import SCORE_NAMES, record_of, row_of
from blogtrawl.crawler.base.quantities import counted
from blogtrawl.crawler.base.terminal import say, show, show_json, show_table
from blogtrawl.crawler.stores.wide_labels import WideLabels
from blogtrawl.crawler.workers.pages.choice import has_foreign_model, own_starter
from blogtrawl.crawler.workers.pages.stored import Rereader
from blogtrawl.crawler.workers.pages.trial import read_user_labels
from blogtrawl.models.detector.examples import STARTER, load_examples
from blogtrawl.models.detector.features.vectors import Example
from blogtrawl.models.detector.training import train
from blogtrawl.models.learning.agreement import USER_WEIGHT
from blogtrawl.models.numeric.folds import FOLDS, site_number
from blogtrawl.models.paper.experiment import LearnerResult
from blogtrawl.models.paper.scores import interval, score
from blogtrawl.models.urls.sites import home_of, site_of
from blogtrawl.storage import rounds
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.labels import is_wide, read_history
from blogtrawl.storage.queries.labelling import LabelledPage, labelled_by_site, read_labelled
from blogtrawl.storage.records import Label, UserError

_SPLITS = {
    "unseen": "on sites that the model has not learned from, with the verdicts that it gave in this corpus",
    "site": f"with the model trained anew in {FOLDS} folds, grouped by site, and each page judged alone",
}
_FEWEST_SITES = 10  # the intervals come from drawing whole sites

Verdicts = list[tuple[LabelledPage, Label]]


def evaluate_model(folder: Folder, as_json: bool) -> None:
    pages = _labelled(folder)
    if not pages:
        raise UserError(
            f"{folder.path} has no page with both a model's verdict and a label of its own; those of sites and "
            f"prefixes do not count. Add labels with: blogtrawl label {folder.path} TABLE"
        )
    unseen = _on_unseen_sites(folder, pages)
    _show("unseen", unseen, as_json)
    if has_foreign_model(folder):
        say("Nothing tells which sites a --page-model was trained on. Any of them among these flatter it.")
    elif len(unseen) < len(pages):
        say(f"The model has learned from the sites of {counted(len(pages) - len(unseen), 'labelled page')}.")
        _show("site", list(_by_folds(folder, pages)), as_json)


def show_model_beside_learners(folder: Folder) -> None:
    _show("unseen", _on_unseen_sites(folder, _labelled(folder)), as_json=False)


def _labelled(folder: Folder) -> list[LabelledPage]:
    with closing(folder.read()) as stored, closing(folder.read_control()) as control:
        in_bulk = set(labelled_by_site(control))
        return [page for page in read_labelled(stored, MOST_LABELLED) if page.model and page.url not in in_bulk]


def _on_unseen_sites(folder: Folder, pages: Sequence[LabelledPage]) -> Verdicts:
    known = set() if has_foreign_model(folder) else {_site(example) for example in _starter(folder)}
    taught = cache(partial(_taught, folder))  # while pages are labelled again, several models have a say
    unseen = (page for page in pages if page.site not in known and not taught(page.model)(page))
    return [(page, page.model_label) for page in unseen if page.model_label]


def _taught(folder: Folder, model: str | None) -> Callable[[LabelledPage], bool]:
    """A test of whether the page's site had a label when this model was made, even one that is withdrawn since."""
    number = (model or "").removeprefix("round-")
    with closing(folder.read_control()) as control:
        made = rounds.read_round(control, int(number)) if number.isdecimal() else None
        given = [each.given for each in read_history(control) if made and each.at <= made.at + made.seconds]
    wide = WideLabels(each for each in given if is_wide(each.url))
    sites = {site_of(home_of(each.url.rstrip("*")) if is_wide(each.url) else each.url) for each in given}
    return lambda page: page.site in sites or wide.deciding(page.url, page.site)[0] is not None


def _by_folds(folder: Folder, pages: Sequence[LabelledPage]) -> Iterator[tuple[LabelledPage, Label]]:
    """As a round trains it, but for the machine labels."""
    teachers = read_user_labels(folder)
    with closing(folder.read()) as stored:
        ids = sorted({*teachers, *(page.id for page in pages)})
        vectors = {row["id"]: vector for row, vector in Rereader(stored).vectors(ids)}
    examples = _starter(folder) + [
        Example(
            vectors[page_id], site_of(given["url"]), given["label"], given["kind"], given["author_type"], USER_WEIGHT
        )
        for page_id, given in teachers.items()
        if page_id in vectors
    ]
    for fold in range(FOLDS):
        if tested := [page for page in pages if page.id in vectors and site_number(page.site) % FOLDS == fold]:
            say(f"Training without fold {fold + 1} of {FOLDS}.")
            model = train([each for each in examples if site_number(_site(each)) % FOLDS != fold], "fold")
            yield from ((page, model.judge_vector(vectors[page.id]).label) for page in tested)


def _starter(folder: Folder) -> list[Example]:
    return load_examples(own_starter(folder) or STARTER)


def _site(example: Example) -> str:
    return site_of(home_of(example.site))  # the starter set names some sites by their host


def _show(split: str, verdicts: Verdicts, as_json: bool) -> None:
    if not verdicts:
        return
    pages, by_model = zip(*verdicts, strict=True)
    truth, sites = np.array([page.user_label == "blog" for page in pages]), [page.site for page in pages]
    results = []
    for name, labels in (("Model", by_model), ("Heuristic", [page.heuristic_label for page in pages])):
        predicted = np.array(labels) == "blog"
        results.append(LearnerResult(name, score(truth, predicted), *interval(truth, predicted, sites)))
    if as_json:
        for result in results:
            show_json({"split": split, "pages": len(pages)} | record_of(result))
        return
    show(f"{counted(len(pages), 'page')} ({truth.sum():,} of blogs) from {counted(len(set(sites)), 'site')},")
    show(_SPLITS[split])
    show_table(("detector", *SCORE_NAMES), map(row_of, results))
    if len(set(sites)) < _FEWEST_SITES or len(set(truth)) < 2:
        show(f"These say little. Label pages of both classes, on {_FEWEST_SITES} sites or more.")
    show()
