import os
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="arguments are never bytes there")


def test_chinese_arguments_under_an_ascii_locale(cli, tmp_path, monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "语料.txt").write_text("[岑远舟/nr]出席。\n", "utf-8")

    done = cli("convert", "语料.txt", "-o", "结果.bio", "--label-map", "nr=人")
    assert "结果.bio" in done.stdout + done.stderr
    assert "B-人" in (tmp_path / "结果.bio").read_text("utf-8")

    done = cli("extract", "--text-column", "稿件", stdin='{"稿件": "岑远舟出席。"}')
    assert '"text":"岑远舟出席。"' in done.stdout


@pytest.mark.parametrize(
    "arguments", ["extract --text", "chunk apply titles --text", "convert a.txt -o a.bio --label-map"]
)
def test_text_from_a_terminal_in_another_encoding_is_refused(cli, arguments):
    assert "UTF-8" in cli(*arguments.split(), os.fsdecode("nr=董事长".encode("gbk")), status=2).stderr
