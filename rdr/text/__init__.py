"""From a string to what the learners read: folded characters, sentences, tokens and dictionary words."""

import importlib
from typing import TYPE_CHECKING

from rdr.text.folding import fold

if TYPE_CHECKING:
    from rdr.document import Span

__all__ = ["MAX_CHARACTERS", "fold", "sentences"]

MAX_CHARACTERS = 50_000_000
"""The longest document that the pipeline takes."""


def sentences(text: str) -> "list[Span]":
    """Where the sentences are. They hold every character but the blanks between them."""
    return importlib.import_module("rdr.text.cutting").sentences(text)  # Numba is slow to import
