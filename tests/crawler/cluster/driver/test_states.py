from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.cluster.driver.states import ShardState, has_nothing_left, next_grants
from blogtrawl.crawler.cluster.messages import Checkpoint, Grant, Report


def state(sent=(0, 0), received=(0, 0), is_idle=True, counts=None, **fields):
    report = Report(counts or {}, Grant(), 3, 0, 0, Checkpoint(is_idle, list(sent), list(received)))
    return ShardState(0, report=report, **fields)


def test_the_crawl_ends_when_all_are_idle_and_every_parcel_has_arrived():
    assert has_nothing_left([state(sent=(0, 7)), state(received=(7, 0))], journal_seq=3)


def test_a_parcel_on_its_way_a_new_command_a_busy_shard_or_an_absent_one_keeps_it_going():
    assert not has_nothing_left([state(sent=(0, 8)), state(received=(7, 0))], journal_seq=3)
    assert not has_nothing_left([state(), state()], journal_seq=4)
    assert not has_nothing_left([state(), state(is_idle=False)], journal_seq=3)
    assert not has_nothing_left([state(), state(away="its node has died")], journal_seq=3)
    assert not has_nothing_left([state(), ShardState(1)], journal_seq=3)


def test_wanted_posts_are_granted_like_pages():
    states = [state(is_idle=False, counts={"usable:en": 4, "usable:de": 50}), state(counts={"usable:en": 1})]
    assert next_grants(states, Settings(until_posts=10, lang=("en",))) == [Grant(None, 9), Grant(None, 1)]
