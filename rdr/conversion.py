"""From any corpus format to any other, saying what was lost on the way."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from rdr.document import NO_RELATION, Document, Entity, Relation
from rdr.errors import InputError
from rdr.formats import corpus, files, tables
from rdr.formats.corpus import libsvm, pairs
from rdr.formats.corpus.detection import files_in
from rdr.formats.corpus.losses import losses
from rdr.formats.splitting import split

if TYPE_CHECKING:
    from rdr.pipeline import Pipeline


class Conversion(Struct, frozen=True):
    format: str
    documents: int
    """How many were read."""
    lost: dict[str, int]
    """How many of each kind of thing the output could not hold."""
    pairs: int | None = None
    """For the formats that hold candidate pairs, how many were written."""


def convert(
    *paths: Path | str,
    output: Path | str,
    to: str | None = None,
    format: str | None = None,
    label_map: corpus.LabelMap = None,
    encoding: str | None = None,
    model: Path | str | None = None,
    names: Path | str | None = None,
) -> Conversion:
    """Write the corpus at `paths` to `output`, in the format that `to` or else its suffix names.

    `format` is the inputs', in place of detecting it. For the pair table and LIBSVM's format, `model` finds the pairs.
    `names` is the .names file of an earlier LIBSVM output, whose numbering this one keeps.
    """
    output, to = Path(output), corpus.output_format(output, to)
    if names and to != "libsvm":
        raise InputError(f"--names is for LIBSVM's format, and this output is {to}: leave it out")
    if model and to not in ("pairs", "libsvm"):
        raise InputError(f"--model finds pairs, and {to} holds none: to label text, run `rdr extract` first")
    files.refuse_overwrite(output, _inputs(paths))
    if to != "brat" and output.is_dir():
        raise InputError("this is a folder: name a file to write", files.place(output))
    docs = corpus.read_all(*paths, label_map=label_map, encoding=encoding, format=format)
    if not docs:
        raise InputError("there are no documents to convert", ", ".join(map(files.place, paths)))
    if to not in ("pairs", "libsvm"):
        return Conversion(to, len(docs), corpus.write(docs, output, to))

    from rdr.pipeline import load

    found = list(candidate_pairs(docs, load(model)))
    if to == "libsvm":
        return _write_libsvm(docs, found, output, Path(names) if names else None)
    return _write_table(docs, found, output)


def _inputs(paths: Sequence[Path | str]) -> Iterator[Path]:
    for path in map(Path, paths):
        for file in files_in(path) if path.is_dir() else [path]:
            yield file
            if files.suffix(file) in (".txt", ".ann"):  # brat reads both
                yield from (file.with_suffix(".ann"), file.with_suffix(".txt"))


def candidate_pairs(docs: Sequence[Document], pipeline: "Pipeline") -> Iterator[pairs.Pair]:
    """Every candidate, with its gold relation if any. The model supplies the entities of unlabelled documents."""
    guesses = pipeline.pipe(doc for doc in docs if doc.entities is None)
    for doc in docs:
        if doc.entities is None:
            doc = replace(doc, entities=next(guesses).entities, relations=None)
        judged = doc.relations is not None and doc.reviewed is not False
        for sentence in split(doc):
            if len(sentence.entities or ()) < 2:
                continue
            gold = {(_key(r.subject), _key(r.object)): r for r in sentence.relations or ()}
            candidates = pipeline.candidates(sentence)
            features = pipeline.pair_features(sentence, preset="classic") if candidates else []
            own = {_key(entity): entity for entity in sentence.entities or ()}
            for candidate, described in zip(candidates, features, strict=True):
                keys = _key(candidate.subject), _key(candidate.object)
                subject, object_ = own[keys[0]], own[keys[1]]
                relation = gold.get(keys, Relation(subject, object_, NO_RELATION)) if judged else None
                yield pairs.Pair(sentence, subject, object_, described, relation)


def _key(entity: Entity) -> tuple[int, int, str]:
    return entity.start, entity.end, entity.label


def _write_table(docs: Sequence[Document], found: Sequence[pairs.Pair], output: Path) -> Conversion:
    if not found:
        raise InputError("there are no candidate pairs: no sentence holds two entities that the model could relate")
    format = None if files.suffix(output) in tables.SUFFIXES else "csv"
    rows = pairs.write(found, output, format)
    return Conversion("pairs", len(docs), losses(docs, pairs.documents(rows)), len(rows))


def _write_libsvm(
    docs: Sequence[Document], found: Sequence[pairs.Pair], output: Path, names: Path | None
) -> Conversion:
    labels = [pair.relation.label for pair in found if pair.relation]
    if not labels:
        raise InputError("no candidate pair has a gold label: convert to a pair table (.xlsx) and fill it in first")
    libsvm.write(found, output, names)
    gold = sum(len(doc.relations or ()) for doc in docs if doc.reviewed is not False)
    lost = {
        "documents, of which it keeps only the pairs' labels and features": len(docs),
        "relations whose pair is not a candidate": gold - sum(label != NO_RELATION for label in labels),
        "pairs that nobody has judged": len(found) - len(labels),
    }
    return Conversion("libsvm", len(docs), {kind: count for kind, count in lost.items() if count}, len(labels))
