"""A graph as a table of facts, GraphML, Neo4j's import files, or a page to explore."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import msgspec

from rdr.errors import InputError, require
from rdr.formats import files, html, tables
from rdr.graph import names
from rdr.graph.facts import Fact, Graph
from rdr.text import fold

FORMATS = ("csv", "tsv", "xlsx", "parquet", "graphml", "neo4j", "html")
_PROPERTIES: dict[str, type] = {
    "titles": str,
    "former": bool,
    "hedged": bool,
    "count": int,
    "documents": int,
    "first_date": str,
    "last_date": str,
    "score": float,
    "evidence": str,
    "document": str,
}
_ENDS = [f"{end}_{part}" for end in ("subject", "object") for part in ("id", "label", "aliases", "scope")]
COLUMNS = dict.fromkeys(("subject", "relation", "object"), str) | _PROPERTIES | dict.fromkeys(_ENDS, str)

_LIST = "; "
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NEO4J_LABELS = {"nr": "Person", "nt": "Organisation", "ns": "Place"}
_NEO4J_TYPES = {str: "", bool: ":boolean", int: ":int", float: ":double"}


def format_of(path: Path | str, format: str | None = None) -> str:
    """`format`, or the one that the name stands for: its suffix, Neo4j for a folder, CSV for standard output."""
    usual = "csv" if files.is_device(path) else "neo4j"
    name = (format or ("" if Path(path).is_dir() else files.suffix(path)[1:]) or usual).lower()
    if (name := "html" if name == "htm" else name) not in FORMATS:
        raise InputError(f"'{name}' is not a graph format: choose from {', '.join(FORMATS)}", files.place(path))
    if name == "neo4j" and (files.is_device(path) or Path(path).is_file()):
        raise InputError("Neo4j takes two files: name a folder for them with -o", files.place(path))
    if name != "neo4j" and Path(path).is_dir():
        raise InputError("this is a folder. Name a file to write", files.place(path))
    if name == "parquet":
        require("pyarrow", "parquet")  # now, and not after the whole collection is read
    return name


def files_of(path: Path, format: str) -> list[Path]:
    return [path / "nodes.csv", path / "relationships.csv"] if format == "neo4j" else [path]


def write(graph: Graph, path: Path | str, format: str | None = None) -> None:
    match format_of(path, format):
        case "graphml":
            _write_graphml(graph, path)
        case "neo4j":
            _write_neo4j(graph, Path(path))
        case "html":
            _write_page(graph, path)
        case kind:
            tables.write_rows(path, COLUMNS, map(row, graph.facts), format=kind)


def row(fact: Fact) -> dict[str, Any]:
    cells = {"subject": fact.subject.name, "relation": fact.label, "object": fact.object.name} | _properties(fact)
    for end, node in ("subject", fact.subject), ("object", fact.object):
        cells |= {f"{end}_id": node.id, f"{end}_label": node.label, f"{end}_scope": node.scope}
        cells[f"{end}_aliases"] = _LIST.join(node.aliases) or None
    return cells


def _properties(fact: Fact) -> dict[str, Any]:
    best = fact.evidence[0]
    return {
        "titles": _LIST.join(fact.titles) or None,
        "former": fact.former,
        "hedged": fact.hedged,
        "count": fact.count,
        "documents": fact.documents,
        "first_date": fact.first_date,
        "last_date": fact.last_date,
        "score": best.score,
        "evidence": best.sentence,
        "document": best.document,
    }


def _write_graphml(graph: Graph, path: Path | str) -> None:
    import networkx

    def writable(**values: Any) -> dict[str, Any]:
        return {k: _NOT_XML.sub(" ", v) if isinstance(v, str) else v for k, v in values.items() if v not in (None, "")}

    # Gephi shows `label`, and Cytoscape `name`.
    network = networkx.MultiDiGraph()
    for node in graph.nodes:
        values = writable(label=node.name, name=node.name, type=node.label, aliases=_LIST.join(node.aliases))
        network.add_node(node.id, **values, **writable(scope=node.scope))
    for number, fact in enumerate(graph.facts, 1):
        values = writable(label=fact.label, weight=float(fact.count), **_properties(fact))
        network.add_edge(fact.subject.id, fact.object.id, f"e{number}", **values)
    with files.create(path) as stream:
        networkx.write_graphml_xml(network, stream)


def _write_neo4j(graph: Graph, folder: Path) -> None:
    def array(items: Iterable[str]) -> str:
        return ";".join(item.replace(";", "；") for item in items)

    nodes = [
        (node.id, array([_NEO4J_LABELS.get(node.label, node.label)]), node.name, array(node.aliases), node.scope)
        for node in graph.nodes
    ]
    relationships = [
        (
            fact.subject.id,
            fact.object.id,
            fact.label.upper().replace("-", "_"),
            *(_properties(fact) | {"titles": array(fact.titles)}).values(),
        )
        for fact in graph.facts
    ]
    typed = [name + (":string[]" if name == "titles" else _NEO4J_TYPES[kind]) for name, kind in _PROPERTIES.items()]
    contents = (
        _plain_csv([("id:ID", ":LABEL", "name", "aliases:string[]", "scope"), *nodes]),
        _plain_csv([(":START_ID", ":END_ID", ":TYPE", *typed), *relationships]),
    )
    with ExitStack() as stack:  # neither file replaces an older one until both are written
        for file, content in zip(files_of(folder, "neo4j"), contents, strict=True):
            stack.enter_context(files.atomic(file)).write_bytes(content)


def _plain_csv(rows: Iterable[Sequence[Any]]) -> bytes:
    """As a database reads it: no byte order mark, no guard against formulas, and each record on one line."""

    def cell(value: Any) -> Any:
        if isinstance(value, bool):
            return str(value).lower()
        return " ".join(value.splitlines()) if isinstance(value, str) else value

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(cell, row) for row in rows)
    return text.getvalue().encode()


def _write_page(graph: Graph, path: Path | str) -> None:
    facts = [
        msgspec.to_builtins(msgspec.structs.replace(fact, subject=fact.subject.id, object=fact.object.id))
        for fact in graph.facts
    ]
    data = {"nodes": msgspec.to_builtins(graph.nodes), "facts": facts, "folding": _folding(graph)}
    with files.create(path) as stream:
        stream.write(html.render("graph.html", graph=graph, data=data).encode())


def _folding(graph: Graph) -> dict[str, str]:
    """The part of the folding table that leads to these names, so that a search in either script finds them."""
    used = set().union(*(names.key(name) for node in graph.nodes for name in (node.name, *node.aliases)))
    alphabet = "".join(map(chr, (*range(0xD800), *range(0xE000, 0x10000))))
    return {old: new for old, new in zip(alphabet, fold(alphabet), strict=True) if old != new and new in used}
