"""The model folder. Nothing in it is code, so a stranger's model cannot run any.

manifest.json   the format version and the other two files' checksums
model.json      labels, templates and settings, with each array replaced by its name
weights.npz     the arrays
cues.tsv        the hedge cues, if any; it has no checksum, being the user's to edit
"""

import hashlib
import io
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from rdr.compiled.kernel import Array
from rdr.entities.recogniser import Recogniser
from rdr.errors import ModelError
from rdr.formats import files
from rdr.hedges.cues import Cues
from rdr.relations.linker import Linker
from rdr.text import fold, sentences
from rdr.text.lexicon import Lexicon

FORMAT = 1
_MANIFEST, _STRUCTURE, _WEIGHTS, _CUES = "manifest.json", "model.json", "weights.npz", "cues.tsv"


@dataclass(frozen=True)
class Model:
    """The field names, here and in the classes below this one, are the stored format."""

    lexicon: Lexicon
    entities: Recogniser
    relations: Linker | None
    cues: Cues | None = None
    seen: Array = field(default_factory=lambda: np.zeros(0, np.uint32))
    """The checksums of the sentences that it learned from, so that an audit can keep out of sample."""

    def having_seen(self, texts: Iterable[str]) -> "Model":
        return replace(self, seen=np.union1d(self.seen, _checksums(texts)))

    def has_seen(self, text: str) -> bool:
        """Whether it learned from any sentence of the text."""
        checksums = _checksums([text])
        return bool((self.seen.searchsorted(checksums) != self.seen.searchsorted(checksums, "right")).any())


def _checksums(texts: Iterable[str]) -> Array:
    folded = fold("\n".join(texts))
    pieces = (folded[span.start : span.end].encode(errors="replace") for span in sentences(folded))
    return np.fromiter(map(zlib.crc32, pieces), np.uint32)


class _Manifest(msgspec.Struct):
    format: int
    sha256: dict[str, str] = {}


def default_folder() -> Path:
    package = Path(__file__).parent
    return next(place for place in (package, package.parent) if (place / "models").is_dir()) / "models" / "default"


def digest(model: Model) -> str:
    structure, arrays = _apart(model)
    return hashlib.sha256(b"".join([structure, *(array.tobytes() for array in arrays.values())])).hexdigest()


def check_destination(folder: Path) -> None:
    """Saving replaces the whole folder, so it must hold nothing but an earlier model."""
    if folder.resolve() == Path.cwd():
        raise ModelError("a model needs a folder of its own, not the current one. Name one, such as my-model")
    if folder.exists() and not folder.is_dir():
        raise ModelError(f"{folder} is a file. Name a folder for the model")
    names = {path.name for path in folder.iterdir()} - {".DS_Store"} if folder.exists() else set()
    if strangers := sorted(names - {_MANIFEST, _STRUCTURE, _WEIGHTS, _CUES} if _WEIGHTS in names else names):
        raise ModelError(f"{folder} holds {strangers[0]}, which is no part of a model. Name a new or empty folder")


def save(model: Model, folder: Path) -> None:
    """All or nothing: an earlier model stays until the new one is whole."""
    check_destination(folder)
    structure, arrays = _apart(model)
    np.savez_compressed(weights := io.BytesIO(), allow_pickle=False, **arrays)
    contents = {_STRUCTURE: structure, _WEIGHTS: weights.getvalue()}
    manifest = _Manifest(FORMAT, {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()})
    contents[_MANIFEST] = msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"
    with files.atomic(folder) as new:
        for name, content in contents.items():
            with files.create(new / name) as stream:
                stream.write(content)
        if model.cues:
            model.cues.write(new / _CUES)


def load(folder: Path) -> tuple[Model, str]:
    """The model, and its manifest's checksums as one string."""
    if not (folder / _MANIFEST).is_file():
        raise ModelError(f"{folder} is not a model folder: it has no {_MANIFEST}. Name one that `rdr train -o` wrote")
    try:
        manifest = msgspec.json.decode((folder / _MANIFEST).read_bytes(), type=_Manifest)
        if manifest.format > FORMAT:
            raise ModelError(
                f"{folder} is in model format {manifest.format}, newer than this rdr's {FORMAT}. Upgrade rdr"
            )
        contents = {name: (folder / name).read_bytes() for name in (_STRUCTURE, _WEIGHTS)}
        for name, content in contents.items():
            if hashlib.sha256(content).hexdigest() != manifest.sha256.get(name):
                raise ValueError(f"{name} does not match its checksum")
        with np.load(io.BytesIO(contents[_WEIGHTS])) as arrays:
            model = msgspec.json.decode(contents[_STRUCTURE], type=Model, dec_hook=lambda _, name: arrays[name])
    except (ValueError, KeyError, FileNotFoundError, msgspec.DecodeError) as error:
        cause = f"{Path(error.filename).name} is missing" if isinstance(error, FileNotFoundError) else error
        raise ModelError(f"the model in {folder} is damaged ({cause}). Copy it again, or train it again") from None
    cues = Cues.read(folder / _CUES, model.lexicon) if (folder / _CUES).exists() else None
    return replace(model, cues=cues), "".join(manifest.sha256.values())


def _apart(model: Model) -> tuple[bytes, dict[str, Any]]:
    arrays: dict[str, Array] = {}

    def name(array: Array) -> str:
        arrays[key := f"array{len(arrays)}"] = np.ascontiguousarray(array)
        return key

    return msgspec.json.encode(replace(model, cues=None), enc_hook=name), arrays
