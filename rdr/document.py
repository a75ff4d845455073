"""The values that every part shares. Offsets are code points into the untouched text, end excluded.

`None` means "not judged", which differs from "judged, and there is none": a document whose `relations` is `None`
teaches nothing about relations, while `()` makes every pair in it a negative example.
"""

from typing import Any

from msgspec import UNSET, Struct, UnsetType

NO_RELATION = "no-relation"


class Span(Struct, frozen=True, gc=False):
    start: int
    end: int


class Entity(Struct, frozen=True, gc=False, omit_defaults=True):
    start: int
    end: int
    label: str
    text: str
    score: float | None = None
    same_as: int | None = None
    """For a short form, the index of its full name among the document's entities."""

    def contains(self, other: "Entity") -> bool:
        return self.start <= other.start and other.end <= self.end


class Reason(Struct, frozen=True, gc=False):
    """A feature in readable words, and how far it pushed towards (or away from) the relation's label."""

    feature: str
    weight: float


class Relation(Struct, frozen=True, gc=False):
    subject: Entity
    object: Entity
    label: str
    title: str | UnsetType | None = UNSET
    """The words that name the post. Here `None` says that there are none, so "not judged" is the falsy `UNSET`."""
    former: bool | None = None
    hedged: bool | None = None
    score: float | None = None
    reasons: tuple[Reason, ...] | None = None


class Candidate(Struct, frozen=True):
    """A pair that passed the filter, with the probability of each label it may take, `no-relation` included."""

    subject: Entity
    object: Entity
    probabilities: dict[str, float]


class Sentence(Struct, frozen=True, gc=False, omit_defaults=True):
    start: int
    end: int
    hedged: bool | None = None
    cues: tuple[Span, ...] | None = None


class Document(Struct, frozen=True):
    text: str
    id: str | int | None = None
    entities: tuple[Entity, ...] | None = None
    relations: tuple[Relation, ...] | None = None
    sentences: tuple[Sentence, ...] | None = None
    meta: dict[str, Any] | None = None
    reviewed: bool | None = None
    """`False` marks a model's guesses that nobody has checked: they never count as gold."""

    @property
    def article(self) -> str:
        """What sentences of one article share, so that folds can keep them together: the id's part before `#`."""
        return self.text if self.id is None else str(self.id).partition("#")[0]
