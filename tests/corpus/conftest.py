import pytest

import rdr
from rdr.errors import CorpusError


@pytest.fixture
def save(tmp_path):
    def write(content, name="corpus.txt", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def faults():
    """The faults of a corpus, by the last part of their place: `line 3`."""

    def read(*paths, **options):
        with pytest.raises(CorpusError) as caught:
            rdr.read(*paths, **options)
        return {fault.place.rpartition(", ")[2]: fault.problem for fault in caught.value.faults}

    return read


@pytest.fixture
def names():
    return lambda doc: [(entity.text, entity.label) for entity in doc.entities]


@pytest.fixture
def triples():
    return lambda doc: [(r.subject.text, r.label, r.object.text) for r in doc.relations]
