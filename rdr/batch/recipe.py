"""All that another process, or another machine, needs to get the same results as this one."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from rdr.document import Document
from rdr.formats.rows import is_current

if TYPE_CHECKING:
    from rdr.pipeline import Pipeline


@dataclass(frozen=True)
class Recipe:
    model: Path | str | None = None
    dictionary: Path | str | Mapping[str, str] | None = None
    grammar: Path | str | None = None
    min_score: float = 0
    explain: bool = False
    current: bool = False

    def load(self) -> "Pipeline":
        from rdr.pipeline import load  # a process that only hands out work is spared the import

        return load(self.model, dictionary=self.dictionary, grammar=self.grammar)

    def files(self) -> list[Path]:
        """What `load` reads, which no output may replace."""
        paths = [Path(value) for value in vars(self).values() if isinstance(value, Path | str)]
        return [file for path in paths for file in (path.iterdir() if path.is_dir() else [path])]

    def identity(self, pipeline: "Pipeline") -> str:
        """Equal for two runs whose results are equal."""
        return f"{pipeline.fingerprint} {self.min_score:g} {self.explain} {self.current}"

    def apply(self, pipeline: "Pipeline", docs: Iterable[Document | str]) -> Iterator[Document]:
        results = pipeline.pipe(docs, min_score=self.min_score, explain=self.explain)
        return map(_keep_current, results) if self.current else results


def _keep_current(doc: Document) -> Document:
    return replace(doc, relations=tuple(filter(is_current, doc.relations))) if doc.relations else doc
