"""Merging mentions into facts. Memory grows with the facts, not with the documents."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from rdr.document import Document, Entity, Relation
from rdr.errors import InputError
from rdr.formats.corpus.labels import USUAL_RELATIONS, standard_relation
from rdr.formats.files import OnError, fail
from rdr.formats.rows import evidence_span
from rdr.graph import names
from rdr.graph.dates import date_of
from rdr.graph.names import Reach


class Node(Struct, frozen=True, gc=False):
    id: str
    name: str
    label: str
    aliases: tuple[str, ...]
    scope: str | None
    """For a name that many bear, which bearer this is: `in <document>`, or `of <person or place>`."""


class Evidence(Struct, frozen=True, gc=False):
    sentence: str
    subject_span: tuple[int, int]
    object_span: tuple[int, int]
    document: str
    date: str | None
    former: bool | None
    hedged: bool | None
    score: float | None


class Fact(Struct, frozen=True, gc=False):
    subject: Node
    label: str
    object: Node
    count: int
    documents: int
    first_date: str | None
    last_date: str | None
    titles: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    """The best sentence for each state in which the fact was reported, that of the fact's own state first."""

    @property
    def former(self) -> bool | None:
        """The latest firm reports say that it has ended."""
        return self.evidence[0].former

    @property
    def hedged(self) -> bool | None:
        """No report is firm."""
        return self.evidence[0].hedged


class Graph(Struct, frozen=True):
    nodes: tuple[Node, ...]
    facts: tuple[Fact, ...]
    documents: int


class _Identity(NamedTuple):
    label: str
    name: str
    within: "int | _Identity | None" = None
    """The document's position, or the partner, to which a vague name is confined."""


class _State(NamedTuple):
    hedged: bool
    former: bool


@dataclass(slots=True)
class _Spellings:
    scope: str | None
    full: Counter[str] = field(default_factory=Counter)
    short: set[str] = field(default_factory=set)

    def node(self, number: int, label: str) -> Node:
        name = min(self.full, key=lambda spelling: (-self.full[spelling], spelling != names.key(spelling), spelling))
        return Node(f"n{number}", name, label, tuple(sorted(self.short.union(self.full) - {name})), self.scope)


@dataclass(slots=True)
class _Reports:
    """The mentions of one fact in one state."""

    best: Evidence
    dates: Counter[str | None] = field(default_factory=Counter)
    titles: Counter[str] = field(default_factory=Counter)


@dataclass(slots=True)
class _Tally:
    states: dict[_State, _Reports] = field(default_factory=dict)
    documents: int = 0
    last_position: int = 0

    def add(self, found: Evidence, title: str | None, position: int) -> None:
        state = _State(bool(found.hedged), bool(found.former))
        reports = self.states.get(state) or self.states.setdefault(state, _Reports(found))
        reports.best = max(reports.best, found, key=lambda e: (e.score or 0, e.date or ""))
        reports.dates[found.date] += 1
        if title:
            reports.titles[title] += 1
        self.documents += position != self.last_position
        self.last_position = position

    def state(self) -> _State:
        """Firm reports outrank hedged ones. Of those, the latest vote, with the undated; a tie means former."""
        hedged = all(state.hedged for state in self.states)
        voters = {state: reports.dates for state, reports in self.states.items() if state.hedged == hedged}
        latest = max(date or "" for dates in voters.values() for date in dates)
        return max(voters, key=lambda state: (voters[state][latest] + voters[state][None], state.former))

    def fact(self, subject: Node, label: str, object: Node) -> Fact:
        own = self.state()
        # A rumoured title is not one that is held, and a past title is not part of a current post.
        telling = [r for state, r in self.states.items() if state.hedged == own.hedged and state.former <= own.former]
        dates = [date for reports in self.states.values() for date in reports.dates if date]
        return Fact(
            subject,
            label,
            object,
            count=sum(reports.dates.total() for reports in self.states.values()),
            documents=self.documents,
            first_date=min(dates, default=None),
            last_date=max(dates, default=None),
            titles=_distinct(reports.titles for reports in telling),
            evidence=tuple(self.states[state].best for state in sorted(self.states, key=lambda s: (s != own, s))),
        )


def merge(
    docs: Iterable[Document],
    *,
    labels: Collection[str] = (),
    current: bool = False,
    min_score: float = 0,
    date_column: str | None = None,
    date_format: str | None = None,
    on_error: OnError = fail,
) -> Graph:
    """One fact for each (subject, relation, object) in `docs`, the most mentioned first.

    `labels`, if any, are the relations to keep. `current` keeps the facts that are neither former nor hedged.
    `on_error` is told of each unreadable date; if it returns, that document counts as undated.
    """
    spellings: dict[_Identity, _Spellings] = {}
    tallies: defaultdict[tuple[_Identity, str, _Identity], _Tally] = defaultdict(_Tally)
    position, dated = 0, False
    for position, doc in enumerate(docs, 1):
        relations = [r for r in doc.relations or () if r.score is None or r.score >= min_score]
        if not relations:
            continue
        source = str(position if doc.id is None else doc.id)
        try:
            date = date_of(doc, date_column, date_format)
        except InputError as error:
            on_error(InputError(error.problem, f"document {source}"))
            date = None
        dated |= date is not None
        places = {entity.start: entity for entity in doc.entities or () if entity.label == "ns"}
        for relation in relations:
            mentions = relation.subject, relation.object
            full = [_full_name(mention, doc) for mention in mentions]
            ends = _identities(full, places, position)
            for end, mention, entity, partner in zip(ends, mentions, full, reversed(full), strict=True):
                if end not in spellings:
                    scope = f"in {source}" if end.within == position else f"of {partner.text}" if end.within else None
                    spellings[end] = _Spellings(scope)
                spellings[end].full[entity.text] += 1
                if mention is not entity:
                    spellings[end].short.add(mention.text)
            found = _evidence(doc, relation, source, date)
            tallies[ends[0], relation.label, ends[1]].add(found, relation.title or None, position)
    if date_column and tallies and not dated:
        raise InputError(f"no document has a date under {date_column!r}. Check --date-column")

    nodes = {end: found.node(number, end.label) for number, (end, found) in enumerate(spellings.items(), 1)}
    facts = [tally.fact(nodes[subject], label, nodes[object]) for (subject, label, object), tally in tallies.items()]
    facts = [fact for fact in _labelled(facts, labels) if not (current and (fact.former or fact.hedged))]
    facts.sort(key=lambda fact: -fact.count)
    used = {node.id for fact in facts for node in (fact.subject, fact.object)}
    return Graph(tuple(node for node in nodes.values() if node.id in used), tuple(facts), position)


def _labelled(facts: list[Fact], labels: Collection[str]) -> list[Fact]:
    """Filtering after the merge leaves each name with the spelling and id that it has in the whole graph."""
    wanted, known = set(map(standard_relation, labels)), {*USUAL_RELATIONS, *(fact.label for fact in facts)}
    if unknown := wanted - known:
        raise InputError(f"no relation is labelled {min(unknown)!r}. Choose from: {', '.join(sorted(known))}")
    return [fact for fact in facts if not wanted or fact.label in wanted]


def _full_name(entity: Entity, doc: Document) -> Entity:
    followed = set()  # an edited file can link two names to each other
    while doc.entities and entity.same_as is not None and entity.same_as not in followed:
        followed.add(entity.same_as)
        entity = doc.entities[entity.same_as]
    return entity


def _identities(pair: list[Entity], places: dict[int, Entity], position: int) -> list[_Identity]:
    ends = [_Identity(entity.label, names.key(entity.text)) for entity in pair]
    reaches = [
        names.reach(end.label, end.name, _holds_place(entity, places)) for end, entity in zip(ends, pair, strict=True)
    ]
    for own, other in (0, 1), (1, 0):
        if reaches[own] is not Reach.COLLECTION:
            through_partner = reaches[own] is Reach.PARTNER and reaches[other] is Reach.COLLECTION
            ends[own] = ends[own]._replace(within=ends[other] if through_partner else position)
    return ends


def _holds_place(entity: Entity, places: dict[int, Entity]) -> bool:
    inside = filter(None, map(places.get, range(entity.start, entity.end)))
    return any(names.reach("ns", names.key(place.text), False) is Reach.COLLECTION for place in inside)


def _evidence(doc: Document, relation: Relation, source: str, date: str | None) -> Evidence:
    span = evidence_span(doc, relation)
    subject, object = ((e.start - span.start, e.end - span.start) for e in (relation.subject, relation.object))
    sentence = doc.text[span.start : span.end]
    return Evidence(sentence, subject, object, source, date, relation.former, relation.hedged, relation.score)


def _distinct(counts: Iterable[Counter[str]]) -> tuple[str, ...]:
    """The commonest spelling of each title, the commonest first."""
    titles: dict[str, str] = {}
    for title, _ in sum(counts, Counter[str]()).most_common():
        titles.setdefault(names.key(title), title)
    return tuple(titles.values())
