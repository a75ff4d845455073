"""The application: the API, the page, and the routes behind its Label and Check tabs."""

from collections.abc import Iterable
from importlib import resources
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi.responses import FileResponse, JSONResponse
from msgspec import Struct
from starlette.concurrency import run_in_threadpool

from rdr.errors import RdrError
from rdr.formats import jsonl
from rdr.pipeline import Pipeline
from rdr.web import api, messages
from rdr.web.checking import Checking
from rdr.web.guard import Guard
from rdr.web.keeping import ConflictError
from rdr.web.labelling import Labelling

_STATIC = Path(__file__).with_name("static")
# Named outright, since Windows' registry may call a script plain text, and browsers then refuse to run it.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


class _Decision(Struct):
    revision: str
    document: dict[str, Any]
    done: bool
    suggest: bool = False


class _Verdict(Struct):
    correct: bool | None
    previous: bool | None


def create_app(
    pipeline: Pipeline, labelling: Labelling | None = None, checking: Checking | None = None, hosts: Iterable[str] = ()
) -> FastAPI:
    """An ASGI application. It answers to `localhost`, to any IP address, and to the names in `hosts`."""
    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(
        title="rdr", version="1", summary="Entities and relations from Chinese news.", docs_url=None, redoc_url=None
    )
    app.add_middleware(Guard, hosts=tuple(hosts))
    app.include_router(api.routes(pipeline))
    app.include_router(_workbench(labelling, checking), include_in_schema=False)
    app.openapi().setdefault("components", {})["schemas"] = api.schemas()

    @app.exception_handler(RdrError)
    async def refuse(request: Request, error: RdrError) -> Response:
        return JSONResponse({"detail": str(error)}, 409 if isinstance(error, ConflictError) else 422)

    @app.exception_handler(OSError)
    async def report_disk(request: Request, error: OSError) -> Response:
        return JSONResponse({"detail": f"this was not saved: {error}"}, 507)

    return app


def _workbench(labelling: Labelling | None, checking: Checking | None) -> APIRouter:
    router = APIRouter()
    tabs = {name: tab for name, tab in {"label": labelling, "check": checking}.items() if tab}
    assets = {path.name: path for path in _STATIC.iterdir()}
    assets["base.css"] = Path(str(resources.files("rdr.formats") / "templates" / "base.css"))

    @router.get("/")
    async def page() -> Response:
        return await asset("index.html")

    @router.get("/static/{name}")
    async def asset(name: str) -> Response:
        if name not in assets:
            raise HTTPException(404)
        return FileResponse(assets[name], media_type=_MEDIA_TYPES[assets[name].suffix])

    @router.get("/api/tabs")
    async def open_tabs() -> Response:
        return messages.reply(list(tabs))

    for name, tab in tabs.items():
        router.include_router(_views(tab), prefix=f"/api/{name}")

    if labelling:

        @router.put("/api/label/{position}")
        async def decide(position: int, request: Request) -> Response:
            sent = messages.shaped(await messages.parsed(request), _Decision)
            decision = sent.revision, jsonl.from_dict(sent.document), sent.done, sent.suggest
            return messages.reply(await run_in_threadpool(labelling.decide, _within(labelling, position), *decision))

    if checking:

        @router.put("/api/check/{position}")
        async def mark(position: int, request: Request) -> Response:
            sent = messages.shaped(await messages.parsed(request), _Verdict)
            position = _within(checking, position)
            return messages.reply(await run_in_threadpool(checking.mark, position, sent.correct, sent.previous))

    return router


def _views(tab: Labelling | Checking) -> APIRouter:
    router = APIRouter()

    @router.get("/next")
    def following(after: int | None = None) -> Response:
        """The next that is still to do, going round at the end; if none is, the same again."""
        pending = tab.pending()
        start = 0 if after is None else _within(tab, after) + 1
        order = (position % len(pending) for position in range(start, start + len(pending)))
        return messages.reply(tab.view(next((position for position in order if pending[position]), after or 0)))

    @router.get("/{position}")
    def view(position: int) -> Response:
        return messages.reply(tab.view(_within(tab, position)))

    return router


def _within(tab: Labelling | Checking, position: int) -> int:
    if not 0 <= position < len(tab.pending()):
        raise HTTPException(404, f"positions run from 0 to {len(tab.pending()) - 1}")
    return position
