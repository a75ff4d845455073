"""Precision without gold data: a random sample of extracted relations, which a person marks right or wrong."""

import heapq
import math
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import NormalDist

from msgspec import Struct

from rdr.document import Document, Relation
from rdr.errors import CorpusError, InputError, RdrError
from rdr.formats import files, tables
from rdr.formats.rows import evidence_span
from rdr.formats.tables.cells import Row, as_text, plain_name
from rdr.graph.collection import relation_label

COLUMNS = ("correct", "subject", "relation", "object", "evidence", "document", "subject_offset", "object_offset")
_MARKS = (
    dict.fromkeys(("yes", "y", "1", "true", "t", "right", "correct", "ok", "对", "對", "是", "正确", "正確"), True)
    | dict.fromkeys(("no", "n", "0", "false", "f", "wrong", "incorrect", "错", "錯", "否", "错误", "錯誤"), False)
    | dict.fromkeys("√✓✔✅", True)
    | dict.fromkeys("×✗✘❌", False)
    | {"1.0": True, "0.0": False, "": None}
)
_Z = NormalDist().inv_cdf(0.975)


class Estimate(Struct, frozen=True):
    """`low` and `high` bound the 95% Wilson interval. With nothing checked, there are no figures."""

    right: int
    checked: int
    precision: float | None = None
    low: float | None = None
    high: float | None = None


class Check(Struct, frozen=True):
    labels: dict[str, Estimate]
    overall: Estimate
    unchecked: int


def sample(docs: Iterable[Document], size: int, seed: int = 0) -> list[Row]:
    """Rows for `size` relations, each as likely as any other, in one pass.

    They come in random order, so a sheet that is filled in only part of the way down is a fair sample too.
    The model's score is left out, lest it sway the person.
    """
    lots = random.Random(seed)
    drawn: list[tuple[float, int, Row]] = []
    relations = ((at, doc, relation) for at, doc in enumerate(docs, 1) for relation in doc.relations or ())
    for number, (position, doc, relation) in enumerate(relations):
        lot = lots.random()
        if len(drawn) < size:
            heapq.heappush(drawn, (lot, number, _row(doc, relation, position)))
        elif lot > drawn[0][0]:
            heapq.heapreplace(drawn, (lot, number, _row(doc, relation, position)))
    if not drawn:
        raise InputError("these documents hold no relations, so there is nothing to check")
    return [row for _, _, row in sorted(drawn, reverse=True)]


def _row(doc: Document, relation: Relation, position: int) -> Row:
    span = evidence_span(doc, relation)
    return {
        "correct": None,
        "subject": relation.subject.text,
        "relation": relation.label,
        "object": relation.object.text,
        "evidence": doc.text[span.start : span.end],
        "document": str(position if doc.id is None else doc.id),
        "subject_offset": relation.subject.start - span.start,
        "object_offset": relation.object.start - span.start,
    }


def write_sheet(rows: Sequence[Row], path: Path | str) -> None:
    """Columns that a person has added are kept."""
    columns = list(dict.fromkeys(name for row in rows for name in row))
    words = {True: "yes", False: "no", None: None}
    tables.write_rows(path, columns, (row | {"correct": words[row["correct"]]} for row in rows))


def read_sheet(path: Path | str, encoding: str | None = None) -> list[Row]:
    """The rows, with `correct` as True, False or, where it is blank, None. Every bad cell is listed at once."""
    faults: list[InputError] = []
    rows = []
    for place, row in tables.read_rows(path, COLUMNS, encoding, on_error=faults.append):
        if missing := [name for name in ("correct", "relation") if name not in row]:
            problem = f"this has no column {' or '.join(map(repr, missing))}. `rdr check sample` writes the sheet"
            raise InputError(problem, files.place(path))
        mark, label = plain_name(as_text(row["correct"])).removesuffix("\ufe0f"), relation_label(row["relation"])
        if mark not in _MARKS:
            faults.append(InputError(f"{mark[:30]!r} is no verdict. Write yes or no, or leave it blank", place))
        elif not label:
            faults.append(InputError("this row names no relation. Restore the cell, or delete the row", place))
        else:
            rows.append(row | {"correct": _MARKS[mark], "relation": label})
    if faults:
        raise CorpusError(faults)
    if not rows:
        raise InputError("this sheet has no rows. `rdr check sample` writes one", files.place(path))
    return rows


def is_sheet(path: Path, encoding: str | None = None) -> bool:
    return path.is_file() and files.suffix(path) in tables.SUFFIXES and tables.has_column(path, "correct", encoding)


def is_blank(path: Path) -> bool:
    """Whether this is a sheet that holds nobody's work, so that it may be replaced."""
    try:
        return all(row["correct"] is None and row.keys() <= set(COLUMNS) for row in read_sheet(path))
    except RdrError:
        return False


def score(rows: Sequence[Row]) -> Check:
    marks = defaultdict(list)
    for row in rows:
        marks[row["relation"]].append(row["correct"])
    overall = _estimate([row["correct"] for row in rows])
    return Check({label: _estimate(marks[label]) for label in sorted(marks)}, overall, len(rows) - overall.checked)


def _estimate(marks: list[bool | None]) -> Estimate:
    right, checked = marks.count(True), len(marks) - marks.count(None)
    return Estimate(right, checked, right / checked, *wilson(right, checked)) if checked else Estimate(0, 0)


def wilson(right: int, total: int) -> tuple[float, float]:
    """The 95% Wilson score interval, which stays honest for small samples and for shares near 0 or 1."""
    centre = (right + _Z**2 / 2) / (total + _Z**2)
    radius = _Z * math.sqrt(right * (total - right) / total + _Z**2 / 4) / (total + _Z**2)
    return (centre - radius if right else 0.0), (centre + radius if right < total else 1.0)
