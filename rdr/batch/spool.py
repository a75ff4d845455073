"""Results so far, kept in the folder `OUT.partial` until the run ends, so that nothing unfinished bears OUT's name.

    results   the pieces, end to end
    journal   a line a piece: which chunk it came from, under which settings, and its size and checksum

Resuming trusts nothing else: a piece is kept only if its chunk is the one now read and its bytes are whole. So the
input may be a pipe or may have changed, and the run may have ended in a power cut.
"""

import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import IO

import msgspec
from msgspec import Struct

from rdr.batch.chunks import Counts, Piece, Worker, digest
from rdr.errors import RdrError


class _Entry(Struct):
    chunk_digest: str
    identity: str
    size: int
    checksum: int
    counts: Counts


def folder_for(output: Path | str) -> Path:
    target = Path(output).resolve()
    return target.with_name(f"{target.name}.partial")


class Spool:
    def __init__(self, folder: Path) -> None:
        self.folder, self._results_path = folder, folder / "results"
        self._journal_path = folder / "journal"
        self._kept: tuple[int, int] | None = (0, 0)

    def __enter__(self) -> "Spool":
        self.folder.mkdir(parents=True, exist_ok=True)
        self._journal = self._journal_path.open("a+b")
        if not _lock(self._journal):
            self._journal.close()
            raise RdrError(f"another run is writing {self.folder}. Wait for it, or choose another output")
        self._results = self._results_path.open("a+b")
        return self

    def __exit__(self, *_: object) -> None:
        self._close()
        if self._journal_path.exists() and not self._journal_path.stat().st_size:
            self._remove()

    def _close(self) -> None:
        for stream in (self._results, self._journal):
            with suppress(OSError):  # every piece was flushed, so a full disk has been reported already
                stream.close()

    def _remove(self) -> None:
        self._results_path.unlink(missing_ok=True)
        self._journal_path.unlink(missing_ok=True)
        with suppress(OSError):  # whatever else is in the folder is not ours
            self.folder.rmdir()

    def resume(self, chunks: Iterator[bytes], worker: Worker) -> tuple[Counts, Iterator[bytes]]:
        """Pass over the chunks whose results are here. Give their counts, and the chunks left to do."""
        done, journal_size, results_size = Counts(), 0, 0
        self._journal.seek(0)
        self._results.seek(0)
        while (line := self._journal.readline()).endswith(b"\n"):
            try:
                entry = msgspec.json.decode(line, type=_Entry)
            except ValueError:
                break
            if entry.identity != worker.identity:
                raise RdrError(
                    f"{self.folder} was made with another model, dictionary, grammar, format or filter. "
                    "Use the same ones, or leave out --resume to start again"
                )
            if zlib.crc32(self._results.read(entry.size)) != entry.checksum or not (chunk := next(chunks, None)):
                break
            if digest(chunk) != entry.chunk_digest:
                chunks = chain([chunk], chunks)
                break
            done += entry.counts
            journal_size += len(line)
            results_size += entry.size
        self._kept = journal_size, results_size
        return done, chunks

    def _trim(self) -> None:
        """Drop the rest of an earlier run: not before the first new piece, so that a false start loses nothing."""
        if self._kept:
            for stream, size in zip((self._journal, self._results), self._kept, strict=True):
                stream.seek(size)
                stream.truncate()
            self._kept = None

    def add(self, piece: Piece) -> None:
        self._trim()
        entry = _Entry(piece.chunk_digest, piece.identity, len(piece.lines), zlib.crc32(piece.lines), piece.counts)
        try:
            for stream, data in ((self._results, piece.lines), (self._journal, msgspec.json.encode(entry) + b"\n")):
                stream.write(data)
                stream.flush()
        except OSError as error:
            error.filename = str(self.folder)
            raise

    def finish(self, write: Callable[[Path], None]) -> None:
        """Hand over the file of results. If `write` fails they stay, for a resumed run to try again."""
        self._trim()
        self._results.close()
        write(self._results_path)
        self._close()
        self._remove()


def _lock(stream: IO[bytes]) -> bool:
    """False if another process holds the file. The lock dies with its process, so a kill leaves none behind."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return not isinstance(error, BlockingIOError)  # some network drives have no locks
    return True
