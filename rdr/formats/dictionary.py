"""A user's dictionary: lines of `name<TAB>label`."""

import csv
from collections.abc import Mapping
from pathlib import Path

from rdr.errors import CorpusError, InputError
from rdr.formats import files
from rdr.formats.corpus.labels import standard

_SEPARATORS = "\t,;，|"  # spreadsheets save with the others
_HEADINGS = {"label", "type", "tag", "类型", "类别", "标签", "類型", "類別", "標籤"}
_USUAL = {"nr", "nt", "ns", "nz", "PER", "ORG", "LOC"}
_HEADER_WITHIN = 10


def read_dictionary(path: Path | str) -> dict[str, str]:
    """Each name's label. A header, and a title above it, are passed over."""
    lines = list(files.read_lines(path))
    sample = lines[:200]
    separator = max(_SEPARATORS, key=lambda mark: sum(mark in line for line in sample))
    # Between tabs, a quotation mark is part of a name, unless the labels are quoted too.
    quoted = separator != "\t" or any('\t"' in line for line in sample)
    rows = csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE)
    entries: dict[str, str] = {}
    labels: dict[str, str] = {}
    faults: list[InputError] = []

    def fault(problem: str) -> None:
        faults.append(InputError(problem, files.place(path, f"line {rows.line_num}")))

    try:
        for row in rows:
            cells = list(filter(None, map(str.strip, row)))
            if len(cells) == 2 and not entries and rows.line_num <= _HEADER_WITHIN and cells[1].lower() in _HEADINGS:
                faults.clear()
            elif len(cells) == 2 and cells[0] in _USUAL and cells[1] not in _USUAL:
                fault("the label stands before the name. Swap the two columns")
            elif len(cells) == 2:
                name, label = cells
                label = labels.get(label) or labels.setdefault(label, standard(label))
                if entries.setdefault(name, label) != label:
                    fault(f"{name} is {label} here, but {entries[name]} above. Keep one of the two lines")
            elif cells:
                fault("this is not a name and a label. Write them with one tab between, as in 澜溪科技<TAB>nt")
            if len(faults) == 100:
                break
    except csv.Error:
        fault("this line is too long for a name, or opens a quotation mark that is never closed")
    if faults:
        raise CorpusError(faults)
    if not entries:
        raise InputError(
            "this dictionary lists no names. Write a name, a tab and a label on each line", files.place(path)
        )
    return entries


def checked(entries: Mapping[str, str]) -> dict[str, str]:
    """A dictionary that a program gave, with its labels read as a file's are."""
    for name, label in entries.items():
        if not (isinstance(name, str) and isinstance(label, str) and label):
            raise InputError(f"{name!r}: {label!r} is not a name and a label. Take it out", "the dictionary")
    labels = {label: standard(label) for label in set(entries.values())}
    return {name: labels[label] for name, label in entries.items()}
