"""From a record of any shape, a JSON object or a table's row, to a document: which key is the text, which the id."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from rdr.document import Document
from rdr.errors import InputError
from rdr.formats import jsonl
from rdr.formats.tables import cells
from rdr.text import MAX_CHARACTERS

Names = tuple[str, ...]
TEXT_COLUMNS = ("text", "content", "正文", "内容", "內容", "文本", "body")
"""In order of preference."""
_RESULT_FIELDS = {"entities": "start", "relations": "subject", "sentences": "start"}


def text_columns(given: str | None) -> Names:
    return (given,) if given else TEXT_COLUMNS


@lru_cache(maxsize=256)
def _find(keys: Names, wanted: Names) -> str | None:
    """The key that bears the first of the wanted names, in any letter case."""
    spelled = {cells.plain_name(key): key for key in reversed(keys)}
    return next(filter(None, (name if name in keys else spelled.get(cells.plain_name(name)) for name in wanted)), None)


def text_key(keys: Names, columns: Names) -> str:
    if (key := _find(keys, columns)) is None:
        found = ", ".join(repr(key[:20]) for key in keys[:20]) or "nothing"
        name = "text" if "text" in columns else columns[-1]
        raise InputError(f"there is no {name!r} here, only {found}. Name the text's key with --text-column")
    return key


def from_row(row: cells.Row, columns: Names) -> cells.Row:
    """Unlike JSON, a table cannot tell an empty text from none, or "2024" from 2024."""
    key = text_key(tuple(row), columns)
    if not isinstance(row[key], list | dict):
        row[key] = cells.as_text(row[key])
    return row


def unwrap(place: str, value: Any, columns: Names) -> Iterator[tuple[str, Any]]:
    """A record, or the records inside a wrapper such as `{"total": 2, "articles": [...]}`."""

    def is_record(value: Any) -> bool:
        return isinstance(value, dict) and _find(tuple(value), columns) is not None

    if isinstance(value, dict) and not is_record(value):
        lists = [items for items in value.values() if isinstance(items, list) and any(map(is_record, items))]
        if len(lists) == 1:
            yield from ((f"{place}, item {number}", item) for number, item in enumerate(lists[0], 1))
            return
    yield place, value


def document(record: Any, default_id: str, columns: Names, keep_results: bool = False) -> Document:
    """Uses up `record`."""
    if isinstance(record, str):
        return Document(checked(record), default_id)
    if not isinstance(record, dict):
        raise InputError(f'a record must be an object such as {{"text": "..."}}, not {_shown(record)}')
    text = record.pop(key := text_key(tuple(record), columns))
    if not isinstance(text, str):
        raise InputError(f"{key!r} must be a string, not {_shown(text)}")
    id = _take_id(record, default_id)
    if not record:
        return Document(checked(text), id)
    results = _take_results(record)
    meta = jsonl.merge(record.pop("meta", None), record)
    if keep_results and "entities" in results:
        return jsonl.from_dict({"text": checked(text), "id": id, "meta": meta, **results})
    return Document(checked(text), id, meta=meta)


def _take_id(record: cells.Row, default: str) -> str | int:
    key = _find(tuple(record), ("id",))
    if key is None:
        return default
    id = record[key]
    if type(id) is float and id.is_integer():  # pandas turns a column of integers with gaps into floats
        id = int(id)
    if not cells.is_empty(id) and type(id) not in (str, int):
        return default
    del record[key]
    return default if cells.is_empty(id) else id


def _take_results(record: cells.Row) -> cells.Row:
    """What an earlier run or a labeller wrote. A key of the same name with other content passes through."""
    results = {}
    for key, field in _RESULT_FIELDS.items():
        items = record.get(key)
        if isinstance(items, list) and all(isinstance(item, dict) and field in item for item in items):
            results[key] = record.pop(key)
    if results and isinstance(record.get("reviewed"), bool):
        results["reviewed"] = record.pop("reviewed")
    return results


def _shown(value: Any) -> str:
    return cells.as_text(value)[:40] or "null"


def checked(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"this text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Split it")
    return text
