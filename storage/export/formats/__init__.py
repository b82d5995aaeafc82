"""The formats. Each writer streams what it is given; this table says what each can hold."""

from pathlib import PurePath
from typing import Literal, NamedTuple

from blogtrawl.storage.export.records import Unit

_ALL_UNITS: tuple[Unit, ...] = ("pages", "entries", "blogs", "links", "comments", "citations")
_OF_TEXTS: tuple[Unit, ...] = ("entries", "comments")


class Format(NamedTuple):
    description: str
    units: tuple[Unit, ...]  # the first is the default
    is_folder: bool = False
    holds_changes: bool = False
    markup: Literal["vertical", "tei"] | None = None  # its own way to write texts


# A file's format is named after its extension.
FORMATS = {
    "jsonl": Format("JSON Lines", _ALL_UNITS, holds_changes=True),
    "jsonl.gz": Format("JSON Lines, gzip", _ALL_UNITS, holds_changes=True),
    "jsonl.zst": Format("JSON Lines, Zstandard", _ALL_UNITS, holds_changes=True),
    "csv": Format("CSV", _ALL_UNITS, holds_changes=True),
    "csv.gz": Format("CSV, gzip", _ALL_UNITS, holds_changes=True),
    "csv.zst": Format("CSV, Zstandard", _ALL_UNITS, holds_changes=True),
    "parquet": Format("Parquet", _ALL_UNITS, holds_changes=True),
    "warc": Format("WARC 1.1", ("pages",)),
    "warc.gz": Format("WARC 1.1, gzip", ("pages",)),
    "arff": Format("ARFF of the paper's attributes", ("pages",)),
    "opml": Format("OPML of the blogs", ("blogs",)),
    "graphml": Format("GraphML, for Gephi and networkx", ("citations",)),
    "vrt": Format("vertical text for the Corpus Workbench", _OF_TEXTS, markup="vertical"),
    "vrt.gz": Format("vertical text for the Corpus Workbench, gzip", _OF_TEXTS, markup="vertical"),
    "vert": Format("vertical text for Sketch Engine", _OF_TEXTS, markup="vertical"),
    "vert.gz": Format("vertical text for Sketch Engine, gzip", _OF_TEXTS, markup="vertical"),
    "tei": Format("TEI XML", _OF_TEXTS, markup="tei"),
    "text": Format("a folder of texts, one file for each entry", ("entries",), is_folder=True),
    "dataset": Format("a data-set folder for Hugging Face datasets", ("pages", "entries", "comments"), is_folder=True),
}


def format_of(path: PurePath) -> str | None:
    """The format that a file's name asks for."""
    name = path.name.lower().replace(".ndjson", ".jsonl").replace(".tei.xml", ".tei")
    return next((key for key, each in FORMATS.items() if not each.is_folder and name.endswith(f".{key}")), None)
