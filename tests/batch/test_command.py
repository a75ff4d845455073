import json
import os
import signal
import subprocess
import sys
import time

import pytest

from rdr.batch import Summary
from rdr.batch.chunks import CHUNK_BYTES, Counts
from rdr.batch.pool import SMALL_INPUT
from rdr.cli import display
from rdr.document import Document, Entity, Reason, Relation

TEXT = "澜溪科技董事长岑远舟在北京表示，公司将加大投入。"
COMMAND = [sys.executable, "-m", "rdr", "extract"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


@pytest.fixture(scope="module")
def large():
    """Enough bytes for workers to start, with little text to process."""
    line = json.dumps({"text": TEXT, "padding": "x" * (CHUNK_BYTES // 4)}).encode() + b"\n"
    return line * 4 * (SMALL_INPUT + 12)


def test_text_gives_a_line_of_json_and_nothing_else(cli, pipeline):
    done = cli("extract", "--text", TEXT)
    assert [entity["text"] for entity in json.loads(done.stdout)["entities"]] == [
        e.text for e in pipeline(TEXT).entities
    ]
    assert done.stderr == ""


def test_a_bad_record_is_reported_and_sets_the_status(cli):
    done = cli("extract", "--format", "csv", stdin=f'{{"text": "{TEXT}"}}\n{{oops\n{{"正文": "{TEXT}"}}\n', status=3)
    assert "standard input, line 2: this is not valid JSON" in done.stderr
    assert "2 documents" in done.stderr
    assert "stdin:1" in done.stdout and "stdin:3" in done.stdout


def test_a_redirected_input_is_not_overwritten(tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"text": ""}\n')
    with path.open() as stdin, path.open("a") as stdout:
        for arguments, streams in ((["-o", path], {"stdin": stdin}), ([path], {"stdout": stdout})):
            assert (
                b"would overwrite" in subprocess.run([*COMMAND, *arguments], stderr=subprocess.PIPE, **streams).stderr
            )
    assert path.read_text() == '{"text": ""}\n'


def test_a_closed_pipe_ends_quietly(tmp_path, large):
    (path := tmp_path / "a.jsonl").write_bytes(large)
    with subprocess.Popen([*COMMAND, path, "--jobs", "2"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@posix
@pytest.mark.parametrize(("group", "name", "status"), [(True, "SIGINT", 130), (False, "SIGKILL", -9)])
def test_a_stopped_run_leaves_no_output_or_worker_and_resumes(tmp_path, large, group, name, status):
    command = [*COMMAND, "-o", "out.jsonl", "--resume"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": tmp_path, "start_new_session": True}
    journal = tmp_path / "out.jsonl.partial" / "journal"
    with subprocess.Popen([*command, "--jobs", "2"], **pipes) as process:
        process.stdin.write(large)  # and left open, so that the run cannot finish
        while not journal.stat().st_size and process.poll() is None:
            time.sleep(0.05)
        (os.killpg if group else os.kill)(process.pid, getattr(signal, name))
        said = process.stderr.read()  # ends only when the workers, which share it, have gone too
        assert (process.wait(), b"Traceback" in said, b"--resume" in said) == (status, False, group)
    assert not (tmp_path / "out.jsonl").exists()
    done = subprocess.run([*command, "--jobs", "1"], input=large, cwd=tmp_path, capture_output=True, check=True)
    assert b"Resumed after" in done.stderr
    ids = [json.loads(line)["id"] for line in (tmp_path / "out.jsonl").read_bytes().splitlines()]
    assert ids == [f"stdin:{number + 1}" for number in range(large.count(b"\n"))]


@posix
def test_a_full_disk_leaves_no_output(tmp_path, large, pipeline):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(large) // 2,) * 2)

    command = [*COMMAND, "-o", "out.jsonl", "--jobs", "1"]
    done = subprocess.run(command, input=large, cwd=tmp_path, capture_output=True, preexec_fn=limit)
    assert (done.returncode, b"--resume" in done.stderr, b"File too large" in done.stderr) == (1, True, True)
    assert [path.name for path in tmp_path.iterdir()] == ["out.jsonl.partial"]


def test_the_table_shows_flags_and_reasons_and_keeps_text_as_text(capsys):
    person, company = Entity(0, 1, "nr", "[red]岑:smile:"), Entity(1, 2, "nt", "澜\x1b[2J溪")
    relation = Relation(person, company, "chief", "董事长", True, True, 0.987, (Reason("[/b]", 1.0),))
    display.print_results([Document("", "[bold]a", (person, company), (relation,))])
    shown = capsys.readouterr().out
    assert all(part in shown for part in ("[bold]a", "[red]岑:smile:", "former hedged", "0.99", "+1.00 [/b]"))
    assert "\x1b" not in shown


def test_the_bar_shows_rate_and_time_left(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "120")
    with display.Status(show_bar=True) as status:
        for step in (1, 2, 3):
            status.update(Summary(Counts(step, 1000 * step), fraction_read=step / 4, seconds=step))
    shown = capsys.readouterr().err
    assert all(part in shown for part in ("75%", "left", "1,000 characters/s"))
