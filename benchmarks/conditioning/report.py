"""python -m benchmarks.conditioning.report: the raw results as a Markdown table and a plot."""

import json
from collections import defaultdict
from typing import Any

import click
import numpy as np
from matplotlib.figure import Figure

from tileloom.files import read_text, replacing
from tileloom.maps.conditions import STRUCTURE

Table = dict[str, dict[str, list[float]]]  # figure -> way -> its value for each seed
FORMATS = {"Parameters": ",.0f", "MFLOP": ".1f", "Validation": ".3f", "High": ".2f", "Other": ".2f", "Codebook": ".1f"}
PLOTTED = (
    "Validation loss",
    "Obeyed: rooms",
    "Obeyed: branches",
    "Obeyed: all densities",
    "High / low: monster",
    "Other z / same z distance",
)


def figures_of(run: dict[str, Any]) -> dict[str, float]:
    loss, responses, style = run["loss"], run["responses"], run["style"]
    obeyed = {name: float(np.mean([at["obeyed"] for at in levels.values()])) for name, levels in responses.items()}
    densities = [name for name in responses if name not in STRUCTURE]
    return {
        "Parameters": run["parameters"],
        "MFLOP a pass": run["flops"] / 1e6,
        "Validation loss": loss["validation"],
        "Validation loss, nothing told": loss["unconditioned"],
        **{f"Obeyed: {name}": share for name, share in obeyed.items()},
        "Obeyed: all densities": float(np.mean([obeyed[name] for name in densities])),
        **{f"High / low: {name}": _ratio(responses[name]) for name in densities},
        "Other z / same z distance": style["other_style_distance"] / style["same_style_distance"],
        "Nearer the source of its z": style["nearer_own_source"],
        "Codes used": style["codes_used"],
        "Codebook perplexity": style["perplexity"],
    }


def tabulate(runs: list[dict[str, Any]]) -> Table:
    table: Table = defaultdict(lambda: defaultdict(list))
    for run in runs:
        for name, value in figures_of(run).items():
            table[name][run["way"]].append(value)
    return table


def to_markdown(table: Table) -> str:
    """A cell lists the seeds in order, or gives one value where they read the same."""
    ways = list(table["Parameters"])
    rows = [["", *ways], ["---", *["---:"] * len(ways)]]
    for name, row in table.items():
        shape = FORMATS.get(name.split()[0], ".0%")
        rows.append([name, *(" / ".join(dict.fromkeys(format(v, shape) for v in row[way])) for way in ways)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def plot(table: Table, path: str) -> None:
    figure = Figure(figsize=(10, 4.8), layout="constrained")
    for axes, name in zip(figure.subplots(2, 3, sharey=True).flat, PLOTTED, strict=True):
        for way, values in table.get(name, {}).items():
            axes.plot(values, [way] * len(values), "o-")
        axes.set_title(name, fontsize=11)
        axes.set_ylim(len(table["Parameters"]) - 0.5, -0.5)
        axes.locator_params(axis="x", nbins=5)
        axes.grid(alpha=0.3)
    with replacing(path) as scratch:
        figure.savefig(scratch, format="png")


def _ratio(levels: dict[str, dict[str, float]]) -> float:
    return levels["high"]["mean"] / levels["low"]["mean"] if levels["low"]["mean"] else float("inf")


@click.command()
@click.argument("results", default="benchmarks/results/conditioning.json")
@click.option("--plot", "picture", default="docs/images/conditioning.png", show_default=True)
def main(results: str, picture: str) -> None:
    table = tabulate(json.loads(read_text(results))["runs"])
    plot(table, picture)
    click.echo(to_markdown(table))


if __name__ == "__main__":
    main()
