"""`rdr evaluate`: score a model on a labelled corpus."""

from pathlib import Path
from typing import Annotated

import typer

from rdr.cli import options


def command(
    corpora: options.Corpora,
    model: options.Model = None,
    dictionary: options.Dictionary = None,
    gold_entities: Annotated[
        bool, typer.Option("--gold-entities", help="Give the model the corpus's entities, and score only relations.")
    ] = False,
    train: Annotated[
        list[Path] | None,
        typer.Option("--train", metavar="CORPUS", help="The training corpus: adds recall on seen and unseen names."),
    ] = None,
    errors: Annotated[
        Path | None,
        typer.Option("--errors", metavar="FILE", help="List every mistake: .csv, .tsv, .txt, .xlsx or .jsonl."),
    ] = None,
    as_json: options.Json = False,
    label_map: options.LabelMap = None,
    encoding: options.Encoding = None,
    seed: options.Seed = 0,
) -> None:
    """Score a model on a labelled corpus: precision, recall and F1, with intervals."""
    from rdr.cli import reports
    from rdr.evaluation import evaluate
    from rdr.evaluation.mistakes import write_mistakes
    from rdr.evaluation.tables import tables
    from rdr.formats.corpus import read
    from rdr.pipeline import load

    reports.check_output(errors, [*corpora, *(train or ()), dictionary])
    docs = read(*corpora, label_map=label_map, encoding=encoding)
    known = read(*train, label_map=label_map, encoding=encoding) if train else None
    pipeline = load(model, dictionary=dictionary)
    result = evaluate(pipeline, docs, gold_entities=gold_entities, train=known, seed=seed)
    if errors:
        write_mistakes(result.mistakes, errors)
    if as_json:
        reports.print_json(result.to_dict())
    else:
        heading = f"{result.documents:,} documents. Figures are percentages, with 95% bootstrap intervals in brackets."
        reports.print_tables([heading], tables(result))
    reports.remark_left_out(len(docs) - result.documents, "relations" if gold_entities else "entities")
    if result.trained_on:
        reports.remark(f"The model was trained on sentences of {result.trained_on:,} documents, which flatters it.")
    if unknown := [label for label, row in (result.entities | result.relations).items() if not row.predicted]:
        reports.remark(
            f"The model never predicted: {', '.join(unknown)}. "
            "If the corpus names its labels differently, rename them with --label-map OLD=NEW, or drop one with OLD=."
        )
    if errors:
        reports.remark(f"Wrote {len(result.mistakes):,} mistakes to {errors}")
