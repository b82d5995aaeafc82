"""What was measured of the models that labelled a corpus, for its data card."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from blogtrawl.models.detector.model import PageModel
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.stored import read_meta
from blogtrawl.storage.rounds import model_file, read_models, read_round


def model_scores(folders: Sequence[Folder]) -> dict[str, dict[str, float]]:
    """By version: the scores that a model carries, or else the accuracy with which a round promoted it."""
    shipped = PageModel.load()
    scores = {shipped.version: shipped.scores}
    for folder in folders:
        for file, at_promotion in _model_files(folder):
            if file.is_file():
                model = PageModel.load(file)
                scores[model.version] = model.scores or at_promotion
    return scores


def _model_files(folder: Folder) -> Iterator[tuple[Path, dict[str, float]]]:
    with closing(folder.read()) as stored:
        in_use = read_meta(stored).get("page_model")
    if in_use:  # perhaps one that the user gave
        yield folder.path / in_use, {}
    with closing(folder.read_control()) as control:
        trials = [read_round(control, number) for number in read_models(control)]
    for trial in trials:
        if trial and trial.candidate_accuracy is not None and (name := model_file(trial.number)):
            yield folder.path / name, {"accuracy": trial.candidate_accuracy}
