import json
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from tileloom.maps.tileset import Tile, TileSet
from tileloom_models.maskgit.priors import fit_profile
from tileloom_models.training import Schedule

ROOT = Path(__file__).parents[2]
sys.path.insert(0, str(ROOT))

from benchmarks.conditioning import contest, measurements, report  # noqa: E402
from benchmarks.conditioning.task import BudgetlessTask  # noqa: E402
from benchmarks.conditioning.ways import TRUNK, WAYS  # noqa: E402

TILES = TileSet((Tile("floor", "."), Tile("wall", "#", "wall"), Tile("gem", "$", "item", density=True)))
GRIDS = list(np.random.default_rng(0).integers(3, size=(40, 6, 6)))
PROFILE = fit_profile(GRIDS, TILES, TRUNK)


@pytest.mark.parametrize("way", WAYS)
def test_every_condition_of_a_map_reaches_its_cells_and_no_other_maps(way):
    torch.manual_seed(0)
    network = WAYS[way](TRUNK, PROFILE).eval()
    for weight in network.parameters():  # adaLN-Zero starts deaf
        torch.nn.init.normal_(weight, std=0.2)
    vectors = [torch.randn(2, TRUNK.width, requires_grad=True) for _ in range(4)]
    cells = network.transform(torch.randn(2, 5, 7, TRUNK.width), vectors)
    assert cells.shape == (2, 5, 7, TRUNK.width)
    cells[0, 2, 3, 0].backward()
    assert all(vector.grad[0].any() and not vector.grad[1].any() for vector in vectors)
    assert all(weight.grad is not None for weight in network.blocks.parameters())


def test_the_budget_is_never_given():
    task = BudgetlessTask(GRIDS, PROFILE, TRUNK)
    batches = [task.batch(32, np.random.default_rng(0)), *task.validation_batches()]
    assert all((batch["budget"] < 0).all() for batch in batches)


def test_style_figures_tell_a_style_that_steers_from_one_that_is_ignored():
    rng = np.random.default_rng(0)

    def maps(tiles, n):
        return list(rng.choice(tiles, (n, 12, 12)))

    sources = maps([0, 1], 1) + maps([1, 2], 1)
    steered = measurements.style_figures(maps([0, 1], 20) + maps([1, 2], 20), sources)
    ignored = measurements.style_figures(maps([0, 1, 2], 200), sources)
    assert steered["nearer_own_source"] == 1
    assert steered["other_style_distance"] > 3 * steered["same_style_distance"]
    assert ignored["nearer_own_source"] == pytest.approx(0.5, abs=0.1)
    assert ignored["other_style_distance"] == pytest.approx(ignored["same_style_distance"], rel=0.02)


def test_codebook_use_counts_each_slot_apart():
    use = measurements.codebook_use(np.array([[0, 3], [1, 3], [2, 3], [3, 3]]), codes=4)
    assert use == pytest.approx({"codes_used": 5 / 8, "perplexity": (4 + 1) / 2})


def test_a_short_run_gives_every_figure_of_the_report(tmp_path):
    schedule = Schedule(steps=1, batch=4, device="cpu")
    run = contest.compete("cross-attention", schedule, contest.Effort(2, 2, 1), GRIDS, TILES, tmp_path)
    table = report.tabulate([json.loads(json.dumps(run))])
    assert {"Obeyed: gem", "High / low: gem", "Nearer the source of its z"} < set(table)
    assert all(np.isfinite(row["cross-attention"]).all() for row in table.values())
    attention = 2 * 2 * 36**2 * TRUNK.width * TRUNK.layers
    layers = 2 * 36 * TRUNK.width * (6 * TRUNK.width + 2 * TRUNK.feed_forward) * TRUNK.layers
    assert attention + layers < run["flops"] < 1.15 * (attention + layers)


def finished_run(way, loss, obeyed):
    levels = {"low": {"mean": 2, "obeyed": obeyed}, "high": {"mean": 5, "obeyed": 1}}
    style = {"other_style_distance": 3, "same_style_distance": 2, "nearer_own_source": 1}
    return {
        "way": way,
        "parameters": 12000,
        "flops": 3e6,
        "loss": {"validation": loss, "unconditioned": 1},
        "responses": {"rooms": {"one": {"obeyed": 0.2}}, "gem": levels},
        "style": style | {"codes_used": 1, "perplexity": 4},
    }


def test_the_report_has_a_column_for_each_way_and_lists_its_seeds_where_they_differ():
    runs = [finished_run("a", 0.5, 0), finished_run("b", 0.7, 1), finished_run("a", 0.25, 0.5)]
    lines = report.to_markdown(report.tabulate(runs)).splitlines()
    assert lines[0] == "|  | a | b |"
    assert "| Validation loss | 0.500 / 0.250 | 0.700 |" in lines
    assert "| Obeyed: all densities | 50% / 75% | 100% |" in lines
    assert "| High / low: gem | 2.50 | 2.50 |" in lines
