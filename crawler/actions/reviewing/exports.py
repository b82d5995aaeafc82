"""An export as a form describes it: the choices, the same order as a command's arguments, and its outcome."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from blogtrawl.crawler.actions.exporting.request import check_request, choose_format
from blogtrawl.storage.disk.scratch import temporary_folder
from blogtrawl.storage.export.filters import OPTIONS, check_fit, flag, parse_filters
from blogtrawl.storage.export.formats import FORMATS
from blogtrawl.storage.export.records import Unit
from blogtrawl.storage.export.summary import Summary, explain
from blogtrawl.storage.records import UserError

__all__ = ["Order", "as_arguments", "describe_choices", "output_name", "read_outcome", "temporary_folder"]


class Order(Struct):
    unit: Unit = "pages"
    format: str = "jsonl"
    filters: dict[str, str] = {}  # as typed


def describe_choices() -> dict[str, Any]:
    return {
        "formats": {name: each._asdict() for name, each in FORMATS.items()},
        "options": [
            {"name": each.name, "description": each.description, "shape": each.shape, "choices": each.choices}
            for each in OPTIONS.values()
        ],
    }


def output_name(order: Order) -> str:
    format = choose_format(Path(order.unit), order.format)
    return f"{order.unit}-{format}" if FORMATS[format].is_folder else f"{order.unit}.{format}"


def as_arguments(order: Order) -> list[str]:
    """Raises `UserError` for what the command would refuse."""
    filters, format = parse_filters(order.filters), choose_format(Path(order.unit), order.format)
    check_request(format, order.unit, filters, since=[])
    check_fit(filters, order.unit)
    arguments = [f"--unit={order.unit}", *([f"--format={format}"] if FORMATS[format].is_folder else [])]
    for name, value in msgspec.to_builtins(filters).items():
        spelled = ",".join(value) if isinstance(value, list | tuple) else value
        arguments.append(flag(name) if value is True else f"{flag(name)}={spelled}")
    if not all(argument.isprintable() for argument in arguments):
        raise UserError("A filter cannot hold control characters. Type it again.")
    return arguments


def read_outcome(printed: str) -> dict[str, Any]:
    """From the line that `blogtrawl export --json` ends with."""
    summary = msgspec.json.decode(printed, type=Summary)
    left_out = [{"reason": why, "count": count} for why, count in explain(summary.left_out, summary.opt_outs)]
    return {"records": summary.records, "left_out": left_out}
