"""What `rdr graph` and `rdr check` share: reading a collection of results or raw text."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from rdr.errors import InputError

Paths = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[PATH... | -]",
        help="Results of `rdr extract`, or anything that it reads. With - or nothing, standard input.",
        show_default=False,
    ),
]


class Faults:
    """Reports bad records as they come, so that the rest can be used and the exit status can say so."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, error: InputError) -> None:
        from rdr.cli.reports import remark

        self.count += 1
        remark(f"rdr: skipped {error}")

    def exit(self) -> None:
        from rdr.cli.extract import SKIPPED_SOME

        if self.count:
            raise typer.Exit(SKIPPED_SOME)


def input_files(paths: list[str] | None, outputs: Iterable[Path]) -> list[str]:
    """The files that `paths` name, none of which may be an output."""
    from rdr.cli.reports import remark
    from rdr.formats.files import refuse_overwrite
    from rdr.formats.sources import Sources

    if not paths and (sys.stdin is None or sys.stdin.isatty()):
        raise typer.BadParameter("name files or folders, or pipe results in")
    sources = Sources(paths or ["-"])
    for output in outputs:
        refuse_overwrite(output, sources.paths)
    if others := sources.passed_over:
        remark(f"Not read, as the suffix names no format: {len(others):,} of the files, such as {others[0]}")
    return sources.paths
