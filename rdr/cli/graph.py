"""`rdr graph`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rdr.cli.collection import Faults, Paths, input_files
from rdr.cli.options import Dictionary, Encoding, Lines, Model, TextColumn
from rdr.errors import RdrError

if TYPE_CHECKING:
    from rdr.graph import Graph, Node

SHOWN = 30


def command(
    paths: Paths = None,
    outputs: Annotated[
        list[Path] | None,
        typer.Option(
            "-o",
            "--output",
            metavar="OUT",
            help="A .csv, .tsv, .xlsx, .parquet, .graphml or .html file, or a folder for Neo4j. May be repeated.",
        ),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option("--format", help="In place of the suffix: csv, tsv, xlsx, parquet, graphml, html, neo4j."),
    ] = None,
    labels: Annotated[
        list[str] | None,
        typer.Option("--relation", metavar="LABEL", help="Keep only this relation, such as chief. May be repeated."),
    ] = None,
    current: Annotated[
        bool, typer.Option("--current", help="Keep only facts that are neither former nor hedged.")
    ] = False,
    min_score: Annotated[float, typer.Option("--min-score", min=0, max=1, help="Drop mentions scored below this.")] = 0,
    date_column: Annotated[
        str | None, typer.Option("--date-column", metavar="NAME", help="The date's column, if it has an unusual name.")
    ] = None,
    date_format: Annotated[
        str | None, typer.Option("--date-format", metavar="PATTERN", help="For dates such as 01/02/2024: %d/%m/%Y.")
    ] = None,
    model: Model = None,
    dictionary: Dictionary = None,
    text_column: TextColumn = None,
    lines: Lines = False,
    encoding: Encoding = None,
) -> None:
    """Merge a collection's mentions into facts: a table, a graph file or a page to explore.

    Exit status: 0 done; 3 done, but bad records or dates were skipped; 1 failed.
    """
    from rdr import graph
    from rdr.cli.reports import remark
    from rdr.graph.export import files_of, format_of

    as_table = not outputs and not format and sys.stdout.isatty()
    targets = {path: format_of(path, format) for path in outputs or [Path("-")]}
    sources = input_files(paths, [file for path, kind in targets.items() for file in files_of(path, kind)])
    if targets.get(Path("-")) in ("xlsx", "parquet") and sys.stdout.isatty():
        raise RdrError(f"{format} cannot be shown on a terminal: name a file with -o")

    faults = Faults()
    docs = graph.collect(
        sources,
        model=model,
        dictionary=dictionary,
        text_column=text_column,
        lines=lines,
        encoding=encoding,
        on_error=faults,
    )
    merged = graph.merge(
        docs,
        labels=labels or (),
        current=current,
        min_score=min_score,
        date_column=date_column,
        date_format=date_format,
        on_error=faults,
    )
    if faults.count and not merged.documents:
        raise RdrError("no document could be read, so nothing was written")
    if as_table:
        _print(merged)
    else:
        for path, kind in targets.items():
            graph.write(merged, path, kind)
    counts = {
        "documents": merged.documents,
        "mentions": sum(fact.count for fact in merged.facts),
        "facts": len(merged.facts),
        "names": len(merged.nodes),
    }
    written = f". Written to {', '.join(map(str, outputs))}" if outputs else ""
    remark(", ".join(f"{count:,} {noun[:-1] if count == 1 else noun}" for noun, count in counts.items()) + written)
    faults.exit()


def _print(merged: "Graph") -> None:
    from rdr.cli.reports import print_tables
    from rdr.evaluation.tables import Table

    def name(node: "Node") -> str:
        return f"{node.name} ({node.scope})" if node.scope else node.name

    rows = [
        (
            name(fact.subject),
            fact.label,
            name(fact.object),
            " / ".join(fact.titles),
            " ".join(flag for flag in ("former", "hedged") if getattr(fact, flag)),
            fact.last_date or "",
            str(fact.count),
        )
        for fact in merged.facts[:SHOWN]
    ]
    columns = ("subject", "relation", "object", "titles", "flags", "last date", "count")
    note = "For all facts with their evidence, add -o facts.xlsx or -o facts.html."
    print_tables([], [Table("The most mentioned facts", columns, rows, note, words=6)])
