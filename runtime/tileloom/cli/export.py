import sys

import click


@click.command("export")
@click.argument("checkpoint")
@click.option("-o", "--output", metavar="NAME.onnx", required=True, help="The model file to write.")
@click.option("--half", is_flag=True, help="Compute in 16-bit floats, for a GPU.")
@click.option("--steps", type=int, help="The model's default number of steps.  [default: 16]")
@click.option("--temperature", type=float, help="The model's default temperature.  [default: 0.7]")
@click.option("--guidance", type=float, help="The model's default guidance.  [default: 1]")
def command(checkpoint: str, output: str, half: bool, **sampling: float | None) -> None:
    """Turn a run's folder or a checkpoint into an ONNX model, checked against PyTorch."""
    if sys.stderr.isatty():
        click.echo("exporting and checking; this takes about half a minute", err=True)
    from tileloom_exporter import export_checkpoint

    given = {name: value for name, value in sampling.items() if value is not None}
    difference = export_checkpoint(checkpoint, output, half, **given)
    click.echo(f"wrote {output}; it differs from PyTorch by at most {difference:.1e}")
