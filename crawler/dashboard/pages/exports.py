"""Export: the command line's own export, run into a scratch folder and offered as a download."""

import shlex
import shutil
import threading
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from blogtrawl.crawler.actions.reviewing.exports import Order, as_arguments, output_name, read_outcome
from blogtrawl.crawler.dashboard.tasks import Task
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError


class Exports:
    """Only the latest export is kept."""

    def __init__(self, folder: Folder, scratch: Path) -> None:
        self._folder = folder
        self._place = scratch / "export"
        self._output = self._place
        self._task: Task | None = None
        self._command: dict[str, str] = {}
        self._lock = threading.Lock()

    def check(self, order: Order) -> dict[str, str]:
        """The same export as a command."""
        words = ["blogtrawl", "export", str(self._folder.path), "-o", output_name(order), *as_arguments(order)]
        return {"command": shlex.join(words)}

    def start(self, order: Order) -> dict[str, Any]:
        arguments = as_arguments(order)
        with self._lock:
            self._clear()
            self._place.mkdir()
            self._output, self._command = self._place / output_name(order), self.check(order)
            command = ["export", str(self._folder.path.resolve()), "-o", str(self._output), "--json", *arguments]
            self._task = Task(command, self._place / "log")
        return self.show()

    def show(self) -> dict[str, Any]:
        if (task := self._task) is None:
            return {"state": None}
        progress = task.progress()
        if progress.state != "done":
            return asdict(progress) | self._command
        name = f"{self._output.name}.zip" if self._output.is_dir() else self._output.name
        return {"state": progress.state, "name": name} | self._command | read_outcome(progress.line)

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
                draft = shutil.make_archive(str(self._place / "draft"), "zip", self._place, self._output.name)
                Path(draft).rename(archive)
            return archive

    def _clear(self) -> None:
        if self._task:
            self._task.stop()
        self._task = None
        shutil.rmtree(self._place, ignore_errors=True)
