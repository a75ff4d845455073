"""A tagged sentence and its chunks, and the two ways of printing them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple


class Chunk(NamedTuple):
    """Counted in tokens. In a list, chunks are in text order, each before those inside it."""

    first: int
    end: int
    label: str


class Tagged(NamedTuple):
    words: Sequence[str]
    tags: Sequence[str]
    offsets: Sequence[tuple[int, int]] | None = None
    """Each word's (start, end) in its document, if it came from one."""
    gold: Sequence[Chunk] | None = None

    def text(self, chunk: Chunk) -> str:
        """The chunk's words, with blanks where the document has them; without one, between all but Chinese words."""
        text = self.words[chunk.first]
        for at in range(chunk.first + 1, chunk.end):
            word = self.words[at]
            apart = self.offsets[at][0] > self.offsets[at - 1][1] if self.offsets else max(text[-1], word[0]) < "\u2e80"
            text += " " * apart + word
        return text


def as_tree(sentence: Tagged, chunks: Sequence[Chunk]) -> str:
    """On one line, as `nltk.Tree.fromstring` reads it."""
    openings: dict[int, str] = defaultdict(str)
    for chunk in chunks:
        openings[chunk.first] += f"({chunk.label} "
    closings = Counter(chunk.end - 1 for chunk in chunks)
    leaves = (
        f"{_field(word)}/{_field(tag)}".replace("(", "-LRB-").replace(")", "-RRB-")
        for word, tag in zip(sentence.words, sentence.tags, strict=True)
    )
    return f"(S {' '.join(openings[at] + leaf + ')' * closings[at] for at, leaf in enumerate(leaves))})"


def as_columns(sentence: Tagged, chunks: Sequence[Chunk]) -> str:
    """Word, POS and IOB tag, a token a line."""
    rows = zip(sentence.words, sentence.tags, iob_tags(chunks, len(sentence.words)), strict=True)
    return "".join(f"{_field(word)}\t{_field(tag)}\t{iob}\n" for word, tag, iob in rows)


def iob_tags(chunks: Sequence[Chunk], size: int) -> list[str]:
    """IOB tags cannot nest, so they give the outermost chunks."""
    tags = ["O"] * size
    for first, end, label in outermost(chunks):
        tags[first:end] = [f"B-{label}", *[f"I-{label}"] * (end - first - 1)]
    return tags


def outermost(chunks: Sequence[Chunk]) -> list[Chunk]:
    outer: list[Chunk] = []
    for chunk in chunks:
        if not outer or chunk.first >= outer[-1].end:
            outer.append(chunk)
    return outer


def _field(word: str) -> str:
    """Blanks part the fields, and a name such as `Tim Cook` is one."""
    return "_".join(word.split()) or "_"
