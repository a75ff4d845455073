"""A document's date, as ISO text that sorts by time: `2024-03-05`, or `2024-03` or `2024` where that is all it says."""

import re
import warnings
from datetime import date, datetime, timedelta, timezone
from functools import lru_cache
from typing import Any

from dateutil import parser

from rdr.document import Document
from rdr.errors import InputError
from rdr.text import fold

USUAL_NAMES = (
    *("date", "日期", "发布日期", "发布时间", "publishdate", "publishtime", "published", "publishedat", "pubdate"),
    *("pubtime", "datetime", "时间", "time", "timestamp"),
)
_CHINA = timezone(timedelta(hours=8))
_NUMERALS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
_YEAR_FIRST = re.compile(r"(\d{4})(?:\s*[-/.年]\s*(\d\d?)(?:\s*[-/.月]\s*(\d\d?)(?!\d).*|月)?|年)?", re.DOTALL)
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:[ T]?\d{6}|[ T].*)?")
_EXCEL_DAY = re.compile(r"([2-5]\d{4})(?:\.\d+)?")
_UNIX_TIME = re.compile(r"(\d{9,10})(?:\.\d+)?|(\d{10})\d{3}")


def date_of(doc: Document, column: str | None = None, pattern: str | None = None) -> str | None:
    """The date in `meta`, under `column` or a usual name. `pattern` is `strptime`'s."""
    values = {_plain(str(name)): value for name, value in (doc.meta or {}).items()}
    for name in [_plain(column)] if column else USUAL_NAMES:
        if text := _text(values.get(name)):
            return _parse(text, pattern)
    return None


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", fold(name).casefold())


def _text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():  # as a spreadsheet hands over 20240305
        value = int(value)
    return "" if value is None else fold(str(value)).strip()


def _in_figures(text: str) -> str:
    """Chinese numerals as digits, and Taiwan's year of the Republic as the common one."""
    text = re.sub(r"(\d?)十(\d?)", lambda tens: (tens[1] or "1") + (tens[2] or "0"), text.translate(_NUMERALS))
    return re.sub(r"^(?:中华)?民国\s*(\d{2,3})(?=\s*年)", lambda year: str(int(year[1]) + 1911), text)


@lru_cache(maxsize=16_384)
def _parse(text: str, pattern: str | None) -> str:
    try:
        if pattern:
            return datetime.strptime(text, pattern).date().isoformat()
        if match := _YEAR_FIRST.fullmatch(_in_figures(text)) or _COMPACT.fullmatch(text):
            year, month, day = match.groups()
            return date(int(year), int(month or 1), int(day or 1)).isoformat()[: 10 if day else 7 if month else 4]
        if match := _EXCEL_DAY.fullmatch(text):
            return (date(1899, 12, 30) + timedelta(int(match[1]))).isoformat()
        if match := _UNIX_TIME.fullmatch(text):
            return datetime.fromtimestamp(int(match[1] or match[2]), _CHINA).date().isoformat()
        with warnings.catch_warnings(action="ignore"):  # of unknown time zones, which do not move the written day
            # Both orders and two sets of defaults agree only if the text leaves nothing open.
            month_first = parser.parse(text, default=datetime(1996, 1, 1)).date()
            day_first = parser.parse(text, default=datetime(2000, 3, 3), dayfirst=True).date()
    except (ValueError, OverflowError, re.error):
        problem = f"does not fit {pattern!r}" if pattern else "is not one that rdr can read"
    else:
        # Of three short numbers, any may be the year.
        if month_first == day_first and (str(day_first.year) in text or re.search("[A-Za-z]{3}", text)):
            return day_first.isoformat()
        problem = "can be read in more than one way"
    raise InputError(f"the date {text[:40]!r} {problem}. Write it as 2024-03-25, or give a --date-format like %d/%m/%Y")
