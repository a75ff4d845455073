"""Tags that a person can type, a document a line, with a clause after each `|`:

[[北京/ns]澜溪学院/nt]前院长[岑远舟/nr]说。 | 岑远舟 chief 北京澜溪学院 院长 former | 北京* located-in 北京
"""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import UNSET
from msgspec.structs import replace

from rdr.document import Document, Entity, Relation, Sentence
from rdr.errors import InputError
from rdr.formats.corpus import brackets
from rdr.formats.corpus.marks import ASPECTS, FLAGS, Reading, keep_judged, marked
from rdr.formats.corpus.mentions import Mentions, Word, quote, words
from rdr.formats.files import place, read_lines

HEADER = re.compile(r"#\s*judged\s*[:：]", re.IGNORECASE)

_TAGGED_TEXT = re.compile(r"(?:[^\\|]+|\\.?)*+")
# A relation after a full-width bar, or after none.
_STRAY_CLAUSE = re.compile(r"｜\s*([^\s｜]+)\s+[a-z-]+\s|\s(?:chief|employee|located-in)\s+(\S+)")


def read(path: Path, encoding: str | None) -> Reading:
    parsed, judged = [], set()
    for number, line in enumerate(read_lines(path, encoding), 1):
        try:
            if header := HEADER.match(line):
                judged |= _aspects(re.findall(r"[^\s,，]+", line[header.end() :].lower()))
            elif line.strip() and not is_comment(line):
                parsed.append(_parse(line))
        except InputError as fault:
            yield InputError(fault.problem, place(path, f"line {number}"))
    judged |= marked(doc for doc, _ in parsed)
    for doc, unjudged in parsed:
        yield keep_judged(doc, judged - unjudged)


def is_comment(line: str) -> bool:
    """The blank tells a comment from a post that starts with a #topic#."""
    return line.startswith("#") and not line[1:2].strip()


def _aspects(names: Sequence[str]) -> set[str]:
    if unknown := [name for name in names if name not in ASPECTS]:
        raise InputError(f"'{unknown[0]}' is not something to judge: choose from {', '.join(ASPECTS)}")
    return set(names)


def _clauses(text: str) -> Iterator[list[Word]]:
    clause: list[Word] = []
    for word in words(text + " |"):
        if not word.means("|"):
            clause.append(word)
        elif clause:
            yield clause
            clause = []


def _parse(line: str) -> tuple[Document, set[str]]:
    """A line's document, as if every aspect were judged, and the aspects that the line says are not."""
    tagged = _TAGGED_TEXT.findall(line)[0]
    text, entities = brackets.parse(tagged)
    names = {entity.text for entity in entities}
    for stray in _STRAY_CLAUSE.finditer(tagged):
        if (stray[1] or stray[2]) in names:
            raise InputError(f"'{stray[0].strip()}' would be read as text: put an ASCII | before each clause")
    mentions = Mentions(entities)
    doc, hedged, unjudged = Document(text), False, set()
    relations: dict[tuple[Entity, Entity], Relation] = {}
    full_names = {}
    for clause in _clauses(line[len(tagged) :]):
        head, *rest = clause
        if head.means("hedged") and not rest:
            hedged = True
        elif head.means("unreviewed") and not rest:
            doc = replace(doc, reviewed=False)
        elif head.means("id") and len(rest) == 1:
            doc = replace(doc, id=rest[0].value)
        elif head.means("unjudged"):
            unjudged |= _aspects([word.text for word in rest])
        elif len(rest) == 2 and rest[0].means("="):
            short, full = mentions.pair(head, rest[1])
            full_names[short] = entities.index(full)
        else:
            relation = _relation(clause, mentions)
            if relations.setdefault((relation.subject, relation.object), relation) is not relation:
                raise InputError(
                    f"{head.text} and {rest[1].text} have two relations: keep one, or choose another mention "
                    f"as in {head.text}#2"
                )
    linked = {entity: replace(entity, same_as=full_names.get(entity)) for entity in entities}
    kept = [replace(r, subject=linked[r.subject], object=linked[r.object]) for r in relations.values()]
    if misplaced := unjudged & marked([Document(text, None, entities, tuple(kept), (Sentence(0, 0, hedged),))]):
        raise InputError(f"the line marks {min(misplaced)} and also says 'unjudged {min(misplaced)}': remove one")
    return replace(
        doc,
        entities=tuple(linked.values()),
        relations=tuple(kept),
        sentences=(Sentence(0, len(text), hedged),),
    ), unjudged


def _relation(clause: Sequence[Word], mentions: Mentions) -> Relation:
    flags = {flag: any(word.means(flag) for word in clause[3:]) for flag in FLAGS}
    titles = [word.text for word in clause[3:] if not any(map(word.means, FLAGS))]
    if len(clause) < 3 or len(titles) > 1:
        raise InputError(
            f"cannot read the clause '{' '.join(word.text for word in clause)[:60]}': write SUBJECT LABEL OBJECT, then "
            'any of TITLE, former and hedged. Put "quotes" round words with blanks, and write a | in the text as \\|'
        )
    subject, object_ = mentions.pair(clause[0], clause[2])
    return Relation(subject, object_, clause[1].text, titles[0] if titles else None, flags["former"], flags["hedged"])


def render(docs: Sequence[Document]) -> Iterator[str]:
    judged = [aspect for aspect in ASPECTS if any(_judges(doc, aspect) for doc in docs)]
    yield f"# judged: {', '.join(judged)}"
    yield from (_line(doc, judged) for doc in docs if doc.text)


def _unjudged(doc: Document) -> set[str]:
    relations = doc.relations or ()
    whole = doc.sentences is not None and len(doc.sentences) == 1 and doc.sentences[0].hedged is not None
    missing = {
        "entities": doc.entities is None,
        "relations": doc.relations is None,
        "title": any(relation.title is UNSET for relation in relations),
        "former": any(relation.former is None for relation in relations),
        "hedged": any(relation.hedged is None for relation in relations),
        "sentences": not whole,
    }
    return {aspect for aspect in ASPECTS if missing[aspect]}


def _judges(doc: Document, aspect: str) -> bool:
    return aspect not in _unjudged(doc) and bool(doc.relations or aspect not in ("title", *FLAGS))


def _line(doc: Document, judged: Sequence[str]) -> str:
    missing = _unjudged(doc)
    doc = keep_judged(doc, set(ASPECTS) - missing)
    entities = doc.entities or ()
    held = brackets.nestable(entities)
    mentions = Mentions(held)
    clauses = [brackets.render(doc.text, held)]
    for r in {(r.subject, r.object): r for r in doc.relations or ()}.values():
        if names := mentions.name_pair(r.subject, r.object):
            title = [quote(r.title)] if r.title else []
            clauses.append(" ".join([names[0], quote(r.label), names[1], *title, *(f for f in FLAGS if getattr(r, f))]))
    for entity in entities:
        if entity.same_as is not None and (names := mentions.name_pair(entity, entities[entity.same_as])):
            clauses.append(" = ".join(names))
    if doc.sentences and doc.sentences[0].hedged:
        clauses.append("hedged")
    if doc.reviewed is False:
        clauses.append("unreviewed")
    if unjudged := [aspect for aspect in judged if aspect in missing]:
        clauses.append(f"unjudged {' '.join(unjudged)}")
    if doc.id is not None:
        clauses.append(f"id {quote(doc.id, is_id=True)}")
    return " | ".join(clauses)
