from blogtrawl.models.learning import gate
from blogtrawl.models.learning.agreement import Page, vote
from blogtrawl.models.learning.pool import MOST_PER_CLASS, MOST_PER_SITE, MachineLabel, admit


class Told:
    """A model whose log odds are the page's vector."""

    def log_odds(self, vector):
        return [vector]


def page(number, odds, site="a.org", form="dated", in_feed=False):
    return Page(number, site, odds, form, "/9/*", in_feed=in_feed, listed=False)


def votes(*pages):
    return {each.id: (each.label, each.voters) for each in vote(Told(), pages, 1)}


def label(number, site, value="blog", round=1):
    return MachineLabel(number, site, "dated", value, round, "model")


def test_a_feed_tips_a_doubtful_model_and_cannot_overrule_a_sure_one():
    assert votes(page(1, -1.5, in_feed=True)) == {1: ("blog", "feed")}
    assert votes(page(1, -7, in_feed=True)) == {1: ("non-blog", "model")}


def test_on_a_site_with_a_feed_only_what_it_holds_is_labelled_blog():
    assert set(votes(page(1, 5, in_feed=True), page(2, 5), page(3, 5, site="b.org"))) == {1, 3}


def test_a_page_in_doubt_gets_no_label():
    assert votes(page(1, 0.5)) == {}


def test_like_pages_of_a_site_carry_a_doubtful_one_and_other_sites_do_not():
    sure = [page(number, 5) for number in (1, 2, 3)]
    assert votes(*sure, page(4, -0.5))[4] == ("blog", "site")
    assert 4 not in votes(*sure, page(4, -0.5, site="b.org"))


def test_the_lack_of_any_date_votes_against_a_blog():
    assert votes(page(1, 0.5, form="undated")) == {1: ("non-blog", "dates")}


def test_one_large_site_cannot_swamp_the_pool():
    pool = admit([label(900, "large.org")], [label(number, "large.org", round=2) for number in range(500)])
    assert len(pool) == MOST_PER_SITE
    assert pool[0].round == 1


def test_a_full_class_loses_its_oldest_and_leaves_the_other_alone():
    pool = [label(-1, "shop.org", "non-blog"), *(label(number, f"{number}.org") for number in range(MOST_PER_CLASS))]
    assert [each.id for each in admit(pool, [label(5000, "new.org")])] == [-1, *range(1, MOST_PER_CLASS), 5000]


def test_a_sites_hosts_are_on_the_same_side_of_the_gate():
    sites = [f"site{number}.org" for number in range(40)]
    assert [gate.is_gate_site(f"blog.{site}") for site in sites] == [gate.is_gate_site(site) for site in sites]
    assert 0 < sum(map(gate.is_gate_site, sites)) < 20


def test_a_twin_learns_from_no_site_of_the_gate(monkeypatch):
    monkeypatch.setattr(gate, "train", lambda examples, _: examples)
    examples = [page(number, 0, f"site{number}.org").example("blog", 1) for number in range(40)]
    assert gate.train_twin(examples) == [each for each in examples if not gate.is_gate_site(each.site)]


def test_a_gate_with_no_pages_lets_nothing_through():
    assert not gate.compare_twins(Told(), Told(), []).passed
