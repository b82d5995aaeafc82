"""Arrow and Parquet. The schema comes from the record's type, never from the values."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq
from msgspec import Struct, inspect, to_builtins
from msgspec.structs import astuple

from blogtrawl.storage.export.batching import BATCH_RECORDS, batches

ROW_GROUP_BYTES = 8 * 2**20

_SCALARS = {inspect.BoolType: pa.bool_(), inspect.IntType: pa.int64(), inspect.FloatType: pa.float64()}
# Columns whose values hardly repeat, and by whose range nobody searches.
_PROSE = {"text", "title", "entries", "item"}


def schema_of(record_type: type[Struct]) -> pa.Schema:
    return pa.schema(_arrow_type(inspect.type_info(record_type)))


def _arrow_type(info: inspect.Type) -> pa.DataType:
    match info:
        case inspect.StructType():
            return pa.struct([(field.name, _arrow_type(field.type)) for field in info.fields])
        case inspect.ListType():
            return pa.list_(_arrow_type(info.item_type))
        case inspect.UnionType():
            return _arrow_type(next(each for each in info.types if not isinstance(each, inspect.NoneType)))
    return _SCALARS.get(type(info), pa.string())


def to_batch(records: list[Struct], schema: pa.Schema) -> pa.RecordBatch:
    columns = zip(*map(astuple, records), strict=True)
    arrays = [
        pa.array(to_builtins(values) if pa.types.is_nested(kind) else values, kind)
        for values, kind in zip(columns, schema.types, strict=True)
    ]
    return pa.RecordBatch.from_arrays(arrays, schema=schema)


def to_table(records: Iterable[Struct], record_type: type[Struct]) -> pa.Table:
    schema = schema_of(record_type)
    return pa.Table.from_batches([to_batch(batch, schema) for batch in batches(records)], schema)


class ParquetFile:
    """Compresses one row group on a second thread while the next is gathered."""

    def __init__(self, file: IO[bytes], record_type: type[Struct]) -> None:
        self.rows = 0
        self.uncompressed_bytes = 0
        self._schema = schema_of(record_type)
        brief = [name for name in self._schema.names if name not in _PROSE]
        self._writer = pq.ParquetWriter(
            file, self._schema, compression="zstd", use_dictionary=brief, write_statistics=brief
        )
        self._group: list[pa.RecordBatch] = []
        self._group_start = 0
        self._thread = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None

    def __enter__(self) -> "ParquetFile":
        return self

    def __exit__(self, error_type: Any, *_: object) -> None:
        with self._writer, self._thread:
            if error_type is None:
                self._flush()
                self._wait()

    def write(self, records: list[Struct]) -> None:
        batch = to_batch(records, self._schema)
        self._group.append(batch)
        self.rows += len(records)
        self.uncompressed_bytes += batch.get_total_buffer_size()
        if self.uncompressed_bytes - self._group_start >= ROW_GROUP_BYTES:
            self._flush()

    def _flush(self) -> None:
        if self._group:
            self._wait()
            self._writing = self._thread.submit(self._writer.write_table, pa.Table.from_batches(self._group))
            self._group, self._group_start = [], self.uncompressed_bytes

    def _wait(self) -> None:
        if self._writing:
            self._writing.result()


def write_parquet(file: IO[bytes], records: Iterable[Struct], record_type: type[Struct]) -> None:
    with ParquetFile(file, record_type) as parquet:
        for batch in batches(records):
            parquet.write(batch)


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    with pq.ParquetFile(path) as file:
        for group in range(file.num_row_groups):
            for batch in file.iter_batches(BATCH_RECORDS, row_groups=[group], use_threads=False):
                yield from batch.to_pylist()
