"""An audit, laid out for reading."""

from collections.abc import Mapping

from rdr.analysis.audit import Audit
from rdr.analysis.curves import Curve
from rdr.analysis.report import Chart, Line, Report, tally, the_rest
from rdr.evaluation.tables import Table, percent

FED = "Each cell is entity F1 on a new test set drawn from the corpus: the mean ± the standard deviation over seeds."


def report(result: Audit, longest: int = 200) -> Report:
    """`longest` bounds the lists of suspects and conflicts."""
    if result.comparison is None:
        return _of_labels(result, longest)
    curves = result.comparison.curves
    charts = [_chart("Are the two sets labelled alike?", curves)]
    legend = "PureTrain is fed two subsets of the corpus. TrainTest is fed the other set last, TestTrain first."
    tables = [_table("Learning curves", curves, f"{legend} {FED}")]
    is_sound = result.comparison.consistent
    if correction := result.correction:
        for when, is_first in (("last", False), ("first", True)):
            curves = {n: c for n, c in correction.curves.items() if n.startswith(("Mistake", "Correct")) == is_first}
            title = f"The changed sentences, fed {when}"
            charts.append(_chart(title, curves))
            legend = "Mistake: as they were. Correct: as corrected. Test: the other set's unchanged sentences."
            tables.append(_table(title, curves, legend))
        is_sound = correction.worked and not correction.agreement.gap.is_real
    return Report("Label audit", result.verdict, charts, tables, "good" if is_sound else "bad")


def _of_labels(result: Audit, longest: int) -> Report:
    suspects, conflicts = result.suspects, result.conflicts
    tables = [
        Table(
            "Suspect labels, likeliest first",
            ("id", "suggested fix", "context", "probability"),
            [(str(s.id), s.fix, s.context, f"{s.probability:.2g}") for s in suspects[:longest]],
            f"The probability is what a model gives to the label as it stands. {the_rest(len(suspects), longest)}",
            words=3,
        ),
        Table(
            "Names labelled in conflicting ways",
            ("name", "labels", "the rarest is in"),
            [
                (c.name, tally(c.labels), ", ".join(map(str, [*c.examples.values()][-1][:2])))
                for c in conflicts[:longest]
            ],
            the_rest(len(conflicts), longest),
            words=3,
        ),
    ]
    line = Line("suspicion", range(1, len(suspects) + 1), [suspect.suspicion for suspect in suspects])
    charts = [Chart("How fast suspicion falls", "suspects, likeliest first", "suspicion (%)", [line])]
    return Report("Label audit", result.verdict, charts if suspects else [], [table for table in tables if table.rows])


def _chart(title: str, curves: Mapping[str, Curve]) -> Chart:
    lines = []
    for name, curve in curves.items():
        low, high = ([f1 + sign * d for f1, d in zip(curve.f1, curve.deviation, strict=True)] for sign in (-1, 1))
        lines.append(Line(name, curve.sentences, curve.f1, low, high))
    return Chart(title, "sentences fed", "entity F1 (%), ± one standard deviation", lines)


def _table(title: str, curves: Mapping[str, Curve], note: str) -> Table:
    rows = [
        (name, *(f"{percent(f1)} ± {percent(d)}" for f1, d in zip(curve.f1, curve.deviation, strict=True)))
        for name, curve in curves.items()
    ]
    return Table(title, ("sentences fed", *(f"{size:,}" for size in next(iter(curves.values())).sentences)), rows, note)
