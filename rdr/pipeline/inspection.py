"""What a model makes of documents whose entities are given, for those who label and audit."""

from itertools import pairwise

import numpy as np

from rdr.bundle import Model
from rdr.compiled.kernel import Array
from rdr.document import Candidate, Document
from rdr.entities.mentions import LABEL, PARENT, Labelled
from rdr.errors import InputError
from rdr.learners.lattice import tags_of
from rdr.relations import candidates as pair
from rdr.relations.explanation import Describer
from rdr.relations.features import PairFeatures, edges_of
from rdr.relations.layers import Scene
from rdr.relations.templates import PRESETS
from rdr.text.sheet import END, START


def candidates(model: Model, document: Document) -> list[Candidate]:
    labelled, scene, pairs = _pairs(model, document)
    entities = [(document.entities or ())[index] for _, index in labelled.sources]
    found: dict[int, Candidate] = {}
    for kind, classifier in enumerate(model.relations.classifiers if model.relations else ()):
        which = np.flatnonzero(pairs[:, pair.KIND] == kind)
        chances = classifier.probabilities(scene.layers, edges_of(scene, pairs[which]))
        for at, row in zip(which.tolist(), chances.tolist(), strict=True):
            ends = entities[pairs[at, pair.SUBJECT]], entities[pairs[at, pair.OBJECT]]
            found[at] = Candidate(*ends, dict(zip(classifier.labels, row, strict=True)))
    return [found[at] for at in range(len(pairs))]


def pair_features(model: Model, document: Document, preset: str) -> list[dict[str, str | int]]:
    if preset not in PRESETS:
        raise InputError(f"there is no feature preset '{preset}'. Choose from: {', '.join(PRESETS)}")
    _, scene, pairs = _pairs(model, document)
    describer, features = Describer(document.text, scene, model.lexicon), PairFeatures(PRESETS[preset])
    return [describer.features(features, edges[None]) for edges in edges_of(scene, pairs)]


def doubts(model: Model, documents: list[Document]) -> list[list[float]]:
    crf = model.entities.crf
    batch, sheet, mentions, _ = Labelled.of(documents, model.lexicon, crf.labels)
    outer = mentions.rows[(mentions.rows[:, PARENT] < 0) & (mentions.rows[:, LABEL] < len(crf.labels))]
    tokens = np.arange(sheet.columns.shape[1])
    chances = crf.marginals(sheet)[tokens, tags_of(outer[:, :PARENT], len(tokens), len(crf.labels))].clip(0, 1)
    offsets = np.arange(len(batch.text))
    token_at = np.minimum(sheet.columns[END].searchsorted(offsets, "right"), len(tokens) - 1)
    covered = (sheet.columns[START][token_at] <= offsets) & (offsets < sheet.columns[END][token_at])
    by_character = np.where(covered, chances[token_at], 1).tolist()
    return [by_character[start : end - 1] for start, end in pairwise(batch.starts.tolist())]


def _pairs(model: Model, document: Document) -> tuple[Labelled, Scene, Array]:
    labelled = Labelled.of([document], model.lexicon)
    kinds, known = (model.relations.kinds, model.relations.entity_labels) if model.relations else ([], ())
    scene = Scene.of(labelled.sheet, labelled.mentions, model.lexicon, known)
    return labelled, scene, pair.candidates(scene, kinds)
