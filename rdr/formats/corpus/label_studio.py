"""Label Studio's JSON tasks, and its JSON-MIN export. Offsets count code points."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from rdr.document import Document
from rdr.errors import InputError
from rdr.formats import jsonl
from rdr.formats.corpus import links, records
from rdr.formats.corpus.marks import FLAGS, Reading, settle

_HOUSEKEEPING = ("annotator", "annotation_id", "created_at", "updated_at", "lead_time")


class _Region(Struct):
    start: int
    end: int
    labels: list[str]
    text: str | None = None


class _Result(Struct):
    type: str = "labels"
    id: str | int | None = None
    to_name: str = "text"
    value: Any = None
    from_id: str | int | None = None
    to_id: str | int | None = None
    direction: str = "right"
    labels: list[str] | None = None


class _Annotation(Struct):
    result: list[_Result] = field(default_factory=list)
    was_cancelled: bool = False
    ground_truth: bool = False
    updated_at: str | None = None


class _Task(Struct):
    data: dict[str, Any]
    id: int | str | None = None
    annotations: list[_Annotation] | None = None
    predictions: list[_Annotation | int] | None = None  # an export may list only their ids


def recognises(record: dict[str, Any]) -> bool:
    return ("text" not in record and isinstance(record.get("data"), dict)) or _regions_key(record) is not None


def _regions_key(record: dict[str, Any]) -> str | None:
    """Where a JSON-MIN record keeps its regions: under the name that the project gave its labels."""
    for key, value in record.items():
        if isinstance(value, list) and value and isinstance(value[0], dict) and {"start", "labels"} <= value[0].keys():
            return key
    return None


def _full_task(record: dict[str, Any]) -> dict[str, Any]:
    key = _regions_key(record)
    data = {name: value for name, value in record.items() if name != key and name not in _HOUSEKEEPING}
    result = [{"value": region} for region in record[key]] if key else []
    return {"data": data, "annotations": [{"result": result}] if key or record.get("annotation_id") else []}


def read(path: Path, encoding: str | None) -> Reading:
    return settle(records.read(path, encoding, _document), {"entities"})


def _document(record: Any) -> Document:
    if isinstance(record, dict) and "data" not in record:
        record = _full_task(record)
    task = records.shaped(record, _Task, "Label Studio")
    done = [annotation for annotation in task.annotations or () if not annotation.was_cancelled]
    guesses = [prediction for prediction in task.predictions or () if isinstance(prediction, _Annotation)]
    chosen = max(reversed(done or guesses), key=lambda a: (a.ground_truth, a.updated_at or ""), default=None)
    results = chosen.result if chosen else []
    data = dict(task.data)
    text = data.pop(_text_key(data, results))
    own_id = data.pop("id") if isinstance(data.get("id"), str | int) else task.id
    doc = Document(text, own_id, meta=jsonl.merge(data.pop("meta", None), data))
    if chosen is None:
        return doc
    found: dict[Any, Any] = {}
    for number, result in enumerate(results):
        if result.type == "labels":
            region = records.shaped(result.value, _Region, "Label Studio")
            for rank, label in enumerate(region.labels or [""]):
                key = (number, rank) if result.id is None or result.id in found else result.id
                found[key] = links.entity_at(text, region.start, region.end, label, region.text)
    entities, relations = links.join(found, [link for r in results if r.type == "relation" for link in _links(r)])
    return replace(doc, entities=entities, relations=relations, reviewed=None if done else False)


def _text_key(data: dict[str, Any], results: Sequence[_Result]) -> str:
    texts = [key for key, value in data.items() if isinstance(value, str) and key != "id"]
    for key in (*(result.to_name for result in results[:1]), "text"):
        if key in texts:
            return key
    if len(texts) != 1:
        raise InputError(f"cannot tell which of the task's data ({', '.join(data)}) is its text: name that one 'text'")
    return texts[0]


def _links(result: _Result) -> Iterator[links.Link]:
    ends = (result.to_id, result.from_id) if result.direction == "left" else (result.from_id, result.to_id)
    labels = result.labels or []
    details = {"title": None} | {flag: flag in labels for flag in FLAGS}
    for label in [label for label in labels if label not in FLAGS] or [""]:
        yield links.Link(*ends, label, details)


def render(docs: Sequence[Document]) -> Iterator[str]:
    yield "["
    for number, doc in enumerate(docs, 1):
        task: dict[str, Any] = {"data": {"text": doc.text} | records.flat_meta(doc, ())}
        if doc.entities is not None:
            task["predictions" if doc.reviewed is False else "annotations"] = [{"result": list(_results(doc))}]
        yield records.line(task) + "," * (number < len(docs))
    yield "]"


def _results(doc: Document) -> Iterator[dict[str, Any]]:
    for number, e in enumerate(doc.entities or ()):
        region = _Region(e.start, e.end, [e.label], e.text)
        yield {"id": f"e{number}", "type": "labels", "from_name": "label", "to_name": "text", "value": region}
    for link in links.split(doc):
        labels = [link.label, *(flag for flag in FLAGS if link.details.get(flag))]
        ends = {"from_id": f"e{link.source}", "to_id": f"e{link.target}"}
        yield {"type": "relation", **ends, "direction": "right", "labels": labels}
