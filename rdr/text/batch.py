"""Several texts read as one, since each kernel call has a fixed cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from rdr.compiled.kernel import Array
from rdr.text.cutting import cut
from rdr.text.folding import folded_codes
from rdr.text.lexicon import Lexicon
from rdr.text.sheet import Sheet, tokenise


@dataclass(frozen=True)
class Batch:
    text: str
    """The texts, a line break between each."""
    codes: Array
    """The same, folded."""
    starts: Array
    """Where each text starts, and then where the next would."""

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Batch":
        text = "\n".join(texts)
        return cls(text, folded_codes(text), np.array([0, *accumulate(len(text) + 1 for text in texts)]))

    @cached_property
    def folded(self) -> str:
        return self.codes.tobytes().decode("utf-32-le", "surrogatepass")

    def text_of(self, offsets: Array) -> Array:
        """The number of the text that each offset is in."""
        return self.starts.searchsorted(offsets, "right") - 1

    def sheet(self, lexicon: Lexicon, names: Array) -> Sheet:
        """Cut it into sentences and words. No sentence ends inside one of the (start, end) `names`."""
        joined = np.zeros(len(self.codes), np.bool_)
        for start, end in names[:, :2].tolist():
            joined[start + 1 : end] = True
        return lexicon.annotate(tokenise(self.codes, cut(self.codes, joined)))
