"""Bytes and text, in and out of files: compression, encodings, limits, and writes that are all or nothing.

Everywhere here the path `-` stands for standard input or output.
"""

import codecs
import gzip
import io
import lzma
import os
import shutil
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any, NoReturn

from rdr.errors import InputError

STANDARD = "-"
COMPRESSIONS = (".gz", ".xz")
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5hkscs")
MAX_RECORD = 256 << 20
"""The most characters held at once: one line, one cell, or one file that is read whole."""
MAX_RATIO, RATIO_ALLOWANCE = 200, 128 << 20
"""Text packs about 3 to 1. What unpacks to more than the allowance at over this ratio is a decompression bomb."""

_BLOCK = 1 << 16
_UNDECODABLE = "rdr.nul"
# No text holds a NUL, so one quick search finds both binary data and bytes that did not decode.
codecs.register_error(_UNDECODABLE, lambda error: ("\0", error.end))  # type: ignore[attr-defined]

OnError = Callable[[InputError], None]
"""Told of each bad record. Reading goes on if it returns."""


def fail(error: InputError) -> NoReturn:
    raise error


def suffix(path: Path | str) -> str:
    """The suffix that names the format: `News.CSV.gz` gives `.csv`."""
    return Path(Path(path).stem if compression(path) else path).suffix.lower()


def compression(path: Path | str) -> str | None:
    last = Path(path).suffix.lower()
    return last if last in COMPRESSIONS else None


def place(path: Path | str, where: str | None = None) -> str:
    """How messages name a file, or a spot in it."""
    name = "standard input" if str(path) == STANDARD else printable(path)
    return f"{name}, {where}" if where else name


def printable(path: Path | str) -> str:
    """A path as valid Unicode, whatever the locale and the bytes of its name."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def check_ratio(unpacked: int, packed: int, path: Path | str) -> None:
    if unpacked > max(RATIO_ALLOWANCE, MAX_RATIO * packed):
        raise InputError(
            f"this unpacks to over {MAX_RATIO} times its size, like a decompression bomb. "
            "If you trust it, unpack it first",
            place(path),
        )


class _Unpacked(io.RawIOBase):
    """A compressed file's content, watched for damage and for bombs."""

    def __init__(self, packed: IO[bytes], path: Path | str) -> None:
        self._packed, self._path = packed, path
        self._content = gzip.open(packed) if compression(path) == ".gz" else lzma.open(packed)  # noqa: SIM115
        # Look ahead for as long as the ratio is suspect, so that a bomb is refused before work is spent on it.
        while self.read(16 * _BLOCK) and self._content.tell() > MAX_RATIO * packed.tell():
            pass
        self._content.seek(0)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._content.readinto1(buffer)
        except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
            problem = f"this {compression(self._path)} file is damaged or cut short ({error}). Copy or pack it again"
            raise InputError(problem, place(self._path)) from None
        check_ratio(self._content.tell(), self._packed.tell(), self._path)
        return count


class _Replayed(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot rewind."""

    def __init__(self, head: bytes, rest: Any) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._head.readinto(buffer) or self._rest.readinto1(buffer)


def open_raw(path: Path | str) -> AbstractContextManager[IO[bytes]]:
    """The bytes as they are stored."""
    return nullcontext(sys.stdin.buffer) if str(path) == STANDARD else Path(path).open("rb")


@contextmanager
def open_bytes(path: Path | str, raw: IO[bytes] | None = None) -> Iterator[IO[bytes]]:
    """The content, unpacked. A caller that wants to watch the position opens `raw` itself."""
    with nullcontext(raw) if raw else open_raw(path) as stream:
        yield io.BufferedReader(_Unpacked(stream, path), _BLOCK) if compression(path) else stream


@contextmanager
def open_text(path: Path | str, encoding: str | None = None, raw: IO[bytes] | None = None) -> Iterator[IO[str]]:
    """The content as text, line ends untouched. Undecodable bytes read as NUL: see `check_text`."""
    with open_bytes(path, raw) as stream:
        head = stream.read(_BLOCK)
        encoding = encoding or _detect(head, path)
        content = io.BufferedReader(_Replayed(head, stream), _BLOCK)
        try:
            text = io.TextIOWrapper(content, encoding, _UNDECODABLE, newline="")
        except LookupError:
            raise InputError(f"'{encoding}' is not an encoding. Try utf-8, gb18030, big5 or utf-16") from None
        try:
            yield text
        except UnicodeError as error:
            raise InputError(f"this is not {encoding} text ({error}). Try another --encoding", place(path)) from None


def _detect(head: bytes, path: Path | str) -> str:
    import chardet

    found = chardet.detect(head, include_encodings=ENCODINGS, no_match_encoding="utf-8", compat_names=False)
    if found["encoding"] is None:
        raise InputError(
            f"this is binary data ({found['mime_type']}), not text. If it is text, name its --encoding", place(path)
        )
    return found["encoding"]


def check_text(text: str, path: Path | str, line: int = 1) -> str:
    """Refuse text from `open_text` that did not decode. `line` is the line on which it starts."""
    if (position := text.find("\0")) >= 0:
        line += text.count("\n", 0, position)
        raise InputError(
            "these bytes are not text in the encoding of the rest of the file. Mend them, or name the --encoding",
            place(path, f"line {line}"),
        )
    return text


def lines_of(text: IO[str], path: Path | str) -> Iterator[str]:
    """Lines with their ends, less the byte order marks that joining files leaves in the middle."""
    for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD), ""), 1):
        if len(line) >= MAX_RECORD:
            raise InputError(f"this line is over {MAX_RECORD:,} characters. Split it", place(path, f"line {number}"))
        yield line.removeprefix("\ufeff")


def read_lines(path: Path | str, encoding: str | None = None) -> Iterator[str]:
    """Every line, blank ones too, without its end."""
    with open_text(path, encoding) as text:
        for number, line in enumerate(lines_of(text, path), 1):
            yield check_text(line, path, number).rstrip("\r\n")


def read_text(path: Path | str, encoding: str | None = None, raw: IO[bytes] | None = None) -> str:
    """The whole text, line ends untouched, so that offsets into it hold."""
    parts, size = [], 0
    with open_text(path, encoding, raw) as text:
        while part := text.read(16 * _BLOCK):
            parts.append(part)
            if (size := size + len(part)) > MAX_RECORD:
                problem = f"this is over {MAX_RECORD:,} characters, too long to read whole. Save it as JSON Lines"
                raise InputError(problem, place(path))
            if "\0" in part:
                break
    return check_text("".join(parts).removeprefix("\ufeff"), path)


def is_device(path: Path | str) -> bool:
    """Whether `path` is something like a pipe or /dev/null, which can be written to but not replaced."""
    path = Path(path)
    streams = str(path) == STANDARD or path.parent == Path("/dev") or path.parent == Path("/dev/fd")
    return streams or path.is_fifo() or path.is_char_device()


@contextmanager
def atomic(path: Path | str) -> Iterator[Path]:
    """Yield a temporary path beside `path`, and move what is written there into place if all goes well."""
    if is_device(path):
        yield Path(path)
        return
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{target.name[:60]}.{os.urandom(4).hex()}.partial")
    try:
        yield temporary
        move_into_place(temporary, target)
    except BaseException as error:
        if temporary.is_dir():
            shutil.rmtree(temporary)
        elif temporary.exists():
            temporary.unlink()
        if isinstance(error, OSError) and error.errno and error.filename in (None, str(temporary)):
            error.filename = str(path)
        raise


def move_into_place(finished: Path, target: Path) -> None:
    if finished.is_file():
        with finished.open("ab") as stream:
            os.fsync(stream.fileno())  # or a power cut could keep the name and lose the content
        if target.is_file():
            shutil.copymode(target, finished)
    finished.replace(target)


@contextmanager
def create(path: Path | str) -> Iterator[IO[bytes]]:
    """Write a file, all or nothing, packed if its name ends in .gz or .xz."""
    if str(path) == STANDARD:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with atomic(path) as temporary, ExitStack() as stack:
        stream: Any = stack.enter_context(temporary.open("wb"))
        # Low levels keep pace with extraction; without name and time, the same content gives the same bytes.
        if compression(path) == ".gz":
            stream = stack.enter_context(gzip.GzipFile("", "wb", 3, stream, mtime=0))
        elif compression(path) == ".xz":
            stream = stack.enter_context(lzma.open(stream, "wb", preset=0))
        yield stream
