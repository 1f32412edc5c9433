import click


@click.command("export")
@click.argument("checkpoint")
@click.option("-o", "--output", metavar="NAME.onnx", required=True, help="The model file to write.")
@click.option("--half", is_flag=True, help="Compute in 16-bit floats, for a GPU.")
def command(checkpoint: str, output: str, half: bool) -> None:
    """Turn a run's folder or a checkpoint into an ONNX model, checked against PyTorch."""
    from tileloom_exporter import export_checkpoint

    difference = export_checkpoint(checkpoint, output, half)
    click.echo(f"wrote {output}; it differs from PyTorch by at most {difference:.1e}")
