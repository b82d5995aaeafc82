"""A round by one of the paper's methods, on the paper's attributes."""

import sqlite3
from collections.abc import Mapping, Sequence

import numpy as np

from blogtrawl.crawler.workers.pages.plan import RoundPlan
from blogtrawl.crawler.workers.pages.stored import Rereader
from blogtrawl.models.learning.pool import MachineLabel, newest
from blogtrawl.models.learning.resampling import VOTERS, Committee
from blogtrawl.models.paper.attributes import PaperAttributes, observe
from blogtrawl.models.paper.pages import load_pages

MOST_PER_CLASS = 2000  # the paper keeps every label, but a worker's rounds must stay short


def label_by_committee(
    reader: Rereader,
    by_users: Mapping[int, sqlite3.Row],
    pool: Sequence[MachineLabel],
    batch: list[int],
    plan: RoundPlan,
) -> list[MachineLabel]:
    """The pool, with every page of the batch on which the method's learners agree."""
    labelled = [(page.observation, page.is_blog) for page in load_pages() if page.is_blog is not None]
    for page in reader.read(by_users):
        labelled.append((observe(page.reading), by_users[page.row["id"]]["label"] == "blog"))
    observations, labels = zip(*labelled, strict=True)
    attributes = PaperAttributes.learn(observations, labels)

    by_machine = {each.id: each.label == "blog" for each in pool}
    labelled += [(observe(page.reading), by_machine[page.row["id"]]) for page in reader.read(sorted(by_machine))]
    observations, labels = zip(*labelled, strict=True)
    committee = Committee(plan.state.method, attributes.rows(observations), np.array(labels))

    new = reader.read(page_id for page_id in batch if page_id not in by_machine)
    unlabelled = {(page.row["id"], page.row["site"], page.form): observe(page.reading) for page in new}
    if not unlabelled:
        return list(pool)
    votes = committee.vote(attributes.rows(list(unlabelled.values())))
    voters = ",".join(VOTERS[plan.state.method])
    agreed = [
        MachineLabel(page_id, site, form, "blog" if is_blog else "non-blog", plan.number, voters)
        for (page_id, site, form), is_unanimous, is_blog in zip(unlabelled, *votes, strict=True)
        if is_unanimous
    ]
    return newest([*pool, *agreed], MOST_PER_CLASS)
