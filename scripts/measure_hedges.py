"""Measure hedge detection, learning each list of cues, and choosing its settings, on training data alone.

python scripts/measure_hedges.py DATA [news] [biological] [wikipedia] [chinese-biomedical] [relations]
"""

import html
import re
import sys
import time
from pathlib import Path

import rdr
from rdr.document import Document, Sentence
from rdr.evaluation.cues import evaluate_cues, score_sentences
from rdr.evaluation.scores import Score
from rdr.formats.files import read_lines, read_text
from rdr.hedges.learning import FOLDS, folds_of, learn_cues
from rdr.hedges.sentences import Judged
from rdr.text.lexicon import Lexicon


def sentence(text: str, hedged: bool, id: str) -> Document:
    return Document(text, id, sentences=(Sentence(0, len(text), hedged),))


def read_xml(*paths: Path) -> list[Document]:
    """Keep the sentences' labels and none of the marked cues. The Chinese files are not well-formed XML."""
    return [
        sentence(html.unescape(re.sub(r"</?(ccue|scope)\b[^>]*>", "", text)), '"uncertain"' in labels, f"{path}/{n}")
        for path in paths
        for n, article in enumerate(read_text(path, "utf-8").split("<Document "))
        for labels, text in re.findall(r"<sentence([^>]*)>(.*?)</sentence>", article, re.DOTALL)
    ]


def read_plain(path: Path, hedged: bool) -> list[Document]:
    lines = [line.replace("-LRB- ", "(").replace(" -RRB-", ")") for line in read_lines(path, "utf-8")]
    return [sentence(line, hedged, f"{path}/{n}") for n, line in enumerate(lines) if line.strip()]


def report(name: str, score: Score, more: str = "") -> None:
    low, high = score.f1_interval or (0, 1)
    print(
        f"{name}: F1 {100 * score.f1:.1f} ({100 * low:.1f}-{100 * high:.1f}), precision {100 * score.precision:.1f}, "
        f"recall {100 * score.recall:.1f}, {score.gold:,} hedged{more}"
    )


def held_out(name: str, train: list[Document], test: list[Document], lexicon: Lexicon) -> None:
    start = time.process_time()
    cues = learn_cues(train, lexicon)
    assert cues
    seconds = time.process_time() - start
    report(name, evaluate_cues(cues, test, lexicon).score, f"; {len(cues.entries)} rows learnt in {seconds:.1f} s")


def cross_validated(name: str, documents: list[Document], lexicon: Lexicon) -> None:
    folds, gold, predicted = folds_of(documents), [], []
    for fold in range(FOLDS):
        cues = learn_cues([d for d, its in zip(documents, folds, strict=True) if its != fold], lexicon)
        assert cues
        judged = Judged.of([d for d, its in zip(documents, folds, strict=True) if its == fold], lexicon)
        gold += zip(judged.documents, judged.hedged.tolist(), strict=True)
        predicted += judged.holding(cues).tolist()
    report(f"{name}, {FOLDS} folds by article", score_sentences(gold, predicted))


def main(data: Path, wanted: list[str]) -> None:
    lexicon, english = Lexicon.build({}), data / "public/conll2010"
    if "news" in wanted:
        held_out("news", rdr.read(data / "news/train.jsonl.xz"), rdr.read(data / "news/dev.jsonl"), lexicon)
    if "biological" in wanted:
        test = read_plain(english / "eval_bioscope_certain_sentences.txt.xz", False)
        test += read_plain(english / "eval_bioscope_uncertain_sentences.txt.xz", True)
        held_out("CoNLL-2010 biological", read_xml(*sorted(english.glob("English_*_train.xml.xz"))), test, lexicon)
    if "wikipedia" in wanted:
        train, test = (
            read_xml(english / "task1_train_wikipedia_train.xml.xz"),
            read_xml(english / "task1_weasel_test.xml.xz"),
        )
        held_out("CoNLL-2010 Wikipedia", train, test, lexicon)
    if "chinese-biomedical" in wanted:
        cross_validated("Chinese biomedical", read_xml(*sorted(data.glob("public/chinese-hedge/*.xml.xz"))), lexicon)
    if "relations" in wanted:
        details = rdr.evaluate(rdr.load(), rdr.read(data / "news/dev.jsonl")).details
        report("default model, hedged sentences", details["lines with a hedged sentence"])
        report("default model, hedged relations", details["hedged relations"])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:] or ["news", "biological", "wikipedia", "chinese-biomedical", "relations"])
