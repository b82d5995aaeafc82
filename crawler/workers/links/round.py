"""One round: learn from the stored links, keep what is better, and re-rank what waits."""

import time
from contextlib import closing

from blogtrawl.crawler.settings import load_settings
from blogtrawl.crawler.workers.links.predicting import link_model_of
from blogtrawl.crawler.workers.links.reranking import Reranking
from blogtrawl.crawler.workers.links.stored import LinkReader
from blogtrawl.crawler.workers.links.training import fit_models, held_out, sample_dataset
from blogtrawl.models.links.wanted import Topic
from blogtrawl.storage.commands import Rescore, UseModel, enqueue
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.learning import newest_seq
from blogtrawl.storage.reading import read_meta
from blogtrawl.storage.rounds import LinkRound, add_round, last_link_round, wanted_key

MODELS_KEPT = 3


def run_round(folder: Folder) -> LinkRound:
    """Its record and its commands commit together, after its files are whole: a killed round is simply run again."""
    started, settings, last_seq = time.time(), load_settings(folder), newest_seq(folder)
    with folder.control() as control:
        last = last_link_round(control)
    with closing(folder.read()) as stored:
        reader = LinkReader(stored)
        dataset = sample_dataset(reader, last_seq, Topic(settings.topic or "").words)
        models = fit_models(dataset, link_model_of(folder), held_out(dataset))
        reranking = Reranking(reader, models, settings, last.swept_seq if last else 0)
        reranking.run()
        in_use = read_meta(stored).get("link_model")
    done = LinkRound(
        number=last.number + 1 if last else 1,
        at=started,
        seconds=time.time() - started,
        last_seq=last_seq,
        wanted=wanted_key(settings.lang, settings.topic),
        examples=len(dataset.examples),
        incumbent_loss=models.incumbent_loss,
        candidate_loss=models.candidate_loss,
        content_loss=models.content_loss,
        rescored=len(reranking.scores),
        swept_seq=reranking.swept_seq,
    )
    model_file = folder.models / f"link-round-{done.number:06}.npz"
    folder.models.mkdir(exist_ok=True)
    if models.forecaster:
        models.forecaster.save(folder.link_words_file)
    if done.is_promoted:
        models.model.save(model_file)
    with folder.control() as control:
        add_round(control, done)
        if done.is_promoted:
            enqueue(control, UseModel("link_model", model_file.relative_to(folder.path).as_posix()))
        if reranking.scores:
            enqueue(control, Rescore(list(reranking.scores.items())))
    _forget_old_models(folder, in_use)
    return done


def _forget_old_models(folder: Folder, in_use: str | None) -> None:
    for file in sorted(folder.models.glob("link-round-*.npz"))[:-MODELS_KEPT]:
        if file != folder.path / (in_use or ""):
            file.unlink()
