from collections import defaultdict
from contextlib import closing

import pytest

from blogtrawl.crawler.base.settings import Settings, save_settings
from blogtrawl.crawler.folder.control import see_applied
from blogtrawl.crawler.workers.links import reranking, schedule
from blogtrawl.crawler.workers.links.predicting import link_model_of
from blogtrawl.crawler.workers.links.round import run_round
from blogtrawl.crawler.workers.links.stored import LinkReader
from blogtrawl.crawler.workers.links.training import LinkModels
from blogtrawl.models.links.model import LinkModel
from blogtrawl.models.links.scorer import LinkScorer
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.rounds import last_link_round
from tests.learning import read


@pytest.fixture(autouse=True)
def small_site(monkeypatch, short_training):
    monkeypatch.setattr(schedule, "FIRST_ROUND_PAGES", 100)
    monkeypatch.setattr("blogtrawl.crawler.workers.links.training.LEAST_VALIDATED", 10)


def later_scores(crawl):
    see_applied(crawl.folder, 0)
    rows = crawl.query("SELECT url, score FROM urls WHERE fate = 'waiting' AND url LIKE '%later%'")
    return {url.partition("later-")[2]: score for url, score in rows}


def front_page_links(crawl):
    ((front,),) = crawl.query("SELECT id FROM urls WHERE depth = 0")
    with closing(crawl.folder.read()) as stored:
        (group,) = LinkReader(stored).on_pages([front])
    return group


def front_page_scores(crawl):
    """By the link model in use, for each first folder."""
    see_applied(crawl.folder, 0)
    group, by_folder = front_page_links(crawl), defaultdict(list)
    scores = LinkScorer(link_model_of(crawl.folder)).score(group.links, group.source)
    for link, score in zip(group.links, scores, strict=True):
        by_folder[link.url.split("/")[3]].append(score)
    return by_folder


def test_a_round_learns_a_site_s_ways_and_reranks_what_waits(copy):
    assert schedule.is_due(copy.folder)
    before = front_page_scores(copy)
    assert max(before["docs"]) < min(before["2024"])
    said = []
    schedule.step(copy.folder, said.append)

    after = front_page_scores(copy)
    assert min(after["docs"]) > 0.5 > max(after["2024"])
    # The waiting links stand on a page of another sort, so only their order is sure. How far they fall depends on
    # the few links held out, which are chosen by their ids, and so by the server's port.
    scores = later_scores(copy)
    assert scores["entry-one"] > max(0.5, scores["page-one"])
    assert "a better link model" in said[0]
    assert not schedule.is_due(copy.folder)


def test_a_worse_candidate_is_not_used(copy, monkeypatch):
    sure_of_all = LinkModel(*[dict.fromkeys(LinkModel.load().worth, 9.0)] * 2)
    monkeypatch.setattr("blogtrawl.crawler.workers.links.training.train", lambda *_, **__: sure_of_all)
    assert not run_round(copy.folder).is_promoted
    assert later_scores(copy)
    assert link_model_of(copy.folder) == LinkModel.load()


def test_a_new_topic_is_a_reason_for_a_round_and_counts_predicted_words(copy):
    run_round(copy.folder)
    save_settings(copy.folder, Settings(topic="rosin"))
    assert schedule.is_due(copy.folder)
    run_round(copy.folder)
    scores = later_scores(copy)
    assert scores["entry-two"] > 1.5 * scores["entry-three"]  # no link says "rosin", but the pages on violins do


def test_reranking_is_bounded_and_its_sweep_goes_on_from_round_to_round(copy, monkeypatch):
    monkeypatch.setattr(reranking, "MOST_RESCORED", 4)
    monkeypatch.setattr(reranking, "MOST_SOURCES", 200)
    with closing(copy.folder.read()) as stored:
        first, second = (
            reranking.Reranking(LinkReader(stored), LinkModels(LinkModel.load()), Settings(), seq) for seq in (0, 200)
        )
        first.run()
        second.run()
    assert 0 < len(first.scores) <= 4
    assert 0 < first.swept_seq <= 200
    assert second.swept_seq == 0 or second.swept_seq > 200


def test_a_link_s_target_is_found_through_a_redirect(stopped_crawl):
    group = front_page_links(stopped_crawl)
    targets = {link.url.rpartition("/")[2]: target for link, target in zip(group.links, group.targets, strict=True)}
    assert targets["moved"] == targets["entry-number-0"]


def test_breadth_first_needs_no_round(copy):
    save_settings(copy.folder, Settings(order="breadth"))
    assert not schedule.is_due(copy.folder)


def test_a_round_with_nothing_to_learn_is_still_recorded(tmp_path):
    folder = Folder.create(tmp_path / "empty")
    done = run_round(folder)
    assert (done.examples, done.is_promoted, read(folder, last_link_round)) == (0, False, done)
