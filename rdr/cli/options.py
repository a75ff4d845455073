"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer


def legible(argument: str) -> str:
    """Bytes that the locale could not decode reach Python as surrogates, which only a path may hold."""
    try:
        return argument.encode("utf-8", "surrogateescape").decode()
    except UnicodeError:
        raise typer.BadParameter("this is not valid UTF-8. Set the terminal to UTF-8") from None


Model = Annotated[Path | None, typer.Option("--model", metavar="DIR", help="A model folder, in place of the default.")]
Dictionary = Annotated[
    Path | None,
    typer.Option("--dictionary", metavar="FILE", help="Lines of name<TAB>label that always win over the model."),
]
Corpora = Annotated[list[Path], typer.Argument(metavar="CORPUS...", help="Labelled files or folders, in any format.")]
Encoding = Annotated[str | None, typer.Option("--encoding", help="The files' encoding, in place of detecting it.")]
LabelMap = Annotated[
    str | None,
    typer.Option(
        "--label-map", metavar="OLD=NEW,...", parser=legible, help="Rename labels as they are read; OLD= drops one."
    ),
]
TextColumn = Annotated[
    str | None,
    typer.Option("--text-column", metavar="NAME", help="The column or key of the text, if it has an unusual name."),
]
Lines = Annotated[bool, typer.Option("--lines", help="Make each line of a text file a document.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON in place of tables.")]
Seed = Annotated[int, typer.Option("--seed", min=0, help="The same seed gives the same result.")]
