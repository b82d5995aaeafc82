"""Our method: a page is labelled when the model, the site's feeds, its dates and its like pages agree enough.

A model that labels pages for itself only repeats its mistakes. So the other voters know what it cannot see on the
page, or what a few labels cannot teach it. Their votes are in log odds, and small: they tip a doubtful model, and
cannot overrule a sure one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from blogtrawl.models.detector.features.vectors import Example, Vector
from blogtrawl.models.detector.model import PageModel
from blogtrawl.models.detector.training import train
from blogtrawl.models.learning.pool import Form, MachineLabel, admit
from blogtrawl.models.learning.sizes import GROWTH
from blogtrawl.storage.records import Label

FEED_VOTE = 4.0
LISTED_VOTE = 1.5
UNDATED_VOTE = -2.0
SITE_SHARE = 0.7  # of a page's total comes from the mean of its like pages
LEAST_TOTAL = 1.0

# In training, where a page of the starter set weighs 1.
MACHINE_WEIGHT = 1.0
USER_WEIGHT = 3.0


class Page(NamedTuple):
    id: int
    site: str
    vector: Vector
    form: Form
    pattern: str  # of its URL
    in_feed: bool  # a feed of its site holds it, or holds an entry that it lists
    listed: bool  # it lists a dated entry, or another page lists it as one

    @property
    def sort(self) -> tuple[str, str, Form]:
        """Like pages share this."""
        return self.site, self.pattern, self.form

    def example(self, label: Label, weight: float) -> Example:
        return Example(self.vector, self.site, label, weight=weight)


def vote(model: PageModel, pages: Sequence[Page], number: int) -> list[MachineLabel]:
    """Round `number`'s labels for the pages on which the votes add up clearly."""
    ballots = [_ballot(model, page) for page in pages]
    totals = defaultdict(list)
    for page, ballot in zip(pages, ballots, strict=True):
        totals[page.sort].append(sum(ballot.values()))
    means = {sort: fmean(of_sort) for sort, of_sort in totals.items()}
    # A site's changelog is dated and listed too. Where there is a feed, only what it holds is taken for the blog.
    with_feed = {page.site for page in pages if page.in_feed}
    labels = []
    for page, ballot in zip(pages, ballots, strict=True):
        total = (1 - SITE_SHARE) * sum(ballot.values()) + SITE_SHARE * means[page.sort]
        if total <= -LEAST_TOTAL or (total >= LEAST_TOTAL and (page.in_feed or page.site not in with_feed)):
            ballot["site"] = means[page.sort] if len(totals[page.sort]) > 1 else 0
            voters = ",".join(voter for voter, odds in ballot.items() if odds * total > 0)
            labels.append(
                MachineLabel(page.id, page.site, page.form, "blog" if total > 0 else "non-blog", number, voters)
            )
    return labels


def review(model: PageModel, pool: Sequence[MachineLabel], pages: Mapping[int, Page]) -> list[MachineLabel]:
    """The pool without the labels that a new vote no longer gives."""
    upheld = {(each.id, each.label) for each in vote(model, [pages[each.id] for each in pool], 0)}
    return [each for each in pool if (each.id, each.label) in upheld]


def machine_examples(pool: Iterable[MachineLabel], pages: Mapping[int, Page]) -> list[Example]:
    return [pages[each.id].example(each.label, MACHINE_WEIGHT) for each in pool]


def learn(start: Sequence[Example], batches: Sequence[Sequence[Page]]) -> Iterator[tuple[PageModel, int]]:
    """The model and the size of its training set at the start and after each round, on the workers' schedule."""
    pages = {page.id: page for batch in batches for page in batch}
    model, size = train(start, "start"), len(start)
    yield model, size
    pool: list[MachineLabel] = []
    next_trial = 1
    for number, batch in enumerate(batches, 1):
        pool = admit(pool, vote(model, batch, number))
        if number in (next_trial, len(batches)):
            pool = review(model, pool, pages)
            model, size = train([*start, *machine_examples(pool, pages)], f"round-{number}"), len(start) + len(pool)
            next_trial = number * GROWTH
        yield model, size


def _ballot(model: PageModel, page: Page) -> dict[str, float]:
    return {
        "model": model.log_odds(page.vector)[0],
        "feed": FEED_VOTE * page.in_feed,
        "dates": LISTED_VOTE * page.listed + UNDATED_VOTE * (page.form == "undated"),
    }
