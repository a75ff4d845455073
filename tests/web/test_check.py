import json
from collections import Counter

import openpyxl
import pytest
from graph.examples import doc
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from rdr.analysis import check
from rdr.errors import CorpusError, InputError
from rdr.formats import jsonl
from rdr.web.checking import Checking
from rdr.web.keeping import ConflictError

DOCS = [doc("岑远舟", f"=澜溪{number}号", id=number) for number in range(20)]


@given(st.integers(1, 500).flatmap(lambda total: st.tuples(st.integers(0, total), st.just(total))))
def test_wilson_agrees_with_scipy(counts):
    assert check.wilson(*counts) == pytest.approx(tuple(binomtest(*counts).proportion_ci(method="wilson")))


def test_a_sample_is_seeded_and_fair_from_its_first_row():
    assert check.sample(DOCS, 5, seed=1) == check.sample(iter(DOCS), 5, seed=1) != check.sample(DOCS, 5, seed=2)
    assert len({row["document"] for row in check.sample(DOCS, 99)}) == 20
    firsts = Counter(check.sample(DOCS, 5, seed)[0]["document"] for seed in range(2000))
    assert len(firsts) == 20
    assert all(60 < count < 140 for count in firsts.values())


def test_the_spreadsheet_route(cli, tmp_path):
    (tmp_path / "r.jsonl").write_bytes(b"\n".join(map(jsonl.encode, DOCS)))
    cli("check", "sample", "r.jsonl", "-o", "s.xlsx", "--size", 6)
    assert "no row is marked" in cli("check", "score", "s.xlsx", status=1).stderr
    book = openpyxl.load_workbook(tmp_path / "s.xlsx")
    for row, mark in enumerate(["Yes", 1, "对", True, " ✗ "], 2):
        book.active.cell(row, 1, mark)
    book.save(tmp_path / "s.xlsx")

    assert "not a blank sheet" in cli("check", "sample", "r.jsonl", "-o", "s.xlsx", status=1).stderr
    result = json.loads(cli("check", "score", "s.xlsx", "--json").stdout)
    expected = {"right": 4, "checked": 5, "precision": 0.8, "low": 0.3755, "high": 0.9638}
    assert result["labels"]["chief"] == pytest.approx(expected, abs=1e-4)
    assert result["unchecked"] == 1


def test_a_retyped_label_is_the_same_label(tmp_path):
    (sheet := tmp_path / "s.csv").write_text("relation,correct\nlocated-in,y\n Located in,n\nFounder,y\n")
    assert {k: e.checked for k, e in check.score(check.read_sheet(sheet)).labels.items()} == {
        "Founder": 1,
        "located-in": 2,
    }


def test_every_unclear_verdict_is_listed(tmp_path):
    (sheet := tmp_path / "s.csv").write_text("Relation;Correct\nchief;maybe\nchief;yes\nchief;x\n")
    with pytest.raises(CorpusError, match=r"(?s)line 2.*'maybe'.*line 4"):
        check.read_sheet(sheet)


def test_the_workbench_goes_on_with_its_own_sample_only(tmp_path):
    sheet = tmp_path / "s.csv"
    first = Checking(sheet, check.sample(DOCS, 3))
    first.mark(0, True, None)
    with pytest.raises(ConflictError):
        first.mark(0, False, None)
    first.file.close()

    again = Checking(sheet, check.sample(DOCS, 3))
    assert again.pending() == [False, True, True]
    assert again.view(1)["document"]["entities"][1]["text"].startswith("=")
    again.file.close()
    with pytest.raises(InputError, match="another sample"):
        Checking(sheet, check.sample(DOCS, 3, seed=5))
