"""Measure hedge detection, learning each list of cues, and choosing its settings, on training data alone.

python scripts/measure_hedges.py DATA [news] [biological] [wikipedia] [chinese-biomedical] [relations]
"""

import html
import re
import sys
import time
from pathlib import Path

import numpy as np

import rdr
from rdr.document import Document, Sentence
from rdr.evaluation.cues import evaluate_cues, score_sentences
from rdr.evaluation.scores import Score
from rdr.formats.files import read_lines, read_text
from rdr.hedges.candidates import Candidates
from rdr.hedges.cues import Cues
from rdr.hedges.learning import FOLDS, best_settings, folds_of, learn_cues
from rdr.hedges.selection import Settings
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


def held_out(
    name: str, train: list[Document], test: list[Document], lexicon: Lexicon, settings: Settings | None = None
) -> None:
    start = time.process_time()
    cues = learn_cues(train, lexicon, settings=settings)
    assert cues
    seconds = time.process_time() - start
    report(name, evaluate_cues(cues, test, lexicon).score, f"; {len(cues.entries)} rows learnt in {seconds:.1f} s")


def towards(articles: list[Document], abstracts: list[Document], lexicon: Lexicon) -> tuple[list[Document], Settings]:
    """The task tests on full articles, a fifth of its training data: count them thrice, and validate on them alone."""
    train = abstracts + 3 * articles
    judged = Judged.of(train, lexicon)
    folds = np.r_[np.full(len(abstracts), -1), np.unique([d.article for d in 3 * articles], return_inverse=True)[1]]
    return train, best_settings(Candidates.of(judged, False), judged.hedged, np.zeros_like(judged.hedged), folds)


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
        dev = rdr.read(data / "news/dev.jsonl")
        held_out("news", rdr.read(data / "news/train.jsonl.xz"), dev, lexicon)
        edited = Cues.read(Path(__file__).parent / "default_model/cues.tsv", lexicon)
        report("news, the default model's edited list", evaluate_cues(edited, dev, lexicon).score)
    if "biological" in wanted:
        test = read_plain(english / "eval_bioscope_certain_sentences.txt.xz", False)
        test += read_plain(english / "eval_bioscope_uncertain_sentences.txt.xz", True)
        abstracts, articles = (
            read_xml(english / f"English_{kind}_train.xml.xz") for kind in ("abstracts", "fullarticles")
        )
        held_out("CoNLL-2010 biological", abstracts + articles, test, lexicon)
        train, settings = towards(articles, abstracts, lexicon)
        held_out("CoNLL-2010 biological, weighted towards full articles", train, test, lexicon, settings)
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
