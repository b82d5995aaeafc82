import json

import pytest

from blogtrawl.crawler.actions.importing import import_documents
from blogtrawl.crawler.actions.learning import train
from blogtrawl.crawler.base.settings import save_settings
from blogtrawl.crawler.folder.control import submit, submit_labels
from blogtrawl.crawler.workers.jobs import has_work, work_until_done
from blogtrawl.crawler.workers.pages import choice, trial
from blogtrawl.crawler.workers.pages.stored import Rereader
from blogtrawl.models.learning import agreement
from blogtrawl.storage import rounds
from blogtrawl.storage.commands import RemoveSite
from blogtrawl.storage.records import Document, UserLabel
from tests.learning import SETTINGS, post_document, query, read, true_label

OPPOSITE = {"blog": "non-blog", "non-blog": "blog"}


def quiet(_):
    pass


def machine_labels(folder):
    urls = dict(query(folder, "SELECT id, url FROM pages"))
    return {urls[row["id"]]: row["label"] for row in read(folder, rounds.read_machine_labels)}


def test_a_model_from_right_machine_labels_is_promoted_and_labels_the_stored_pages(promoted):
    [done] = read(promoted)
    assert (done.decision, done.pages, done.added) == ("promoted", 160, 160)
    assert done.gate_pages > 0
    assert all(label == true_label(url) for url, label in machine_labels(promoted).items())
    assert choice.model_in_use(promoted) == promoted.models / "page-1.npz"
    assert query(promoted, "SELECT DISTINCT model FROM pages") == [("round-1",)]
    assert not has_work(promoted)


@pytest.fixture
def wrong_votes(monkeypatch):
    vote = agreement.vote
    monkeypatch.setattr(
        agreement, "vote", lambda *given: [each._replace(label=OPPOSITE[each.label]) for each in vote(*given)]
    )


def test_a_model_from_a_batch_of_wrong_machine_labels_is_refused(small, wrong_votes):
    before = query(small, "SELECT url, label, model FROM pages")

    [done] = train(small, quiet)

    assert done.decision == "refused"
    assert done.candidate_accuracy < done.incumbent_accuracy
    assert (done.added, done.revoked) == (160, 160)
    assert machine_labels(small) == {}
    assert choice.model_in_use(small).name == "small.npz"
    assert query(small, "SELECT url, label, model FROM pages") == before


def test_wrong_machine_labels_do_not_hold_back_a_users(small, wrong_votes):
    submit_labels(small, [UserLabel("https://web-diary1.example/2024/03/walk-0", "blog")], "table")
    [done] = train(small, quiet)
    assert (done.decision, done.candidate_accuracy) == ("promoted", 1.0)
    assert machine_labels(small) == {}


def test_a_machine_label_that_the_voters_no_longer_give_is_revoked(promoted):
    with promoted.control() as control:
        control.execute("UPDATE machine_labels SET label = 'blog' WHERE site = 'web-shop3.example'")
        rounds.update_state(control, tried_seq=0)
    [done] = train(promoted, quiet)
    assert (done.decision, done.revoked) == ("promoted", 2)
    assert not any("shop3." in url for url in machine_labels(promoted))


def test_a_users_label_starts_a_round_outranks_the_machines_and_survives_relabelling(promoted):
    url = "https://web-diary1.example/2024/03/walk-0"
    submit_labels(promoted, [UserLabel(url, "non-blog")], "table")
    assert has_work(promoted)

    [done] = train(promoted, quiet)

    assert done.decision == "promoted"
    assert not any("diary1." in labelled for labelled in machine_labels(promoted))  # the like page's falls too
    assert query(promoted, "SELECT label, label_source, model FROM pages WHERE url = ?", url) == [
        ("non-blog", "user", "round-2")
    ]
    submit_labels(promoted, [UserLabel(url, None)], "table")
    assert has_work(promoted)


def test_a_removed_sites_machine_labels_go_with_it(promoted):
    submit(promoted, RemoveSite("web-diary2.example"))
    choice.pin(promoted, 1)
    import_documents(promoted, [post_document("web-diary1.example", 7)])
    [done] = train(promoted, quiet)
    assert (done.added, done.revoked, done.reason) == (1, 2, "model 1 is pinned")


def test_a_users_choice_during_a_round_stands(promoted, monkeypatch):
    compare_twins = trial.compare_twins
    monkeypatch.setattr(trial, "compare_twins", lambda *given: (choice.pin(promoted, 1), compare_twins(*given))[1])
    with promoted.control() as control:
        rounds.update_state(control, tried_seq=0)
    [done] = train(promoted, quiet)
    assert (done.decision, done.reason) == ("refused", "a user chose a model during the round")
    assert read(promoted, rounds.read_state).in_use == 1


def test_a_promotion_waits_until_the_pages_have_doubled(two_batches):
    work_until_done(two_batches, quiet)
    first, second = read(two_batches)
    assert (first.pages, first.decision) == (1000, "promoted")
    assert (second.pages, second.decision, second.reason) == (1000, "gathered", "the next model is tried in round 5")
    assert len(machine_labels(two_batches)) == 10 * 4  # four of a site


def test_no_round_is_due_before_a_batch_is_full(small):
    assert not has_work(small)


def test_a_folder_labelled_by_the_heuristic_has_no_rounds(two_batches, cli):
    save_settings(two_batches, SETTINGS.changed({"detector": "heuristic"}))
    assert not has_work(two_batches)
    code, _, error = cli("train", two_batches.path)
    assert code == 2
    assert "--detector model" in error


def test_a_model_of_unknown_training_is_not_replaced(small):
    (small.models / "starter.npz").unlink()
    [done] = train(small, quiet)
    assert (done.decision, done.reason) == ("gathered", "the crawl uses a model given with --page-model")


@pytest.mark.parametrize(("typed", "voters"), [("Bootstrapping", "SMO"), ("cotraining", "SMO,J48,JRip")])
def test_the_papers_methods_label_a_batch_and_record_their_voters(promoted, cli, typed, voters):
    choice.pin(promoted, 1)
    code, output, _ = cli("train", promoted.path, "--method", typed, "--json")
    done = json.loads(output)
    assert (code, done["pages"]) == (0, 160)
    assert done["added"] == 160 if voters == "SMO" else 0 < done["added"] <= 160
    assert {(row["round"], row["voters"]) for row in read(promoted, rounds.read_machine_labels)} == {(2, voters)}


def test_voters_know_which_pages_a_feed_holds(small):
    item = "<item><title>Walk</title><link>https://web-diary0.example/2024/03/walk-1</link></item>"
    feed = f'<rss version="2.0"><channel><title>Diary</title>{item}</channel></rss>'.encode()
    import_documents(small, [Document("https://web-diary0.example/feed", feed, [("Content-Type", "text/xml")])])
    ids = [page for (page,) in query(small, "SELECT id FROM pages WHERE url LIKE '%diary0.%/walk-_' ORDER BY url")]
    stored = small.read()
    reader = Rereader(stored)
    assert [page.in_feed for page in reader.voters_pages(ids)] == [False, True]
    stored.close()
