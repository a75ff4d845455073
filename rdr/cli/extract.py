"""`rdr extract`"""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from rdr.cli.options import Dictionary, Encoding, Lines, Model, TextColumn, legible
from rdr.errors import RdrError

SKIPPED_SOME, INTERRUPTED = 3, 130


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    json = "json"
    csv = "csv"
    tsv = "tsv"
    xlsx = "xlsx"
    parquet = "parquet"
    html = "html"


def command(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PATH",
            help="Files, folders or globs: text, JSON, JSON Lines, CSV, TSV, xlsx, Parquet, also as gz or xz. "
            "With - or nothing, standard input.",
            show_default=False,
        ),
    ] = None,
    texts: Annotated[
        list[str] | None, typer.Option("--text", metavar="TEXT", parser=legible, help="Extract from this text.")
    ] = None,
    output: Annotated[
        str,
        typer.Option(
            "-o", "--output", metavar="OUT", help="The file to write; its suffix picks the format.", show_default=False
        ),
    ] = "-",
    format: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="By default: a table on a terminal, JSON Lines in a pipe."),
    ] = None,
    model: Model = None,
    dictionary: Dictionary = None,
    grammar: Annotated[
        str | None,
        typer.Option(
            "--grammar",
            metavar="NAME|FILE",
            help="Add the chunks of a grammar as entities: titles, quantities, noun-phrases or a file.",
        ),
    ] = None,
    min_score: Annotated[
        float, typer.Option("--min-score", min=0, max=1, help="Drop relations scored below this.")
    ] = 0,
    current: Annotated[bool, typer.Option("--current", help="Drop former and hedged relations.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Give the features that decided each relation.")] = False,
    text_column: TextColumn = None,
    lines: Lines = False,
    encoding: Encoding = None,
    jobs: Annotated[
        int | None,
        typer.Option("-j", "--jobs", metavar="N", min=1, help="Processes for large input. By default, every core."),
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Continue a run that was cut short.")] = False,
) -> None:
    """Find people, organisations, places and their relations.

    Exit status: 0 done; 3 done, but bad records were skipped; 1 failed.
    """
    from rdr.batch import extract
    from rdr.batch.spool import folder_for
    from rdr.cli import display, startup
    from rdr.document import Document

    if not paths and not texts:
        if sys.stdin is None or sys.stdin.isatty():
            raise typer.BadParameter("name files or folders, give --text, or pipe text in")
        paths = ["-"]
    on_terminal = output == "-" and sys.stdout.isatty()
    as_table = format is Format.table or (format is None and on_terminal)
    if as_table and output != "-":
        raise RdrError("--format table is for the terminal. For a table in a file, use csv or xlsx")
    if on_terminal and format in (Format.xlsx, Format.parquet):
        raise RdrError(f"{format} cannot be shown on a terminal: name a file with -o")

    startup.skip_linear_algebra()
    try:
        with display.Status(show_bar=not on_terminal) as status:
            summary = extract(
                [*(Document(text) for text in texts or ()), *(paths or ())],
                display.print_results if as_table else output,
                format=format,
                model=model,
                dictionary=dictionary,
                grammar=grammar,
                min_score=min_score,
                explain=explain,
                current=current,
                text_column=text_column,
                lines=lines,
                encoding=encoding,
                jobs=jobs,
                resume=resume,
                on_error=status.report,
                on_progress=status.update,
            )
    except BrokenPipeError:
        # The reader has all it wants. Python would complain again at exit, when it flushes what is left.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return
    except (KeyboardInterrupt, OSError) as error:
        if output != "-" and folder_for(output).is_dir():
            display.say(f"rdr: {output} was not written. To continue, run the same command with --resume")
        if isinstance(error, OSError):
            raise
        raise typer.Exit(INTERRUPTED) from None
    if paths or output != "-":
        display.print_summary(summary, None if output == "-" else Path(output))
    if summary.skipped:
        raise typer.Exit(SKIPPED_SOME)
