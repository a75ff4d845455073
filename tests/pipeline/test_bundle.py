import json
import shutil
from pathlib import Path

import pytest

import rdr
from rdr.formats import files, jsonl

STORED = Path(__file__).parent / "format-1"
"""A tiny model as the first release wrote it, with its results. Every later release must give the same."""


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(STORED / "model", tmp_path / "model"))


def test_a_model_of_the_first_format_gives_its_results():
    pipeline = rdr.load(STORED / "model")
    for line in (STORED / "results.jsonl").read_text("utf-8").splitlines():
        stored = jsonl.decode(line)
        found = pipeline(stored.text)
        assert [(e.start, e.end, e.label) for e in found.entities] == [
            (e.start, e.end, e.label) for e in stored.entities
        ]
        assert [(r.label, r.title, r.former) for r in found.relations] == [
            (r.label, r.title, r.former) for r in stored.relations
        ]
        assert [r.score for r in found.relations] == pytest.approx([r.score for r in stored.relations], abs=0.002)


@pytest.mark.parametrize("name", ["manifest.json", "model.json", "weights.npz"])
def test_a_cut_file_is_refused(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-9])
    with pytest.raises(rdr.RdrError, match="damaged"):
        rdr.load(folder)


def test_a_missing_file_is_named(folder):
    (folder / "weights.npz").unlink()
    with pytest.raises(rdr.RdrError, match=r"weights\.npz is missing"):
        rdr.load(folder)


def test_a_newer_format_is_refused(folder):
    (folder / "manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(rdr.RdrError, match="Upgrade rdr"):
        rdr.load(folder)


def test_a_folder_that_is_no_model_is_refused(tmp_path):
    with pytest.raises(rdr.RdrError, match="not a model folder"):
        rdr.load(tmp_path)


def test_a_failed_save_keeps_the_earlier_model(folder, monkeypatch):
    pipeline, create = rdr.load(folder), files.create

    def full_disk(path):
        if path.name == "weights.npz":
            raise OSError(28, "No space left on device")
        return create(path)

    monkeypatch.setattr(files, "create", full_disk)
    with pytest.raises(OSError, match="No space"):
        pipeline.save(folder)
    assert rdr.load(folder).fingerprint == pipeline.fingerprint
    assert list(folder.parent.iterdir()) == [folder]
