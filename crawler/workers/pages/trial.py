"""Training a candidate on the starter set, the users' labels and the machine labels, and taking it to the gate."""

import sqlite3
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from blogtrawl.crawler.workers.pages.choice import model_in_use, own_starter
from blogtrawl.crawler.workers.pages.plan import RoundPlan
from blogtrawl.crawler.workers.pages.stored import Rereader
from blogtrawl.models.detector.examples import STARTER, load_examples
from blogtrawl.models.detector.features.vectors import Example
from blogtrawl.models.detector.model import PageModel
from blogtrawl.models.detector.training import train
from blogtrawl.models.learning import agreement
from blogtrawl.models.learning.agreement import USER_WEIGHT, Page
from blogtrawl.models.learning.gate import SHIPPED_TWIN, compare_twins, train_twin
from blogtrawl.models.learning.pool import MachineLabel
from blogtrawl.models.learning.sizes import DEFAULT_METHOD
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage import rounds
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.learning import is_stored_page, widely_labelled
from blogtrawl.storage.records import UserError

MOST_USER_LABELS = 3000
MOST_USER_LABELS_PER_SITE = 20  # of each class
WIDE_LABEL_PAGES = 5  # of each site and class: a site's label is one judgement, however many pages it covers


def read_user_labels(folder: Folder) -> dict[int, sqlite3.Row]:
    """The users' labels that models learn from, by page id: the newest, and not too many of one site."""
    taken: Counter[tuple[str, str]] = Counter()
    labels: dict[int, sqlite3.Row] = {}
    with folder.control() as control, closing(folder.read()) as stored:
        for row in rounds.newest_labels(control):
            place = (site_of(row["url"]), row["label"])
            has_room = len(labels) < MOST_USER_LABELS and taken[place] < MOST_USER_LABELS_PER_SITE
            if has_room and is_stored_page(stored, row["id"]):
                taken[place] += 1
                labels[row["id"]] = row
        for row in widely_labelled(stored, WIDE_LABEL_PAGES, MOST_USER_LABELS - len(labels)):
            labels.setdefault(row["id"], row)
    return dict(sorted(labels.items()))  # which keeps a host's pages together


class Trial:
    def __init__(self, folder: Folder, reader: Rereader, plan: RoundPlan) -> None:
        self._folder, self._reader, self._state = folder, reader, plan.state
        self._has_new_labels = plan.labels_mark != plan.state.labels_mark
        self._starter = load_examples(own_starter(folder) or STARTER)
        given = read_user_labels(folder)
        self._by_users = [(page, given[page.id]) for page in self._read(list(given)).values()]

    def run(self, pool: list[MachineLabel], done: rounds.Round) -> list[MachineLabel]:
        """Enter the decision in `done`, save the model if it passes, and return the machine labels that stand."""
        pages = self._read([each.id for each in pool])
        pool = self._reviewed(pool, pages)
        if self._try(agreement.machine_examples(pool, pages), done):
            return pool
        # The machine labels that no promoted model has learned from are suspect, and must not hold a user's back.
        proven = [each for each in pool if each.round <= self._state.in_use]
        if self._has_new_labels and proven != pool:
            self._try(agreement.machine_examples(proven, pages), done)
        return proven

    def _try(self, by_machine: list[Example], done: rounds.Round) -> bool:
        labelled = self._labelled()
        examples = [*labelled, *by_machine]
        twin = train_twin(examples)
        result = compare_twins(twin, self._incumbent_twin(), labelled)
        done.decision = "promoted" if result.passed else "refused"
        done.reason = f"{result.candidate:.2%} against {result.incumbent:.2%} on {result.pages:,} pages of unseen sites"
        done.gate_pages, done.candidate_accuracy, done.incumbent_accuracy = result
        if result.passed:
            twin.save(self._twin_file(done.number))
            train(examples, f"round-{done.number}").save(self._folder.path / str(rounds.model_file(done.number)))
        return result.passed

    def _read(self, ids: Sequence[int]) -> dict[int, Page]:
        return {page.id: page for page in self._reader.voters_pages(sorted(ids))}

    def _reviewed(self, pool: list[MachineLabel], pages: dict[int, Page]) -> list[MachineLabel]:
        """Without the labels that a user's label on a like page contradicts, or that the voters have given up."""
        by_users = {(page.sort, given["label"]) for page, given in self._by_users}
        opposite = {"blog": "non-blog", "non-blog": "blog"}
        pool = [
            each for each in pool if each.id in pages and (pages[each.id].sort, opposite[each.label]) not in by_users
        ]
        if self._state.method != DEFAULT_METHOD:
            return pool
        return agreement.review(PageModel.load(model_in_use(self._folder)), pool, pages)

    def _labelled(self) -> list[Example]:
        """The starter set and the users' labels. Where both have a page, the user's stands alone."""
        examples = [
            Example(page.vector, page.site, given["label"], given["kind"], given["author_type"], USER_WEIGHT)
            for page, given in self._by_users
        ]
        theirs = {example.vector.terms.tobytes() for example in examples}
        return [*(each for each in self._starter if each.vector.terms.tobytes() not in theirs), *examples]

    def _incumbent_twin(self) -> PageModel:
        """The first model's twin also stands in for one that is lost. Only a folder's own must be trained."""
        with suppress(UserError):
            return PageModel.load(self._twin_file(self._state.in_use))
        if own_starter(self._folder) is None:
            return PageModel.load(SHIPPED_TWIN)
        twin = train_twin(self._starter)
        twin.save(self._twin_file(self._state.in_use))
        return twin

    def _twin_file(self, number: int) -> Path:
        self._folder.models.mkdir(exist_ok=True)
        return self._folder.models / f"twin-{number}.npz"
