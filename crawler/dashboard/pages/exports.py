"""Export: the command line's own export, run into a scratch folder and offered as a download."""

import shlex
import shutil
import threading
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from blogtrawl.crawler.actions.exporting.request import check_request, choose_format
from blogtrawl.crawler.dashboard.tasks import Task
from blogtrawl.storage.export.filters import OPTIONS, check_fit, flag, parse_filters
from blogtrawl.storage.export.formats import FORMATS
from blogtrawl.storage.export.records import Unit
from blogtrawl.storage.export.summary import Summary, explain
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError


class Order(Struct):
    unit: Unit = "pages"
    format: str = "jsonl"
    filters: dict[str, str] = {}  # as typed


class Exports:
    """Only the latest export is kept."""

    def __init__(self, folder: Folder, scratch: Path) -> None:
        self._folder = folder
        self._place = scratch / "export"
        self._output = self._place
        self._task: Task | None = None
        self._lock = threading.Lock()

    def form(self) -> dict[str, Any]:
        return {
            "formats": {name: each._asdict() for name, each in FORMATS.items()},
            "options": [
                {"name": each.name, "description": each.description, "shape": each.shape, "choices": each.choices}
                for each in OPTIONS.values()
            ],
        }

    def check(self, order: Order) -> dict[str, str]:
        """The same export as a command."""
        words = ["blogtrawl", "export", str(self._folder.path), "-o", self._name(order), *_arguments(order)]
        return {"command": shlex.join(words)}

    def start(self, order: Order) -> dict[str, Any]:
        arguments = _arguments(order)
        with self._lock:
            self._clear()
            self._place.mkdir()
            self._output = self._place / self._name(order)
            command = ["export", str(self._folder.path.resolve()), "-o", str(self._output), "--json", *arguments]
            self._task = Task(command, self._place / "log")
        return self.show()

    def show(self) -> dict[str, Any]:
        if (task := self._task) is None:
            return {"state": None}
        progress = task.progress()
        if progress.state != "done":
            return asdict(progress)
        summary = msgspec.json.decode(progress.line, type=Summary)
        return {
            "state": progress.state,
            "name": f"{self._output.name}.zip" if self._output.is_dir() else self._output.name,
            "records": summary.records,
            "left_out": [{"reason": why, "count": count} for why, count in explain(summary.left_out, summary.opt_outs)],
        }

    def cancel(self) -> dict[str, Any]:
        with self._lock:
            self._clear()
        return self.show()

    def finished_file(self) -> Path:
        """A format that is a folder comes as a ZIP file."""
        with self._lock:
            if self._task is None or self._task.progress().state != "done":
                raise UserError("No export is ready. Start one on the Export page.")
            if not self._output.is_dir():
                return self._output
            archive = Path(f"{self._output}.zip")
            if not archive.exists():
                Path(shutil.make_archive(str(self._place / "draft"), "zip", self._place, self._output.name)).rename(
                    archive
                )
            return archive

    def _clear(self) -> None:
        if self._task:
            self._task.stop()
        self._task = None
        shutil.rmtree(self._place, ignore_errors=True)

    def _name(self, order: Order) -> str:
        format = choose_format(Path(order.unit), order.format)
        return f"{order.unit}-{format}" if FORMATS[format].is_folder else f"{order.unit}.{format}"


def _arguments(order: Order) -> list[str]:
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
