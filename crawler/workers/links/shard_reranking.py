"""The job that a shard's worker has in place of link rounds: rank what waits by the model that the trainer sent."""

from collections.abc import Callable
from contextlib import closing

from blogtrawl.crawler.base.settings import load_settings
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.stored import read_meta
from blogtrawl.storage.rounds import begin_link_round, end_link_round, last_link_round, wanted_key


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

    with folder.control() as control:
        done = begin_link_round(control, last_seq=0, wanted=_wanted(folder) or "")
    with closing(folder.read()) as stored:
        models = LinkModels(link_model_of(folder))
        reranking = Reranking(LinkReader(stored), models, load_settings(folder), done.swept_seq)
        reranking.run()
    with folder.control() as control:
        end_link_round(control, done, reranking.scores, reranking.swept_seq)
    progress(f"Ranked {done.rescored:,} waiting links anew.")


def _wanted(folder: Folder) -> str | None:
    """What the ranks should reflect. None while they come from the shipped model, or from none."""
    settings = load_settings(folder)
    with closing(folder.read()) as stored:
        model = read_meta(stored).get("link_model")
    return f"{wanted_key(settings.lang, settings.topic)}:{model}" if model and settings.order == "learned" else None
