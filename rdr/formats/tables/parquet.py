"""Parquet."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any

from rdr.errors import InputError, require
from rdr.formats import files, streams
from rdr.formats.tables import cells
from rdr.formats.tables.cells import NoHeaderError, Row

_READ_ROWS, _GROUP_ROWS = 256, 10_000


def read(path: Path | str, wanted: Sequence[str], content: IO[bytes] | None) -> Iterator[tuple[str, Row]]:
    arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
    name = files.place(path)
    with cells.open_seekable(path, content) as stream:
        try:
            # Without a buffer size, Arrow reads a whole row group at once, which may be the whole file.
            table = parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            chunks = [group.column(number) for group in groups for number in range(group.num_columns)]
            unpacked = sum(chunk.total_uncompressed_size for chunk in chunks)
            streams.check_ratio(unpacked, sum(chunk.total_compressed_size for chunk in chunks), name)
            names = cells.header(table.schema_arrow.names, wanted)
            if names is None:
                raise NoHeaderError(wanted, [table.schema_arrow.names], path)
            batches = table.iter_batches(_READ_ROWS, use_threads=False)
            rows = (row for batch in batches for row in zip(*(c.to_pylist() for c in batch.columns), strict=True))
            for number, values in enumerate(rows, 1):
                if not all(map(cells.is_empty, values)):
                    yield f"{name}, row {number}", cells.named(names, list(map(cells.json_value, values)))
        except (arrow.ArrowException, OSError, ValueError, OverflowError) as error:
            raise InputError(f"this is not a readable Parquet file ({error})", name) from None


def write(stream: IO[bytes], columns: Mapping[str, type], rows: Iterable[Row]) -> None:
    arrow, parquet = require("pyarrow", "parquet"), require("pyarrow.parquet", "parquet")
    types = {bool: arrow.bool_(), int: arrow.int64(), float: arrow.float64(), str: arrow.string()}
    schema = arrow.schema([(name, types[kind]) for name, kind in columns.items()])
    rows = iter(rows)
    with parquet.ParquetWriter(stream, schema) as writer:
        while group := list(islice(rows, _GROUP_ROWS)):
            values = {name: _column(group, name, kind) for name, kind in columns.items()}
            writer.write_table(arrow.table(values, schema))


def _column(rows: list[Row], name: str, kind: type) -> list[Any]:
    convert = cells.as_text if kind is str else kind
    return [None if (value := row.get(name)) is None else convert(value) for row in rows]
