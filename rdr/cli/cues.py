"""`rdr cues`: learn, list and evaluate the cues that mark a sentence as hedged."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rdr.cli import options
from rdr.errors import InputError, ModelError

if TYPE_CHECKING:
    from rdr.evaluation.tables import Table
    from rdr.hedges.cues import Cue, Cues
    from rdr.text.lexicon import Lexicon

command = typer.Typer(no_args_is_help=True, help="Learn, list and evaluate the cues that mark a sentence as hedged.")

CueFile = Annotated[
    Path | None, typer.Option("--cues", metavar="FILE", help="A list of cues, in place of the model's.")
]


@command.command()
def learn(
    corpora: options.Corpora,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help="Write the list: .tsv, .csv or .xlsx.")
    ] = None,
    add: Annotated[bool, typer.Option("--add", help="Keep the model's cues, and learn only what they miss.")] = False,
    pos: Annotated[bool, typer.Option("--pos", help="Also try cues that hold only in words of one POS.")] = False,
    model: options.Model = None,
    as_json: options.Json = False,
    encoding: options.Encoding = None,
) -> None:
    """Learn cues from sentences that are labelled hedged or firm."""
    from rdr.cli import reports
    from rdr.formats import files
    from rdr.formats.corpus import read
    from rdr.hedges.learning import learn_cues
    from rdr.pipeline import load

    if output:
        files.refuse_overwrite(output, corpora)
    stages = load(model).model
    cues = learn_cues(read(*corpora, encoding=encoding), stages.lexicon, stages.cues if add else None, by_pos=pos)
    if cues is None:
        raise InputError(
            'this corpus teaches no cue. It needs sentences labelled "hedged": false, and several labelled true '
            "that share a word"
        )
    if output:
        cues.write(output)
    _show(cues.entries, as_json)
    if output:
        reports.remark(f"Wrote {output}. A model uses the list that is named cues.tsv in its folder.")


@command.command("list")
def list_(model: options.Model = None, cues: CueFile = None, as_json: options.Json = False) -> None:
    """List the cues, with the precision and coverage that each had in training."""
    _show(_open(model, cues)[0].entries, as_json)


@command.command()
def evaluate(
    corpora: options.Corpora,
    model: options.Model = None,
    cues: CueFile = None,
    as_json: options.Json = False,
    encoding: options.Encoding = None,
    seed: options.Seed = 0,
) -> None:
    """Score the cues, together and one by one, on sentences that are labelled hedged or firm."""
    import msgspec

    from rdr.cli import reports
    from rdr.evaluation.cues import evaluate_cues
    from rdr.evaluation.tables import score_table
    from rdr.formats.corpus import read

    chosen, lexicon = _open(model, cues)
    result = evaluate_cues(chosen, read(*corpora, encoding=encoding), lexicon, seed)
    if as_json:
        reports.print_json(msgspec.to_builtins(result) | {"cues": [cue._asdict() for cue in result.cues]})
        return
    seen = sorted((cue for cue in result.cues if cue.precision is not None), key=lambda cue: -(cue.coverage or 0))
    heading = f"{result.sentences:,} sentences. Figures are percentages, with 95% bootstrap intervals in brackets."
    total = score_table("Sentences", [("hedged", result.score)])
    reports.print_tables([heading], [total, _table("The cues that occur in this corpus", seen)])


def _open(model: Path | None, path: Path | None) -> "tuple[Cues, Lexicon]":
    from rdr.hedges.cues import Cues
    from rdr.pipeline import load

    stages = load(model).model
    cues = Cues.read(path, stages.lexicon) if path else stages.cues
    if cues is None:
        raise ModelError("this model has no cues.tsv. Learn one with `rdr cues learn`, or name a list with --cues")
    return cues, stages.lexicon


def _show(cues: "Iterable[Cue]", as_json: bool) -> None:
    from rdr.cli import reports

    if as_json:
        reports.print_json([cue._asdict() for cue in cues])
    else:
        reports.print_tables([], [_table("Cues", cues)])


def _table(title: str, cues: "Iterable[Cue]") -> "Table":
    from rdr.evaluation.tables import Table, percent
    from rdr.hedges.cues import COLUMNS

    rows = [(cue.text, cue.match, cue.pos or "", percent(cue.precision), percent(cue.coverage)) for cue in cues]
    note = "Precision: of the sentences with the cue, the % that are hedged. Coverage: of the hedged, the % with it."
    return Table(title, COLUMNS, rows, note, words=3)
