"""A generator whose maps are levels of one game."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from tileloom.engine.manifest import find_model
from tileloom.errors import RuleError
from tileloom.files import PathLike
from tileloom.generate.generator import MAX_MAPS, Generator, OnStep
from tileloom.generate.request import Request, check_number
from tileloom.generate.result import Map

Cell = tuple[int, int]  # x, y


def palette_path(model: PathLike) -> Path:
    return Path(model).with_suffix(".palette.toml")


class LevelGenerator(Generator):
    """With no palette, locks or chain, it draws just what `Generator` does."""

    @classmethod
    def load(cls, model: PathLike = "tower", *args: Any, **options: Any) -> "LevelGenerator":
        """As `Generator.load`, with the palette in NAME.palette.toml if that lies beside the model."""
        generator = cast(LevelGenerator, super().load(model, *args, **options))
        beside = palette_path(find_model(model))
        return generator.with_palette(beside) if beside.is_file() else generator

    def with_palette(self, palette: PathLike | Sequence[PathLike], layer: str | None = None) -> "LevelGenerator":
        """`palette` is a tiles.toml, or else the maps or folders to learn one from."""
        from tileloom.datasets.palettes import load_palette

        paths = [palette] if isinstance(palette, str | os.PathLike) else palette
        return LevelGenerator(replace(self.profile, tileset=load_palette(paths, self.tileset, layer)), self.network)

    def suited_to(self, source: object) -> "LevelGenerator":
        """To redraw a mota-js floor with no palette given, its project's is learned."""
        is_floor = isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".js"
        if not is_floor or self.tileset.has_palette or not (floor := Path(str(source)).resolve()).is_file():
            return self
        return self.with_palette([floor, floor.parent])

    def stream(
        self,
        n: int = 1,
        seed: int | None = None,
        *,
        start: int = 0,
        on_step: OnStep | None = None,
        chain: bool = False,
        arrival: Cell | None = None,
        keys: bool | None = None,
        **options: Any,
    ) -> Iterator[Map]:
        """As `Generator.stream`. In a `chain`, each map's arrival is where the last one's exit was.

        `arrival` is the x and y of the player's first cell. `keys` says whether to place keys for the tile set's
        locks; by default they are placed unless a redraw keeps doors.
        """
        generator = self.suited_to(options.get("source"))
        options |= {"chain": chain, "arrival": arrival, "keys": keys}
        if not chain:
            return generator._levels(n, seed, start, on_step, options)
        check_number("n", n, 1, MAX_MAPS)
        check_number("start", start, 0, MAX_MAPS)
        return generator._chain(range(start, start + n), seed, on_step, options)

    def _chain(self, wanted: range, seed: int | None, on_step: OnStep | None, options: dict[str, Any]) -> Iterator[Map]:
        """The floors before the wanted ones are drawn too, since they settle where it starts."""
        for number in range(wanted.stop):
            (floor,) = self._levels(1, seed, number, on_step, options)
            seed, options = floor.seed if seed is None else seed, options | {"arrival": floor.exit}
            if number in wanted:
                yield floor

    def _levels(
        self, n: int, seed: int | None, start: int, on_step: OnStep | None, settings: dict[str, Any]
    ) -> Iterator[Map]:
        options, tileset = dict(settings), self.tileset
        chain, arrival, keys = map(options.pop, ("chain", "arrival", "keys"))
        if not (chain or keys or tileset.has_palette or tileset.locks) and arrival is None and tileset.arrival is None:
            return super().stream(n, seed, start=start, on_step=on_step, **options)

        from tileloom.levels.furnishing import Furnisher
        from tileloom.levels.keys import Unfit

        request, furnisher = Request.of(options), Furnisher(self.profile, options, chain, arrival, keys)
        tried: Counter[int] = Counter()  # by seed
        accepted: dict[int, Map] = {}

        def accept(drawn: Map) -> bool:
            tried[drawn.seed] += 1
            try:
                level = replace(furnisher.furnish(drawn), settings=settings)
            except Unfit as reason:
                if tried[drawn.seed] < request.tries:
                    return False
                fix = "loosen a rule, or raise tries" + ", or give --no-keys" * furnisher.keys
                raise RuleError(f"none of {request.tries} maps made a level; in the last, {reason}; {fix}") from None
            if request.accept and not request.accept(level):
                return False
            del tried[drawn.seed]
            accepted[drawn.seed] = level
            return True

        maps = super().stream(n, seed, start=start, on_step=on_step, **furnisher.options | {"accept": accept})
        return (accepted.pop(drawn.seed) for drawn in maps)
