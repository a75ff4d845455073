import json
import sys

import pytest

from rdr.errors import RdrError, require
from rdr.graph.export import format_of


@pytest.mark.parametrize(
    ("origin", "cure"),
    [
        ({"dir_info": {}}, 'source folder, run: pip install ".[train]"'),
        ({"vcs_info": {"vcs": "git", "commit_id": "abc"}}, 'pip install "rdr-zh[train] @ git+file:///src/rdr@abc"'),
    ],
)
def test_the_cure_for_a_missing_extra_fits_the_install(tmp_path, monkeypatch, origin, cure):
    (record := tmp_path / "rdr_zh-0.1.0.dist-info").mkdir()
    (record / "direct_url.json").write_text(json.dumps({"url": "file:///src/rdr", **origin}))
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(RdrError) as refusal:
        require("not_installed", "train")
    assert str(refusal.value).endswith(cure)


def test_a_graph_in_parquet_is_refused_before_any_work(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(RdrError, match="'parquet' extra"):
        format_of("facts.parquet")
