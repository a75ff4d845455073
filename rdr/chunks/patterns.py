"""One rule of a grammar, turned into NLTK's.

NLTK's patterns see only tags. So that they can name words too, each token is shown to NLTK with the tag `tag/word`,
and each `<tag>` or `<word/tag>` of a rule is rewritten to fit.
"""

import re
from functools import lru_cache
from typing import Any

from rdr.text.folding import fold

# What NLTK or the rewriting would take for structure. Folded text has no full-width marks, so these stand in.
_HIDDEN = str.maketrans("<>{}/", "＜＞｛｝／")
_TYPED = str.maketrans("＜＞｜", "<>|")
_TOKEN = re.compile(r"<([^<>]*)>")
_BRACE = re.compile(r"\{(?:\d+,?\d*|,\d+)\}|([{}])")
_PIECE = re.compile(r"\{\d\d?(?:,\d?\d?)?\}|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|.")
_ONE_TOKEN = r"\x3c\x3e\x7b\x7d\x2f"
_OPPOSITES = {rf"\{letter.upper()}": rf"[^\{letter}{_ONE_TOKEN}]" for letter in "dsw"}
_SHAPES = "write {<a><n>} to chunk, }<v>{ to chink, <n>}{<n> to split, <n>{}<n> to merge or <p>{<n>}<f> for a context"


@lru_cache(1 << 16)
def shown(word: str, tag: str) -> str:
    """A token as the rules see it."""
    return f"{_plain(tag)}/{_plain(word)}"


def _plain(text: str) -> str:
    return "".join(fold(text).split()).translate(_HIDDEN)


def without_comment(line: str) -> str:
    found = re.match(r"(?:<[^<>]*>|[^#＃])*", line.translate(_TYPED))
    assert found
    return found[0].strip()


def compile_rule(rule: str) -> Any:
    """Raises ValueError, with the cure."""
    from nltk.chunk import regexp

    pieces = _TOKEN.split(rule.translate(_TYPED))
    between = ["".join(fold(piece).split()) for piece in pieces[::2]]
    if stray := re.search(r"[^\d,(){}|*+?^$:=!]+", "".join(between)):
        raise ValueError(f"'{stray[0]}' is outside a pair of angle brackets: write each token as <tag> or <word/tag>")
    if len(pieces) == 1:
        raise ValueError(f"this names no token: {_SHAPES}")
    pieces[::2], pieces[1::2] = between, map(_token, pieces[1::2])
    parts = _BRACE.sub(lambda brace: f"\n{brace[1]}\n" if brace[1] else brace[0], "".join(pieces)).split("\n")
    outlines = [re.sub("<[^<>]*>", "x", part) for part in parts[::2]]
    for outline in outlines:
        _check(outline, "the pattern")
    if all(re.fullmatch(outline, "") for outline in outlines) and parts[1:2] == ["}"]:
        raise ValueError("a chink or a split must match at least one token: use + in place of * or ?")
    match parts:
        case ["", "{", chunk, "}", ""]:
            return regexp.ChunkRule(chunk, "")
        case ["", "}", chink, "{", ""]:
            return regexp.StripRule(chink, "")
        case [left, "}", "", "{", right]:
            # NLTK's own SplitRule also fires outside chunks, and breaks its string there.
            left, right = map(regexp.tag_pattern2re_pattern, (left, right))
            inside = regexp.ChunkString.IN_CHUNK_PATTERN
            return regexp.RegexpChunkRule(f"(?P<left>{left})(?=(?:{right})){inside}", r"\g<left>}{", "")
        case [left, "{", "", "}", right]:
            return regexp.MergeRule(left, right, "")
        case [left, "{", chunk, "}", right]:
            return regexp.ChunkRuleWithContext(left, chunk, right, "")
    raise ValueError(f"the braces make no rule: {_SHAPES}")


def _token(inside: str) -> str:
    sides: list[list[str]] = [[]]
    for piece in _PIECE.findall("".join(filter(_plain, inside))):  # less blanks, invisible ones too
        if piece == "/":
            sides.append([])
        elif piece[0] not in "{}":
            sides[-1].append(_piece(piece))
        elif len(piece) > 1 and sides[-1] and sides[-1][-1][-1] not in "()|*+?":
            sides[-1][-1] = _repeated(sides[-1][-1], piece)
        else:
            raise ValueError(f"in <{inside}>, a brace may only repeat one character or class, as in [0-9]{{2,4}}")
    if len(sides) > 2 or not any(sides):
        raise ValueError(rf"cannot read <{inside}>: write <tag>, <word/tag> or <word/>, and \/ for a slash in a word")
    word, tag = ("".join(side) or ".*" for side in [[], *sides][-2:])
    for side in (word, tag):
        _check(side, f"<{inside}>")
    return f"<(?:{tag})/(?:{word})>"


def _repeated(piece: str, count: str) -> str:
    """Written out, since NLTK allows no brace inside a token."""
    least, comma, most = count[1:-1].partition(",")
    more = "" if not comma else f"{piece}?" * (int(most) - int(least)) if most else f"{piece}*"
    return f"(?:{piece * int(least)}{more})"


def _piece(piece: str) -> str:
    """A character, escape or class of a pattern, made to match the shown form and to stay inside one token."""
    if piece in _OPPOSITES:
        return _OPPOSITES[piece]
    if piece[0] == "[" and len(piece) > 1:
        members = "".join(map(_literal, re.findall(r"\\.|.", piece[1:-1]))).replace(r"\.", ".").replace(".", r"\x2e")
        members = re.sub(r"\\.|[\[&~|]", lambda found: "\\" + found[0][-1], members)  # `re` warns of [[ and ||
        return f"[{members}{_ONE_TOKEN * members.startswith('^')}]"
    return _literal(piece)


def _literal(piece: str) -> str:
    character = piece[-1]
    return piece if character.isascii() and character not in "{}/" else re.escape(_plain(character))


def _check(pattern: str, name: str) -> None:
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"{name} is not a regular expression: {getattr(error, 'msg', error)}") from None
