"""The `tileloom` command. Each subcommand is the `command` of the module with its name, imported when it is used."""

import gc
import os
import sys
from importlib import import_module

import click

from tileloom import __version__
from tileloom.cli.console import drop_unwritten_output, prepare_streams, say
from tileloom.errors import TileloomError

COMMANDS = ("generate", "mota", "palette", "info", "train", "export", "evaluate", "serve", "plugin", "play", "record")
EXTRAS = {
    **dict.fromkeys(("torch", "onnx", "onnx_ir", "onnxscript", "safetensors"), "train"),
    **dict.fromkeys(("matplotlib", "scipy", "sklearn"), "train"),
    "gymnasium": "record",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in COMMANDS:
            return None
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's idle threads would spin on the network's cores
        gc.disable()  # imports make many objects and no garbage
        module = import_module(f"tileloom.cli.{name}")
        gc.freeze()
        gc.enable()
        return module.command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="tileloom")
def tileloom() -> None:
    """Learn a game's tile maps, and draw new ones with rules that always hold."""


def main() -> None:
    prepare_streams()
    try:
        sys.exit(_run())
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except TileloomError as error:
        _fail(str(error))
    except ModuleNotFoundError as error:
        if error.name not in EXTRAS:
            raise
        extra = EXTRAS[error.name]
        _fail(f"this command needs {error.name}; install the `{extra}` extra: pip install '.[{extra}]' in the checkout")
    except click.Abort:
        _fail("interrupted", 130)
    except BrokenPipeError:
        drop_unwritten_output()
    except OSError as error:
        drop_unwritten_output()
        reason = error.strerror or str(error)
        _fail(f"{error.filename}: {reason}" if error.filename else f"input or output failed: {reason}")
    except MemoryError:
        _fail("there is not enough memory for this; ask for less at once")
    finally:
        gc.freeze()  # or Python would search everything for garbage on its way out


def _run() -> int | None:
    try:
        return tileloom(prog_name="tileloom", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0


def _fail(message: str, code: int = 1) -> None:
    say(f"error: {' '.join(message.splitlines())}", err=True)
    sys.exit(code)
