"""`rdr audit`: how well a corpus is labelled."""

from pathlib import Path
from typing import Annotated

import typer

from rdr.cli import options
from rdr.cli.profile import Page


def command(
    corpora: options.Corpora,
    against: Annotated[
        Path | None,
        typer.Option("--against", metavar="OTHER", help="Test whether this set is labelled like the corpus."),
    ] = None,
    corrected: Annotated[
        Path | None,
        typer.Option("--corrected", metavar="FIXED", help="A corrected copy of OTHER: test whether that helped."),
    ] = None,
    page: Page = None,
    as_json: options.Json = False,
    label_map: options.LabelMap = None,
    encoding: options.Encoding = None,
    seed: options.Seed = 0,
) -> None:
    """Rank a corpus's suspect labels, or test whether two sets are labelled alike."""
    from rdr.analysis.audit import audit
    from rdr.analysis.audit_report import report
    from rdr.cli import reports
    from rdr.formats.corpus import read

    reports.check_output(page, [*corpora, against, corrected])
    docs = read(*corpora, label_map=label_map, encoding=encoding)
    other, fixed = (
        read(path, label_map=label_map, encoding=encoding) if path else None for path in (against, corrected)
    )
    with reports.progress() as progress:
        result = audit(docs, other, fixed, seed=seed, progress=progress)
    if page:
        report(result).save(page)
    if as_json:
        reports.print_json(result.to_dict())
    else:
        reports.print_tables([result.verdict], report(result, reports.LONGEST_LIST).tables)
    reports.remark_left_out(len(docs) - result.documents, "entities")
