"""The compiled path gives the raw scores of the libraries that fitted the weights."""

from itertools import product

import numpy as np
import pytest
from libsvm.svmutil import svm_predict

import rdr
from rdr.entities.mentions import PARENT, Labelled
from rdr.entities.templates import OUTER
from rdr.learners import crfsuite, lattice, libsvm
from rdr.learners.crf import UNIT
from rdr.learners.linear import Linear, matrix_of
from rdr.learners.templates import Features, Template
from rdr.relations.features import PairFeatures
from rdr.relations.scaling import Scaling
from rdr.relations.templates import DEFAULT
from rdr.training.relations import Examples


@pytest.fixture(scope="module")
def corpus(samples):
    return rdr.read(samples / "train.txt")


def test_crf_scores_match_crfsuite(corpus, pipeline):
    _, sheet, mentions, _ = Labelled.of(corpus[:120], pipeline.model.lexicon)
    features = Features.none(OUTER).grown(sheet)
    spans = mentions.rows[mentions.rows[:, PARENT] < 0, :PARENT]
    tags = lattice.tags_of(spans, sheet.columns.shape[1], len(mentions.labels))
    library = crfsuite.fit_library(features.rows(sheet), tags, sheet.bounds, crfsuite.CrfSettings(iterations=15))
    crf = crfsuite.export(library, mentions.labels, features)

    unseen = Labelled.of(corpus[120:170], pipeline.model.lexicon).sheet
    scores = np.c_[crf.scores(unseen)[:, : 4 * len(crf.labels)] * UNIT, np.zeros(unseen.columns.shape[1])]
    random = np.random.default_rng(0)
    for (start, end), sentence in zip(
        unseen.bounds, crfsuite.attributes(features.rows(unseen), unseen.bounds), strict=True
    ):
        best = np.array(library.tagger_.tag(sentence), int)
        other = best.copy()
        other[random.integers(len(best), size=3)] = random.choice(np.array(library.classes_, int), 3)
        ours = [scores[np.arange(start, end), p].sum() + crf.transitions[p[:-1], p[1:]].sum() for p in (best, other)]
        theirs = [np.log(library.tagger_.probability(list(map(str, path)))) for path in (best, other)]
        # Each weight is rounded to 1/512, and three tokens have about 150 of them.
        assert ours[0] - ours[1] == pytest.approx(theirs[0] - theirs[1], abs=0.03)


def test_svm_decision_values_match_libsvm(corpus, pipeline):
    examples = Examples.of(corpus, pipeline.model.lexicon, [("nr", "nt")], pipeline.entity_labels)
    vectors, origins = PairFeatures(DEFAULT).read(examples.scene.layers, examples.edges)
    vectors = Scaling.fit(DEFAULT, vectors, origins).apply(vectors, origins)
    assert (vectors.values.min(), vectors.values.max()) == (-1, 1)
    matrix, keys = matrix_of(vectors, 1)
    classes = np.unique(examples.labels, return_inverse=True)[1]
    library = libsvm.fit_library(matrix[::2], classes[::2], 0.1)
    weights = libsvm.export(library, len(keys))
    ours = Linear.of(keys, weights[:-1], weights[-1]).scores(vectors)
    assert ours.shape[1] == 3
    np.testing.assert_allclose(ours, svm_predict([], matrix, library, "-q")[2], atol=1e-4)


@pytest.mark.parametrize(("labels", "length"), [(1, 1), (1, 5), (2, 4), (4, 3), (5, 2)])
def test_lattice_equals_a_sum_over_well_formed_sequences(labels, length):
    random, count = np.random.default_rng(labels), 4 * labels + 1
    scores = np.zeros((length, lattice.padded(count - 1)), np.int16)
    scores[:, : count - 1] = random.normal(0, 2 / UNIT, (length, count - 1))
    transitions, full = random.normal(size=(count, count)), np.c_[scores[:, : count - 1] * UNIT, np.zeros(length)]
    marginals, spans = np.zeros((length, count)), {}
    for path in map(np.array, product(range(count), repeat=length)):
        named = np.flatnonzero(path < count - 1)
        firsts, lasts = (named[np.isin(path[named] % 4, (part, lattice.S))] for part in (lattice.B, lattice.E))
        rows = np.c_[firsts, lasts + 1, path[firsts] // 4] if len(firsts) == len(lasts) else None
        if rows is None or (firsts > lasts).any() or (firsts[1:] <= lasts[:-1]).any():
            continue
        if (lattice.tags_of(rows, length, labels) == path).all():
            weight = np.exp(full[range(length), path].sum() + transitions[path[:-1], path[1:]].sum())
            marginals[range(length), path] += weight
            for row in map(tuple, rows.tolist()):
                spans[row] = spans.get(row, 0) + weight
    total, arguments = (
        marginals[0].sum(),
        (scores, UNIT, lattice.steps_of(transitions), np.array([[0, length]], np.int32)),
    )
    np.testing.assert_allclose(lattice.marginals(*arguments), marginals / total, atol=1e-3)
    found = lattice.likely_spans(*arguments, 0.02)
    expected = {row: weight / total for row, weight in spans.items() if weight / total >= 0.02}
    assert dict(zip(map(tuple, found.rows.tolist()), found.scores, strict=True)) == pytest.approx(expected, abs=1e-3)


def test_a_template_may_not_see_the_next_sentence():
    with pytest.raises(ValueError, match="more than 3 tokens"):
        Features.none((Template("far", ((2, 2),), 0, 2),))
