"""How learning stands: the rounds that tried a model, the users' labels, and the work that is left."""

from contextlib import closing
from typing import NamedTuple

from msgspec import Struct, json

from blogtrawl.crawler.actions.reviewing.accuracy import Accuracy, read_accuracy
from blogtrawl.crawler.base.settings import load_settings
from blogtrawl.crawler.workers.jobs import has_work
from blogtrawl.crawler.workers.lock import worker_pid
from blogtrawl.crawler.workers.pages.choice import describe_round, model_in_use
from blogtrawl.storage import rounds
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.labelling import count_labels

MOST_ROUNDS = 100


class LearningReview(Struct):
    state: rounds.State
    trials: list[rounds.Round]  # most rounds only gather labels, and would crowd out those that tried a model
    latest: rounds.Round | None
    changes: list[rounds.Change]
    rolls_back_to: int | None
    accuracy: list[Accuracy]
    labels: int
    has_new_labels: bool
    detector: str
    has_given_model: bool
    has_work: bool
    has_worker: bool


class LearningTotals(NamedTuple):
    labels: int
    rounds: int
    model_in_use: int


def review_learning(folder: Folder) -> LearningReview:
    with closing(folder.read_control()) as control:
        state = rounds.snapshot_state(control)
        models = rounds.read_models(control)
        return LearningReview(
            state=state,
            trials=rounds.read_trials(control, MOST_ROUNDS),
            latest=next(iter(rounds.read_rounds(control, 1)), None),
            changes=rounds.read_changes(control)[-MOST_ROUNDS:],
            rolls_back_to=models[state.in_use].replaced if state.in_use in models else None,
            accuracy=read_accuracy(control),
            labels=count_labels(control),
            has_new_labels=rounds.labels_mark(control) != state.labels_mark,
            detector=load_settings(folder).detector,
            has_given_model=model_in_use(folder) is not None and state.in_use == rounds.SHIPPED,
            has_work=has_work(folder),
            has_worker=worker_pid(folder) is not None,
        )


def read_learning_totals(folder: Folder) -> LearningTotals:
    with closing(folder.read_control()) as control:
        return LearningTotals(count_labels(control), rounds.count_rounds(control), rounds.read_state(control).in_use)


def is_unattended(folder: Folder) -> bool:
    """Whether neither a crawl nor a worker runs, so that nothing would label the pages again for a new model."""
    return folder.writer_pid() is None and worker_pid(folder) is None


def in_words(line: str) -> str:
    """A line that `train --json` printed."""
    if not line.startswith("{"):
        return line
    done = json.decode(line, type=rounds.Round)
    return f"Training has finished with round {done.number}: {describe_round(done)}."


def model_name(number: int) -> str:
    return "the shipped model" if number == rounds.SHIPPED else f"model {number}"
