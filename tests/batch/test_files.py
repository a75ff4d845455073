import gzip
import io
import lzma
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rdr.errors import InputError
from rdr.formats import files

NEWS = "澜溪科技董事长岑远舟昨天在北京表示，公司将继续加大研发投入。\r\n栖云银行行长闻若谷出席了这次会议并讲话。\n" * 5
TRADITIONAL = "瀾溪科技董事長岑遠舟昨天在臺北表示，公司將繼續加大研發投入。\n" * 5


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((NEWS, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gbk", "gb18030")),
        ("\ufeff" + NEWS, "gb18030"),
        (TRADITIONAL, "big5"),
    ],
    ids=lambda value: value if value.isascii() else "",
)
def test_text_is_the_same_in_every_encoding_and_packing(tmp_path, text, encoding, pack):
    (path := tmp_path / "news").write_bytes(pack(text.encode(encoding)))
    assert files.read_text(path) == text.removeprefix("\ufeff")


@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\n\ufeff"))),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_only_cr_and_lf_end_lines(tmp_path_factory, lines, end):
    (path := tmp_path_factory.getbasetemp() / "lines").write_bytes("".join(line + end for line in lines).encode())
    assert list(files.read_lines(path, "utf-8")) == lines


def test_bad_bytes_are_named_by_line(tmp_path):
    (path := tmp_path / "a.txt").write_bytes(NEWS.encode() + b"\xff\xff\n")
    with pytest.raises(InputError, match=r"a\.txt, line 11: .*--encoding"):
        files.read_text(path)


def test_encoded_surrogates_pass_only_when_asked(tmp_path):
    (path := tmp_path / "a.txt").write_bytes((NEWS + "\ud83d").encode("utf-8", "surrogatepass"))
    assert files.read_text(path, errors="surrogatepass") == NEWS + "\ud83d"
    with pytest.raises(InputError, match="line 11"):
        files.read_text(path)


def test_binary_data_and_unknown_encodings_are_refused(tmp_path):
    (path := tmp_path / "a.txt").write_bytes(random.Random(0).randbytes(5000))
    with pytest.raises(InputError, match="binary"):
        files.read_text(path)
    with pytest.raises(InputError, match="'klingon' is not an encoding"):
        files.read_text(path, "klingon")


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress])
def test_a_bomb_is_refused_before_its_first_line(tmp_path, pack):
    (path := tmp_path / "bomb").write_bytes(pack(b'{"text": "a"}\n' * 100_000) * 1000)
    with pytest.raises(InputError, match="decompression bomb"):
        next(files.read_lines(path))


def test_repetitive_text_within_the_allowance_is_read(tmp_path):
    (path := tmp_path / "a.txt.xz").write_bytes(lzma.compress(("岑" * 500_000).encode()))
    assert files.read_text(path) == "岑" * 500_000


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress])
def test_a_cut_archive_is_not_taken_for_whole(tmp_path, pack):
    (path := tmp_path / "a.gz").write_bytes(pack(NEWS.encode())[:-20])
    with pytest.raises(InputError, match="cut short"):
        files.read_text(path)


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_RECORD", 100)
    with pytest.raises(InputError, match="line 2: this line is over 100"):
        list(files.lines_of(io.StringIO("a\n" + "b" * 200), "a.txt"))


def test_suffix_ignores_case_and_packing():
    assert [files.suffix(name) for name in ("A.CSV.GZ", "a.b.jsonl", "a.xz", "-")] == [".csv", ".jsonl", "", ""]


def test_a_failed_write_leaves_the_earlier_file_and_nothing_else(tmp_path):
    (path := tmp_path / "out.txt").write_text("earlier")
    with pytest.raises(KeyboardInterrupt), files.create(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_folder_replaces_a_folder(tmp_path):
    for name in ("old", "new"):
        with files.atomic(tmp_path / "model") as folder:
            folder.mkdir()
            (folder / name).touch()
    assert [path.name for path in sorted(tmp_path.rglob("*"))] == ["model", "new"]


def test_writing_keeps_links_and_permissions(tmp_path):
    (real := tmp_path / "real").touch(0o600)
    (link := tmp_path / "link.gz").symlink_to(real)
    with files.create(link) as stream:
        stream.write(b"new")
    assert link.is_symlink()
    assert (gzip.decompress(real.read_bytes()), real.stat().st_mode & 0o777) == (b"new", 0o600)
