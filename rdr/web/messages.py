"""JSON in and out of requests, by msgspec: its types check the input and describe it in OpenAPI."""

from typing import Any, TypeVar

import msgspec
from fastapi import HTTPException, Request, Response
from starlette.requests import ClientDisconnect

from rdr.errors import InputError
from rdr.formats import jsonl

MAX_BODY = 16 << 20
REFERENCE = "#/components/schemas/{name}"

T = TypeVar("T")


async def body(request: Request) -> bytes:
    too_large = HTTPException(413, f"the request is over {MAX_BODY >> 20} MB. Split it, or use `rdr extract`")
    if int(request.headers.get("content-length", 0)) > MAX_BODY:
        raise too_large
    content = bytearray()
    try:
        async for chunk in request.stream():
            content += chunk
            if len(content) > MAX_BODY:
                raise too_large
    except ClientDisconnect:
        raise HTTPException(400, "the request was cut short") from None
    return bytes(content)


async def parsed(request: Request) -> Any:
    content = await body(request)
    try:
        return jsonl.parse(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise HTTPException(400, "the request is not UTF-8. Send JSON in UTF-8") from None
    except InputError as error:
        raise HTTPException(400, str(error)) from None


def shaped(value: Any, shape: type[T]) -> T:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        raise HTTPException(422, f"{error}. The request's form is in /openapi.json") from None


def reply(value: Any) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")


def content(shape: type) -> dict[str, Any]:
    """A body's entry in OpenAPI."""
    (schema,), _ = msgspec.json.schema_components([shape], ref_template=REFERENCE)
    return {"content": {"application/json": {"schema": schema}}}
