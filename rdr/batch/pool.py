"""Chunks through several processes, in order, with only a few in memory at a time."""

import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from itertools import chain

from rdr.batch.chunks import Piece, Worker
from rdr.errors import RdrError

SMALL_INPUT = 12
"""Up to this many chunks, about two million characters, one process finishes before others could pay their way."""

_worker: Worker


def process(worker: Worker, chunks: Iterator[bytes], jobs: int | None) -> Generator[Piece]:
    """`jobs=None` takes every core."""
    ahead: list[bytes] = []
    for chunk in chunks if jobs != 1 else ():
        ahead.append(chunk)
        if len(ahead) > SMALL_INPUT:
            jobs = jobs or _cores()
            break
    else:
        jobs = 1
    chunks = chain(ahead, chunks)
    yield from map(worker, chunks) if jobs == 1 else _in_parallel(worker, chunks, jobs)


def _cores() -> int:
    from joblib import cpu_count  # unlike the standard library's, it respects a container's quota

    return cpu_count()


def _in_parallel(worker: Worker, chunks: Iterator[bytes], jobs: int) -> Iterator[Piece]:
    import multiprocessing
    from concurrent.futures import Future
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    # Spawning works alike on every system, and is safe beside the threads of a progress bar or a caller.
    pool = ProcessPoolExecutor(
        jobs, multiprocessing.get_context("spawn"), _start, (Worker(worker.recipe, worker.as_rows),)
    )
    pending: deque[Future[Piece]] = deque()
    try:
        for chunk in chunks:
            with _interrupts_held():
                pending.append(pool.submit(_work, chunk))
            while pending and (len(pending) > 3 * jobs or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool:
        raise RdrError(
            "a worker process died, most often for lack of memory: try fewer --jobs. "
            'A Python script that uses several jobs needs an `if __name__ == "__main__":` guard'
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker started meanwhile inherits the block, so Ctrl-C cannot catch it before it has learned to ignore it."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(worker: Worker) -> None:
    global _worker
    _worker = worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or each worker starts an idle thread for every core
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A parent that is killed cannot dismiss its workers."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(chunk: bytes) -> Piece:
    return _worker(chunk)
