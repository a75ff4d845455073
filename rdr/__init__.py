"""Who leads, who works where, and where it is, from Chinese news."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rdr.analysis.audit import audit as audit
    from rdr.analysis.profile import profile as profile
    from rdr.batch import extract as extract
    from rdr.conversion import convert as convert
    from rdr.document import Document as Document
    from rdr.document import Entity as Entity
    from rdr.document import Relation as Relation
    from rdr.errors import RdrError as RdrError
    from rdr.evaluation import evaluate as evaluate
    from rdr.formats.corpus import read as read
    from rdr.formats.corpus import write as write
    from rdr.formats.rows import to_frame as to_frame
    from rdr.pipeline import Pipeline as Pipeline
    from rdr.pipeline import load as load
    from rdr.training import train as train

# Names are imported on first use, so that `rdr --help` does not wait for Numba.
_HOMES = {
    "Document": "document",
    "Entity": "document",
    "Pipeline": "pipeline",
    "RdrError": "errors",
    "Relation": "document",
    "audit": "analysis.audit",
    "convert": "conversion",
    "evaluate": "evaluation",
    "extract": "batch",
    "load": "pipeline",
    "profile": "analysis.profile",
    "read": "formats.corpus",
    "to_frame": "formats.rows",
    "train": "training",
    "write": "formats.corpus",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'rdr' has no attribute '{name}'")
    return getattr(importlib.import_module(f"rdr.{_HOMES[name]}"), name)
