"""Model-made labels for the sentences of `unlabelled.txt.xz` that were new to, or doubted by, earlier models.

The text is not ours to pass on, so `labels.jsonl.xz` holds only line numbers and offsets. A line of it is:

    [line, CRC-32 of the text, [[start, end, label], ...],
     [[subject, object, label, title's [start, end] or null, former, hedged], ...]]
"""

import json
import lzma
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from rdr.document import Document, Entity, Relation


def labelled(sentences: Sequence[str]) -> Iterator[Document]:
    with lzma.open(Path(__file__).with_name("labels.jsonl.xz"), "rt") as rows:
        for line, checksum, spans, links in map(json.loads, rows):
            text = sentences[line - 1]
            if zlib.crc32(text.encode()) != checksum:
                raise SystemExit(f"unlabelled.txt.xz, line {line}: this is not the sentence that was labelled")
            entities = tuple(Entity(start, end, label, text[start:end]) for start, end, label in spans)
            relations = tuple(
                Relation(entities[subject], entities[target], label, title and text[slice(*title)], former, hedged)
                for subject, target, label, title, former, hedged in links
            )
            yield Document(text, f"unlabelled-{line}", entities, relations)
