"""Labelled corpora, in and out, a module a format."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from rdr.document import Document
from rdr.errors import CorpusError, InputError
from rdr.formats import files, sources, tables
from rdr.formats.corpus import brat, columns, doccano, inline, label_studio, pairs, peoples_daily, records
from rdr.formats.corpus.detection import detect, files_in
from rdr.formats.corpus.labels import parse_map, relabel
from rdr.formats.corpus.losses import losses
from rdr.formats.corpus.marks import Reading

LabelMap = str | Mapping[str, str | None] | None


class _Format(NamedTuple):
    read: Callable[[Path, str | None], Reading]
    render: Callable[[Sequence[Document]], Iterable[str]]
    gold_only: bool = False
    """Whether every sentence in it reads as judged, so that guesses and unlabelled text must stay out."""


_TEXT_FORMATS = {
    "jsonl": _Format(records.read, records.render),
    "inline": _Format(inline.read, inline.render),
    "peoples-daily": _Format(peoples_daily.read, peoples_daily.render, gold_only=True),
    "bio": _Format(columns.read, columns.render, gold_only=True),
    "bioes": _Format(columns.read, partial(columns.render, scheme="BIES"), gold_only=True),
    "bmes": _Format(columns.read, partial(columns.render, scheme="BMES"), gold_only=True),
    "doccano": _Format(doccano.read, doccano.render),
    "label-studio": _Format(label_studio.read, label_studio.render),
}
READABLE = (*_TEXT_FORMATS, "brat", "pairs", "text")
WRITABLE = (*_TEXT_FORMATS, "brat", "pairs", "libsvm")
_SUFFIXES = {
    "jsonl": (".jsonl", ".ndjson"),
    "inline": (".txt",),
    "bio": (".bio", ".iob", ".conll"),
    "bioes": (".bioes",),
    "bmes": (".bmes",),
    "label-studio": (".json",),
    "pairs": (".csv", ".tsv", ".xlsx", ".parquet"),
    "libsvm": (".svm", ".libsvm"),
}


def read(
    *paths: Path | str, label_map: LabelMap = None, encoding: str | None = None, format: str | None = None
) -> list[Document]:
    """The documents of these files and folders, in any corpus format, with their gold labels.

    PER, ORG, LOC and GPE are read as nr, nt and ns; `label_map` (a mapping, or "OLD=NEW,...") renames or drops others.
    An unreviewed document keeps its text but loses its labels. A `CorpusError` lists every bad line.
    """
    return [
        replace(doc, entities=None, relations=None, sentences=None) if doc.reviewed is False else doc
        for doc in read_all(*paths, label_map=label_map, encoding=encoding, format=format, raw_text=False)
    ]


def read_all(
    *paths: Path | str,
    label_map: LabelMap = None,
    encoding: str | None = None,
    format: str | None = None,
    raw_text: bool = True,
) -> list[Document]:
    """Like `read`, but unreviewed documents keep their labels, and a file of plain text is an unlabelled document."""
    renames = parse_map(label_map)
    format = format and _known(format, READABLE)
    files.check_encoding(encoding)
    docs, faults = [], []
    with _rereadable(paths) as (readable, names):
        found = []
        for path in readable:
            for file in files_in(path):
                try:
                    if not file.exists():
                        raise InputError("there is no such file or folder", files.place(file))
                    found.append((format or detect(file, encoding), file))
                except InputError as error:
                    faults.append(error)
        for kind, group in groupby(found, key=lambda item: item[0]):
            for item in _read_files([file for _, file in group], kind, encoding, raw_text):
                if isinstance(item, Document):
                    docs.append(relabel(item, renames))
                else:
                    faults.append(item)
    for fault in faults:
        for copy, name in names.items():
            fault.place = fault.place and fault.place.replace(copy, name)
    if faults:
        raise CorpusError(faults)
    return docs


@contextmanager
def _rereadable(paths: Sequence[Path | str]) -> Iterator[tuple[list[Path], dict[str, str]]]:
    """The paths, each pipe replaced by a copy, since detection reads first; and what messages call each copy."""
    with ExitStack() as stack:
        readable, names = list(map(Path, paths)), {}
        for index, path in enumerate(readable):
            if files.is_device(path):
                readable[index] = Path(stack.enter_context(tempfile.TemporaryDirectory()), "input")
                with files.open_raw(path) as pipe, readable[index].open("wb") as copy:
                    shutil.copyfileobj(pipe, copy)
                names[files.place(readable[index])] = files.place(path)
        yield readable, names


def _read_files(paths: Sequence[Path], format: str, encoding: str | None, raw_text: bool) -> Reading:
    if format == "brat":  # its files make one collection
        yield from brat.read(paths, encoding)
        return
    for path in paths:
        try:
            if format == "pairs":
                yield from pairs.read(path, encoding)
            elif format == "text":
                yield from _read_text(path, encoding, raw_text)
            else:
                yield from _TEXT_FORMATS[format].read(path, encoding)
        except InputError as fault:
            yield fault


def _read_text(path: Path, encoding: str | None, allowed: bool) -> Reading:
    if files.suffix(path) not in tables.SUFFIXES and not any(map(str.strip, files.read_lines(path, encoding))):
        return
    if not allowed:
        problem = (
            "this holds no labels in any format that rdr reads. Tag it as in [岑远舟/nr]任[澜溪科技/nt]董事长, "
            "or use `rdr convert` to make a file to label in a spreadsheet, doccano, Label Studio or brat"
        )
        raise InputError(problem, files.place(path))
    faults: list[InputError] = []
    yield from sources.read_documents([path], encoding=encoding, on_error=faults.append)
    yield from faults


def _known(format: str, formats: Sequence[str]) -> str:
    for name in formats:
        if name.replace("-", "") == "".join(filter(str.isalpha, format.lower())):
            return name
    raise InputError(f"'{format}' is not a corpus format here: choose from {', '.join(formats)}")


def output_format(path: Path | str, format: str | None = None) -> str:
    """`format`, or else the one that the name's suffix stands for."""
    if format:
        return _known(format, WRITABLE)
    for name, suffixes in _SUFFIXES.items():
        if files.suffix(path) in suffixes or str(path) == files.STANDARD:
            return name
    raise InputError(
        f"the name does not tell the format: add --to with one of {', '.join(WRITABLE)}", files.place(path)
    )


def write(docs: Iterable[Document], path: Path | str, format: str | None = None) -> dict[str, int]:
    """Write a corpus, all or nothing. Returns how many of each kind of thing the format could not hold."""
    docs, format = list(docs), output_format(path, format)
    if format == "brat":
        return losses(docs, _write_brat(docs, Path(path)))
    if format not in _TEXT_FORMATS:
        raise InputError(f"the {format} format needs a model to find the pairs: write it with rdr.convert")
    reader, render, gold_only = _TEXT_FORMATS[format]
    kept = [doc for doc in docs if not gold_only or (doc.entities is not None and doc.reviewed is not False)]
    if docs and not kept:
        problem = f"no document has gold entities, and {format} would say that they have none. Choose another format"
        raise InputError(problem)
    content = "".join(line + "\n" for line in render(kept)).encode()
    with tempfile.TemporaryDirectory() as scratch:
        (copy := Path(scratch, "copy")).write_bytes(content)
        read_back = kept if format == "jsonl" else _documents(reader(copy, "utf-8"))
    with files.create(path) as stream:
        stream.write(content)
    lost = losses(kept, read_back)
    return lost if len(kept) == len(docs) else {"unlabelled or unreviewed documents": len(docs) - len(kept)} | lost


def _write_brat(docs: Sequence[Document], folder: Path) -> list[Document]:
    if files.is_device(folder) or (folder.exists() and (not folder.is_dir() or any(folder.iterdir()))):
        raise InputError("a brat collection needs a new or empty folder: name one with -o", files.printable(folder))
    with files.atomic(folder) as temporary:
        brat.write(docs, temporary)
        return _documents(brat.read(sorted(temporary.glob("*.txt")), "utf-8"))


def _documents(reading: Reading) -> list[Document]:
    """Refuse to leave a file that could not be read again."""
    docs = []
    for item in reading:
        if isinstance(item, InputError):
            raise InputError(f"that format cannot hold these documents ({item.problem}). Choose another")
        docs.append(item)
    return docs
