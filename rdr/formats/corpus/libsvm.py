"""LIBSVM's `label index:value` lines, written only, with a file of names that says what the numbers mean."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from rdr.document import NO_RELATION
from rdr.errors import InputError
from rdr.formats import files
from rdr.formats.corpus.pairs import Pair

_NAME = re.compile(r'(label|feature)\t(\d{1,9})\t("(?:[^"\\]|\\["\\bfnrt]|\\u[0-9a-f]{4})*")')


def names_path(path: Path) -> Path:
    return path.with_name(path.name + ".names")


def write(pairs: Iterable[Pair], path: Path, earlier_names: Path | None = None) -> None:
    """A text feature becomes an indicator, `name=value`; a number stays unscaled. Unjudged pairs are left out.

    A test set must be numbered like its training set: `earlier_names` is that file's names, to keep and add to.
    """
    labels = {NO_RELATION: 0, "chief": 1, "employee": 2, "located-in": 3}
    features: dict[str, int] = {}
    if earlier_names:
        labels, features = _read_names(earlier_names)
    with files.create(path) as stream:
        for pair in pairs:
            if pair.relation:
                named = ((f"{n}={v}", 1) if isinstance(v, str) else (n, int(v)) for n, v in pair.features.items())
                values = sorted((features.setdefault(name, len(features) + 1), value) for name, value in named)
                label = labels.setdefault(pair.relation.label, len(labels))
                stream.write(f"{label}{''.join(f' {index}:{value}' for index, value in values if value)}\n".encode())
        if not files.is_device(path):
            with files.create(names_path(path)) as names:
                for kind, numbers in (("label", labels), ("feature", features)):
                    for name, number in numbers.items():
                        names.write(f"{kind}\t{number}\t{json.dumps(name, ensure_ascii=False)}\n".encode())


def _read_names(path: Path) -> Sequence[dict[str, int]]:
    names: dict[str, dict[str, int]] = {"label": {}, "feature": {}}
    for number, line in enumerate(files.read_lines(path, "utf-8"), 1):
        match = _NAME.fullmatch(line.strip())
        if match and int(match[2]) == len(names[match[1]]) + (match[1] == "feature"):
            names[match[1]][json.loads(match[3], strict=False)] = int(match[2])
        elif line.strip():
            problem = "this is not a .names file as `rdr convert` wrote it: convert the training set again"
            raise InputError(problem, files.place(path, f"line {number}"))
    return names["label"], names["feature"]
