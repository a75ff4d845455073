"""A token a line, its tag in the last column, an empty line after each sentence: BIO, IOB1, BIOES, BMES, BILOU."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rdr.document import Document, Entity
from rdr.errors import InputError
from rdr.formats.corpus.marks import Reading, outermost, text_lines
from rdr.formats.files import place, read_lines

TAG = re.compile(r"[Oo]|([BIMESLUbimeslu])[-_](\S+)")
ARTICLE_START = "-DOCSTART-"

_FIELD = re.compile(r"[^ \t]+")
_SPREADSHEET_ROW = re.compile(r'(?:"((?:[^"]|"")+)"|(.[^,;\t]*))[,;\t]"?([^,;"\s]+)"?')
_HEADINGS = ("tag", "tags", "label", "labels", "ner", "标签")
_NUMBERED = re.compile(r"(.\D*)(\d+)")
_CHINESE = re.compile("[\u3400-\u9fff]")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Block(NamedTuple):
    """One sentence: a row of fields for each token. Row `i` is on line `line + i` of the file."""

    line: int
    rows: list[list[str]]
    article: int
    """How many -DOCSTART- lines came before."""


def read_blocks(path: Path, encoding: str | None = None) -> Iterator[Block]:
    rows: list[list[str]] = []
    first = article = 0
    for number, line in enumerate(read_lines(path, encoding, errors="surrogatepass"), 1):
        row = fields(line)
        if not rows and _is_heading(row):
            continue
        if row and row[0] != ARTICLE_START:
            if not rows:
                first = number
            rows.append(row)
            continue
        if rows:
            yield Block(first, rows, article)
            rows = []
        article += bool(row)
    if rows:
        yield Block(first, rows, article)


def fields(line: str) -> list[str]:
    row = line.split()
    if len(row) == 1 or line.endswith('"') or line.startswith(" ,"):
        if saved := _SPREADSHEET_ROW.fullmatch(line.rstrip()):
            return [saved[1].replace('""', '"') if saved[1] else saved[2], saved[3]]
        if not line.strip(',;" \t'):
            return []
    if len(row) == 1:  # the token may be a blank itself
        row = _FIELD.findall(line.rstrip())
        if len(row) == 1 and line[0] in " \t":
            row.insert(0, line[0])
    return row


def _is_heading(row: Sequence[str]) -> bool:
    """A `# comment`, or the columns' names."""
    comment = len(row) > 2 and row[0] == "#"
    return bool(row) and (comment or row[-1].lower() in _HEADINGS) and not TAG.fullmatch(row[-1])


def spans(tags: Sequence[str]) -> list[tuple[int, int, str]]:
    """The (start, end, label) of each tagged run of tokens. As in conlleval, an I- that continues nothing opens one.

    Raises ValueError for a tag of no known scheme.
    """
    found: list[tuple[int, int, str]] = []
    open_label = None
    for index, tag in enumerate(tags):
        if tag in ("O", "o"):
            open_label = None
            continue
        if not (match := TAG.fullmatch(tag)):
            raise ValueError(f"'{tag}' is not a tag")
        position, label = match[1].upper(), match[2]
        start = index
        if label.lower() == open_label and position in "IMEL":
            start, _, label = found.pop()
        found.append((start, index + 1, label))
        open_label = None if position in "ESLU" else label.lower()
    return found


def faults(block: Block, path: Path) -> list[InputError]:
    """The rows of a sentence that lack a token or a tag."""
    return [
        InputError(
            f"cannot read '{' '.join(row)[:40]}': write a token, a blank and a tag such as O, B-PER or I-PER",
            place(path, f"line {line}"),
        )
        for line, row in enumerate(block.rows, block.line)
        if len(row) < 2 or (row[-1] != "O" and not TAG.fullmatch(row[-1]))
    ]


def read(path: Path, encoding: str | None) -> Reading:
    sentences = []
    for block in read_blocks(path, encoding):
        if bad_rows := faults(block, path):
            yield from bad_rows
        else:
            tokens = [row[0] for row in block.rows]
            # Joined, because a list of one-character strings takes thirty times the room.
            sentences.append(("\n".join(tokens), spans([row[-1] for row in block.rows]), block.article))
    numbered = all(_is_numbered(tokens.split("\n")) for tokens, _, _ in sentences)
    words = any(len(tokens) != 2 * tokens.count("\n") + 1 for tokens, _, _ in sentences)
    chinese = sum(bool(_CHINESE.search(tokens)) for tokens, _, _ in sentences)
    spaced = words and not numbered and 2 * chinese < len(sentences)
    articles = any(article for _, _, article in sentences)
    for number, (joined, found, article) in enumerate(sentences, 1):
        # Half of an emoji, left on a line of its own by a tool that counted UTF-16 units.
        tokens = _SURROGATE.sub("\ufffd", joined).split("\n")
        if numbered:
            tokens = [_NUMBERED.sub(r"\1", token) for token in tokens]
        text, starts = _join(tokens, spaced)
        bounds = [(starts[first], starts[last - 1] + len(tokens[last - 1]), label) for first, last, label in found]
        entities = tuple(Entity(start, end, label, text[start:end]) for start, end, label in bounds)
        yield Document(text, f"{path.name}:{article}#{number}" if articles else None, entities)


def _is_numbered(tokens: Sequence[str]) -> bool:
    """Whether each character is followed by its position in its word, as in the revised Weibo corpus: 口0 腔1."""
    return tokens[0].endswith("0") and all(map(_NUMBERED.fullmatch, tokens))


def _join(tokens: Sequence[str], spaced: bool) -> tuple[str, Sequence[int]]:
    """The text and each token's start. Chinese is written without blanks, except between its Latin words."""
    text = "".join(tokens)
    if len(text) == len(tokens) and not spaced:
        return text, range(len(text))
    text, starts, after_word = "", [], False
    for token in tokens:
        word = spaced or (len(token) > 1 and token.isascii() and token.isalnum())
        text += " " * (word and after_word)
        starts.append(len(text))
        text += token
        after_word = word
    return text, starts


def render(docs: Iterable[Document], scheme: str = "BIIB") -> Iterator[str]:
    """`scheme` gives the letters for the first, a middle and the last character of an entity, and for a lone one."""
    first, middle, last, lone = tuple(scheme)
    for doc in docs:
        for start, end, entities in text_lines(doc):
            tags = ["O"] * (end - start)
            for entity in outermost(entities):
                size, label = entity.end - entity.start, "_".join(entity.label.split())
                letters = lone if size == 1 else first + middle * (size - 2) + last
                tags[entity.start - start : entity.end - start] = [f"{letter}-{label}" for letter in letters]
            yield "".join(f"{character}\t{tag}\n" for character, tag in zip(doc.text[start:end], tags, strict=True))
