"""What was measured of the models that labelled a corpus, for its data card."""

from collections.abc import Sequence

from blogtrawl.models.detector.model import PageModel
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.rounds import read_models, read_round


def model_scores(folders: Sequence[Folder]) -> dict[str, dict[str, float]]:
    """By version: the shipped model's scores, and the accuracy with which each of a crawl's own was promoted."""
    shipped = PageModel.load()
    scores = {shipped.version: shipped.scores}
    for folder in folders:
        with folder.control() as control:
            for model in read_models(control).values():
                trial = read_round(control, model.number)
                if trial and trial.candidate_accuracy is not None:
                    scores[model.version] = {"accuracy": trial.candidate_accuracy}
    return scores
