from msgspec.structs import replace

import rdr
from rdr.document import Document, Entity, Reason, Relation, Sentence
from rdr.formats import rows

TEXT = "澜溪科技发布公告。澜溪前董事长岑远舟离任。"
FULL, SHORT, PERSON = (
    Entity(0, 4, "nt", "澜溪科技"),
    Entity(9, 11, "nt", "澜溪", same_as=0),
    Entity(15, 18, "nr", "岑远舟"),
)
CHIEF = Relation(PERSON, SHORT, "chief", "董事长", True, None, 0.9, (Reason("between: 董事长", 1.5),))
DOC = Document(
    TEXT, "a", (FULL, SHORT, PERSON), (CHIEF,), (Sentence(0, 9), Sentence(9, 21)), {"Title": "公告", "date": "2024"}
)


def test_a_row_holds_the_fact_its_evidence_and_the_documents_columns():
    (row,) = rows.rows(DOC)
    assert list(row) == [*rows.COLUMNS, "reasons", "meta.Title", "date"]
    assert list(row.values()) == [
        *("岑远舟", "chief", "澜溪", "董事长", True, None, 0.9, "澜溪前董事长岑远舟离任。", "a"),
        *("nr", 15, 18, "岑远舟", "nt", 9, 11, "澜溪科技", 9, "between: 董事长 (+1.50)", "公告", "2024"),
    ]


def test_an_endless_sentence_is_cut_around_the_pair():
    doc = replace(DOC, text=TEXT + "岑" * 5000, sentences=None)
    assert rows.evidence(doc, CHIEF) == doc.text[: PERSON.end + rows.MARGIN]


def test_frames_have_their_types_even_when_empty():
    full, empty = rdr.to_frame(DOC), rdr.to_frame(iter([Document("")]))
    assert full.loc[full.former, "subject"].tolist() == ["岑远舟"]
    assert list(empty.columns) == list(rows.COLUMNS)
    assert [str(frame.hedged.dtype) for frame in (full, empty)] == ["boolean"] * 2


def test_current_means_neither_former_nor_hedged():
    flags = [(False, False), (None, None), (True, False), (False, True)]
    assert [rows.is_current(replace(CHIEF, former=f, hedged=h)) for f, h in flags] == [True, True, False, False]
