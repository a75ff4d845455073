"""Tagged column files, as in CoNLL-2000: a word, its POS tag and perhaps its IOB tag on each line."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from rdr.chunks.tagged import Chunk, Tagged
from rdr.errors import InputError
from rdr.formats import files
from rdr.formats.corpus.columns import Block, faults, read_blocks, spans

LONGEST_SENTENCE = 2000
"""In tokens. A grammar's time grows with the square of a sentence's length."""

_ROW = re.compile(r"\s*\S{1,60}\s+[!-~]{1,12}(\s+\S+){0,3}\s*")


def read_tagged(path: Path | str, encoding: str | None = None) -> Iterator[Tagged]:
    """The words and POS tags, whatever other columns follow."""
    for block in read_blocks(Path(path), encoding):
        yield _tagged(block, path, 2, "a word, a blank and its POS tag")


def read_chunked(*paths: Path | str, labels: Collection[str] = (), encoding: str | None = None) -> list[Tagged]:
    """Sentences with the gold chunks of their last column. Given `labels`, the other chunks are left out."""
    sentences = []
    for path in paths:
        for block in read_blocks(Path(path), encoding):
            sentence = _tagged(block, path, 3, "a word, its POS tag and a chunk tag such as B-NP, parted by blanks")
            for fault in faults(block, Path(path)):
                raise fault
            chunks = map(Chunk._make, spans([row[-1] for row in block.rows]))
            sentences.append(sentence._replace(gold=[chunk for chunk in chunks if not labels or chunk.label in labels]))
    if not any(sentence.gold for sentence in sentences):
        wanted = f" labelled {' or '.join(labels)}" if labels else ""
        raise InputError(f"there is no chunk{wanted} in the last column", ", ".join(map(files.place, paths)))
    return sentences


def looks_tagged(path: Path | str, encoding: str | None = None) -> bool:
    """Whether a file opens with such rows. Most will do, so that a faulty row is reported and not read as prose."""
    if not Path(path).is_file() or files.suffix(path) in (".json", ".jsonl", ".csv", ".xlsx", ".parquet"):
        return False
    lines = [line for line in islice(files.read_lines(path, encoding), 200) if line.strip()]
    return len(lines) > 1 and sum(bool(_ROW.fullmatch(line)) for line in lines) >= 0.75 * len(lines)


def _tagged(block: Block, path: Path | str, width: int, wanted: str) -> Tagged:
    if len(block.rows) > LONGEST_SENTENCE:
        problem = f"this sentence is over {LONGEST_SENTENCE:,} tokens. Put an empty line after each sentence"
        raise InputError(problem, files.place(path, f"line {block.line}"))
    for line, row in enumerate(block.rows, block.line):
        place = files.place(path, f"line {line}")
        if len(row) < width:
            raise InputError(f"cannot read '{' '.join(row)[:40]}': write {wanted}", place)
        if len(row) != len(block.rows[0]):
            problem = f"this row has {len(row)} columns, and line {block.line} has {len(block.rows[0])}"
            raise InputError(f"{problem}. Write {wanted}, and _ for a blank inside a word", place)
    return Tagged([row[0] for row in block.rows], [row[1] for row in block.rows])
