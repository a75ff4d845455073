"""`rdr chunk`: find phrases with tag-pattern grammars and trained chunkers."""

import os
import sys
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rdr.cli import options

if TYPE_CHECKING:
    from rdr.chunks.grammar import Grammar
    from rdr.chunks.tagged import Tagged
    from rdr.chunks.trained import CrfChunker, UnigramChunker

command = typer.Typer(no_args_is_help=True, help="Find phrases with tag-pattern grammars and trained chunkers.")


class Format(StrEnum):
    tree = "tree"
    iob = "iob"


class Learner(StrEnum):
    crf = "crf"
    unigram = "unigram"


Chunker = Annotated[
    str,
    typer.Argument(
        metavar="CHUNKER",
        help="noun-phrases, titles or quantities; a grammar's file or text; or a file from `rdr chunk train`.",
    ),
]
Paths = Annotated[
    list[str] | None,
    typer.Argument(metavar="[PATH... | -]", help="Whatever `rdr extract` reads, or tagged column files."),
]
ColumnFiles = Annotated[list[Path], typer.Argument(metavar="FILE...", help="Columns of word, POS tag and IOB tag.")]
Texts = Annotated[
    list[str] | None, typer.Option("--text", metavar="TEXT", parser=options.legible, help="Chunk this text.")
]
Columns = Annotated[
    bool | None,
    typer.Option("--columns/--no-columns", help="Whether the input is tagged columns. Files are told by their looks."),
]
Only = Annotated[str, typer.Option("--only", metavar="LABEL,...", help="Leave out the chunks of other labels.")]


@command.command()
def apply(
    chunker: Chunker,
    paths: Paths = None,
    texts: Texts = None,
    format: Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print.")] = Format.tree,
    output: Annotated[
        str, typer.Option("-o", "--output", metavar="FILE", help="Write here.", show_default=False)
    ] = "-",
    columns: Columns = None,
    model: options.Model = None,
    dictionary: options.Dictionary = None,
    encoding: options.Encoding = None,
) -> None:
    """Print each sentence's chunks, as a tree on one line or as IOB columns."""
    from rdr.chunks.tagged import as_columns, as_tree

    opened, render = _open(chunker), as_tree if format is Format.tree else as_columns
    sentences = _sentences(paths, texts, columns, model, dictionary, encoding, output, [chunker])
    _write((render(sentence, chunks) for sentence, chunks in opened.chunk(sentences)), output)


@command.command()
def search(
    pattern: Annotated[
        str,
        typer.Argument(metavar="PATTERN", help="A tag pattern such as '<nt><n>+<nr>', or a grammar's name or file."),
    ],
    paths: Paths = None,
    texts: Texts = None,
    top: Annotated[int, typer.Option("--top", min=0, help="How many to print; 0 prints all.")] = 50,
    columns: Columns = None,
    model: options.Model = None,
    dictionary: options.Dictionary = None,
    as_json: options.Json = False,
    encoding: options.Encoding = None,
) -> None:
    """Count the phrases that match a pattern, commonest first."""
    from rdr.chunks.grammar import Grammar
    from rdr.cli import reports
    from rdr.evaluation.tables import Table

    grammar = Grammar.matching(pattern)
    counts = grammar.search(_sentences(paths, texts, columns, model, dictionary, encoding, "-", []))
    found = counts.most_common(top or None)
    if as_json:
        reports.print_json([{"label": label, "text": text, "count": count} for (label, text), count in found])
    elif found:
        rows = [(label, text, f"{count:,}") for (label, text), count in found]
        reports.print_tables([], [Table("Matches", ("label", "text", "count"), rows, words=2)])
    more = f". These are the first {top:,}; --top 0 prints all" if len(found) < len(counts) else ""
    reports.remark(f"{counts.total():,} matches, {len(counts):,} distinct{more}.")


@command.command()
def train(
    paths: ColumnFiles,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="The chunker's file, such as np.npz.")],
    learner: Annotated[
        Learner, typer.Option("--learner", case_sensitive=False, help="unigram is the most-frequent-tag baseline.")
    ] = Learner.crf,
    only: Only = "",
    encoding: options.Encoding = None,
    seed: options.Seed = 0,
) -> None:
    """Train a chunker on IOB columns."""
    from rdr.chunks import trained
    from rdr.chunks.columns import read_chunked
    from rdr.cli import reports
    from rdr.formats import files

    files.refuse_overwrite(output, paths)
    sentences = read_chunked(*paths, labels=only.replace(",", " ").split(), encoding=encoding)
    is_crf = learner is Learner.crf
    chunker = trained.CrfChunker.train(sentences, seed) if is_crf else trained.UnigramChunker.train(sentences)
    trained.save(chunker, output)
    reports.remark(f"Learnt {', '.join(chunker.labels) or 'nothing'} from {len(sentences):,} sentences. Wrote {output}")


@command.command()
def evaluate(
    chunker: Chunker,
    paths: ColumnFiles,
    only: Only = "",
    as_json: options.Json = False,
    encoding: options.Encoding = None,
    seed: options.Seed = 0,
) -> None:
    """Score a grammar or a trained chunker on IOB columns, chunk by chunk."""
    import msgspec

    from rdr.chunks.columns import read_chunked
    from rdr.cli import reports
    from rdr.evaluation.chunks import score_chunks
    from rdr.evaluation.tables import score_table

    opened, labels = _open(chunker), only.replace(",", " ").split()
    sentences = read_chunked(*paths, labels=labels, encoding=encoding)
    result = score_chunks(opened.chunk(sentences), labels, seed)
    if as_json:
        reports.print_json(msgspec.to_builtins(result))
    else:
        heading = f"{len(sentences):,} sentences. Figures are percentages, with 95% bootstrap intervals in brackets."
        reports.print_tables([heading], [score_table("Chunks", [*result.labels.items(), ("all", result.overall)])])
    if unknown := [label for label in result.labels if label not in opened.labels]:
        reports.remark(
            f"The chunker never gives {', '.join(unknown)}: they count as missed, unless --only leaves them out."
        )


@command.command()
def grammar(name: Annotated[str, typer.Argument(help="noun-phrases, titles or quantities.")]) -> None:
    """Print a shipped grammar, to start your own from."""
    from rdr.chunks.grammar import Grammar

    _write(Grammar.read(name).source.splitlines(), "-")


def _open(chunker: str) -> "Grammar | CrfChunker | UnigramChunker":
    from rdr.chunks import trained
    from rdr.chunks.grammar import Grammar

    return trained.load(chunker) if "<" not in chunker and trained.is_saved(chunker) else Grammar.read(chunker)


def _sentences(
    paths: list[str] | None,
    texts: list[str] | None,
    columns: bool | None,
    model: Path | None,
    dictionary: Path | None,
    encoding: str | None,
    output: str,
    more_inputs: list[str],
) -> "Iterator[Tagged]":
    from functools import cache

    from rdr.chunks.columns import looks_tagged, read_tagged
    from rdr.chunks.tagging import tag
    from rdr.formats import files
    from rdr.formats.sources import Sources
    from rdr.pipeline import load

    if not paths and not texts:
        if sys.stdin is None or sys.stdin.isatty():
            raise typer.BadParameter("name files or folders, give --text, or pipe text in")
        paths = ["-"]
    sources = Sources(paths or ()).paths
    files.refuse_overwrite(output, [*sources, *more_inputs, *([dictionary] if dictionary else [])])
    pipeline = cache(lambda: load(model, dictionary=dictionary))

    def tagged(documents: Iterable) -> "Iterator[Tagged]":
        return (
            sentence for document in pipeline().pipe(documents) for sentence in tag(document, pipeline().model.lexicon)
        )

    if texts:
        yield from tagged(texts)
    for path in sources:
        is_tagged = looks_tagged(path, encoding) if columns is None else columns
        yield from read_tagged(path, encoding) if is_tagged else tagged(Sources([path], encoding=encoding))


def _write(lines: Iterable[str], output: str) -> None:
    from rdr.cli.reports import CONTROLS
    from rdr.formats import files

    controls = {code: "\ufffd" for code in CONTROLS if chr(code) not in "\t\n"}
    try:
        with files.create(output) as stream:
            for line in lines:
                stream.write(line.translate(controls).encode(errors="replace") + b"\n")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would complain again at exit
