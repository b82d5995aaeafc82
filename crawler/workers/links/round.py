"""One round: study the stored links, keep what is better, and re-rank what waits."""

import time
from contextlib import closing

from blogtrawl.crawler.settings import load_settings
from blogtrawl.crawler.workers.links.ledger import LinkRound, last_round, record_round, wanted_by
from blogtrawl.crawler.workers.links.predicting import link_model_of
from blogtrawl.crawler.workers.links.reranking import Reranking
from blogtrawl.crawler.workers.links.stored import LinkReader
from blogtrawl.crawler.workers.links.study import gather_lessons, held_out, study
from blogtrawl.crawler.workers.pages.schedule import newest_seq
from blogtrawl.models.links.wanted import Topic
from blogtrawl.storage.commands import Rescore, UseModel, enqueue
from blogtrawl.storage.export.destination import new_file
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.reading import read_meta

MODELS_KEPT = 3


def run_round(folder: Folder) -> LinkRound:
    """Its record and its commands commit together, after its files are whole: a killed round is simply run again."""
    started, settings, last = time.time(), load_settings(folder), last_round(folder)
    last_seq = newest_seq(folder)
    with closing(folder.read()) as stored:
        reader = LinkReader(stored)
        lessons = gather_lessons(reader, last_seq, Topic(settings.topic or "").words)
        findings = study(lessons, link_model_of(folder), held_out(lessons))
        reranking = Reranking(reader, findings, settings, last.swept_seq if last else 0)
        reranking.run()
        in_use = read_meta(stored).get("link_model")
    done = LinkRound(
        number=last.number + 1 if last else 1,
        at=started,
        seconds=time.time() - started,
        last_seq=last_seq,
        wanted=wanted_by(settings),
        examples=len(lessons.examples),
        incumbent_loss=findings.incumbent_loss,
        candidate_loss=findings.candidate_loss,
        content_loss=findings.content_loss,
        rescored=len(reranking.scores),
        swept_seq=reranking.swept_seq,
    )
    model_file = folder.models / f"link-round-{done.number:06}.npz"
    folder.models.mkdir(exist_ok=True)
    if findings.forecaster:
        with new_file(folder.link_words_file) as file:
            findings.forecaster.save(file)
    if done.is_promoted:
        with new_file(model_file) as file:
            findings.model.save(file)
    with folder.control() as control:
        record_round(control, done)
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
