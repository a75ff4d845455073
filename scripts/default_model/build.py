"""Build the default model from a folder of corpora.

    pip install ".[build-model]"
    python scripts/default_model/build.py CORPORA models/default

models/README.md lists the corpora.
"""

import json
import re
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer
from clusters import clusters
from disguise import disguised
from harmonise import harmonised
from labels import labelled
from msgspec import structs
from rumours import rumoured
from shrink import shrunk

import rdr
from rdr.bundle import Model, check_destination
from rdr.document import Document
from rdr.entities.mentions import PARENT, Labelled
from rdr.formats.files import read_lines
from rdr.hedges.cues import Cues
from rdr.learners.crf import Crf
from rdr.learners.crfsuite import CrfSettings
from rdr.learners.descent import Descent, refine
from rdr.text.folding import fold
from rdr.text.lexicon import POST, Lexicon
from rdr.training.entities import fit_entities, names_and_parts
from rdr.training.lexicon import known_posts
from rdr.training.relations import Examples, fit_flags, fit_relations
from rdr.training.settings import Settings

PUBLIC = ("public/msra/msra_train_bio.xz", "public/peoples-daily-1998/199801.txt.xz")
_VERBS = re.compile(
    "(联合|共同|参与|一手)?(创办|创立|创建|创业|成立|组建|执掌|掌舵|执教|加盟|效力|任职|就职|供职|工作)"
)
_STARTED = time.monotonic()


def main(corpora: Path, output: Path, cluster_cache: Path | None = None) -> None:
    check_destination(output)
    unlabelled = list(read_lines(corpora / "news/unlabelled.txt.xz"))
    given = rdr.read(corpora / "news/train.jsonl.xz")
    news = [without_verbs_as_titles(document) for document in [*given, *labelled(unlabelled)]]
    lexicon = Lexicon.build(cached_clusters(unlabelled, cluster_cache) | {POST: known_posts(news)})

    settings = Settings(CrfSettings(iterations=100), polish=None)
    with ProcessPoolExecutor(1) as other_core:
        relations = other_core.submit(fit_relations, news, lexicon, None, settings, report)
        model = replace(entity_model(corpora, news, lexicon), relations=relations.result())
    model = with_rumours(with_nesting_carried_on(model, news), news)
    cues = Cues.read(Path(__file__).with_name("cues.tsv"), lexicon)
    rdr.Pipeline(shrunk(replace(model, cues=cues))).save(output)
    report(f"Wrote {output}")


def entity_model(corpora: Path, news: list[Document], lexicon: Lexicon) -> Model:
    entities = fit_entities(
        news, lexicon, None, Settings(CrfSettings(c1=0.02, c2=0.3, iterations=40), polish=None), report
    )
    model = Model(lexicon, entities, None)
    model = with_crf(model, carried_on(model.entities.crf, lexicon, news, [], rounds=3))
    public = [sentence for path in PUBLIC for sentence in harmonised(rdr.read(corpora / path), rdr.Pipeline(model))]
    masks = list(disguised(news, seed=0))
    report(f"Carrying on with {len(news):,} news sentences, {len(public):,} public ones and {len(masks):,} disguised")
    model = with_crf(model, carried_on(model.entities.crf, lexicon, news + public, masks + news, rounds=7))
    return model.having_seen(document.text for document in news + public)


def with_nesting_carried_on(model: Model, news: list[Document]) -> Model:
    nesting = model.entities.nesting
    assert nesting
    _, sheet, mentions, _ = Labelled.of(news + list(disguised(news, seed=1))[::2], model.lexicon, nesting.crf.labels)
    names, parts = names_and_parts(sheet, mentions, nesting.containers, report)
    crf = refine(nesting.crf, names, parts, Descent(dropout=0.4, least=3))
    return replace(model, entities=replace(model.entities, nesting=replace(nesting, crf=crf)))


def with_rumours(model: Model, news: list[Document]) -> Model:
    """The flags again, with rumours that would mislead the other stages by their sameness."""
    linker = model.relations
    assert linker and linker.flags
    examples = Examples.of(news + list(rumoured(news, seed=0)), model.lexicon, linker.kinds, linker.entity_labels)
    flags = fit_flags(examples.related(), None, Settings(), report, names=("hedged",))
    assert flags
    return replace(model, relations=replace(linker, flags=replace(flags, odds=linker.flags.odds | flags.odds)))


def report(message: str) -> None:
    print(f"{time.monotonic() - _STARTED:5.0f} s  {message}", flush=True)


def without_verbs_as_titles(document: Document) -> Document:
    """The guide's titles name a post; a few labels give the verb."""
    relations = document.relations or ()
    return structs.replace(
        document,
        relations=tuple(
            structs.replace(r, title=None) if _VERBS.fullmatch(fold(r.title or "")) else r for r in relations
        ),
    )


def cached_clusters(sentences: Sequence[str], cache: Path | None) -> dict[int, dict[str, int]]:
    if cache and cache.exists():
        return {int(fact): values for fact, values in json.loads(cache.read_text("utf-8")).items()}
    report("Clustering")
    found = clusters(sentences)
    if cache:
        cache.write_text(json.dumps(found), "utf-8")
    return found


def with_crf(model: Model, crf: Crf) -> Model:
    return replace(model, entities=replace(model.entities, crf=crf))


def carried_on(crf: Crf, lexicon: Lexicon, documents: list[Document], copies: list[Document], rounds: int) -> Crf:
    """More training with dropout, which CRFsuite lacks. The `copies` add no keys: in them, all would seem common."""
    features = crf.features.grown(Labelled.of(documents, lexicon).sheet, least=2)
    weights = np.pad(crf.weights, ((0, features.first_rows[-1] - len(crf.weights)), (0, 0)))
    _, sheet, mentions, _ = Labelled.of(documents + copies, lexicon, crf.labels)
    spans = mentions.rows[mentions.rows[:, PARENT] < 0, :PARENT]
    descent = Descent(rounds, dropout=0.45, least=sheet.columns.shape[1])
    return refine(replace(crf, features=features, weights=weights), sheet, spans, descent)


if __name__ == "__main__":
    typer.run(main)
