"""`rdr train`: learn a model from labelled files."""

import time
from pathlib import Path
from typing import Annotated, Literal

import typer

from rdr.cli import options


def command(
    corpora: options.Corpora,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The model folder to write.")],
    base: Annotated[
        Path | None, typer.Option("--base", metavar="DIR", help="The model to build on, in place of the default.")
    ] = None,
    from_scratch: Annotated[bool, typer.Option("--from-scratch", help="Take nothing from another model.")] = False,
    features: Annotated[
        Literal["default", "classic"],
        typer.Option("--features", help="The pair features of a model trained from scratch."),
    ] = "default",
    tune: Annotated[bool, typer.Option("--tune", help="Choose the penalties by cross-validation (slow).")] = False,
    label_map: options.LabelMap = None,
    encoding: options.Encoding = None,
    seed: options.Seed = 0,
) -> None:
    """Train a model on tagged sentences, building on the default model."""
    from rich.console import Console

    from rdr.bundle import check_destination
    from rdr.cli.display import say
    from rdr.formats.corpus import read
    from rdr.training import train

    check_destination(output)
    documents, started = read(*corpora, label_map=label_map, encoding=encoding), time.monotonic()
    with Console(stderr=True).status("Training"):
        pipeline = train(
            documents, base=base, from_scratch=from_scratch, features=features, tune=tune, seed=seed, report=say
        )
        pipeline.save(output)
    say(f"Wrote {output} in {time.monotonic() - started:.0f} s. Use it with: rdr extract --model {output}")
