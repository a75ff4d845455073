"""`rdr convert`: write a corpus in another format."""

from pathlib import Path
from typing import Annotated

import typer

from rdr.cli import options
from rdr.errors import InputError

_FORMATS = "jsonl, inline, bio, bioes, bmes, peoples-daily, doccano, label-studio, brat, pairs or libsvm"


def command(
    corpora: options.Corpora,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="OUT", help="A file, or for brat a folder; - is standard output.")
    ] = Path("-"),
    to: Annotated[
        str | None, typer.Option("--to", "--format", metavar="FORMAT", help=f"{_FORMATS}. Default: by OUT's suffix.")
    ] = None,
    source_format: Annotated[
        str | None, typer.Option("--from", metavar="FORMAT", help="The inputs' format, in place of detecting it.")
    ] = None,
    label_map: options.LabelMap = None,
    encoding: options.Encoding = None,
    model: options.Model = None,
    names: Annotated[
        Path | None,
        typer.Option("--names", metavar="FILE", help="For libsvm: keep the numbering in this earlier .names file."),
    ] = None,
) -> None:
    """Write a corpus in another format, or as a table of pairs to label, and say what that format cannot hold."""
    from rdr.cli.display import say
    from rdr.conversion import convert
    from rdr.formats.files import place

    if str(output) == "-" and len(corpora) > 1 and not corpora[-1].exists() and str(corpora[-1]) != "-":
        raise InputError("there is no such file. If it is the output, put -o before it", place(corpora[-1]))
    done = convert(
        *corpora,
        output=output,
        to=to,
        format=source_format,
        label_map=label_map,
        encoding=encoding,
        model=model,
        names=names,
    )
    where = "standard output" if str(output) == "-" else place(output)
    what = "" if done.pairs is None else f"{done.pairs:,} pairs to "
    say(f"Read {done.documents:,} document{'s' * (done.documents != 1)}; wrote {what}{where} as {done.format}.")
    if done.lost:
        say("That format could not hold:")
        for kind, count in done.lost.items():
            say(f"{count:>9,} {kind}")
