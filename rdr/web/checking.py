"""The Check tab's state: a sample sheet, saved at every verdict."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rdr.analysis import check
from rdr.document import Document, Entity, Relation
from rdr.errors import InputError
from rdr.formats import files, jsonl
from rdr.formats.tables.cells import Row, as_text
from rdr.web.keeping import ConflictError, KeptFile


class Checking:
    def __init__(self, sheet: Path, sample: Sequence[Row]) -> None:
        """Begin `sheet` from `sample`, or go on with it if it holds that sample already."""
        self.file = KeptFile(sheet)
        self._lock = threading.Lock()
        if not sheet.exists():
            self._save(list(sample))
            return
        self._rows = check.read_sheet(sheet)
        if sorted(map(_claim, sample)) != sorted(map(_claim, self._rows)):
            problem = "this sheet holds another sample. To go on with it, give it to --check; or name a new one with -o"
            raise InputError(problem, files.place(sheet))

    def pending(self) -> list[bool]:
        return [row["correct"] is None for row in self._rows]

    def view(self, position: int) -> dict[str, Any]:
        rows = self._rows
        row = rows[position]
        subject, label, object, _ = _claim(row)
        return {
            "position": position,
            "total": len(rows),
            "file": files.printable(self.file.path),
            "subject": subject,
            "label": label,
            "object": object,
            "document": jsonl.to_dict(_document(row)),
            "correct": row["correct"],
            "result": check.score(rows),
        }

    def mark(self, position: int, correct: bool | None, previous: bool | None) -> dict[str, Any]:
        with self._lock:
            rows = list(self._rows)
            if rows[position]["correct"] not in (previous, correct):
                raise ConflictError("this relation was marked in another tab")
            rows[position] = rows[position] | {"correct": correct}
            self._save(rows)
            return self.view(position)

    def _save(self, rows: list[Row]) -> None:
        with self.file.rewriting() as path:
            check.write_sheet(rows, path)
        self._rows = rows


def _claim(row: Row) -> list[str]:
    return [as_text(row.get(name)) for name in ("subject", "relation", "object", "evidence")]


def _document(row: Row) -> Document:
    """The evidence with the relation in it, as far as the sheet, which a person may have edited, still shows it."""
    subject, label, object, text = _claim(row)
    found = []
    for end, name in ("subject", subject), ("object", object):
        offset = as_text(row.get(f"{end}_offset"))
        start = int(offset) if offset.isdecimal() and text.startswith(name, int(offset)) else text.find(name)
        if name and start >= 0:
            found.append(Entity(start, start + len(name), end, name))
    relations = (Relation(found[0], found[1], label),) if len(found) == 2 else ()
    return Document(text, as_text(row.get("document")), tuple(found), relations)
