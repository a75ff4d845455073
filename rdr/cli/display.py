"""What `rdr extract` shows people: results on a terminal, progress, bad records and the closing summary."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rdr.batch import Summary
from rdr.document import Document, Relation
from rdr.errors import InputError
from rdr.formats import files

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.progress import Progress

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def _harmless(text: object) -> str:
    """Control characters in a file must not drive the terminal."""
    return _CONTROLS.sub(" ", str(text))


def say(message: str) -> None:
    print(_harmless(message), file=sys.stderr)


def print_results(docs: list[Document]) -> None:
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 120)
    for doc in docs:
        with console.capture() as page:
            for part in _parts(doc):
                console.print(part)
        sys.stdout.write(page.get())
    sys.stdout.flush()


def _parts(doc: Document) -> Iterator["RenderableType"]:
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    if doc.id is not None:
        yield Text(f"\n{_harmless(doc.id)}", "bold")
    names: dict[str, dict[str, None]] = {}
    for entity in doc.entities or ():
        names.setdefault(entity.label, {})[entity.text] = None
    for label, mentions in sorted(names.items()):
        yield Text.assemble((f"{_harmless(label)}  ", "cyan"), _harmless("、".join(mentions)))
    if not doc.relations:
        yield Text("No relations found." if names else "No entities or relations found.", "dim")
        return
    headings = ["subject", "relation", "object", "title", "flags", "score"]
    if explained := any(relation.reasons for relation in doc.relations):
        headings.append("reasons")
    table = Table(*(Column(heading, overflow="fold") for heading in headings), box=box.ROUNDED, show_lines=explained)
    for relation in doc.relations:
        reasons = [f"{reason.weight:+.2f} {_harmless(reason.feature)}" for reason in relation.reasons or ()]
        table.add_row(*map(_harmless, _cells(relation)), *(["\n".join(reasons)] if explained else []))
    yield table


def _cells(relation: Relation) -> list[str]:
    flags = " ".join(flag for flag in ("former", "hedged") if getattr(relation, flag))
    score = "" if relation.score is None else f"{relation.score:.2f}"
    return [relation.subject.text, relation.label, relation.object.text, relation.title or "", flags, score]


class Status:
    """Bad records as they come and, on a terminal, a progress bar once the job proves to have more than one step."""

    def __init__(self, show_bar: bool) -> None:
        self._wanted = show_bar and sys.stderr.isatty()
        self._bar: Progress | None = None
        self._first: tuple[int, float] | None = None

    def __enter__(self) -> "Status":
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def report(self, error: InputError) -> None:
        say(f"rdr: skipped {error}")

    def update(self, summary: Summary) -> None:
        if not self._wanted:
            return
        if self._first is None:
            self._first = summary.counts.characters, summary.seconds  # so that start-up is no part of the rate
            return
        rate = (summary.counts.characters - self._first[0]) / (summary.seconds - self._first[1])
        text = f"{summary.counts.documents:,} documents, {rate:,.0f} characters/s"
        if summary.fraction_read == 1:
            text += ", finishing"
        if self._bar is None:
            self._bar = _start_bar(summary.fraction_read)
        self._bar.update(self._bar.task_ids[0], completed=min(summary.fraction_read or 0, 0.999), description=text)


def _start_bar(fraction: float | None) -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn, TimeRemainingColumn

    clock = (TimeElapsedColumn(),) if fraction is None else (TaskProgressColumn(), TimeRemainingColumn(), "left")
    console = Console(stderr=True)
    bar = Progress(
        BarColumn(),
        *clock,
        "{task.description}",
        console=console,
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
    bar.add_task("", total=None if fraction is None else 1, completed=fraction or 0)  # type: ignore[arg-type]
    bar.start()
    return bar


def print_summary(summary: Summary, output: Path | None) -> None:
    counts = summary.counts
    characters = counts.characters - summary.resumed.characters
    # On less text than this, a rate would only measure start-up.
    rate = f" ({characters / summary.seconds:,.0f} characters/s)" if characters >= 1_000_000 else ""
    say(
        f"{_count(counts.documents, 'document')}, {_count(counts.characters, 'character')}: "
        f"{_count(counts.entities, 'entity', 'entities')} and {_count(counts.relations, 'relation')} "
        f"in {summary.seconds:.1f} s{rate}" + (f", written to {files.printable(output)}" if output else "")
    )
    if summary.resumed.documents:
        say(f"Resumed after {_count(summary.resumed.documents, 'document')}.")
    if others := summary.passed_over:
        say(f"Not read, as the suffix names no format: {_count(len(others), 'file')}, such as {others[0]}")
    if summary.skipped:
        say(f"Skipped {_count(summary.skipped, 'bad record or file', 'bad records or files')}, listed above.")


def _count(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
