"""`rdr check`"""

from pathlib import Path
from typing import Annotated

import typer

from rdr.cli.collection import Faults, Paths, input_files
from rdr.cli.options import Dictionary, Encoding, Json, Lines, Model, Seed, TextColumn
from rdr.errors import InputError

Size = Annotated[int, typer.Option("--size", min=1, max=10_000, help="How many relations to draw.")]
SIZE = 200

command = typer.Typer(no_args_is_help=True, help="Measure precision without gold data, on a sample in a spreadsheet.")


@command.command()
def sample(
    output: Annotated[Path, typer.Option("-o", "--output", metavar="SHEET", help="The .xlsx or .csv file to write.")],
    paths: Paths = None,
    size: Size = SIZE,
    seed: Seed = 0,
    model: Model = None,
    dictionary: Dictionary = None,
    text_column: TextColumn = None,
    lines: Lines = False,
    encoding: Encoding = None,
) -> None:
    """Write a random sample of extracted relations, with a column `correct` to fill in."""
    from rdr.analysis import check
    from rdr.cli.reports import remark
    from rdr.graph import collect

    sources = input_files(paths, [output])
    if output.exists() and not check.is_blank(output):
        raise InputError("this exists, and is not a blank sheet. Name another file, or delete it", str(output))
    faults = Faults()
    docs = collect(
        sources,
        model=model,
        dictionary=dictionary,
        text_column=text_column,
        lines=lines,
        encoding=encoding,
        on_error=faults,
    )
    rows = check.sample(docs, size, seed)
    check.write_sheet(rows, output)
    remark(f"Drew {len(rows):,} of the relations. Write yes or no under 'correct', then run: rdr check score {output}")
    faults.exit()


@command.command()
def score(
    sheet: Annotated[Path, typer.Argument(metavar="SHEET", help="A sample whose `correct` column is filled in.")],
    as_json: Json = False,
    encoding: Encoding = None,
) -> None:
    """Print precision per label, with its 95% Wilson interval."""
    import msgspec

    from rdr.analysis import check
    from rdr.cli.reports import print_json, print_tables
    from rdr.evaluation.tables import Table, percent

    result = check.score(check.read_sheet(sheet, encoding))
    if not result.overall.checked:
        raise InputError("no row is marked yet. Write yes or no under 'correct', and save the file", str(sheet))
    if as_json:
        print_json(msgspec.to_builtins(result))
        return
    rows = [
        (label, str(e.right), str(e.checked), percent(e.precision), percent(e.low), percent(e.high))
        for label, e in [*result.labels.items(), ("all", result.overall)]
    ]
    note = f"Left out, as not marked: {result.unchecked:,} of the rows." if result.unchecked else ""
    columns = ("", "right", "checked", "precision", "low", "high")
    print_tables([], [Table("Precision in %, with the 95% Wilson interval", columns, rows, note)])
