"""The job that a shard's worker has in place of link rounds: rank what waits by the model that the trainer sent."""

import time
from collections.abc import Callable
from contextlib import closing

from blogtrawl.crawler.settings import load_settings
from blogtrawl.storage.commands import Rescore, enqueue
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.reading import read_meta
from blogtrawl.storage.rounds import LinkRound, add_round, last_link_round, wanted_key


def is_due(folder: Folder) -> bool:
    with folder.control() as control:
        last = last_link_round(control)
    wanted = _wanted(folder)
    return wanted is not None and (last is None or last.wanted != wanted)


def step(folder: Folder, progress: Callable[[str], None]) -> None:
    from blogtrawl.crawler.workers.links.predicting import link_model_of
    from blogtrawl.crawler.workers.links.reranking import Reranking
    from blogtrawl.crawler.workers.links.stored import LinkReader
    from blogtrawl.crawler.workers.links.training import LinkModels

    started, wanted = time.time(), _wanted(folder)
    with folder.control() as control:
        last = last_link_round(control)
    with closing(folder.read()) as stored:
        models = LinkModels(link_model_of(folder))
        ranking = Reranking(LinkReader(stored), models, load_settings(folder), last.swept_seq if last else 0)
        ranking.run()
    done = LinkRound(
        number=last.number + 1 if last else 1,
        at=started,
        seconds=time.time() - started,
        last_seq=0,
        wanted=wanted or "",
        examples=0,
        incumbent_loss=None,
        candidate_loss=None,
        content_loss=None,
        rescored=len(ranking.scores),
        swept_seq=ranking.swept_seq,
    )
    with folder.control() as control:
        add_round(control, done)
        enqueue(control, Rescore(list(ranking.scores.items())))
    progress(f"Ranked {done.rescored:,} waiting links anew.")


def _wanted(folder: Folder) -> str | None:
    """What the ranks should reflect. None while they come from the shipped model, or from none."""
    settings = load_settings(folder)
    with closing(folder.read()) as stored:
        model = read_meta(stored).get("link_model")
    return f"{wanted_key(settings.lang, settings.topic)}:{model}" if model and settings.order == "learned" else None
