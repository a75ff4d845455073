"""Firm appointments retold as rumours: the labelled news has too few to teach each way of saying one."""

import random
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rdr.document import Document
from rdr.text.folding import fold

_APPOINTMENT = re.compile("(将|已经?|正式)?(?=出任|担任|接任|升任|调任|转任|就任|接掌|加盟|加入|执掌|执教)")
_DOUBTS = (
    "或将",
    "或",
    "有望",
    "可能",
    "很可能将",
    "拟",
    "传将",
    "据传将",
    "预计将",
    "料将",
    "可望",
    "有可能",
    "或会",
    "盛传将",
)
_HEARSAY = ("", "", "", "据传，", "传闻", "消息称，", "有传言称", "市场传出，", "知情人士透露，", "外界猜测")


def rumoured(documents: Sequence[Document], seed: int) -> Iterator[Document]:
    """Each sentence in which a person takes up a post, cut down to that clause and its one relation."""
    draw = random.Random(seed)
    for document in documents:
        for relation in document.relations or ():
            person, body = relation.subject, relation.object
            verb = _APPOINTMENT.match(fold(document.text), person.end)
            if not verb or person.label != "nr" or relation.former or not verb.end() < body.start <= verb.end() + 3:
                continue
            opening = draw.choice(_HEARSAY)
            lead = opening + person.text + draw.choice(_DOUBTS)
            rest = re.split("[，。；,;]", document.text[body.end :])[0]
            text = lead + document.text[verb.end() : body.end] + rest + "。"
            shift = len(lead) - verb.end()
            ends = (
                replace(person, start=len(opening), end=len(opening) + len(person.text)),
                replace(body, start=body.start + shift, end=body.end + shift),
            )
            told = replace(relation, subject=ends[0], object=ends[1], hedged=True)
            yield Document(text, document.id, ends, (told,))
            # The same clause told firmly, so that only the doubt sets the two apart.
            shift = len(person.text) - person.end
            ends = (
                replace(person, start=0, end=len(person.text)),
                replace(body, start=body.start + shift, end=body.end + shift),
            )
            if not relation.hedged:
                firm = person.text + document.text[person.end : body.end] + rest + "。"
                yield Document(firm, document.id, ends, (replace(relation, subject=ends[0], object=ends[1]),))
