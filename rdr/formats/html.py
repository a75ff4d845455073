"""The one Jinja environment behind every HTML page. Values are escaped, so users' text stays text.

A page extends `base.html`, which takes a `title` block and a `content` block and inlines `base.css`.
"""

from collections.abc import Iterator
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

ENVIRONMENT = Environment(
    loader=PackageLoader("rdr.formats"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
ENVIRONMENT.filters |= {"thousands": "{:,}".format, "percent": "{:.1%}".format}
ENVIRONMENT.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}


def render(template_name: str, /, **values: Any) -> str:
    return ENVIRONMENT.get_template(template_name).render(values)


def stream(template_name: str, /, **values: Any) -> Iterator[str]:
    """Render piece by piece, so that a page may loop over more than fits in memory."""
    return ENVIRONMENT.get_template(template_name).generate(values)
