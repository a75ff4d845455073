"""The `rdr` command. Each module here is one command, and imports the heavy parts only when it runs."""

import codecs
import importlib
import io
import logging
import sys

import typer

from rdr.cli import startup
from rdr.errors import RdrError

COMMANDS = ("extract", "train", "evaluate", "graph", "convert", "serve", "cues", "chunk", "profile", "audit", "check")


def build(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

    @app.callback()
    def rdr() -> None:
        """Who leads, who works where, and where it is, from Chinese news."""

    for name in names:
        command = importlib.import_module(f"rdr.cli.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    startup.leave_ascii()
    startup.collect_less()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # an ASCII locale is a missing one, and cannot hold Chinese
            encoding = "utf-8" if codecs.lookup(stream.encoding).name == "ascii" else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    logging.getLogger("rdr").addHandler(logging.StreamHandler())
    logging.getLogger("rdr").setLevel(logging.INFO)
    named = tuple(name for name in sys.argv[1:2] if name in COMMANDS)
    try:
        build(named or COMMANDS)(prog_name="rdr")
    except RdrError as error:
        from rdr.cli.display import say

        for line in f"rdr: {error}".split("\n"):
            say(line)
        sys.exit(1)
    except OSError as error:
        sys.exit(f"rdr: {error.filename}: {error.strerror}" if error.filename else f"rdr: {error}")
