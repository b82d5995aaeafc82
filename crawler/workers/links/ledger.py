"""The record of link rounds, in the second file."""

import sqlite3
from typing import NamedTuple

from blogtrawl.crawler.settings import Settings
from blogtrawl.storage.folder import Folder


class LinkRound(NamedTuple):
    number: int
    at: float
    seconds: float
    last_seq: int  # the newest page when it began
    wanted: str  # the topic and languages that it ranked for
    examples: int
    # Log losses on held-out links; None where there were too few
    incumbent_loss: float | None
    candidate_loss: float | None
    content_loss: float | None  # of the better model, corrected by the predicted content
    rescored: int
    swept_seq: int  # where the sweep over all pages' waiting links goes on

    @property
    def is_promoted(self) -> bool:
        losses = self.candidate_loss, self.incumbent_loss
        return losses[0] is not None and losses[1] is not None and losses[0] < losses[1]


def last_round(folder: Folder) -> LinkRound | None:
    with folder.control() as control:
        row = control.execute("SELECT * FROM link_rounds ORDER BY number DESC LIMIT 1").fetchone()
    return LinkRound(*row) if row else None


def record_round(control: sqlite3.Connection, done: LinkRound) -> None:
    control.execute(f"INSERT INTO link_rounds VALUES ({', '.join('?' * len(done))})", done)


def wanted_by(settings: Settings) -> str:
    return f"{','.join(settings.lang)}:{settings.topic or ''}"
