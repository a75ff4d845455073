import csv
import zipfile
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rdr.errors import InputError
from rdr.formats import streams, tables
from rdr.formats.tables import workbook

CELLS = st.lists(st.sampled_from([*"=+-@'\",;\t\r\n 岑a1.<&\x01", "_x000D_", "<r>", "</r>"]), min_size=1).map("".join)


def cells(path, wanted=("text",), **options):
    return [row for _, row in tables.read_rows(path, wanted, **options)]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".parquet", ".csv.gz", ".parquet.xz"])
@settings(max_examples=15)
@given(texts=st.lists(CELLS, max_size=8))
def test_round_trip(tmp_path_factory, suffix, texts):
    rows = [{"name": "岑远舟", "text": text} for text in texts]
    tables.write_rows(path := tmp_path_factory.getbasetemp() / f"table{suffix}", ["name", "text"], rows)
    assert cells(path, encoding="utf-8") == rows


@pytest.mark.parametrize(
    "content",
    [
        'date,text\n2024,"甲,乙"\n',
        "date;text\r\n2024;甲,乙\r\n",
        "date\tTEXT \r2024\t甲,乙",
        'date, text\n2024, "甲,乙"\n',
        "date|text\n2024|甲,乙\n",
        'sep=,\n"date", "Text"\n2024,"甲,乙"\n',
        '新闻, 2024 年\n\n,,\ndate,text,\n\n,,\n2024,"甲,乙",\n \n',
        '"新闻\ndate,text\n2024,"甲,乙",,\n',
    ],
)
def test_csv_as_people_save_it(tmp_path, content):
    (path := tmp_path / "NEWS.CSV").write_bytes(content.encode())
    assert cells(path) == [{"date": "2024", "text": "甲,乙"}]


def test_no_cell_is_lost_to_a_missing_or_repeated_name(tmp_path):
    (path := tmp_path / "a.csv").write_text(",text,tag,tag\n0,a,b,c\n")
    assert cells(path) == [{"column 1": "0", "text": "a", "tag": "b", "tag 4": "c"}]


def test_bad_rows_are_reported_and_the_rest_read(tmp_path):
    (path := tmp_path / "a.csv").write_text('id,text\n1,"a\nb"\n2,c,d\n3,"e"f\n4,g\n5,"h\n6,i\n')
    errors = []
    assert [row["id"] for row in cells(path, on_error=errors.append)] == ["1", "4"]
    assert [error.place.split(", ")[-1] for error in errors] == ["line 4", "line 5", "lines 7 to 8"]


def test_a_missing_column_is_told_with_those_found(tmp_path):
    (path := tmp_path / "a.csv").write_text("date,story\n2024,a\n")
    with pytest.raises(InputError, match=r"no column is named 'text'\. The table has: 'date', 'story'"):
        cells(path)


def test_has_column(tmp_path):
    (path := tmp_path / "a.csv").write_text("Label,text\nchief,a\n")
    assert (tables.has_column(path, "label"), tables.has_column(path, "verdict")) == (True, False)


def test_formulas_stay_text(tmp_path):
    values = ["=1+1", "+A1", "-A1", "@A1", "-", "-3.5"]
    for name in ("a.csv", "a.xlsx"):
        tables.write_rows(tmp_path / name, ["=text"], [{"=text": value} for value in values])
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    written = [row[0] for row in csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())]
    assert written == ["'=text", "'=1+1", "'+A1", "'-A1", "'@A1", "-", "-3.5"]
    column = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"]
    assert [(cell.value, cell.data_type) for cell in column] == [(value, "s") for value in ["=text", *values]]


def test_workbook_with_a_title_notes_and_two_sheets_of_data(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["说明"])
    for title, rows in {
        "一月": [["新闻"], [], [None, "Text", "date"], [None, "甲", date(2024, 1, 2)], []],
        "二月": [["text", "date"], ["乙", datetime(2024, 2, 3, 4, 5)]],
    }.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "a.xlsx")
    assert list(tables.read_rows(path, ["text"])) == [
        (f"{path}, sheet 一月, row 4", {"text": "甲", "date": "2024-01-02"}),
        (f"{path}, sheet 二月, row 2", {"text": "乙", "date": "2024-02-03T04:05:00"}),
    ]


def test_excels_limits_lose_nothing_silently(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 121)
    rows = [{"text": "岑" * 40_000}, {"text": 10**18 + 1}, *({"text": number} for number in range(250))]
    tables.write_rows(path := tmp_path / "a.xlsx", ["text"], rows)
    long, large, *rest = cells(path)
    assert "cannot hold 40,000 characters" in long["text"]
    assert (large["text"], rest) == ("1000000000000000001", rows[2:])
    assert [sheet.max_row for sheet in openpyxl.load_workbook(path)] == [121, 121, 13]


def test_parquet_types(tmp_path):
    columns = {
        "text": ["甲"],
        "day": [date(2024, 1, 2)],
        "price": [Decimal("1.50")],
        "tags": [["a"]],
        "n": [float("nan")],
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), path := tmp_path / "a.parquet")
    assert cells(path) == [{"text": "甲", "day": "2024-01-02", "price": "1.50", "tags": ["a"], "n": None}]
    tables.write_rows(path, ["text", "n", "mixed"], [{"n": 1, "mixed": 1}, {"n": 2.5, "mixed": ["a"]}])
    assert pyarrow.parquet.read_table(path).to_pydict() == {"text": [None] * 2, "n": [1, 2.5], "mixed": ["1", '["a"]']}


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
def test_damaged_files_are_refused(tmp_path, suffix):
    tables.write_rows(path := tmp_path / f"a{suffix}", ["text"], [{"text": "a"}])
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="not a readable"):
        cells(path)


def test_a_zip_bomb_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "RATIO_ALLOWANCE", 1 << 20)
    with zipfile.ZipFile(path := tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(2 << 20))
    with pytest.raises(InputError, match="decompression bomb"):
        cells(path)
