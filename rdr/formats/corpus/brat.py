"""brat's standoff files: NAME.txt beside NAME.ann. A relation's title and flags are JSON in its note."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

import msgspec
from msgspec import UNSET, Struct, UnsetType

from rdr.document import Document, Entity
from rdr.errors import InputError
from rdr.formats.corpus import links, records
from rdr.formats.corpus.marks import Reading, settle
from rdr.formats.files import place, printable, read_lines, read_text

_ENTITY = re.compile(r"(T\S+)\s+(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\s(.*))?")
_RELATION = re.compile(r"(R\S+)\s+(\S+) (\w+):(\S+) (\w+):(\S+)\s*")
_NOTE = re.compile(r"#\S*\s+AnnotatorNotes (R\S+)\s+(\{.*)")
_OTHER = re.compile(r"[#*AEMN]\d*\s")  # notes, equivalences, attributes, events, normalisations
_OUR_NAME = re.compile(r"\d+__(.*)")
_PIECE = re.compile(r"\A[\r\n]+[^\r\n]*(?:[\r\n]+\Z)?|[^\r\n]+(?:[\r\n]+\Z)?")  # brat breaks a span at each line end
_UNSAFE = re.compile(r"[^\w.-]")


class _Note(Struct, forbid_unknown_fields=True):
    title: str | UnsetType | None = UNSET
    former: bool | None = None
    hedged: bool | None = None


def partner(path: Path, suffix: str) -> Path | None:
    """The file of the same name with this suffix."""
    return next(filter(Path.is_file, (path.with_suffix(suffix), path.with_suffix(suffix.upper()))), None)


def read(paths: Sequence[Path], encoding: str | None) -> Reading:
    """`paths` are .txt or .ann files, and name each document once or twice."""
    documents = {path.with_suffix(""): path for path in paths}.values()
    found = (item for path in documents for item in _read_one(path, encoding))
    return settle(found, {"entities", "title", "former", "hedged"})


def _read_one(path: Path, encoding: str | None) -> Reading:
    try:
        if not (text_path := partner(path, ".txt")):
            raise InputError(f"its text is missing: put {printable(path.stem)}.txt beside it", place(path))
        ours = _OUR_NAME.fullmatch(stem := printable(path.stem))
        doc = Document(read_text(text_path, encoding), (unquote(ours[1].replace("~", "%")) or None) if ours else stem)
        if marks_path := partner(path, ".ann"):
            yield from _annotate(doc, list(read_lines(marks_path, encoding)), marks_path)
        else:
            yield doc
    except InputError as fault:
        yield fault


def _annotate(doc: Document, lines: Sequence[str], path: Path) -> Reading:
    text = _as_labelled(doc.text, lines)
    found: dict[str, Entity] = {}
    arrows: dict[str, links.Link] = {}
    broken: set[str] = set()
    faults = {}
    for number, line in sorted(enumerate(lines, 1), key=lambda item: "TR".find(item[1][:1]) % 3):
        try:
            if (key := "".join(line.split()[:1])) in found or key in arrows:
                raise InputError(f"the id {key} is used twice: give each its own")
            if match := _ENTITY.fullmatch(line):
                found[key] = _entity(text, match)
            elif match := _RELATION.fullmatch(line):
                ends = (match[6], match[4]) if (match[3], match[5]) == ("Arg2", "Arg1") else (match[4], match[6])
                if broken.isdisjoint(ends):
                    arrows[key] = links.check(links.Link(*ends, match[2]), found)
            elif (match := _NOTE.fullmatch(line)) and match[1] in arrows:
                arrows[match[1]] = arrows[match[1]]._replace(details=_details(match[2]))
            elif key and not _OTHER.match(line):
                raise InputError(
                    f"cannot read '{line[:40]}': write 'T1<TAB>nr 0 3<TAB>name' or 'R1<TAB>chief Arg1:T1 Arg2:T2'"
                )
        except InputError as fault:
            broken.add(key)
            faults[number] = InputError(fault.problem, place(path, f"line {number}"))
    yield from (faults[number] for number in sorted(faults))
    yield Document(text, doc.id, *links.join(found, list(arrows.values())))


def _as_labelled(text: str, lines: Sequence[str]) -> str:
    """Copying a collection can turn its line ends into CRLF, and brat counts a byte order mark: the mentions tell."""
    mentions = [(m[3].split(), m[4] or "") for m in map(_ENTITY.fullmatch, lines) if m]
    return max(
        (text, text.replace("\r\n", "\n"), "\ufeff" + text),
        key=lambda text: sum(links.agrees(text[int(at[0]) : int(at[-1])], said) for at, said in mentions),
    )


def _entity(text: str, match: re.Match[str]) -> Entity:
    bounds = [int(number) for number in re.split("[ ;]", match[3])]
    if any(text[end:start].strip() for end, start in zip(bounds[1::2], bounds[2::2], strict=False)):
        raise InputError(f"{match[1]} is in pieces, with text between them: mark one unbroken name")
    return links.entity_at(text, bounds[0], bounds[-1], match[2], match[4])


def _details(note: str) -> dict[str, object]:
    try:
        return msgspec.structs.asdict(msgspec.json.decode(note, type=_Note))
    except msgspec.DecodeError as error:
        raise InputError(
            f'cannot read this note ({error}): write {{"title":"院长","former":true,"hedged":false}}'
        ) from None


def write(docs: Sequence[Document], folder: Path) -> None:
    """Files are named NUMBER__ID, which keeps the order and tells equal ids apart. An id's / becomes ~2f."""
    folder.mkdir()
    for number, doc in enumerate(docs, 1):
        name = _UNSAFE.sub(lambda m: "~" + m[0].encode().hex("~"), "" if doc.id is None else str(doc.id))
        stem = f"{number:0{len(str(len(docs)))}}__{name if len(name.encode()) <= 230 else ''}"
        (folder / f"{stem}.txt").write_bytes(doc.text.encode())
        if doc.entities is not None:
            (folder / f"{stem}.ann").write_bytes("".join(line + "\n" for line in _annotations(doc)).encode())
    (folder / "annotation.conf").write_bytes(_configuration(docs).encode())


def _type(label: str) -> str:
    return "_".join(label.split())


def _annotations(doc: Document) -> Iterator[str]:
    for number, e in enumerate(doc.entities or (), 1):
        pieces = list(_PIECE.finditer(e.text))
        bounds = ";".join(f"{e.start + piece.start()} {e.start + piece.end()}" for piece in pieces)
        mention = " ".join(piece[0].strip("\r\n") for piece in pieces)
        yield f"T{number}\t{_type(e.label)} {bounds}\t{mention}"
    for number, link in enumerate(links.split(doc), 1):
        yield f"R{number}\t{_type(link.label)} Arg1:T{link.source + 1} Arg2:T{link.target + 1}"
        note = {key: value for key, value in link.details.items() if value is not (UNSET if key == "title" else None)}
        if note:
            yield f"#{number}\tAnnotatorNotes R{number}\t{records.line(note)}"


def _configuration(docs: Sequence[Document]) -> str:
    """brat offers only the labels that this declares, so the usual ones are always there."""
    labels = {"nr", "nt", "ns", "nz"} | {_type(e.label) for doc in docs for e in doc.entities or ()}
    pairs = {("chief", "nr", "nt"), ("employee", "nr", "nt"), ("located-in", "nt", "ns")}
    pairs |= {(r.label, r.subject.label, r.object.label) for doc in docs for r in doc.relations or ()}
    relations = [f"{_type(label)}\tArg1:{_type(a)}, Arg2:{_type(b)}" for label, a, b in sorted(pairs)]
    relations += [
        f"{links.SAME_AS}\tArg1:<ENTITY>, Arg2:<ENTITY>",
        "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>",
    ]
    return "\n".join(
        ["[entities]", *sorted(labels), "", "[relations]", *relations, "", "[events]", "", "[attributes]", ""]
    )
