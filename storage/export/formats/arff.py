"""ARFF, as Weka reads it."""

from collections.abc import Iterable, Sequence
from typing import IO

from blogtrawl.storage.export.formats.lines import without_controls
from blogtrawl.storage.export.records import PageRecord

_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": " ", "\t": " ", "%": "\\%"})


def write_arff(
    file: IO[bytes], columns: Sequence[tuple[str, bool]], rows: Iterable[tuple[PageRecord, Sequence[float]]]
) -> None:
    """`columns` are names, each with whether it is binary. A comment above each row names its page."""
    header = ["@relation blogtrawl", ""]
    header += [f"@attribute {_quoted(name)} {'{0,1}' if binary else 'numeric'}" for name, binary in columns]
    header += ["@attribute class {blog,non-blog}", "", "@data", ""]
    file.write("\n".join(header).encode())
    for page, values in rows:
        numbers = ",".join(f"{value:.7g}" for value in values)
        file.write(f"% {page.id} {page.url}\n{numbers},{page.label}\n".encode())


def _quoted(name: str) -> str:
    return f"'{without_controls(name).translate(_ESCAPES)}'"
