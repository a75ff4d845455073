"""One-for-one folding, so that spellings share features while offsets stay those of the original."""

from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

BLANK, NEWLINE = ord(" "), ord("\n")

_ALIKE = {
    " ": "\t\xa0\xad\u1680\u180e\u202f\u205f\u2060\u3000\ufeff"
    + "".join(map(chr, [*range(9), *range(14, 32), *range(0x2000, 0x2010), *range(0x202A, 0x202F)])),
    "\n": "\r\v\f\x85\u2028\u2029",
    "·": "•‧・･∙⋅﹒",
    "。": "｡",
    "、": "､﹑",
    ",": "﹐",
    "“": "「｢",
    "”": "」｣",
    "‘": "『",
    "’": "』",
    "(": "﹙",
    ")": "﹚",
    "-": "‐‑–",
}


def code_points(text: str) -> NDArray[np.int32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)


def _table() -> NDArray[np.int32]:
    table = np.arange(0x110000, dtype=np.int32)
    table[0xFF01:0xFF5F] -= 0xFEE0  # full width
    # A copy, not a call to OpenCC: stored weights hold only while folding never changes.
    traditional, simplified = files("rdr.text").joinpath("simplified.txt").read_text("utf-8").splitlines()[-2:]
    table[code_points(traditional)] = code_points(simplified)
    for plain, variants in _ALIKE.items():
        table[code_points(variants)] = ord(plain)
    return table


_FOLDED = _table()


def folded_codes(text: str) -> NDArray[np.int32]:
    return _FOLDED.take(code_points(text))


def fold(text: str) -> str:
    """The text in simplified, half-width characters with plain blanks and dots, at the same length."""
    return folded_codes(text).tobytes().decode("utf-32-le", "surrogatepass")
