"""`rdr serve`"""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from rdr.cli.check import SIZE, Size
from rdr.cli.options import Dictionary, Encoding, Model, Seed, TextColumn


def command(
    port: Annotated[int, typer.Option("--port", min=0, max=65535, help="0 takes any free port.")] = 8000,
    label: Annotated[
        Path | None, typer.Option("--label", metavar="FILE", help="Raw or partly labelled text to label.")
    ] = None,
    suspects: Annotated[
        Path | None,
        typer.Option(
            "--suspects", metavar="FILE", help="From `rdr audit --json`: correct these in the --label corpus."
        ),
    ] = None,
    check: Annotated[
        Path | None,
        typer.Option("--check", metavar="FILE", help="Results or raw text to draw a sample from, or a sample sheet."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output", metavar="OUT", help="Where to save. By default FILE.labelled.jsonl or FILE.checked.csv."
        ),
    ] = None,
    size: Size = SIZE,
    seed: Seed = 0,
    model: Model = None,
    dictionary: Dictionary = None,
    text_column: TextColumn = None,
    encoding: Encoding = None,
    host: Annotated[str, typer.Option("--host", help="The address to listen on. There is no login.")] = "127.0.0.1",
    allowed: Annotated[
        list[str] | None,
        typer.Option(
            "--allow-host", metavar="NAME", help="A name by which clients reach this server. May be repeated."
        ),
    ] = None,
) -> None:
    """Start the HTTP API, and a workbench in the browser to read, label and check."""
    if suspects and not label:
        raise typer.BadParameter("--suspects needs --label with the audited corpus")
    if output and bool(label) == bool(check):
        raise typer.BadParameter("-o goes with one of --label and --check")

    from rdr.analysis.check import is_sheet, read_sheet, sample
    from rdr.cli.reports import check_output, remark
    from rdr.graph import collect
    from rdr.pipeline import load
    from rdr.web import drafts, server
    from rdr.web.app import create_app
    from rdr.web.checking import Checking
    from rdr.web.keeping import beside
    from rdr.web.labelling import Labelling

    check_output(output, [label, check, suspects])
    with server.listen(host, port) as listener:
        pipeline = load(model, dictionary=dictionary)
        labelling = checking = None
        if label:
            docs = drafts.read(label, encoding, text_column)
            hints = drafts.read_suspects(suspects) if suspects else None
            remark(f"Preparing {label} ...")
            labelling = Labelling(pipeline, docs, output or beside(label, ".labelled.jsonl"), hints)
            remark(f"Labels are saved in {labelling.file.path}")
        if check:
            results = collect([check], model=model, dictionary=dictionary, text_column=text_column, encoding=encoding)
            rows = read_sheet(check, encoding) if is_sheet(check, encoding) else sample(results, size, seed)
            checking = Checking(output or beside(check, ".checked.csv"), rows)
            remark(f"Verdicts are saved in {checking.file.path}")

        app = create_app(pipeline, labelling, checking, [host, *(allowed or ())])
        pipeline("澜溪科技董事长岑远舟", explain=True)  # or the first request would wait for the kernels to load
        if not server.is_private(listener):
            remark("Anyone who can reach this address can read and change what is served here.")
        remark(f"Ready at {server.address(listener)} (Ctrl-C stops it)")
        with suppress(KeyboardInterrupt):
            server.run(app, listener)
