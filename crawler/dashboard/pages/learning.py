"""Learning: the rounds and their models, and what is expected behind a link."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import asdict

from blogtrawl.crawler.actions.learning import pin, roll_back, unpin
from blogtrawl.crawler.actions.reviewing.learning import in_words, is_unattended, model_name, review_learning
from blogtrawl.crawler.dashboard.tasks import Task
from blogtrawl.storage.folder import Folder

if TYPE_CHECKING:
    from blogtrawl.crawler.actions.predicting import FolderPredictor


class ModelNumber(Struct):
    model: Annotated[int, Meta(ge=0, le=10**9)]


class TypedLink(Struct):
    text: Annotated[str, Meta(max_length=2000)] = ""
    url: Annotated[str, Meta(max_length=2000)] = ""


class Learning:
    def __init__(self, folder: Folder, scratch: Path) -> None:
        self._folder, self._scratch = folder, scratch
        self._training: Task | None = None
        self._is_relabelling = False
        self._task_lock = threading.Lock()
        self._predictor: tuple[object, FolderPredictor] | None = None
        self._predictor_lock = threading.Lock()

    def show(self) -> dict[str, Any]:
        review = review_learning(self._folder)
        changed_at = max([review.latest.at if review.latest else 0, *(change.at for change in review.changes)])
        if training := self._training and self._training.news(changed_at):
            training.line = in_words(training.line)
        return asdict(review) | {"training": training, "is_relabelling": self._is_relabelling}

    def train(self) -> dict[str, str]:
        is_new = self._start("train", "--json")  # only it can tell whether a round is pending
        return {"message": "Running any pending rounds." if is_new else "It is at work already."}

    def roll_back(self, seen: ModelNumber) -> dict[str, str]:
        name = model_name(roll_back(self._folder, seen.model))
        return self._relabel(f"Rolled back to {name}, which stays in use until you unpin it.")

    def pin(self, chosen: ModelNumber) -> dict[str, str]:
        pin(self._folder, chosen.model)
        return self._relabel(f"Pinned {model_name(chosen.model)}.")

    def unpin(self) -> dict[str, str]:
        unpin(self._folder)
        return {"message": "New models may be promoted again."}

    def predict(self, link: TypedLink) -> dict[str, Any]:
        predictor = self._current_predictor()
        from blogtrawl.crawler.actions.predicting import caveats, typed_link

        (prediction,) = predictor.predict([typed_link(link.text.strip(), link.url.strip() or None)])
        return prediction._asdict() | {"caveats": caveats(predictor, prediction)}

    def close(self) -> None:
        """Training commits as it goes, and the next `train` takes it up."""
        if self._training:
            self._training.stop()

    def _relabel(self, done: str) -> dict[str, str]:
        if is_unattended(self._folder):
            self._start("worker", "--once")
        return {"message": done}

    def _start(self, *command: str) -> bool:
        with self._task_lock:
            if self._training and self._training.is_running:
                return False
            self._training = Task([*command, str(self._folder.path.resolve())], self._scratch / "train.log")
            self._is_relabelling = command[0] == "worker"
            return True

    def _current_predictor(self) -> "FolderPredictor":
        from blogtrawl.crawler.actions import predicting  # it brings SciPy

        file = self._folder.link_words_file
        stamp = file.stat().st_mtime_ns if file.exists() else None
        with self._predictor_lock:
            if not (self._predictor and self._predictor[0] == stamp and self._predictor[1].is_from_crawl):
                self._predictor = stamp, predicting.load_predictor(self._folder)
            return self._predictor[1]
