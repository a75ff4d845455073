"""What the commands that measure a corpus share: printing tables and JSON, and guarding their inputs."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import Progress, TaskID
from rich.table import Column
from rich.table import Table as Grid
from rich.text import Text

from rdr.errors import InputError
from rdr.evaluation.tables import Table
from rdr.formats import files

LONGEST_LIST = 10
CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def check_output(output: Path | None, inputs: Iterable[Path | None]) -> None:
    if output is None:
        return
    if output.is_dir():
        raise InputError("this is a folder. Name a file to write", str(output))
    files.refuse_overwrite(output, filter(None, inputs))


def print_json(value: Any) -> None:
    sys.stdout.buffer.write(json.dumps(value, ensure_ascii=False, indent=2).encode() + b"\n")


def print_tables(paragraphs: Iterable[str], tables: Iterable[Table]) -> None:
    # A file or a pipe has no width to fit, and a row that wraps would defeat grep.
    console = Console(width=None if sys.stdout.isatty() else 400)
    for paragraph in paragraphs:
        console.print(_plain(paragraph), soft_wrap=not console.is_terminal)
    for table in tables:
        columns = [
            Column(_plain(name), justify="left" if i < table.words else "right", overflow="fold")
            for i, name in enumerate(table.columns)
        ]
        grid = Grid(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for row in table.rows:
            grid.add_row(*map(_plain, row))
        console.print()
        console.print(_plain(table.title), style="bold")
        console.print(grid)
        if table.note:
            console.print(_plain(table.note), style="dim")


@contextmanager
def progress() -> Iterator[Callable[[str, int, int], None]]:
    """A bar for each task that is reported, if standard error is a terminal."""
    tasks: dict[str, TaskID] = {}
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bars:

        def advance(task: str, done: int, total: int) -> None:
            if task not in tasks:
                tasks[task] = bars.add_task(task)
            bars.update(tasks[task], completed=done, total=total)

        yield advance


def remark(message: str) -> None:
    print(message.translate(CONTROLS), file=sys.stderr)


def remark_left_out(count: int, layer: str) -> None:
    if count:
        remark(f"Left out {count:,} of the documents: their {layer} are not labelled, or not reviewed.")


def _plain(words: str) -> Text:
    """Names come from the user's corpus: neither Rich's markup nor a terminal's escapes may act in them."""
    return Text(words.translate(CONTROLS))
