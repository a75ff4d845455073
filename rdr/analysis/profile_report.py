"""A profile, laid out for reading."""

from rdr.analysis.profile import ALL, Curve, Names, Profile
from rdr.analysis.report import Chart, Line, Report, tally, the_rest
from rdr.evaluation.tables import NO_FIGURE, Table, percent


def report(result: Profile, longest: int = 100) -> Report:
    """`longest` bounds the lists of ambiguous names and shared sentences."""
    rows = [(ALL, result.overall), *result.entities.items()]
    coverage = [_line(name, row.coverage, 100) for name, row in rows]
    transfer = [_line(name, row.transfer_curve, 1) for name, row in rows if row.transfer_curve]
    charts = [
        Chart("A few names make most mentions", "names, most frequent first (%)", "mentions covered (%)", coverage),
        Chart("Vocabulary transfer", "training documents", "test mentions seen in training (%)", transfer),
    ]
    rows.append(rows.pop(0))
    phrases = result.overall.mentions + sum(result.expressions.values())
    sizes = {
        "documents": result.documents,
        "  for training": result.train_documents,
        "  for testing": result.test_documents,
        "sentences": result.sentences,
        "tokens": result.tokens,
        "types": result.types,
        "nested places": result.nested_places,
    } | {f"{label} relations": count for label, count in result.relations.items()}
    shared = list(dict.fromkeys(result.shared_sentences))
    tables = [
        Table("Size", ("", "count"), [(name, f"{count:,}") for name, count in sizes.items() if count]),
        Table(
            "Phrases",
            ("", "mentions", "names", "share (%)"),
            [(name, f"{row.mentions:,}", f"{row.names:,}", percent(row.share)) for name, row in rows]
            + [(f"{kind} expressions", f"{n:,}", "", percent(n / phrases)) for kind, n in result.expressions.items()],
        ),
        Table(
            "Transfer to the test set, and a memoriser's scores (%)",
            ("", "test mentions", "transfer", "precision", "recall", "F1"),
            [(name, f"{row.test_mentions:,}", percent(row.transfer), *_memoriser(row)) for name, row in rows],
            f"Lower bound on recall: 0.95 × {percent(result.expression_share)} + {percent(result.overall.share)} × "
            f"{percent(result.overall.transfer)}% = {percent(result.lower_bound)}",
        ),
        Table(
            f"Names with more than one label: {len(result.ambiguous):,}",
            ("name", "labels"),
            [(entry.name, tally(entry.labels)) for entry in result.ambiguous[:longest]],
            the_rest(len(result.ambiguous), longest),
            words=2,
        ),
        Table(
            f"Test sentences that training holds too: {len(result.shared_sentences):,}",
            ("sentence",),
            [(sentence,) for sentence in shared[:longest]],
            the_rest(len(shared), longest),
        ),
    ]
    return Report("Corpus profile", result.verdict, charts, [table for table in tables if table.rows])


def _line(name: str, curve: Curve, scale: float) -> Line:
    return Line(name, [scale * x for x, _ in curve], [y for _, y in curve])


def _memoriser(row: Names) -> list[str]:
    scores = row.memoriser
    return [percent(share) for share in (scores.precision, scores.recall, scores.f1)] if scores else [NO_FIGURE] * 3
