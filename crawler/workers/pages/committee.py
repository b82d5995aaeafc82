"""A round by one of the paper's methods, on the paper's attributes."""

import sqlite3
from collections.abc import Mapping, Sequence

import numpy as np

from blogtrawl.crawler.workers.pages.schedule import Plan
from blogtrawl.crawler.workers.pages.stored import Rereader
from blogtrawl.models.learning.pool import MachineLabel, newest
from blogtrawl.models.learning.resampling import VOTERS, Committee
from blogtrawl.models.paper.attributes import PaperAttributes, observe
from blogtrawl.models.paper.pages import load_pages

MOST_PER_CLASS = 2000  # the paper keeps every label, but a worker's rounds must stay short


def label_by_committee(
    reader: Rereader, by_users: Mapping[int, sqlite3.Row], pool: Sequence[MachineLabel], batch: list[int], plan: Plan
) -> list[MachineLabel]:
    """The pool, with every page of the batch on which the method's learners agree."""
    known = [(page.observation, page.is_blog) for page in load_pages() if page.is_blog is not None]
    known += [(observe(page.reading), by_users[page.row["id"]]["label"] == "blog") for page in reader.read(by_users)]
    attributes = PaperAttributes.learn([seen for seen, _ in known], [is_blog for _, is_blog in known])
    by_machine = {each.id: each.label == "blog" for each in pool}
    known += [(observe(page.reading), by_machine[page.row["id"]]) for page in reader.read(sorted(by_machine))]
    table, labels = attributes.rows([seen for seen, _ in known]), np.array([is_blog for _, is_blog in known])
    pages = [(page.row["id"], page.row["site"], page.form, observe(page.reading)) for page in reader.read(batch)]
    if not pages:
        return list(pool)
    unanimous, is_blog = Committee(plan.state.method, table, labels).vote(attributes.rows([page[3] for page in pages]))
    voters = ",".join(VOTERS[plan.state.method])
    agreed = [
        MachineLabel(*page[:3], "blog" if is_blog[row] else "non-blog", plan.number, voters)
        for row, page in enumerate(pages)
        if unanimous[row] and page[0] not in by_machine
    ]
    return newest([*pool, *agreed], MOST_PER_CLASS)
