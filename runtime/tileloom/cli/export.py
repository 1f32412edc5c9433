import sys

import click

from tileloom.cli.console import say
from tileloom.cli.planning import add_model, force_option, outputs_of


@click.command("export")
@click.argument("checkpoint")
@click.option("-o", "--output", metavar="NAME.onnx", required=True, help="The model file to write.")
@click.option("--half", is_flag=True, help="Compute in 16-bit floats, for a GPU.")
@click.option(
    "--steps", type=click.IntRange(1), help="The model's default number of steps.  [default: 16; layered, 12]"
)
@click.option(
    "--temperature",
    type=click.FloatRange(0, min_open=True),
    help="The model's default temperature.  [default: 0.7; layered, 0.9]",
)
@click.option("--guidance", type=click.FloatRange(0), help="The model's default guidance.  [default: 1]")
@force_option
def command(checkpoint: str, output: str, half: bool, force: bool, **sampling: float | None) -> None:
    """Turn a run's folder or a checkpoint into an ONNX model, checked against PyTorch."""
    add_model(outputs_of(None, [checkpoint], force), output)
    if sys.stderr.isatty():
        say("exporting and checking; this takes about half a minute", err=True)
    from tileloom_exporter import export_checkpoint

    given = {name: value for name, value in sampling.items() if value is not None}
    difference = export_checkpoint(checkpoint, output, half, **given)
    say(f"wrote {output}; it differs from PyTorch by at most {difference:.1e}")
