"""Short forms that the text itself gives, in brackets after a name: `（下称“澜溪”）`, `（Lanxi Tech）`."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from operator import attrgetter

import numpy as np
from msgspec.structs import replace

from rdr.compiled.kernel import Array
from rdr.document import Entity
from rdr.learners.lattice import Spans
from rdr.text.batch import Batch
from rdr.text.lexicon import FIRST
from rdr.text.sheet import PART, Sheet

_CUE = r"(?:以下|下文?|后文|英文|中文|证券|股票)?(?:[简又亦]?称|缩写)[为作]?:? ?"
# The brackets may say something else first, such as a stock code or the Latin name.
_DECLARED = re.compile(
    rf"""\((?:[^()\n]{{0,80}}?[,;] ?)?{_CUE}[“"‘']?(?! )([^()“”"‘’',;、或\n]{{2,40}}?)(?<! ) ?[”"’']? ?[),;、或]"""
)
_BRACKETS = re.compile(r"\([^()\n]{2,140}\)")
_LEAD = re.compile(rf"""(?:^\( ?|[,;] ?|{_CUE}|[”"] ?[或、] ?)[“"‘']?$""")
_TRAIL = re.compile(r"""[”"’']? ?[),;、或]""")
_LATIN_NAME = re.compile(r"\( ?([A-Z][a-z]+(?:[ -][A-Za-z][A-Za-z.']*)+) ?\)")
_LIKELY = 0.5
_MOST_INSIDE = 6
_START = attrgetter("start")
_HAN = re.compile("[\u3400-\u9fff]")
_GENERIC = re.compile(
    "[本该贵我]?(?:上市|标的|目标|控股|合资|子|总|分)?(?:公司|集团|银行|行|企业|基金|中心|学校|医院|协会|委员会)"
)


def with_short_forms(spans: Spans, batch: Batch, sheet: Sheet) -> Spans:
    """Give the label of a likely name to the Latin spelling after it, and to each use of its declared short form."""
    if not (brackets := list(_BRACKETS.finditer(batch.folded))):
        return spans
    likely = spans.where(spans.scores > _LIKELY)
    starts, ends = (offsets.tolist() for offsets in sheet.offsets(likely.rows))
    ending_at = dict(zip(ends, range(len(ends)), strict=True))
    owners: dict[tuple[int, int], int] = {}  # the name that each (start, end) stands for
    bracketed, declared = set(), set()
    for match in brackets:
        if (owner := ending_at.get(_name_end(batch.folded, match.start()))) is None:
            continue
        name, short = batch.folded[starts[owner] : ends[owner]], _DECLARED.match(batch.folded, match.start())
        if short and not _GENERIC.fullmatch(short[1]) and _can_stand_for(short[1], name):
            bracketed.add(short.span(1))
            text = batch.text_of(np.array(match.start())).item()
            if (text, short[1]) not in declared:
                declared.add((text, short[1]))
                uses = re.compile(re.escape(short[1])).finditer(batch.folded, match.start(), batch.starts[text + 1])
                owners |= {use.span(): owner for use in uses}
        elif (latin := _LATIN_NAME.fullmatch(match[0])) and _HAN.search(name):
            bracketed.add(place := (match.start() + latin.start(1), match.start() + latin.end(1)))
            owners[place] = owner
    if not owners:
        return spans
    offsets, sources = np.array(list(owners)), list(owners.values())
    found = Spans(np.c_[sheet.tokens(offsets), likely.rows[sources, 2]], likely.scores[sources])
    whole = (np.stack(sheet.offsets(found.rows), 1) == offsets).all(1)  # not a piece of a Latin word
    found = found.where(whole & (_stand_alone(found, likely, sheet) | [place in bracketed for place in owners]))
    taken = np.zeros(sheet.columns.shape[1] + 1, np.int32)
    np.add.at(taken, found.rows[:, :2], [1, -1])
    taken = np.r_[0, np.cumsum(np.cumsum(taken) > 0)]
    return spans.where(taken[spans.rows[:, 1]] == taken[spans.rows[:, 0]]).joined(found)


def _stand_alone(uses: Spans, likely: Spans, sheet: Sheet) -> Array:
    """Which uses cut neither a likely name (京东 in 北京东部) nor a word (中银 in 其中银行)."""
    reach = np.zeros(sheet.columns.shape[1], np.int32)
    reach[likely.rows[:, 0]] = likely.rows[:, 1]
    reach, (first, end, _) = np.maximum.accumulate(reach), uses.rows.T
    opens = sheet.columns[PART] % 4 <= FIRST
    opens[likely.rows[:, :2]] = True
    return (reach[first - 1] <= first) & (reach[end - 1] <= end) & opens[first] & opens[end]


def linked(entities: tuple[Entity, ...], folded: str, shift: int, first_index: int) -> tuple[Entity, ...]:
    """The entities, with every mention of a short form pointing at its full name.

    `folded` is their text from the offset `shift` on, and `first_index` the first one's index in the document.
    """
    if "(" not in folded:
        return entities
    full_names: dict[tuple[str, str], int | None] = {}
    spelled_out = set()
    for short, full in _pairs(entities, folded, shift):
        name, full_name = ((e.label, folded[e.start - shift : e.end - shift]) for e in (short, entities[full]))
        if name in spelled_out or full_name in full_names:
            continue  # a later `IMF（国际货币基金组织）` must not turn the link round
        spelled_out.add(full_name)
        known = full_names.setdefault(name, full)
        if known is not None and entities[known].text != entities[full].text:
            full_names[name] = None  # given to two names: no guess
    if not full_names:
        return entities
    lengths, changed = {len(name) for _, name in full_names}, list(entities)
    for index, entity in enumerate(entities):
        if len(entity.text) in lengths:
            target = full_names.get((entity.label, folded[entity.start - shift : entity.end - shift]))
            changed[index] = entity if target is None else replace(entity, same_as=first_index + target)
    return tuple(changed)


def _pairs(entities: Sequence[Entity], folded: str, shift: int) -> Iterator[tuple[Entity, int]]:
    """Each short form in brackets, with the index of the name before them."""
    for brackets in _BRACKETS.finditer(folded):
        end = _name_end(folded, brackets.start()) + shift
        after = bisect_left(entities, end, key=_START)
        if after == len(entities) or entities[after].end - shift >= brackets.end():
            continue
        # Between a name and its brackets lie only the few entities inside it.
        index = next((at for at in range(max(after - _MOST_INSIDE, 0), after) if entities[at].end == end), None)
        if index is None:
            continue
        full = entities[index]
        name = folded[full.start - shift : full.end - shift]
        for short in map(entities.__getitem__, range(after, len(entities))):
            start, end = short.start - shift, short.end - shift
            if end >= brackets.end():
                break
            if short.label != full.label or folded[start:end] == name or not _TRAIL.match(folded, end):
                continue
            if (lead := _LEAD.search(folded[brackets.start() : start])) and (
                _HAN.search(lead[0]) or _is_spelling(folded[start:end], name)
            ):
                yield short, index


def _name_end(folded: str, bracket: int) -> int:
    """Where a name before this bracket would end."""
    return bracket - (folded[bracket - 1 : bracket] in (" ", "”", "》"))


def _can_stand_for(short: str, full: str) -> bool:
    """Whether it is a name at all: `甲方` and `发行人` are declared in the same words."""
    return len(set(short) & set(full)) >= 2 or not (_HAN.search(short) and _HAN.search(full))


def _is_spelling(short: str, full: str) -> bool:
    """With no word to say so, only another script or a plain abbreviation is the same name."""
    letters = iter(full)
    return bool(_HAN.search(short)) != bool(_HAN.search(full)) or all(letter in letters for letter in short)
