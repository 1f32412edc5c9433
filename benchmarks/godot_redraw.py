"""How long a 12x12 redraw takes in the real Godot editor, from the key press to the changed map, beside the library.

Usage: TILELOOM_GODOT=godot python benchmarks/godot_redraw.py PROJECT SCENE LAYER X,Y

For example: topdown scenes/levels/playground_01.tscn Layers/terrain 6,2. It times the scene, and a copy whose map is
repeated to 300x200. "Again" presses the key with nothing changed. "Edited" presses it after a change to the scene,
from which both sides must then learn anew. The library reads the saved scene and draws one map, and writes nothing.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
import numpy as np

from tileloom import Generator
from tileloom.files import write_together
from tileloom.serve.editors.godot import OpenScene

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from plugins.godot_editor import Godot, copy_of

SIDE, WIDTH, HEIGHT = 12, 300, 200


@click.command()
@click.argument("project", type=Path)
@click.argument("scene")
@click.argument("layer")
@click.argument("corner")
@click.option("--runs", default=9, show_default=True)
def main(project: Path, scene: str, layer: str, corner: str, runs: int) -> None:
    selection = [*map(int, corner.split(",")), SIDE, SIDE]
    with TemporaryDirectory() as folder:
        project = copy_of(project, Path(folder))
        scenes = [project / scene, enlarged(project / scene, layer)]
        with Godot(Path(folder), project) as editor:
            for path in scenes:
                drawing, learning = in_library(path, layer, selection, runs)
                again, edited = in_editor(editor, path, layer, selection, runs)
                height, width = OpenScene(path, layer, ()).layered.fixed.shape
                for case, seconds, library in ("again", again, drawing), ("edited", edited, learning + drawing):
                    times = f"editor {seconds:.3f} s, library {library:.3f} s, limit {1.5 * library + 0.05:.3f} s"
                    print(f"{width}x{height} {case}: {times}")


def enlarged(scene: Path, layer: str) -> Path:
    opened = OpenScene(scene, layer, ())
    layers, (height, width) = opened.layered.content.layers, opened.layered.fixed.shape
    opened.grow(0, 0, WIDTH - width, HEIGHT - height)
    margins = (0, HEIGHT - height), (0, WIDTH - width)
    repeated = [replace(each, cells=np.pad(each.cells, margins, "wrap")) for each in layers]
    target = scene.with_stem("large")
    content = replace(opened.layered.content, layers=repeated)
    write_together(opened.layered.rewritten(content, np.ones((HEIGHT, WIDTH), bool), target))
    return target


def in_library(scene: Path, layer: str, selection: list[int], runs: int) -> tuple[float, float]:
    """Median seconds to draw, and to learn."""
    opened = OpenScene(scene, layer, ())
    [corner] = opened.to_grid(np.array([selection[:2]])).tolist()
    drawing, learning = [], []
    for seed in range(runs):
        began = time.perf_counter()
        generator = Generator.learn([scene])
        learned = time.perf_counter()
        generator.generate(seed=seed, source=f"{scene}#{opened.layered.name}", region=[*corner, SIDE, SIDE])
        drawing.append(time.perf_counter() - learned)
        learning.append(learned - began)
    return median(drawing), median(learning)


def in_editor(editor: Godot, scene: Path, layer: str, selection: list[int], runs: int) -> tuple[float, float]:
    editor.open(str(scene), layer)
    editor.select(selection)
    editor.draw("key")

    def timed(seed: int, after_edit: bool) -> float:
        if after_edit:
            editor.edit(layer, [])
        editor.set_seed(str(seed))
        seconds = editor.time_redraw()
        editor.outcome()
        return float(seconds)

    return median(timed(seed, False) for seed in range(runs)), median(timed(seed, True) for seed in range(runs))


if __name__ == "__main__":
    main()
