"""The file that holds a person's decisions."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from rdr.errors import InputError, RdrError
from rdr.formats import files


class ConflictError(RdrError):
    """A decision about a state that another tab has changed since."""


class KeptFile:
    """One server at a time may write it, and never over another program's changes."""

    def __init__(self, path: Path) -> None:
        if path.is_dir() or files.is_device(path):
            raise InputError("decisions are saved in a plain file. Name one with -o", files.place(path))
        self.path = path
        real = path.resolve()
        self._lock = FileLock(real.with_name(f".{real.name}.lock"), thread_local=False)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise InputError(
                "another `rdr serve` is writing this. Use its page, or stop it", files.place(path)
            ) from None
        self._stamp = self._current_stamp()

    def close(self) -> None:
        self._lock.release()

    def _current_stamp(self) -> tuple[int, int] | None:
        return (status.st_mtime_ns, status.st_size) if self.path.exists() and (status := self.path.stat()) else None

    @contextmanager
    def rewriting(self) -> Iterator[Path]:
        """Wrap an atomic write. When this ends, the new content would outlast a power cut."""
        if self._current_stamp() not in (self._stamp, None):
            problem = "another program changed this file, so the step was not saved. Start `rdr serve` again to load it"
            raise InputError(problem, files.place(self.path))
        yield self.path
        self._stamp = self._current_stamp()
        if os.name == "posix":  # a rename lasts only once its folder is flushed
            folder = os.open(self.path.resolve().parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


def beside(source: Path, ending: str) -> Path:
    """`news.txt.gz` gives `news` + `ending`, in the same folder; a name that ends so already gives itself."""
    if source.name.lower().endswith(ending):
        return source
    if source.is_dir():
        source = source.resolve() if source.name in ("", "..") else source
        return source.with_name(source.name + ending)
    return source.with_name(Path(source.stem if files.compression(source) else source).stem + ending)
