"""The sheet: a batch of sentences as one integer table, a token wide and a fact deep, which the stages fill in.

              ·  ·  ·  澜 溪 CEO 岑 远 舟 。 ·  ·  ·  下 一 句 ·  ·  ·
    START               0  1  2  5  6  7  8           9 10 11
    CHARACTER ...
    bounds             [3                 10)       [13     16)

A token is a Chinese character, a mark, a Latin word or a run of digits; blanks are only noted on the next token. So
no entity cuts into a Latin word, or starts or ends with a blank. Empty tokens (·) part the sentences, so that
templates need no bounds checks and a sentence gives the same result in any batch.
"""

from typing import NamedTuple

import numpy as np

from rdr.compiled.kernel import Array, int64, kernel, step, uint64
from rdr.compiled.table import mix
from rdr.text.cutting import is_digit, is_han, is_latin
from rdr.text.folding import BLANK

MARGIN = 3
"""The empty tokens between sentences, and so the furthest that a template may look."""

# Stored templates name columns by number: add new ones at the end.
(
    START,
    END,
    CHARACTER,  # the folded character; a hash for a Latin word; only the length for a number
    SHAPE,  # one of the shapes below, or the mark itself; negative after a blank
    ENCLOSURE,  # the bracket or quotation mark that the token is inside
    WORD,  # the lexicon's word that the token is part of
    PART,  # where in that word, and how long the word is
    POS,
    WORD_CLUSTER,
    CHARACTER_CLUSTER,
    PAIR_CLUSTER,  # of this token and the next
    POST,  # the kind of the known job title that the token is part of, and where in it
) = range(COLUMNS := 12)

HAN, NUMBER, LOWER, CAPITALISED, UPPER, INITIAL = range(1, 7)
_OPENERS, _CLOSERS = tuple(map(ord, "(《“【")), tuple(map(ord, ")》”】"))
_COMMA = ord(",")
_NUMBERS, _WORDS = 0x200000, 0x40000000


class Sheet(NamedTuple):
    columns: Array
    """int32, [column, token]."""
    bounds: Array
    """int32, [sentence, (first token, end)]."""

    def tokens(self, offsets: Array) -> Array:
        """The (first token, end) that cover each (start, end) of the text, which has no blank at either end."""
        first = self.columns[END].searchsorted(offsets[:, 0], "right")
        return np.stack([first, self.columns[END].searchsorted(offsets[:, 1] - 1, "right") + 1], 1).astype(np.int32)

    def offsets(self, spans: Array) -> tuple[Array, Array]:
        """The starts and ends in the text of each (first token, end)."""
        offsets = np.empty((2, len(spans)), np.int32)
        _find_offsets(self.columns, np.ascontiguousarray(spans), offsets)
        return offsets[0], offsets[1]

    def sentence_of(self, tokens: Array) -> Array:
        return self.bounds[:, 0].searchsorted(tokens, "right") - 1

    def excerpt(self, spans: Array, more_columns: int = 0) -> "Sheet":
        """A sheet in which each (first token, end) is a sentence of its own."""
        spans = np.ascontiguousarray(spans[:, :2])
        size = MARGIN + sum([end - first + MARGIN for first, end in spans.tolist()])
        part = Sheet(np.zeros((len(self.columns) + more_columns, size), np.int32), np.empty((len(spans), 2), np.int32))
        _copy(self.columns, spans, *part)
        return part


def tokenise(codes: Array, sentences: Array) -> Sheet:
    """A sheet of these (start, end) of the folded text, with the columns that need no lexicon filled in."""
    room = np.zeros((WORD, len(codes) + MARGIN * (len(sentences) + 1)), np.int32)
    bounds = np.empty((len(sentences), 2), np.int32)
    size = _tokenise(codes, sentences, room, bounds)
    columns = np.zeros((COLUMNS, size), np.int32)
    columns[:WORD] = room[:, :size]
    return Sheet(columns, bounds)


@step
def _is_pictograph(code: int) -> bool:
    return 0x1F000 <= code < 0x1FB00 or 0x2600 <= code < 0x27C0 or 0x2B00 <= code < 0x2C00 or 0xFE00 <= code < 0xFE10


@kernel
def _tokenise(codes: Array, sentences: Array, columns: Array, bounds: Array) -> int:
    token = MARGIN
    for sentence in range(len(sentences)):
        at, stop = int64(sentences[sentence, 0]), sentences[sentence, 1]
        bounds[sentence, 0], enclosure, sign = token, 0, 1
        while at < stop:
            code, end = int64(codes[at]), at + 1
            value = shape = code
            if is_han(code):
                shape = HAN
            elif code <= BLANK:
                at, sign = end, -1
                continue
            elif is_digit(code):
                while end < stop and is_digit(codes[end]):
                    end += 1
                value, shape = _NUMBERS + min(end - at, 5), NUMBER
            elif is_latin(code):
                value = mix(int64(1), code | 32)
                # A capital after a small letter starts a word: `FacebookCEO`.
                while end < stop and is_latin(codes[end]) and not (codes[end] < 97 <= codes[end - 1]):
                    value = mix(value, int64(codes[end] | 32))
                    end += 1
                value = value & (_WORDS - 1) | _WORDS
                shape = LOWER if 97 <= code < 123 else INITIAL if end == at + 1 else UPPER
                shape = CAPITALISED if shape == UPPER and codes[end - 1] >= 97 else shape
            elif _is_pictograph(code):
                while end < stop and _is_pictograph(codes[end]):
                    end += 1
                value = shape = _COMMA  # emoji stand where a pause would, and are too many to learn one by one
            elif code in _CLOSERS:
                enclosure = 0
            columns[START, token], columns[END, token], columns[CHARACTER, token] = at, end, value
            columns[SHAPE, token], columns[ENCLOSURE, token] = sign * shape, enclosure
            if shape != HAN and code in _OPENERS:
                enclosure = code
            token, at, sign = token + 1, end, 1
        bounds[sentence, 1] = token
        for _ in range(MARGIN):
            columns[START, token] = columns[END, token] = stop  # keeps the offsets sorted
            token += 1
    return token


@kernel
def _find_offsets(columns: Array, spans: Array, offsets: Array) -> None:
    for i in range(len(spans)):
        offsets[0, i], offsets[1, i] = columns[START, spans[i, 0]], columns[END, spans[i, 1] - 1]


@kernel
def _copy(source: Array, spans: Array, columns: Array, bounds: Array) -> None:
    at = MARGIN
    for i in range(len(spans)):
        first, length = spans[i, 0], spans[i, 1] - spans[i, 0]
        for column in range(len(source)):
            for token in range(length):
                columns[column, uint64(at + token)] = source[column, uint64(first + token)]
        bounds[i, 0], bounds[i, 1] = at, at + length
        at += length + MARGIN
