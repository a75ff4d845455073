"""Measure the chunkers on CoNLL-2000, and the shipped grammars on news.

python scripts/measure_chunks.py DATA
"""

import sys
import time
from itertools import islice
from pathlib import Path

import rdr
from rdr.chunks.columns import read_chunked
from rdr.chunks.grammar import SHIPPED, Grammar
from rdr.chunks.trained import CrfChunker, UnigramChunker
from rdr.evaluation.chunks import score_chunks
from rdr.evaluation.scores import Score
from rdr.formats.sources import read_documents


def report(name: str, score: Score) -> None:
    low, high = score.f1_interval or (0, 1)
    print(
        f"{name}: F1 {100 * score.f1:.1f} ({100 * low:.1f}-{100 * high:.1f}), "
        f"precision {100 * score.precision:.1f}, recall {100 * score.recall:.1f}"
    )


def conll(folder: Path) -> None:
    train, test = (read_chunked(folder / f"{part}.txt.xz") for part in ("train", "test"))
    nouns = read_chunked(folder / "train.txt.xz", labels=["NP"])
    report("NP, regular expression", score_chunks(Grammar.of("NP: {<[CDJNP].*>+}").chunk(test), ["NP"]).overall)
    report("NP, unigram", score_chunks(UnigramChunker.train(nouns).chunk(test), ["NP"]).overall)
    report("all, unigram", score_chunks(UnigramChunker.train(train).chunk(test)).overall)
    list(CrfChunker.train(train[:20]).chunk(test[:1]))  # compiling is no part of the times
    start = time.process_time()
    chunker = CrfChunker.train(train)
    trained = time.process_time()
    found = list(chunker.chunk(test))
    speed = sum(len(sentence.words) for sentence in test) / (time.process_time() - trained)
    result = score_chunks(found)
    report("NP, CRF of all types", result.labels["NP"])
    report("all, CRF", result.overall)
    print(f"the CRF trained in {trained - start:.1f} s, and chunks {speed:,.0f} tokens/s")


def news(folder: Path) -> None:
    pipeline = rdr.load()
    lexicon, titles, found = pipeline.model.lexicon, Grammar.read("titles"), []
    for document in rdr.read(folder / "dev.jsonl"):
        chunks = [entity.text for entity in titles.extend(document, lexicon).entities or () if entity.label == "TITLE"]
        wanted = [relation.title for relation in document.relations or () if relation.title]
        found += [(title in chunks, any(chunk in title or title in chunk for chunk in chunks)) for title in wanted]
    exact, partly = (100 * sum(column) / len(found) for column in zip(*found, strict=True))
    print(f"titles: of {len(found):,} relations' titles, {exact:.1f}% found exactly, {partly:.1f}% at least in part")
    documents = list(pipeline.pipe(islice(read_documents([folder / "articles.jsonl.xz"]), 500)))
    for name in SHIPPED:
        grammar, start = Grammar.read(name), time.process_time()
        characters = sum(len(grammar.extend(document, lexicon).text) for document in documents)
        print(f"{name}: {characters / (time.process_time() - start):,.0f} characters/s")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    conll(Path(sys.argv[1]) / "public/conll2000")
    news(Path(sys.argv[1]) / "news")
