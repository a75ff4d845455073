"""From the mentions in a collection to its facts, and from those to tables, graph files and a page."""

from rdr.graph.collection import collect
from rdr.graph.export import write
from rdr.graph.facts import Evidence, Fact, Graph, Node, merge

__all__ = ["Evidence", "Fact", "Graph", "Node", "collect", "merge", "write"]
