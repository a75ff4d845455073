"""A whole extraction job: any number of files in, one file out, in flat memory and on any number of cores.

sources → chunks → pool (pipeline, encoding) → spool → finished file
"""

import os
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from rdr.batch import outputs, pool
from rdr.batch.chunks import Counts, Piece, Worker, cut
from rdr.batch.recipe import Recipe
from rdr.batch.spool import Spool, folder_for
from rdr.document import Document
from rdr.errors import InputError, RdrError
from rdr.formats import files, jsonl
from rdr.formats.sources import Sources

Input = Path | str | Document
KEPT_ERRORS = 1000


@dataclass
class Summary:
    counts: Counts = field(default_factory=Counts)
    resumed: Counts = field(default_factory=Counts)
    """The part of `counts` that an earlier run had done."""
    skipped: int = 0
    """Bad records and unreadable files."""
    errors: list[InputError] = field(default_factory=list)
    """Why the first thousand of those were skipped."""
    passed_over: list[str] = field(default_factory=list)
    """Files in the input folders whose suffix names no format."""
    fraction_read: float | None = None
    seconds: float = 0


def extract(
    inputs: Input | Iterable[Input],
    output: Path | str | Callable[[list[Document]], None],
    *,
    format: str | None = None,
    model: Path | str | None = None,
    dictionary: Path | str | Mapping[str, str] | None = None,
    grammar: Path | str | None = None,
    min_score: float = 0,
    explain: bool = False,
    current: bool = False,
    text_column: str | None = None,
    lines: bool = False,
    encoding: str | None = None,
    jobs: int | None = 1,
    resume: bool = False,
    on_error: files.OnError | None = None,
    on_progress: Callable[[Summary], None] | None = None,
) -> Summary:
    """Extract from `inputs` and write the results, as `rdr extract` does.

    `inputs` are files, folders, globs or `-` for standard input; documents given as such go first. `output` is a
    file, `-`, or a function that is handed the results a list at a time. `jobs=None` takes every core.

    A bad record is skipped, counted in the summary and passed to `on_error`, which may raise to stop the job.
    """
    started, summary = time.perf_counter(), Summary()

    def skip(error: InputError) -> None:
        summary.skipped += 1
        if len(summary.errors) < KEPT_ERRORS:
            summary.errors.append(InputError(error.problem, error.place))  # without the traceback, which holds data
        if on_error:
            on_error(error)

    given = [inputs] if isinstance(inputs, str | os.PathLike | Document) else list(inputs)
    paths = [item for item in given if not isinstance(item, Document)]
    sources = Sources(paths, text_column=text_column, lines=lines, encoding=encoding, on_error=skip)
    summary.passed_over = sources.passed_over
    recipe = Recipe(model, dictionary, grammar, min_score, explain, current)
    if not callable(output):
        format = outputs.choose_format(output, format)
        files.refuse_overwrite(output, [*sources.paths, *recipe.files()])
    if resume and (callable(output) or files.is_device(output)):
        raise RdrError("--resume continues a file: name it with -o")
    worker = Worker(recipe, as_rows=not callable(output) and outputs.is_table(format or ""))
    to_do = cut(chain((item for item in given if isinstance(item, Document)), sources))

    def run(chunks: Iterator[bytes], write: Callable[[Piece], object]) -> None:
        with closing(pool.process(worker, chunks, jobs)) as pieces:
            for piece in pieces:
                write(piece)
                summary.counts += piece.counts
                summary.fraction_read, summary.seconds = sources.fraction_read, time.perf_counter() - started
                if on_progress:
                    on_progress(summary)
        if summary.skipped and not summary.counts.documents:
            first = "" if on_error else f": {summary.errors[0]}"
            raise RdrError(f"no document could be read, so nothing was written{first}")

    if callable(output):
        run(to_do, lambda piece: output(list(map(jsonl.decode, piece.lines.splitlines()))))
    elif files.is_device(output) and format == "jsonl":
        with files.create(output) as stream:
            run(to_do, lambda piece: (stream.write(piece.lines), stream.flush()))
    else:
        with ExitStack() as stack:
            is_device = files.is_device(output)
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory())) if is_device else folder_for(output)
            spool = stack.enter_context(Spool(folder))
            if resume:
                summary.resumed, to_do = spool.resume(to_do, worker)
                summary.counts = summary.resumed
            run(to_do, spool.add)
            spool.finish(lambda results: outputs.finish(results, output, format or "jsonl"))
    summary.seconds = time.perf_counter() - started
    return summary
