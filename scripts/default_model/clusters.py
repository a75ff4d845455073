"""Classes of characters, character pairs and words that are used alike, which carry what is learned to unseen names."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from sklearn.cluster import KMeans

from rdr.text.batch import Batch
from rdr.text.folding import fold
from rdr.text.lexicon import FIRST, GRAM_CLUSTER, LAST, SINGLE, WORD_CLUSTER, Lexicon
from rdr.text.sheet import END, PART, START

BERT = "google-bert/bert-base-chinese"
_FITTED_ON = 60_000  # the most frequent, whose vectors are the best


def clusters(sentences: Sequence[str]) -> dict[int, dict[str, int]]:
    """The lexicon's cluster facts."""
    words, pairs = (_word2vec(_lines(sentences, paired), least) for paired, least in ((False, 4), (True, 10)))
    return {
        WORD_CLUSTER: _classes(*words, 400),
        GRAM_CLUSTER: _classes(*pairs, 500) | _classes(*_bert_characters(), 160),
    }


def _lines(sentences: Sequence[str], paired: bool) -> Iterator[list[str]]:
    lexicon = Lexicon.build({})
    for at in range(0, len(sentences), 40):
        batch = Batch.of(sentences[at : at + 40])
        columns, text = batch.sheet(lexicon, np.zeros((0, 2), int)).columns, batch.folded.lower().replace(" ", "\xa0")
        real, part = columns[PART] > 0, columns[PART] % 4
        if paired:  # two readings of each text, in each of which the pairs do not overlap
            firsts = np.flatnonzero(real[:-1] & real[1:])
            readings = [(firsts[shift::2], firsts[shift::2] + 1) for shift in (0, 1)]
        else:
            readings = [(real & np.isin(part, (SINGLE, FIRST)), real & np.isin(part, (SINGLE, LAST)))]
        for first, last in readings:
            yield [text[a:b] for a, b in zip(columns[START, first].tolist(), columns[END, last].tolist(), strict=True)]


def _word2vec(lines: Iterator[list[str]], least: int) -> tuple[list[str], np.ndarray]:
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder) / "text").open("w", encoding="utf-8") as file:
            file.writelines(" ".join(line) + "\n" for line in lines)
        # A narrow window groups by role, not by topic; one worker keeps the result the same each time.
        model = Word2Vec(
            corpus_file=str(path),
            vector_size=64,
            window=2,
            min_count=least,
            epochs=3,
            sample=1e-4,
            alpha=0.05,
            workers=1,
        )
    return model.wv.index_to_key, model.wv.vectors


def _bert_characters() -> tuple[list[str], np.ndarray]:
    vocabulary = Path(hf_hub_download(BERT, "vocab.txt")).read_text("utf-8").split("\n")
    vectors = safe_open(hf_hub_download(BERT, "model.safetensors"), "np").get_tensor(
        "bert.embeddings.word_embeddings.weight"
    )
    han = [i for i, entry in enumerate(vocabulary) if len(entry) == 1 and "\u4e00" <= entry == fold(entry) <= "\u9fff"]
    return [vocabulary[i] for i in han], vectors[han] - vectors[han].mean(0)


def _classes(entries: list[str], vectors: np.ndarray, count: int) -> dict[str, int]:
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    classes = KMeans(count, n_init=1, max_iter=20, random_state=0).fit(vectors[:_FITTED_ON]).predict(vectors) + 1
    # The rarest go first: where two spellings become one entry, as numbers do, the commoner is written last and stays.
    return dict(zip(entries[::-1], classes[::-1].tolist(), strict=True))
