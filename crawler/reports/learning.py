"""A folder's rounds, models and machine labels, as `train` and `models` print them."""

import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing

from msgspec.structs import asdict

from blogtrawl.crawler.actions.evaluation.tables import show_table
from blogtrawl.crawler.base.terminal import show, show_json
from blogtrawl.crawler.workers.lock import worker_pid
from blogtrawl.crawler.workers.pages.choice import has_foreign_model
from blogtrawl.storage import rounds
from blogtrawl.storage.folder import Folder

ROUNDS_SHOWN = 20


def standing(folder: Folder) -> str:
    """Which model is in use, and what is left to do."""
    with closing(folder.read_control()) as control:
        state = rounds.read_state(control)
    if has_foreign_model(folder):
        return "A model given with --page-model is in use, and is not replaced. To learn again: --pin 0, then --unpin."
    name = "The shipped model (0)" if state.in_use == rounds.SHIPPED else f"Model {state.in_use}"
    lines = [f"{name} is in use{', pinned' if state.pinned else ''}. Method: {state.method}."]
    if state.relabel_laps and worker_pid(folder) is not None:
        lines.append("The worker is labelling the stored pages again.")
    elif state.relabel_laps:
        lines.append(f"Stored pages keep their labels until a worker runs. Now: blogtrawl worker {folder.path} --once")
    return "\n".join(lines)


def round_table(finished: Sequence[rounds.Round]) -> None:
    if finished:
        rows = [
            (
                each.number,
                _when(each.at),
                f"{each.pages:,}",
                each.added,
                each.revoked,
                f"{each.decision}: {each.reason}",
            )
            for each in finished
        ]
        show_table(("round", "started", "pages", "labels added", "revoked", "decision"), rows)
        show()


def show_history(folder: Folder) -> None:
    with closing(folder.read_control()) as control:
        finished, changes = rounds.read_rounds(control, ROUNDS_SHOWN), rounds.read_changes(control)
        models, state = _models(control), rounds.read_state(control)
    round_table(finished)
    rows = [
        ("*" if number == state.in_use else "", number, *(_made_by(made) if made else ("shipped", "")))
        for number, made in models.items()
    ]
    show_table(("", "model", "made", "accuracy at the gate"), rows)
    show()
    if by_users := [change for change in changes if change.action != "promoted"]:
        show_table(("when", "a user", "model"), [(_when(each.at), each.action, each.model) for each in by_users])
        show()


def show_history_as_json(folder: Folder) -> None:
    with closing(folder.read_control()) as control:
        state = rounds.read_state(control)
        for number in _models(control):
            in_use = number == state.in_use
            about = {"file": rounds.model_file(number), "in_use": in_use, "pinned": in_use and state.pinned}
            show_json({"record": "model", "number": number} | about)
        for finished in rounds.read_rounds(control, rounds.count_rounds(control)):
            show_json({"record": "round"} | asdict(finished))
        for change in rounds.read_changes(control):
            show_json({"record": "change"} | asdict(change))


def show_machine_labels(folder: Folder, as_json: bool) -> None:
    with closing(folder.read_control()) as control, closing(folder.read()) as stored:
        rows = [
            (label["label"], label["round"], label["voters"], page["url"])
            for label in rounds.read_machine_labels(control)
            for page in stored.execute("SELECT url FROM pages WHERE id = ?", (label["id"],))
        ]
    header = ("label", "round", "voters", "url")
    if as_json:
        for row in rows:
            show_json(dict(zip(header, row, strict=True)))
    else:
        show_table(header, rows)


def _models(control: sqlite3.Connection) -> dict[int, rounds.Round | None]:
    """Each model's number, with the round that made it."""
    return {number: rounds.read_round(control, number) for number in (rounds.SHIPPED, *rounds.read_models(control))}


def _made_by(made: rounds.Round) -> tuple[str, str]:
    return _when(made.at), f"{made.candidate_accuracy:.2%}"


def _when(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))
