"""The errors that users can cure. Each message gives the bad value, where it is, and the cure."""

import importlib
import json
from collections.abc import Sequence
from types import ModuleType


class RdrError(Exception):
    """Something the user can put right; the command line prints it without a traceback."""


class InputError(RdrError):
    """Bad input, at `place` (such as `news.csv, line 7`) where that is known."""

    def __init__(self, problem: str, place: str | None = None) -> None:
        super().__init__(problem, place)
        self.problem, self.place = problem, place

    def __str__(self) -> str:
        return f"{self.place}: {self.problem}" if self.place else self.problem


class CorpusError(RdrError):
    """Every fault of a corpus at once, so that one pass of editing mends it."""

    def __init__(self, faults: Sequence[InputError]) -> None:
        super().__init__(faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


class ModelError(RdrError):
    """A model folder that is missing, damaged or from a newer release."""


def require(module: str, extra: str) -> ModuleType:
    """Import a library that only `extra` installs."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise RdrError(
            f"this needs {module.partition('.')[0]}, which comes with the '{extra}' extra. {_how_to_install(extra)}"
        ) from error


def _how_to_install(extra: str) -> str:
    """An install straight from a repository leaves no source folder, but pip records its address (PEP 610)."""
    from importlib.metadata import distributions

    records = (found.read_text("direct_url.json") for found in distributions(name="rdr-zh"))
    origin = json.loads(next(records, None) or "{}")
    if vcs := origin.get("vcs_info"):
        return f'Run: pip install "rdr-zh[{extra}] @ {vcs["vcs"]}+{origin["url"]}@{vcs["commit_id"]}"'
    return f'In rdr\'s source folder, run: pip install ".[{extra}]"'
