"""A name found with confidence once makes its doubtful mentions elsewhere in the document likelier."""

from rdr.compiled.kernel import Array, int64, kernel
from rdr.compiled.table import empty_table, mix, slot
from rdr.learners.lattice import Spans
from rdr.text.batch import Batch
from rdr.text.sheet import Sheet

CONCEIVABLE = 0.02
"""Below this probability the model's judgement is clear, and nothing overrules it."""
_CONFIDENT = 0.8
_BOOST = 30.0  # how many times the odds grow


def with_echoes(spans: Spans, batch: Batch, sheet: Sheet) -> Spans:
    if len(spans.rows) < 2:
        return spans
    starts, ends = sheet.offsets(spans.rows)
    scores = spans.scores.copy()
    _echo(batch.codes, starts, ends, spans.rows, batch.text_of(starts), empty_table(len(scores)), scores)
    return Spans(spans.rows, scores)


@kernel
def _echo(codes: Array, starts: Array, ends: Array, rows: Array, documents: Array, table: Array, scores: Array) -> None:
    for confident in (True, False):
        for span in range(len(scores)):
            if (scores[span] >= _CONFIDENT) != confident or ends[span] - starts[span] < 2:
                continue
            key = mix(documents[span] + 1 << 32, int64(rows[span, 2]))
            for at in range(starts[span], ends[span]):
                key = mix(key, int64(codes[at]))
            at = slot(table, key)
            if confident:
                table[at, 0] = key
            elif table[at, 0]:
                odds = _BOOST * scores[span] / (1 - scores[span])
                scores[span] = min(odds / (1 + odds), _CONFIDENT)
