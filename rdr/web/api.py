"""The extraction API."""

import io
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from fastapi import APIRouter, HTTPException, Request, Response
from msgspec import Meta, Raw, Struct
from msgspec.structs import replace
from starlette.concurrency import run_in_threadpool

from rdr.document import Document
from rdr.formats import files, jsonl, rows, tables
from rdr.pipeline import Pipeline
from rdr.web import messages

MAX_CHARACTERS = 2_000_000
MAX_DOCUMENTS = 10_000
_QUICK = 2_000
"""Up to this many characters, the hop to a thread would cost more than the work."""

T = TypeVar("T")


class Options(Struct, kw_only=True):
    min_score: Annotated[float, Meta(ge=0, le=1, description="Drop relations that score below this.")] = 0
    current: Annotated[bool, Meta(description="Drop former and hedged relations.")] = False
    explain: Annotated[bool, Meta(description="Give each relation its `reasons`.")] = False


class Text(Struct, kw_only=True):
    """A text to extract from. `id` and `meta` come back unchanged, and other keys move into `meta`."""

    text: str
    id: str | int | None = None
    meta: dict[str, Any] | None = None


class One(Options, kw_only=True):
    """A `Text` and the options, in one object."""

    text: str
    id: str | int | None = None
    meta: dict[str, Any] | None = None


class Batch(Options, kw_only=True, forbid_unknown_fields=True):
    documents: Annotated[list[str | Text], Meta(max_length=MAX_DOCUMENTS)]


class Download(One, kw_only=True):
    format: Literal["jsonl", "csv", "xlsx"]


class Results(Struct):
    documents: list[jsonl.Line]


class Health(Struct):
    status: str
    model: Annotated[str, Meta(description="Changes with the weights or the dictionary.")]


class Problem(Struct):
    detail: str


SHAPES = (One, Batch, Results, Health, Problem)


def _described(request: type, response: type) -> dict[str, Any]:
    refusals = {400: "Not JSON in UTF-8", 403: "From another site", 413: "Too large", 422: "A missing or wrong field"}
    responses = {status: {"description": why, **messages.content(Problem)} for status, why in refusals.items()}
    return {
        "openapi_extra": {"requestBody": {"required": True, **messages.content(request)}},
        "responses": {200: messages.content(response), **responses},
    }


def routes(pipeline: Pipeline) -> APIRouter:
    router = APIRouter(prefix="/api")

    async def run(texts: list[Document], options: Options, finish: Callable[[list[Document]], T]) -> T:
        def work() -> T:
            docs = list(pipeline.pipe(texts, min_score=options.min_score, explain=options.explain))
            if options.current:
                docs = [replace(d, relations=d.relations and tuple(filter(rows.is_current, d.relations))) for d in docs]
            return finish(docs)

        size = _checked_size(sum(len(doc.text) for doc in texts))
        return work() if size + len(texts) <= _QUICK else await run_in_threadpool(work)

    @router.post("/extract", **_described(One, jsonl.Line))
    async def extract(request: Request) -> Response:
        """The entities, relations and sentences of one text. Offsets are code points, end excluded."""
        sent = await messages.parsed(request)
        asked = messages.shaped(sent, One)
        return messages.reply(Raw(await run([_document(sent, One)], asked, lambda docs: jsonl.encode(docs[0]))))

    @router.post("/extract/batch", **_described(Batch, Results))
    async def extract_batch(request: Request) -> Response:
        """The same for many texts, in their order."""
        sent = await messages.parsed(request)
        asked = messages.shaped(sent, Batch)
        texts = [_document(item, Text) for item in sent["documents"]]
        lines = await run(texts, asked, lambda docs: list(map(jsonl.encode, docs)))
        return messages.reply({"documents": list(map(Raw, lines))})

    @router.get("/health", responses={200: messages.content(Health)})
    async def health() -> Response:
        """Answers once the model is loaded."""
        return messages.reply(Health("ok", pipeline.fingerprint))

    @router.post("/download", include_in_schema=False)
    async def download(request: Request) -> Response:
        asked = messages.shaped(await messages.parsed(request), Download)
        content = await run([Document(asked.text)], asked, lambda docs: _as_file(docs[0], asked.format))
        return Response(content, media_type="application/octet-stream")

    @router.post("/decode", include_in_schema=False)
    async def decode(request: Request) -> Response:
        """A dropped file's text. A browser would take GBK or Big5 for UTF-8."""
        content = io.BytesIO(await messages.body(request))
        text = await run_in_threadpool(files.read_text, "the file", content=content)
        _checked_size(len(text))
        return messages.reply({"text": text})

    return router


def schemas() -> dict[str, Any]:
    return msgspec.json.schema_components(SHAPES, ref_template=messages.REFERENCE)[1]


def _document(sent: str | dict[str, Any], shape: type[Struct]) -> Document:
    """As in a file, keys of other names move into `meta`, and earlier labels are dropped."""
    if isinstance(sent, str):
        return Document(sent)
    known = (*shape.__struct_fields__, *Document.__struct_fields__)
    others = {key: value for key, value in sent.items() if key not in known}
    return Document(sent["text"], sent.get("id"), meta=jsonl.merge(sent.get("meta"), others))


def _checked_size(size: int) -> int:
    if size > MAX_CHARACTERS:
        limit = f"a request may hold {MAX_CHARACTERS:,} characters, and this holds {size:,}"
        raise HTTPException(413, f"{limit}. Split it, or use `rdr extract`")
    return size


def _as_file(doc: Document, format: str) -> bytes:
    if format == "jsonl":
        return jsonl.encode(doc) + b"\n"
    with tempfile.TemporaryDirectory() as folder:
        tables.write_rows(path := Path(folder, f"relations.{format}"), list(rows.COLUMNS), rows.rows(doc))
        return path.read_bytes()
