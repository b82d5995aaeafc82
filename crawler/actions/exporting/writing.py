"""One export, from crawl folders to a file, a folder or a stream. Each format's libraries load only if it is used."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import IO, Any, cast

from msgspec import Struct

from blogtrawl.crawler.actions.exporting.reading import (
    Folders,
    Progress,
    StrPath,
    as_list,
    open_corpus,
    open_folders,
    read_records,
    reporting,
)
from blogtrawl.crawler.actions.exporting.request import check_request, check_target, choose_format
from blogtrawl.storage.export.changes import Baseline
from blogtrawl.storage.export.corpus import Corpus
from blogtrawl.storage.export.destination import new_file, new_folder
from blogtrawl.storage.export.filters import Filters
from blogtrawl.storage.export.formats import FORMATS, graphml, lines, text, vertical
from blogtrawl.storage.export.formats.streams import compressing
from blogtrawl.storage.export.records import RECORD_TYPES, EntryRecord, PageRecord, Unit
from blogtrawl.storage.export.summary import Summary

_OF_SOURCES = ("warc", "warc.gz", "arff")


def export(
    folders: Folders,
    output: StrPath | IO[bytes],
    *,
    unit: Unit | None = None,
    filters: Filters | None = None,
    format: str | None = None,
    since: StrPath | Sequence[StrPath] = (),
    progress: Progress | None = None,
) -> Summary:
    """Write the corpus of one or more crawl folders, and say what was written and what was left out.

    `format` is a key of `FORMATS`; by default the output's extension names it. `unit` is by default the first that
    the format holds. `since` names a full export and the changes after it: only what differs from them is written.
    """
    target = Path(output).expanduser() if isinstance(output, str | os.PathLike) else output
    filters = filters or Filters()
    opened = open_folders(folders)
    earlier = [Path(path) for path in as_list(since)]
    format = choose_format(target if isinstance(target, Path) else None, format)
    unit = unit or FORMATS[format].units[0]
    check_request(format, unit, filters, earlier)
    if isinstance(target, Path):
        check_target(target, opened, earlier)

    with ExitStack() as stack:
        # The place is claimed first, so that a wrong path is refused before the long work.
        place = _claim(stack, target, format)
        baseline = stack.enter_context(closing(Baseline(earlier, unit))) if earlier else None
        markup = FORMATS[format].markup
        corpus = stack.enter_context(
            open_corpus(opened, unit, filters, format in _OF_SOURCES, format == "dataset", markup)
        )
        name = str(target) if isinstance(target, Path) else "the stream"
        summary = Summary(name, format, unit, corpus.size, corpus.left_out, opt_outs=corpus.opt_outs)
        summary.missing_comments = corpus.missing_comments
        if isinstance(place, Path):
            _write_folder(place, format, corpus, progress)
        elif format in _OF_SOURCES:
            _write_sources(place, summary, corpus, progress)
        elif format == "opml":
            from blogtrawl.storage.export.formats.opml import write_opml

            write_opml(place, reporting(corpus.blogs(), corpus.size, progress))
        elif baseline:
            _write_table(place, summary, baseline.changes(read_records(corpus, progress)), baseline.record_type)
            summary.changes = baseline.counts
        else:
            _write_table(place, summary, read_records(corpus, progress), RECORD_TYPES[unit])
    return summary


def _claim(stack: ExitStack, target: Path | IO[bytes], format: str) -> Path | IO[bytes]:
    if not isinstance(target, Path):
        return target
    if FORMATS[format].is_folder:
        return stack.enter_context(new_folder(target))
    return stack.enter_context(new_file(target))


def _write_table(file: IO[bytes], summary: Summary, records: Iterable[Struct], record_type: type[Struct]) -> None:
    def counted() -> Iterator[Any]:
        summary.records = 0
        for record in records:
            summary.records += 1
            yield record

    with compressing(file, summary.format) as stream:
        if summary.format == "parquet":
            from blogtrawl.storage.export.formats.parquet import write_parquet

            write_parquet(stream, counted(), record_type)
        elif summary.format.startswith("csv"):
            lines.write_csv(stream, counted(), record_type)
        elif summary.format == "graphml":
            graphml.write_graphml(stream, counted())
        elif summary.format == "tei":
            from blogtrawl.storage.export.formats.tei import write_tei

            write_tei(stream, counted(), summary.unit)
        elif FORMATS[summary.format].markup == "vertical":
            vertical.write_vertical(stream, counted(), summary.format)
        else:
            lines.write_json_lines(stream, counted())


def _write_sources(file: IO[bytes], summary: Summary, corpus: Corpus, progress: Progress | None) -> None:
    pages = reporting(corpus.pages_with_sources(), corpus.size, progress)
    if summary.format == "arff":
        from blogtrawl.crawler.actions.exporting.attributes import attribute_rows, learn_attributes
        from blogtrawl.storage.export.formats.arff import write_arff

        attributes = learn_attributes(corpus)
        write_arff(file, attributes.columns, attribute_rows(attributes, pages))
    else:
        from blogtrawl.storage.export.formats.warc import write_warc

        write_warc(file, pages, Path(summary.output).name, summary.format)


def _write_folder(place: Path, format: str, corpus: Corpus, progress: Progress | None) -> None:
    if format == "text":
        text.write_texts(place, reporting(corpus.entries(), corpus.size, progress), corpus.filters.text)
    else:
        from blogtrawl.crawler.actions.exporting.scores import model_scores
        from blogtrawl.storage.export.formats.dataset import write_dataset

        records = cast(Iterator[PageRecord | EntryRecord], read_records(corpus, progress))
        write_dataset(place, corpus, records, model_scores(corpus.folders))
