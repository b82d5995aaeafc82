"""Learning: the rounds and their models, and what is expected behind a link."""

import threading
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta, Struct

from blogtrawl.crawler.actions.reviewing.accuracy import read_accuracy
from blogtrawl.crawler.base.settings import load_settings
from blogtrawl.crawler.dashboard.tasks import Task
from blogtrawl.crawler.workers.jobs import has_work
from blogtrawl.crawler.workers.lock import worker_pid
from blogtrawl.crawler.workers.pages import choice
from blogtrawl.storage import rounds
from blogtrawl.storage.folder import Folder

if TYPE_CHECKING:
    from blogtrawl.crawler.workers.links.predicting import FolderPredictor

ROUNDS_SHOWN = 100


class Pin(Struct):
    model: Annotated[int, Meta(ge=0, le=10**9)]


class TypedLink(Struct):
    text: Annotated[str, Meta(max_length=2000)] = ""
    url: Annotated[str, Meta(max_length=2000)] = ""


class Learning:
    def __init__(self, folder: Folder, scratch: Path) -> None:
        self._folder, self._scratch = folder, scratch
        self._training: Task | None = None
        self._predictor: tuple[object, FolderPredictor] | None = None
        self._predictor_lock = threading.Lock()

    def show(self) -> dict[str, Any]:
        with closing(self._folder.read_control()) as control:
            control.execute("BEGIN")
            state, models = rounds.read_state(control), rounds.read_models(control)
            # Most rounds only gather labels, and would crowd out those that tried a model.
            tried = control.execute(
                "SELECT * FROM rounds WHERE decision != 'gathered' ORDER BY number DESC LIMIT ?", (ROUNDS_SHOWN,)
            )
            shown = {
                "trials": [rounds.Round(*row) for row in tried][::-1],
                "latest": next(iter(rounds.read_rounds(control, 1)), None),
                "changes": rounds.read_changes(control)[-ROUNDS_SHOWN:],
                "accuracy": read_accuracy(control),
                "labels": control.execute("SELECT count(*) FROM labels").fetchone()[0],
                "has_new_labels": rounds.labels_mark(control) != state.labels_mark,
            }
        return shown | {
            "state": state,
            "rolls_back_to": models[state.in_use].replaced if state.in_use in models else None,
            "detector": load_settings(self._folder).detector,
            "has_given_model": choice.model_in_use(self._folder) is not None and state.in_use == rounds.SHIPPED,
            "has_work": has_work(self._folder),
            "has_worker": worker_pid(self._folder) is not None,
            "training": self._training.progress() if self._training else None,
        }

    def train(self) -> dict[str, str]:
        self._start("train")
        return {"message": "Training has started."}

    def roll_back(self) -> dict[str, str]:
        return self._relabel(f"Rolled back to {_name(choice.roll_back(self._folder))}.")

    def pin(self, pin: Pin) -> dict[str, str]:
        choice.pin(self._folder, pin.model)
        return self._relabel(f"Pinned {_name(pin.model)}.")

    def unpin(self) -> dict[str, str]:
        choice.unpin(self._folder)
        return {"message": "New models may be promoted again."}

    def predict(self, link: TypedLink) -> dict[str, Any]:
        predictor = self._current_predictor()
        from blogtrawl.crawler.actions.predicting import typed_link

        words, post_chance = predictor.predict([typed_link(link.text.strip(), link.url.strip() or None)])[0]
        return {"words": words, "post_chance": post_chance, "is_from_crawl": predictor.is_from_crawl}

    def close(self) -> None:
        """Training commits as it goes, and the next `train` takes it up."""
        if self._training:
            self._training.stop()

    def _relabel(self, done: str) -> dict[str, str]:
        """A crawl's own worker does it. With no crawl running, nothing else would."""
        if self._folder.writer_pid() is None and worker_pid(self._folder) is None:
            self._start("worker", "--once")
        return {"message": done}

    def _start(self, *command: str) -> None:
        if not (self._training and self._training.is_running):
            self._training = Task([*command, str(self._folder.path.resolve())], self._scratch / "train.log")

    def _current_predictor(self) -> "FolderPredictor":
        from blogtrawl.crawler.workers.links import predicting  # it brings SciPy

        file = self._folder.link_words_file
        stamp = file.stat().st_mtime_ns if file.exists() else None
        with self._predictor_lock:
            if not (self._predictor and self._predictor[0] == stamp and self._predictor[1].is_from_crawl):
                self._predictor = stamp, predicting.load_predictor(self._folder)
            return self._predictor[1]


def _name(number: int) -> str:
    return "the shipped model" if number == rounds.SHIPPED else f"model {number}"
