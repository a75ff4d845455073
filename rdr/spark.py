"""Extraction on Apache Spark: the same pipeline, fed Arrow batches on every worker."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rdr.batch.recipe import Recipe
from rdr.errors import InputError, ModelError, require
from rdr.formats import jsonl, records

if TYPE_CHECKING:
    import pyarrow
    from pyspark.sql import DataFrame

    from rdr.pipeline import Pipeline

_SPAN = "start: int, end: int"
COLUMNS = {
    "entities": f"array<struct<{_SPAN}, label: string, text: string, score: double, same_as: int>>",
    "relations": (
        "array<struct<subject: int, object: int, label: string, title: string, former: boolean, hedged: boolean, "
        "score: double, reasons: array<struct<feature: string, weight: double>>>>"
    ),
    "sentences": f"array<struct<{_SPAN}, hedged: boolean, cues: array<struct<{_SPAN}>>>>",
    "rdr_error": "string",
}
_ROWS_AT_ONCE = 500

# Spark reuses its Python workers from task to task, and with them this module and the pipeline in it.
_loaded: dict[str, "Pipeline"] = {}


def extract(
    frame: "DataFrame",
    text_column: str | None = None,
    *,
    model: Path | str | None = None,
    dictionary: Path | str | Mapping[str, str] | None = None,
    grammar: Path | str | None = None,
    min_score: float = 0,
    explain: bool = False,
    current: bool = False,
) -> "DataFrame":
    """`frame` with the columns `entities`, `relations` and `sentences`, as in rdr's JSON Lines.

    They are null for a row that could not be processed, and `rdr_error` says why. `model` and `dictionary` must be
    at the same path on the driver and on every worker.
    """
    require("pyarrow", "spark")
    types, arrow_types = require("pyspark.sql.types", "spark"), require("pyspark.sql.pandas.types", "spark")
    column = records.text_key(tuple(frame.columns), records.text_columns(text_column))
    if not isinstance(kind := frame.schema[column].dataType, types.StringType):
        raise InputError(f"the column {column!r} holds {kind.simpleString()}, not strings. Cast it, or name another")
    recipe = Recipe(model, dictionary, grammar, min_score, explain, current)
    fingerprint = recipe.load().fingerprint  # a bad model or dictionary fails here, and not in every task

    kept = frame.drop(*(name for name in COLUMNS if name != column))
    added = types.StructType.fromDDL(", ".join(f"{name} {kind}" for name, kind in COLUMNS.items()))
    arrow_schema = arrow_types.to_arrow_schema(added)

    def on_worker(batches: Iterator["pyarrow.RecordBatch"]) -> Iterator["pyarrow.RecordBatch"]:
        return _annotate(batches, column, arrow_schema, recipe, fingerprint)

    return kept.mapInArrow(on_worker, types.StructType([*kept.schema, *added]))


def _annotate(
    batches: Iterator["pyarrow.RecordBatch"], column: str, schema: "pyarrow.Schema", recipe: Recipe, fingerprint: str
) -> Iterator["pyarrow.RecordBatch"]:
    import pyarrow

    for batch in batches:
        for start in range(0, batch.num_rows, _ROWS_AT_ONCE):
            rows = batch.slice(start, _ROWS_AT_ONCE)
            results = _results(rows.column(column).cast(pyarrow.large_binary()).to_pylist(), recipe, fingerprint)
            added = pyarrow.RecordBatch.from_pylist(results, schema)
            yield pyarrow.RecordBatch.from_arrays([*rows.columns, *added.columns], [*rows.schema.names, *schema.names])


def _results(cells: list[bytes | None], recipe: Recipe, fingerprint: str) -> list[dict[str, Any]]:
    texts = list(map(_text, cells))
    docs = recipe.apply(_pipeline(recipe, fingerprint), [text for text in texts if isinstance(text, str)])
    return [jsonl.to_dict(next(docs)) if isinstance(text, str) else {"rdr_error": str(text)} for text in texts]


def _text(cell: bytes | None) -> str | InputError:
    """Spark's strings are bytes that nothing has checked."""
    try:
        return InputError("the text is null") if cell is None else records.checked(cell.decode())
    except UnicodeDecodeError:
        return InputError("the text is not valid UTF-8. Give Spark's reader the files' encoding")
    except InputError as error:
        return error


def _pipeline(recipe: Recipe, fingerprint: str) -> "Pipeline":
    if fingerprint not in _loaded:
        pipeline = recipe.load()
        if pipeline.fingerprint != fingerprint:
            raise ModelError("this worker's model or dictionary differs from the driver's. Ship the same files to all")
        _loaded.clear()
        _loaded[fingerprint] = pipeline
    return _loaded[fingerprint]
