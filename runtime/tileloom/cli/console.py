"""The standard streams. Every line that may hold a name from a file or an argument is printed by `say`."""

import io
import os
import sys

import click

from tileloom.errors import printable


def say(line: str, err: bool = False) -> None:
    click.echo(printable(line), err=err)


def prepare_streams() -> None:
    if sys.stdout is None:  # it was closed, or the program has no console
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as Python does for standard error
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()


def drop_unwritten_output() -> None:
    """Python would try it again as it exits, and complain again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
