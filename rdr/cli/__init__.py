"""The `rdr` command. Each module here is one command, and imports the heavy parts only when it runs."""

import importlib
import sys

import typer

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
    named = tuple(name for name in sys.argv[1:2] if name in COMMANDS)
    try:
        build(named or COMMANDS)(prog_name="rdr")
    except RdrError as error:
        sys.exit(f"rdr: {error}")
    except OSError as error:
        sys.exit(f"rdr: {error.filename}: {error.strerror}" if error.filename else f"rdr: {error}")
