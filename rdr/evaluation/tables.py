"""An evaluation as tables of plain text, for a terminal or a page to lay out."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from rdr.evaluation import Evaluation
from rdr.evaluation.scores import Interval, Score, Share

NO_FIGURE = "-"


class Table(Struct, frozen=True):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    words: int = 1
    """How many columns, from the left, hold words; the rest hold figures."""


def percent(share: float | None) -> str:
    return NO_FIGURE if share is None else f"{100 * share:.1f}"


def tables(result: Evaluation) -> list[Table]:
    return [table for table in _tables(result) if table.rows]


def score_table(title: str, rows: Iterable[tuple[str, Score]]) -> Table:
    return Table(title, ("", "precision", "recall", "F1", "gold"), [(name, *_figures(row)) for name, row in rows])


def _tables(result: Evaluation) -> Iterator[Table]:
    def scores(title: str, rows: dict[str, Score], totals: dict[str, str]) -> Table:
        summed = [(name, result.overall[key]) for key, name in totals.items() if key in result.overall]
        return score_table(title, [*rows.items(), *summed])

    mean = "mean over labels"
    yield scores("Entities", result.entities, {"entities": "outer nr, nt, ns", "all entities": "all outer labels"})
    if not result.gold_entities:
        yield scores("Relations, end to end", result.relations, {"relations": mean})
        yield scores("Details, end to end", result.details, {})
    yield scores("Relations, on gold entities", result.relations_on_gold_entities, {"relations on gold entities": mean})
    if result.gold_entities:
        yield scores("Details, on gold entities", result.details, {})
    if kept := result.candidate_filter:
        yield Table("Candidate filter", ("", "recall", "gold"), [("pairs kept", *_share(kept))])
    if result.names:
        yield Table(
            "Recall on names seen in training, and unseen",
            ("", "seen", "gold", "unseen", "gold"),
            [
                (label, *_share(split.seen), *_share(split.unseen))
                for label, split in [*result.names_by_label.items(), ("all outer labels", result.names)]
            ],
        )
    yield Table(
        "Calibration of relation scores",
        ("scored", "relations", "mean score", "right"),
        [
            (
                f"{band.low:.2f}-{band.high:.2f}",
                f"{band.predicted:,}",
                percent(band.mean_score),
                percent(band.precision),
            )
            for band in result.calibration
        ],
    )
    for stage, matrix in result.confusion.items():
        rows = [(gold, *(f"{n:,}" for n in row.values())) for gold, row in matrix.items()]
        yield Table(f"Confusion of {stage}", ("gold \\ predicted", *matrix), rows)


def _figures(row: Score) -> tuple[str, ...]:
    def figure(share: float, interval: Interval | None) -> str:
        return f"{percent(share)} ({percent(interval[0])}-{percent(interval[1])})" if interval else percent(share)

    return (
        figure(row.precision, row.precision_interval),
        figure(row.recall, row.recall_interval),
        figure(row.f1, row.f1_interval),
        f"{row.gold:,}",
    )


def _share(share: Share) -> tuple[str, str]:
    return percent(share.recall), f"{share.gold:,}"
