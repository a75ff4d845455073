"""A verdict, charts and tables: printed by the command line, or saved as one HTML file."""

import base64
import io
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from rdr.evaluation.tables import Table
from rdr.formats import files, html

COLOURS = ("#1d2530", "#2563c9", "#c2570c", "#158050", "#8a4bc4", "#b8234f", "#0c7580", "#93600a")


class Line(Struct, frozen=True):
    """`y` and the band from `low` to `high` are shares, from 0 to 1."""

    name: str
    x: Sequence[float]
    y: Sequence[float]
    low: Sequence[float] = ()
    high: Sequence[float] = ()


class Chart(Struct, frozen=True):
    title: str
    x_label: str
    y_label: str
    lines: Sequence[Line]


class Report(Struct, frozen=True):
    title: str
    verdict: str
    charts: Sequence[Chart]
    tables: Sequence[Table]
    tone: Literal["", "good", "bad"] = ""

    def save(self, path: Path | str) -> None:
        page = html.render("analysis.html", report=self, picture=_picture)
        with files.create(path) as stream:
            stream.write(page.encode())


def tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())


def the_rest(size: int, shown: int) -> str:
    return f"The first {shown:,} of {size:,}; --json lists them all." if size > shown else ""


def _picture(chart: Chart) -> str:
    """The chart as the address of an SVG image."""
    import matplotlib
    from matplotlib.figure import Figure

    # Labels stay text for the browser to set, so that Chinese needs no font here, and a `$` starts no formula.
    style = {"svg.fonttype": "none", "svg.hashsalt": "rdr", "text.parse_math": False, "font.size": 10}
    with matplotlib.rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(5.6, 3.8), layout="constrained")
        axes = figure.subplots()
        handles = []
        for number, line in enumerate(chart.lines):
            colour = COLOURS[number % len(COLOURS)]
            dashes = "-" if number < len(COLOURS) else "--"
            handles += axes.plot(
                line.x, [100 * y for y in line.y], dashes, color=colour, marker="o" if line.low else ""
            )
            if line.low:
                band = [[100 * y for y in edge] for edge in (line.low, line.high)]
                axes.fill_between(line.x, band[0], band[1], color=colour, alpha=0.12, linewidth=0)
        axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
        names = ["".join(filter(str.isprintable, line.name))[:30] for line in chart.lines]
        if len(names) > 1:
            axes.legend(handles, names, frameon=False, loc="lower right")
        image = io.BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
