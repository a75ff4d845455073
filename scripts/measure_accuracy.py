"""The accuracy figures of docs/benchmarks.md.

    python scripts/measure_accuracy.py CORPORA [news] [field] [classic] [msra] [peoples-daily]

The last three train from scratch, and take some minutes each.
"""

import random
import sys
import zlib
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from msgspec import structs

import rdr
from rdr.cli.reports import print_tables
from rdr.document import Document
from rdr.evaluation.claims import outer_entities
from rdr.evaluation.tables import tables
from rdr.training.relations import fit_relations
from rdr.training.settings import Settings, silent


def line(name: str, pipeline: rdr.Pipeline, documents: list[Document]) -> None:
    result = rdr.evaluate(pipeline, documents)
    rows = result.overall | result.entities
    print(f"{name}: " + ", ".join(f"{row} {100 * score.f1:.1f}" for row, score in rows.items()), flush=True)


def news(corpora: Path) -> None:
    pipeline, articles = rdr.load(), rdr.read(corpora / "news/dev-articles.jsonl")
    for name, documents in (("dev", rdr.read(corpora / "news/dev.jsonl")), ("dev-articles", articles)):
        print_tables([name], tables(rdr.evaluate(pipeline, documents)))
    with patch("rdr.entities.recogniser.with_echoes", lambda spans, *_: spans):
        line("dev-articles, with no help from other mentions", pipeline, articles)
    line("MSRA test, default model", pipeline, rdr.read(corpora / "public/msra/msra_test_bio.xz"))


def field(corpora: Path) -> None:
    dev = rdr.read(corpora / "news/dev.jsonl")
    for labels in ("NAME=nr,TITLE=,EDU=,PRO=,RACE=,CONT=", "NAME=nr"):
        train, test = (
            rdr.read(corpora / f"public/resume/{part}.char.bmes.xz", label_map=labels) for part in ("train", "test")
        )
        for name, pipeline in (
            ("default", rdr.load()),
            ("built on it", rdr.train(random.Random(0).sample(train, 300))),
        ):
            line(f"{labels}: {name}, résumés", pipeline, test)
            line(f"{labels}: {name}, news", pipeline, dev)


def classic(corpora: Path) -> None:
    """The default model's entities, with a relation stage fitted to `train.jsonl.xz` under each preset."""
    model, train = rdr.load().model, rdr.read(corpora / "news/train.jsonl.xz")
    for preset, cost in (("classic", 0.1), ("default", Settings().svm_cost)):
        relations = fit_relations(
            train, model.lexicon, None, Settings(preset=preset, svm_cost=cost), silent, details=False
        )
        line(preset, rdr.Pipeline(replace(model, relations=relations)), rdr.read(corpora / "news/dev.jsonl"))


def msra(corpora: Path) -> None:
    train, test = (rdr.read(corpora / f"public/msra/msra_{part}_bio.xz") for part in ("train", "test"))
    line("MSRA, from scratch", rdr.train(train, from_scratch=True), test)


def peoples_daily(corpora: Path) -> None:
    """A tenth of the articles are held out. Its places are nested only now and then, so only outer names count."""
    parts: tuple[list[Document], list[Document]] = [], []
    for document in rdr.read(corpora / "public/peoples-daily-1998/199801.txt.xz"):
        flat = structs.replace(document, entities=tuple(outer_entities(document)))
        parts[zlib.crc32(document.article.encode()) % 10 == 0].append(flat)
    line("People's Daily, from scratch", rdr.train(parts[0], from_scratch=True), parts[1])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    measures = {job.__name__.replace("_", "-"): job for job in (news, field, classic, msra, peoples_daily)}
    for chosen in sys.argv[2:] or measures:
        measures[chosen](Path(sys.argv[1]))
