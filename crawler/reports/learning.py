"""A folder's rounds, models and machine labels, as `train` and `models` print them."""

import time
from collections.abc import Sequence

from msgspec.structs import asdict

from blogtrawl.crawler.actions.learning import read_history, read_machine_labels
from blogtrawl.crawler.base.terminal import show, show_json, show_table
from blogtrawl.storage import rounds
from blogtrawl.storage.folder import Folder

ROUNDS_SHOWN = 20


def standing(folder: Folder) -> str:
    """Which model is in use, and what is left to do."""
    history = read_history(folder, ROUNDS_SHOWN)
    state = history.state
    if history.has_foreign_model:
        return "A model given with --page-model is in use, and is not replaced. To learn again: --pin 0, then --unpin."
    name = "The shipped model (0)" if state.in_use == rounds.SHIPPED else f"Model {state.in_use}"
    lines = [f"{name} is in use{', pinned' if state.pinned else ''}. Method: {state.method}."]
    if state.pinned:
        lines.append(f"No new model is tried until: blogtrawl models {folder.path} --unpin")
    if state.relabel_laps and history.has_worker:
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
    state, finished, models, changes, *_ = read_history(folder, ROUNDS_SHOWN)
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
    history = read_history(folder)
    for number in history.models:
        in_use = number == history.state.in_use
        about = {"file": rounds.model_file(number), "in_use": in_use, "pinned": in_use and history.state.pinned}
        show_json({"record": "model", "number": number} | about)
    for finished in history.rounds:
        show_json({"record": "round"} | asdict(finished))
    for change in history.changes:
        show_json({"record": "change"} | asdict(change))


def show_machine_labels(folder: Folder, as_json: bool) -> None:
    rows = read_machine_labels(folder)
    header = ("label", "round", "voters", "url")
    if as_json:
        for row in rows:
            show_json(dict(zip(header, row, strict=True)))
    else:
        show_table(header, rows)


def _made_by(made: rounds.Round) -> tuple[str, str]:
    return _when(made.at), f"{made.candidate_accuracy:.2%}"


def _when(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))
