"""The `fairmark` command. Each subcommand is a module, imported only when it is run."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from fairmark.errors import FairmarkError, InputError

# In the order of `fairmark --help`.
COMMANDS = (
    *("check", "submit", "new", "stubs", "verify", "data", "release"),
    *("grade", "export", "drop"),
)


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"fairmark.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except FairmarkError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(error.exit_status)
        except OSError as error:
            if not error.filename:
                raise
            click.echo(f"Error: {error.filename}: {error.strerror}.", err=True)
            ctx.exit(InputError.exit_status)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="fairmark")
def main() -> None:
    """A fair, safe and fast autograder for statistics courses.

    \b
    Example:
      fairmark grade bioassay submissions/ --out graded/
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # not every terminal can show a student's σ
    atexit.register(gc.freeze)  # exiting need not collect the libraries' objects
    # The grader process forks its workers, which a BLAS thread pool would hang or slow down.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
