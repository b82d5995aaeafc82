"""One round: learn from the stored links, keep what is better, and re-rank what waits."""

from contextlib import closing

from blogtrawl.crawler.base.settings import load_settings
from blogtrawl.crawler.workers.links.predicting import link_model_of
from blogtrawl.crawler.workers.links.reranking import Reranking
from blogtrawl.crawler.workers.links.stored import LinkReader
from blogtrawl.crawler.workers.links.training import fit_models, held_out, sample_dataset
from blogtrawl.models.links.wanted import Topic
from blogtrawl.storage.commands import UseModel, enqueue
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.learning import newest_seq
from blogtrawl.storage.queries.stored import read_meta
from blogtrawl.storage.rounds import LinkRound, begin_link_round, end_link_round, wanted_key

MODELS_KEPT = 3


def run_round(folder: Folder) -> LinkRound:
    """Its record and its commands commit together, after its files are whole: a killed round is simply run again."""
    settings = load_settings(folder)
    with folder.control() as control:
        done = begin_link_round(control, newest_seq(folder), wanted_key(settings.lang, settings.topic))
    with closing(folder.read()) as stored:
        reader = LinkReader(stored)
        dataset = sample_dataset(reader, done.last_seq, Topic(settings.topic or "").words)
        models = fit_models(dataset, link_model_of(folder), held_out(dataset))
        reranking = Reranking(reader, models, settings, done.swept_seq)
        reranking.run()
        in_use = read_meta(stored).get("link_model")
    done.examples, done.content_loss = len(dataset.examples), models.content_loss
    done.incumbent_loss, done.candidate_loss = models.incumbent_loss, models.candidate_loss

    model_file = folder.models / f"link-round-{done.number:06}.npz"
    folder.models.mkdir(exist_ok=True)
    if models.forecaster:
        models.forecaster.save(folder.link_words_file)
    if done.is_promoted:
        models.model.save(model_file)
    with folder.control() as control:
        if done.is_promoted:
            enqueue(control, UseModel("link_model", model_file.relative_to(folder.path).as_posix()))
        end_link_round(control, done, reranking.scores, reranking.swept_seq)
    _forget_old_models(folder, in_use)
    return done


def _forget_old_models(folder: Folder, in_use: str | None) -> None:
    for file in sorted(folder.models.glob("link-round-*.npz"))[:-MODELS_KEPT]:
        if file != folder.path / (in_use or ""):
            file.unlink()
