"""Sentence cutting."""

import numpy as np

from rdr.compiled.kernel import Array, int64, kernel, step
from rdr.document import Span
from rdr.text.folding import BLANK, NEWLINE, folded_codes

LONGEST_SENTENCE = 600
"""Text with no stops is cut at its last pause before this length, which keeps the work on it linear."""

_STOPS, _CLOSERS = tuple(map(ord, "。!?")), tuple(map(ord, "”’)》】]〉"))
_PAUSES = tuple(map(ord, ",;、 "))
_FULL_STOP, _DOT, _QUOTE, _OPEN_TITLE, _CLOSE_TITLE = map(ord, '。."《》')
_LONGEST_TITLE = 60


def sentences(text: str) -> list[Span]:
    codes = folded_codes(text)
    return [Span(start, end) for start, end in cut(codes, np.zeros(len(codes), np.bool_)).tolist()]


def cut(codes: Array, joined: Array) -> Array:
    """The (start, end) of each sentence. None ends before a character that is `joined` to the one before it."""
    spans = np.empty((len(codes), 2), np.int32)
    return spans[: _cut(codes, joined, spans)]


@step
def is_latin(code: int) -> bool:
    """Whether it is a letter of an alphabet that puts blanks between words: Latin, Greek or Cyrillic."""
    return 97 <= (code | 32) <= 122 or (0xC0 <= code < 0x530 and code != 0xD7 and code != 0xF7)


@step
def is_digit(code: int) -> bool:
    return 48 <= code <= 57


@step
def is_han(code: int) -> bool:
    return 0x3400 <= code < 0xA000 or 0xF900 <= code < 0xFB00 or 0x20000 <= code < 0x40000


@kernel
def _cut(codes: Array, joined: Array, spans: Array) -> int:
    size, count, start = len(codes), int64(0), int64(0)
    while start < size:
        if codes[start] <= BLANK:
            start += 1
            continue
        end, pause, title, quoted = start, start, -_LONGEST_TITLE, False
        while end < size and (codes[end] != NEWLINE or joined[end]):
            code = codes[end]
            end += 1
            if (code > _CLOSE_TITLE and code < 0xA000 and end - start < LONGEST_SENTENCE) or end == size or joined[end]:
                continue
            if code == _QUOTE:
                quoted = not quoted
            elif code in (_OPEN_TITLE, _CLOSE_TITLE):
                title = end if code == _OPEN_TITLE else -_LONGEST_TITLE
            elif code in _PAUSES:
                pause = end
            # A dot also marks decimals, initials and the parts of names: it ends only Chinese, before a blank.
            dot = code == _DOT and end > start + 2 and is_han(codes[end - 2]) and codes[end] <= BLANK
            # A mark that runs on into a Latin word is part of an address, as in `page?id=3`.
            address = end > start + 1 and is_latin(codes[end - 2]) and is_latin(codes[end])
            stop = code == _FULL_STOP or (code in _STOPS and not address)
            if (stop or dot) and end - title >= _LONGEST_TITLE:
                while end < size and (
                    codes[end] in _STOPS or codes[end] in _CLOSERS or (quoted and codes[end] == _QUOTE)
                ):
                    quoted &= codes[end] != _QUOTE
                    end += 1
                if end == size or not (joined[end] or (codes[end] != BLANK and codes[end] in _PAUSES)):
                    break
            if end - start >= LONGEST_SENTENCE:
                end = pause if pause > start + LONGEST_SENTENCE // 2 else end
                break
        last = end
        while codes[last - 1] <= BLANK:
            last -= 1
        spans[count, 0], spans[count, 1] = start, last
        count, start = count + 1, end
    return count
