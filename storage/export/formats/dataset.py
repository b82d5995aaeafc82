"""A folder that Hugging Face `datasets` loads as it is: Parquet shards in three splits, a manifest and a data card."""

import hashlib
import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from blogtrawl.storage.export.batching import batches
from blogtrawl.storage.export.corpus import Corpus
from blogtrawl.storage.export.formats.card import render_card
from blogtrawl.storage.export.formats.parquet import ParquetFile
from blogtrawl.storage.export.records import RECORD_TYPES, EntryRecord, PageRecord, iso_time
from blogtrawl.storage.export.splits import SPLIT_OF_TENTH, split_of

MANIFEST = "manifest.json"
SHARD_BYTES = 512 * 2**20  # before compression

_COUNTED = ("label", "kind", "lang", "label_source", "model", "licence")


def write_dataset(
    folder: Path, corpus: Corpus, records: Iterable[PageRecord | EntryRecord], model_scores: dict[str, dict[str, float]]
) -> None:
    """`model_scores` gives what was measured of each model, by its version."""
    (folder / "data").mkdir()
    tally = _Tally()
    with ExitStack() as stack:
        splits = {
            name: stack.enter_context(_Shards(folder, name, RECORD_TYPES[corpus.unit]))
            for name in dict.fromkeys(SPLIT_OF_TENTH)
        }
        for batch in batches(records):
            tally.add(batch)
            by_split: dict[str, list[Struct]] = defaultdict(list)
            for record in batch:
                by_split[split_of(record.site)].append(record)
            for name, members in by_split.items():
                splits[name].write(members)
    manifest = {
        "software": f"blogtrawl {version('blogtrawl')}",
        "created_at": iso_time(time.time()),
        "unit": corpus.unit,
        "records": corpus.size,
        "words": tally.words,
        "make_up": tally.make_up(),
        "splits": {name: tally.describe_split(name) for name in splits},
        "dates": tally.dates,
        "counts": {field: dict(counter.most_common()) for field, counter in tally.counts.items()},
        "models": {name: scores for name, scores in model_scores.items() if name in tally.counts["model"]},
        "filters": msgspec.to_builtins(corpus.filters),
        "left_out": corpus.left_out,
        "opt_outs": corpus.opt_outs,
        "coverage": msgspec.to_builtins(corpus.coverage()) if corpus.unit == "entries" else None,
        "settings": [_public(settings) for settings in corpus.settings],
        "files": [_describe_file(folder, name, shard) for split in splits.values() for name, shard in split.shards],
    }
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n")
    (folder / "README.md").write_text(render_card(manifest), encoding="utf-8")


class _Shards(ExitStack):
    """The files of one split. The open one is on this stack."""

    def __init__(self, folder: Path, split: str, record_type: type[Struct]) -> None:
        super().__init__()
        self.shards: list[tuple[str, ParquetFile]] = []
        self._folder = folder
        self._split = split
        self._record_type = record_type

    def write(self, records: list[Struct]) -> None:
        if not self.shards or self.shards[-1][1].uncompressed_bytes >= SHARD_BYTES:
            self.close()
            name = f"data/{self._split}-{len(self.shards):05}.parquet"
            file = self.enter_context((self._folder / name).open("wb"))
            self.shards.append((name, self.enter_context(ParquetFile(file, self._record_type))))
        self.shards[-1][1].write(records)


class _Tally:
    def __init__(self) -> None:
        self.counts: dict[str, Counter[str]] = {field: Counter() for field in _COUNTED}
        self.dates: dict[str, tuple[str, str]] = {}
        self.words = 0
        self._parts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))

    def add(self, records: list[PageRecord | EntryRecord]) -> None:
        self.words += sum(record.words for record in records)
        for record in records:
            year = (record.published or "none")[:4]
            for view, name in (("year", year), ("lang", record.lang or "none"), ("site", record.site)):
                part = self._parts[view][name]
                part["records"] += 1
                part["words"] += record.words
        for field, counter in self.counts.items():
            counter.update(getattr(record, field, None) or "none" for record in records)
        for field in ("fetched_at", "published"):
            days = [value[:10] for record in records if (value := getattr(record, field, None))]
            if days:
                days += self.dates.get(field, ())
                self.dates[field] = min(days), max(days)

    def make_up(self) -> dict[str, dict[str, Counter[str]]]:
        """The records and words of each year, of each language, and of the sites of each size."""
        sizes: dict[str, Counter[str]] = defaultdict(Counter)
        for part in sorted(self._parts["site"].values(), key=lambda part: part["records"]):
            least = 10 ** (len(str(part["records"])) - 1)
            sizes[f"{least:,} to {10 * least - 1:,}"].update(sites=1, **part)
        return {
            "year": dict(sorted(self._parts["year"].items())),
            "lang": dict(sorted(self._parts["lang"].items(), key=lambda item: -item[1]["records"])),
            "site_size": sizes,
        }

    def describe_split(self, split: str) -> dict[str, int]:
        sizes = [part["records"] for site, part in self._parts["site"].items() if split_of(site) == split]
        return {"records": sum(sizes), "sites": len(sizes)}


def _describe_file(folder: Path, name: str, shard: ParquetFile) -> dict[str, object]:
    with (folder / name).open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
        return {"path": name, "records": shard.rows, "bytes": file.tell(), "sha256": checksum}


def _public(settings: dict[str, Any]) -> dict[str, Any]:
    """The settings that have a value, but for the address of the person who crawled."""
    return {name: value for name, value in settings.items() if name != "contact" and value not in (None, [])}
