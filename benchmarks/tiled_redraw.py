"""From the key press in the real Tiled to a changed map, beside the library's time for the same 12x12 redraw.

    TILELOOM_TILED=... TILELOOM_DATA=... python benchmarks/tiled_redraw.py

The library has learned already, and reads the map's file. The target is 1.5 times its time plus 50 ms. In "this map,
elsewhere" the first redraw has changed the map, so Tiled learns it again, which the library's time leaves out.
"""

import os
import shutil
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from tileloom import Generator
from tileloom.formats import write_maps

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from plugins.tiled_editor import Tiled

SEEDS = range(1, 6)
REGIONS = [12, 8, 12, 12], [14, 22, 12, 12]
CASES = {  # whether it learns from the project, and whether the selection moves between key presses
    "this map, again": (False, False),
    "this map, elsewhere": (False, True),
    "project, again": (True, False),
    "project, elsewhere": (True, True),
}


def in_tiled(editor: Tiled, path: Path, project: bool, moves: bool) -> tuple[float, float]:
    """The median milliseconds of the editor and of the library, on the same states of the map."""
    generator = Generator.learn(path.parent if project else path)
    editor.start_on(path, project=project)
    times, source = [], path
    for seed in 0, *SEEDS:
        region = REGIONS[seed % 2 if moves else 0]
        source = editor.saved() if moves else source
        editor.select(region)
        editor.set_seed(str(seed))
        editor.time_key()
        outcome = editor.outcome()
        assert not outcome["failed"], outcome["message"]
        started = time.perf_counter()
        generator.generate(1, seed, source=source, region=region)
        times.append((1000 * (time.perf_counter() - started), editor.evaluate("controller.milliseconds")))
    library, tiled = zip(*times[1:], strict=True)
    return median(tiled), median(library)


def main() -> None:
    with TemporaryDirectory() as scratch, Tiled(Path(scratch)) as editor:
        game = Path(scratch) / "game"
        shutil.copytree(Path(os.environ["TILELOOM_DATA"]) / "tuxemon", game, copy_function=shutil.copyfile)
        for folder, _, _ in os.walk(game):
            os.chmod(folder, 0o755)
        small, large = game / "outdoor/route1.tmx", game / "outdoor/large.tmx"
        learned = Generator.learn(small)
        write_maps(large, [np.tile(learned.profile.examples[0], (8, 8))[:200, :300]], learned.tileset)

        print("| Map | Draws like | Tiled, ms | Library, ms | Target, ms |\n|---|---|---|---|---|")
        for size, path in ("small", small), ("300x200", large):
            for case, settings in CASES.items():
                tiled, library = in_tiled(editor, path, *settings)
                print(f"| {size} | {case} | {tiled:.0f} | {library:.0f} | {1.5 * library + 50:.0f} |", flush=True)


if __name__ == "__main__":
    main()
