"""Measure `rdr profile` and `rdr audit` on real corpora: the figures of docs/profile-and-audit.md.

usage: python scripts/measure_audit.py DATA [profile] [alike] [planted] [planted-all] [weibo] [time]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import chain
from pathlib import Path
from random import Random

from msgspec.structs import replace

import rdr
from rdr.analysis.audit import Audit
from rdr.analysis.splits import draw, labelled
from rdr.document import Document, Entity
from rdr.evaluation.claims import outer_entities
from rdr.formats.splitting import split

LABELS = ("nr", "nt", "ns")
ENTITY_ERRORS = ("dropped", "relabelled", "moved", "made up")
ERRORS = (*ENTITY_ERRORS, "chief and employee swapped")
SAMPLE, PLANTED_SHARE = 2000, 0.05


def weibo(data: Path, part: str) -> tuple[list[Document], list[Document]]:
    """As first labelled, and as revised."""
    folder = data / "public/weibo"
    return rdr.read(folder / f"weiboNER.conll.{part}.xz"), rdr.read(folder / f"weiboNER_2nd_conll.{part}.xz")


def news(data: Path, size: int | None = None, seed: int = 0) -> list[Document]:
    docs = rdr.read(data / "news/train.jsonl.xz")
    return draw(docs, [size], seed)[0][:size] if size else docs


def measure_profile(data: Path) -> None:
    msra = data / "public/msra"
    for name, train, test in (
        ("People's Daily", rdr.read(data / "public/peoples-daily-1998/199801.txt.xz", label_map="nz="), None),
        ("MSRA", rdr.read(msra / "msra_train_bio.xz"), rdr.read(msra / "msra_test_bio.xz")),
        ("news", news(data), rdr.read(data / "news/dev.jsonl")),
    ):
        result = rdr.profile(train, test)
        transfers = ", ".join(f"{label} {result.entities[label].transfer:.1%}" for label in LABELS)
        print(f"{name}: transfer {transfers}; times and numbers {result.expression_share:.1%}. {result.verdict}")


def measure_alike(data: Path) -> None:
    def show(name: str, result: Audit) -> None:
        assert result.comparison
        print(f"{name}: {'not flagged' if result.comparison.consistent else 'FLAGGED'}. {result.verdict}")

    (_, train), (original, revised) = weibo(data, "train"), weibo(data, "test")
    show("Weibo, original test labels", rdr.audit(train, original, revised))
    show("Weibo, revised test labels", rdr.audit(train, revised))
    wikigold = labelled(rdr.read(data / "public/wikigold/wikigold.conll.txt.xz"))
    for seed in range(3):
        for name, docs in (("WikiGold", wikigold), ("news", news(data, SAMPLE, seed))):
            show(f"{name}, halves {seed}", rdr.audit(*draw(docs, [len(docs) // 2], 100 + seed), seed=seed))


def with_error(doc: Document, kind: str, random: Random) -> Document | None:
    """Written apart from the slips that the audit makes for itself. None if the sentence has no room for it."""
    entities, relations, outer = doc.entities or (), doc.relations or (), outer_entities(doc)
    if kind not in ENTITY_ERRORS:
        swaps = {"chief": "employee", "employee": "chief"}
        chosen = random.choice([r for r in relations if r.label in swaps] or [None])
        swapped = tuple(replace(r, label=swaps[r.label]) if r is chosen else r for r in relations)
        return chosen and replace(doc, relations=swapped)
    if not outer:
        return None
    old = None if kind == "made up" else random.choice(outer)
    if old is None:
        start = random.randrange(len(doc.text))
        end, label = start + random.choice((2, 3)), random.choice(LABELS)
    elif kind == "relabelled":
        start, end, label = old.start, old.end, random.choice([label for label in LABELS if label != old.label])
    else:
        left, right = random.choice([(1, 0), (-1, 0), (0, 1), (0, -1)])
        start, end, label = old.start + left, old.end + right, old.label
    added = () if kind == "dropped" else (Entity(start, end, label, doc.text[start:end]),)
    if added and (
        not 0 <= start < end <= len(doc.text)
        or not (old or added[0].text.isalpha())
        or any(e is not old and e.start < end and start < e.end for e in outer)
    ):
        return None
    kept = [entity for entity in entities if not (old and old.contains(entity))]
    related = tuple(r for r in relations if r.subject in kept and r.object in kept)
    return replace(doc, entities=(*kept, *added), relations=related)


def plant(name: str, docs: list[Document], seed: int) -> None:
    docs, random, planted = list(docs), Random(seed), dict[object, str]()
    while len(planted) < round(PLANTED_SHARE * len(docs)):
        at, kind = random.randrange(len(docs)), ERRORS[len(planted) % len(ERRORS)]
        if docs[at].id not in planted and (wrong := with_error(docs[at], kind, random)):
            docs[at], planted[wrong.id] = wrong, kind
    top = rdr.audit(docs).suspects[: len(planted)]
    found = Counter(planted[suspect.id] for suspect in top if suspect.id in planted)
    print(f"{name}, seed {seed}: {found.total() / len(planted):.0%} of the top {len(planted)}: {dict(found)}")


def measure_planted(data: Path) -> None:
    dev = rdr.read(data / "news/dev.jsonl")
    for seed in range(1, 4):
        plant("dev", dev, seed)
        plant(f"{SAMPLE} training sentences", news(data, SAMPLE, seed), seed)


def measure_planted_all(data: Path) -> None:
    plant("all training sentences", news(data), 1)


def measure_weibo(data: Path) -> None:
    def names(doc: Document) -> list[tuple[str, str]]:
        return [(entity.text, entity.label) for entity in outer_entities(doc)]

    versions = [weibo(data, part) for part in ("train", "dev", "test")]
    original, revised = ([doc for version in versions for doc in version[side]] for side in (0, 1))
    changed = {n for n, (old, new) in enumerate(zip(original, revised, strict=True), 1) if names(old) != names(new)}
    print(f"Weibo: the revision changed {len(changed)} of {len(original)} messages, {len(changed) / len(original):.0%}")
    ranked = [suspect.id in changed for suspect in rdr.audit(original).suspects]
    print("Changed among the suspects:", ", ".join(f"top {n} {sum(ranked[:n]) / n:.0%}" for n in (20, 50, 100, 200)))


def measure_time(data: Path) -> None:
    docs, dev = news(data, SAMPLE), rdr.read(data / "news/dev.jsonl")
    # Sentences that the default model has not seen, so that it is built on.
    articles = (split(doc) for doc in rdr.read(data / "news/dev-articles.jsonl"))
    unseen = [*dev, *chain.from_iterable(articles)][:SAMPLE]
    parts = {"seen": docs, "unseen": unseen, "first": docs[: SAMPLE // 2], "second": docs[SAMPLE // 2 :]}
    with tempfile.TemporaryDirectory() as folder:
        for name, part in parts.items():
            rdr.write(part, Path(folder, f"{name}.jsonl"))
        for arguments in ("seen.jsonl", "unseen.jsonl", "first.jsonl --against second.jsonl"):
            start, before = time.perf_counter(), os.times()
            command = [sys.executable, "-m", "rdr", "audit", *arguments.split(), "--json", "--html", "report.html"]
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
            busy = sum(os.times()[2:4]) - sum(before[2:4])
            print(f"rdr audit {arguments}: {time.perf_counter() - start:.0f} s, {busy:.0f} s of CPU")


MEASURES = {
    "profile": measure_profile,
    "alike": measure_alike,
    "planted": measure_planted,
    "planted-all": measure_planted_all,
    "weibo": measure_weibo,
    "time": measure_time,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("measures", nargs="*", help=f"any of {', '.join(MEASURES)}; by default all")
    arguments = parser.parse_args()
    for measure in arguments.measures or MEASURES:
        MEASURES[measure](arguments.data)
