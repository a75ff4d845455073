"""Time and number expressions in the sense of MUC-6: dates, times of day, money and percentages."""

import re
from collections.abc import Iterator

from rdr.document import Document
from rdr.evaluation.claims import outer_entities
from rdr.text import fold

TIME, NUMBER = "time", "number"
KINDS = dict.fromkeys(("time", "date", "timex"), TIME) | dict.fromkeys(("money", "percent", "numex"), NUMBER)
"""The labels, in lower case, under which some corpora mark these expressions themselves."""

_DIGIT = "[0-9〇○零一二三四五六七八九]"
_SMALL = "(?:[0-9]{1,2}|[一二三四五六七八九十]{1,3})"
_NUMERAL = "0-9〇○零一二两三四五六七八九十百千万亿"
# Bounded, so that a long run of digits is not rescanned from each of them.
_AMOUNT = rf"[{_NUMERAL}](?:[{_NUMERAL}多余]|[.,·点](?=[{_NUMERAL}])){{0,24}}+"
_MONTH = "January|February|March|April|May|June|July|August|September|October|November|December"

_DATES = (
    rf"(?:{_DIGIT}{{4}} ?年 ?)?{_SMALL} ?月份?(?: ?{_SMALL} ?[日号])?",
    rf"{_DIGIT}{{4}} ?年",
    rf"{_SMALL} ?(?:日(?!本)|世纪|年代)",
    "(?:星期|周)[一二三四五六日天]",
    "[0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2}",
    rf"\b(?:[0-9]{{1,2}} )?(?:{_MONTH})\b(?: [0-9]{{1,2}}\b)?(?: ?,? [0-9]{{4}})?",
    r"(?<=[a-z,(] )(?:1[5-9]|20)[0-9]{2}s?\b",
)
_CLOCK = (
    rf"(?:凌晨|清晨|早上|上午|中午|下午|傍晚|晚上|晚){_SMALL}[时点](?:{_SMALL}分|半)?",
    "[0-9]{1,2}[时点](?:[0-9]{1,2}分|半)?",
    "[0-9]{1,2}:[0-5][0-9]",
)
_NUMBERS = (
    rf"{_AMOUNT} ?(?:%|个百分点|per ?cent|[美欧日港澳韩加]?元(?!化)|人民币|新台币|港币|英镑|卢布|法郎|马克)",
    f"百分之{_AMOUNT}",
    rf"[$¥￥£€] ?{_AMOUNT}",
)
_EXPRESSION = re.compile(
    rf"(?<![0-9])(?:(?P<{NUMBER}>{'|'.join(_NUMBERS)})|(?P<{TIME}>{'|'.join((*_DATES, *_CLOCK))}))"
)


def expressions(doc: Document) -> Iterator[str]:
    """The kind of each expression that the patterns find outside the document's entities."""
    text = list(fold(doc.text))
    for entity in outer_entities(doc):
        text[entity.start : entity.end] = "\n" * (entity.end - entity.start)
    return (str(match.lastgroup) for match in _EXPRESSION.finditer("".join(text)))
