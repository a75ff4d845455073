"""`rdr profile`: how hard a corpus is."""

from pathlib import Path
from typing import Annotated

import typer

from rdr.cli import options

Page = Annotated[
    Path | None, typer.Option("--html", "-o", metavar="FILE", help="Write a report with plots, as one HTML file.")
]


def command(
    corpora: options.Corpora,
    test: Annotated[
        list[Path] | None,
        typer.Option("--test", metavar="CORPUS", help="The test set, in place of a random fifth of the articles."),
    ] = None,
    page: Page = None,
    as_json: options.Json = False,
    label_map: options.LabelMap = None,
    encoding: options.Encoding = None,
    seed: options.Seed = 0,
) -> None:
    """Measure how much of a corpus can be got right by memorising its names."""
    from rdr.analysis.profile import profile
    from rdr.analysis.profile_report import report
    from rdr.cli import reports
    from rdr.formats.corpus import read

    reports.check_output(page, [*corpora, *(test or ())])
    docs = read(*corpora, label_map=label_map, encoding=encoding)
    tested = read(*test, label_map=label_map, encoding=encoding) if test else None
    result = profile(docs, tested, seed=seed)
    if page:
        report(result).save(page)
    if as_json:
        reports.print_json(result.to_dict())
    else:
        short = report(result, reports.LONGEST_LIST)
        reports.print_tables([short.verdict], short.tables)
    reports.remark_left_out(len(docs) + len(tested or ()) - result.documents, "entities")
