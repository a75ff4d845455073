import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import rdr

ROOT = Path(__file__).parent.parent

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def pipeline():
    return rdr.load()


@pytest.fixture(scope="session")
def samples():
    """The folder of sample articles and tagged sentences."""
    return ROOT / "corpus"


@pytest.fixture(scope="session")
def data():
    """The folder of third-party corpora, which the repository cannot hold."""
    folder = Path(os.environ.get("RDR_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("set RDR_DATA to the folder of corpora")
    return folder


@pytest.fixture
def cli(tmp_path):
    """Run the real command in a scratch folder."""

    def run(*arguments, stdin="", status=0):
        command = [sys.executable, "-m", "rdr", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", cwd=tmp_path)
        done.stderr = re.sub(r"(?m)^Compiling .*\n", "", done.stderr)  # said by whichever test comes first
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
