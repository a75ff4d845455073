"""Bytes and text, in and out of files: compression, encodings, limits, and writes that are all or nothing.

Everywhere here the path `-` stands for standard input or output.
"""

import codecs
import gzip
import io
import lzma
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any, Literal, NoReturn

from rdr.errors import InputError
from rdr.formats import streams

STANDARD = "-"
COMPRESSIONS = (".gz", ".xz")
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5hkscs")
MAX_RECORD = 256 << 20
"""The most characters held at once: one line, one cell, or one file that is read whole."""


def _surrogate_or_nul(error: Any) -> tuple[Any, int]:
    try:
        return codecs.lookup_error("surrogatepass")(error)
    except UnicodeError:
        return "\0", error.end


# Bytes that do not decode become NUL, which no text holds: one quick search finds them, and binary data too.
codecs.register_error("rdr.strict", lambda error: ("\0", error.end))
codecs.register_error("rdr.surrogatepass", _surrogate_or_nul)
Errors = Literal["strict", "surrogatepass"]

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


def open_raw(path: Path | str) -> AbstractContextManager[IO[bytes]]:
    """The bytes as they are stored."""
    return nullcontext(sys.stdin.buffer) if str(path) == STANDARD else Path(path).open("rb")


@contextmanager
def open_bytes(path: Path | str, content: IO[bytes] | None = None) -> Iterator[IO[bytes]]:
    """The content, unpacked. Here and in every reader, `content` is for a caller that has opened it already."""
    if content:
        yield content
        return
    with open_raw(path) as raw:
        yield streams.unpacked(raw, place(path))


@contextmanager
def open_text(
    path: Path | str, encoding: str | None = None, content: IO[bytes] | None = None, errors: Errors = "strict"
) -> Iterator[IO[str]]:
    """The content as text, line ends untouched. Undecodable bytes read as NUL: see `check_text`."""
    with open_bytes(path, content) as stream:
        head, stream = streams.peek(stream)
        encoding = check_encoding(encoding) or detect_encoding(head, path)
        text = io.TextIOWrapper(stream, encoding, f"rdr.{errors}", newline="")
        try:
            yield text
        except UnicodeError as error:
            raise InputError(f"this is not {encoding} text ({error}). Try another --encoding", place(path)) from None
        finally:
            if not stream.closed:
                text.detach()  # the stream is closed by whoever opened it


def check_encoding(encoding: str | None) -> str | None:
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise InputError(f"'{encoding}' is not an encoding. Try utf-8, gb18030, big5 or utf-16") from None
    return encoding


def detect_encoding(head: bytes, path: Path | str) -> str:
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
            "this holds a NUL, or bytes that do not fit the file's encoding. Mend them, or name the --encoding",
            place(path, f"line {line}"),
        )
    return text


def lines_of(text: IO[str], path: Path | str) -> Iterator[str]:
    """Lines with their ends, less the byte order marks that joining files leaves in the middle."""
    for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD), ""), 1):
        if len(line) >= MAX_RECORD:
            raise InputError(f"this line is over {MAX_RECORD:,} characters. Split it", place(path, f"line {number}"))
        yield line.removeprefix("\ufeff")


def read_lines(path: Path | str, encoding: str | None = None, *, errors: Errors = "strict") -> Iterator[str]:
    """Every line, blank ones too, without its end."""
    with open_text(path, encoding, errors=errors) as text:
        for number, line in enumerate(lines_of(text, path), 1):
            yield check_text(line, path, number).rstrip("\r\n")


def read_text(
    path: Path | str,
    encoding: str | None = None,
    content: IO[bytes] | None = None,
    *,
    errors: Errors = "strict",
    limit: int = MAX_RECORD,
) -> str:
    """The whole text, line ends untouched, so that offsets into it hold."""
    parts, size = [], 0
    with open_text(path, encoding, content, errors) as text:
        while part := text.read(1 << 20):
            parts.append(part)
            if (size := size + len(part)) > limit:
                problem = f"this is over {limit:,} characters, too long to read as one. Split it, or read it by --lines"
                raise InputError(problem, place(path))
            if "\0" in part:
                break
    return check_text("".join(parts).removeprefix("\ufeff"), path)


def is_device(path: Path | str) -> bool:
    """Whether `path` is something like a pipe or /dev/null, which can be written to but not replaced."""
    path = Path(path)
    is_stream = str(path) == STANDARD or path.parent in (Path("/dev"), Path("/dev/fd"))
    return is_stream or path.is_fifo() or path.is_char_device()


def refuse_overwrite(output: Path | str, inputs: Iterable[Path | str]) -> None:
    """By the file itself, so that links, other spellings and the shell's `<` and `>>` are caught too."""
    if target := _status(output, sys.stdout):
        for path in inputs:
            if (source := _status(path, sys.stdin)) and os.path.samestat(source, target):
                problem = "this is an input, and the output would overwrite it. Write the results somewhere else"
                raise InputError(problem, place(path))


def _status(path: Path | str, standard: Any) -> os.stat_result | None:
    try:
        status = os.fstat(standard.fileno()) if str(path) == STANDARD else Path(path).stat()
    except (OSError, ValueError):
        return None
    return status if stat.S_ISREG(status.st_mode) else None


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
    """A folder replaces a folder with all that it holds: the caller must have checked that none of it is wanted."""
    if finished.is_dir() and target.is_dir():
        earlier = target.replace(target.with_name(f"{target.name}.{os.urandom(4).hex()}.earlier"))
        try:
            finished.replace(target)
        except BaseException:
            earlier.replace(target)
            raise
        shutil.rmtree(earlier, ignore_errors=True)
        return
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
