"""Finding and reading the maps to train on. A bad file inside a folder is skipped; one given by name is an error."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from tqdm import tqdm

from tileloom.datasets.game_tiles import game_tiles_of
from tileloom.datasets.inference import infer_tileset
from tileloom.datasets.layered import MIN_SIDE, LayeredFiles
from tileloom.datasets.neighbours import calls_for_pairs, with_neighbours
from tileloom.errors import FileError
from tileloom.files import PathLike
from tileloom.formats.contents import HOLE, MapFile
from tileloom.formats.extensions import FORMATS
from tileloom.formats.legends import Legend, read_legend
from tileloom.formats.matching import Matcher
from tileloom.formats.reading import find_files, open_maps
from tileloom.formats.stacks.editors import LayerNames, layer_names, only_layer
from tileloom.formats.tile_info import TileInfo
from tileloom.formats.tiled.identity import label_together
from tileloom.formats.tiles_toml import read_tileset
from tileloom.maps import UNDRAWN, Grid
from tileloom.maps.tileset import TileSet
from tileloom.pictures.sprites import pack_art, with_art_colours

MAX_LEGEND_BYTES = 2**16


@dataclass
class DataSet:
    tileset: TileSet
    grids: list[Grid] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # for each grid, the FILE or FILE#MAP that it was read from
    files: int = 0
    inferred: bool = False  # whether the tile set is a guess
    layers: set[str] = field(default_factory=set)
    kinds: set[str] = field(default_factory=set)  # of `TileInfo`
    skipped: list[str] = field(default_factory=list)  # a sentence for each file or map
    cut: list[str] = field(default_factory=list)  # the places of blank lines that seem to cut a map in two
    broken_seams: int = 0  # in the maps themselves, by their terrain sets
    collision: Counter[str] = field(default_factory=Counter)  # how many layered maps take it from what; "" is none


def load_dataset(
    paths: Sequence[PathLike],
    tiles: TileSet | PathLike | None = None,
    layer: LayerNames = None,
    without: PathLike | None = None,
    *,
    one_layer: bool = False,
) -> DataSet:
    """`tiles` is a tile set, a tiles.toml, or a legend to infer one by. `without` is a folder to pass over.

    An editor's maps are read as stacks of all their layers, or of those in `layer`, unless they are one layer of
    tiles with meanings, `tiles` has no stacks, or `one_layer` is set. A tile set with stacks gets the maps' other
    stacks at its end.
    """
    tileset, legend = _given_tiles(tiles)
    found = find_files(paths, without)
    if (tiles is None and not one_layer) or (tileset and tileset.stacks):
        files = LayeredFiles(found, layer_names(layer), tileset)
        if not files.are_one_layer():
            return _load_stacks(paths, files)
        data = _load_one_layer(paths, found, tileset, legend, only_layer(layer))
        data.skipped += files.missing_art
        maps = [opened.map for opened in files.maps if opened.editor == "tiled"]
        data.tileset = replace(data.tileset, game_tiles=game_tiles_of(maps, data.tileset, only_layer(layer)))
        return data
    return _load_one_layer(paths, found, tileset, legend, only_layer(layer))


def _load_stacks(paths: Sequence[PathLike], files: LayeredFiles) -> DataSet:
    read = files.as_stacks()
    if read is None:
        raise _nothing_found(paths, files.skipped)
    return DataSet(
        *read,
        labels=[opened.label for opened in files.maps],
        files=len({opened.path for opened in files.maps}),
        layers={layer.name for opened in files.maps for layer in opened.map.content.layers},
        kinds={opened.editor for opened in files.maps},
        skipped=files.skipped,
        collision=Counter(opened.map.collision for opened in files.maps),
    )


def _load_one_layer(
    paths: Sequence[PathLike], found: dict[Path, bool], tileset: TileSet | None, legend: Legend, layer: str | None
) -> DataSet:
    skipped: list[str] = []
    files, labels = [], {}

    @contextmanager
    def skipping(path: Path) -> Iterator[None]:
        try:
            yield
        except FileError as error:
            if found.get(path, True):
                raise
            skipped.append(str(error))

    for path in tqdm(found, "reading", unit="file", delay=2, leave=False, disable=None):
        if not found[path] and (own := _as_legend(path)):
            legend = own | legend
            continue
        with skipping(path):
            file = open_maps(path, tileset, layer)
            for number, stored in enumerate(file.maps, 1):
                labels[id(stored)] = f"{path}#{number}" if len(file.maps) > 1 else str(path)
            _drop_useless(file, skipped)
            files += [(path, file, _count_values(file))] if file.maps else []
    if not files:
        raise _nothing_found(paths, skipped)
    label_together((file for _, file, _ in files), tileset)

    uses: Counter[TileInfo] = Counter()
    examples: dict[TileInfo, tuple[MapFile, int]] = {}
    for _, file, counts in files:
        for value, cells in counts.items():
            uses[info := file.tile_info(value)] += cells
            examples.setdefault(info, (file, value))
    data = DataSet(tileset or infer_tileset(uses, legend), inferred=tileset is None, skipped=skipped)
    matcher = Matcher(data.tileset)
    for path, file, counts in files:
        with skipping(path):
            data.grids += _finished_grids(file, matcher)
            data.labels += [labels[id(stored)] for stored in file.maps]
            data.files += 1
            data.layers |= {file.layer} - {""}
            data.kinds.add(file.tile_info(next(iter(counts))).kind)
    if not data.grids:
        raise _nothing_found(paths, skipped)
    usual = Counter(grid.shape for grid in data.grids).most_common(1)[0][0]
    data.cut = [
        f"{file.path}, line {below.line - 1}"
        for _, file, _ in files
        for above, below in pairwise(file.maps)
        if below.line and above.values.shape[1] == below.values.shape[1] == usual[1]
        if len(above.values) + len(below.values) == usual[0]
    ]
    data.tileset = _with_art(matcher, {info: examples[info] for info, _ in uses.most_common()})
    if data.inferred and not data.tileset.neighbours_from and calls_for_pairs(data.tileset, data.grids):
        data.tileset = replace(data.tileset, neighbours_from="pairs")
    tile_of = {info: tile for info in uses if (tile := matcher.tile(info)) is not None and tile != UNDRAWN}
    data.tileset, data.broken_seams = with_neighbours(data.tileset, data.grids, tile_of)
    return data


def _given_tiles(tiles: TileSet | PathLike | None) -> tuple[TileSet | None, Legend]:
    if tiles is None or isinstance(tiles, TileSet):
        return tiles, {}
    if Path(tiles).suffix.lower() in (".json", ".txt"):
        return None, read_legend(Path(tiles))
    return read_tileset(tiles), {}


def _as_legend(path: Path) -> Legend:
    with suppress(FileError):
        if path.suffix.lower() in (".json", ".txt") and path.stat().st_size < MAX_LEGEND_BYTES:
            return read_legend(path)
    return {}


def _drop_useless(file: MapFile, skipped: list[str]) -> None:
    """Blank and tiny maps teach nothing."""
    kept = []
    for number, stored in enumerate(file.maps, 1):
        tiny = min(stored.values.shape) < MIN_SIDE
        if tiny or stored.values.min() == stored.values.max():
            name = f"{file.path}#{stored.name or number}" if len(file.maps) > 1 else file.path
            skipped.append(f"{name} is {f'under {MIN_SIDE} cells wide or high' if tiny else 'blank'}")
        else:
            kept.append(stored)
    file.maps = kept


def _count_values(file: MapFile) -> dict[int, int]:
    values, counts = np.unique(np.concatenate([stored.values.ravel() for stored in file.maps]), return_counts=True)
    for value in values.tolist():
        if value == HOLE or not (file.tile_info(value).glyph or " ").isprintable():
            stored = next(stored for stored in file.maps if value in stored.values)
            what = "a cell with no tile" if value == HOLE else f"the invisible character {chr(value)!r}"
            raise FileError(f"{file.place(stored, *np.argwhere(stored.values == value)[0])}: {what}; replace it")
    return dict(zip(values.tolist(), counts.tolist(), strict=True))


def _finished_grids(file: MapFile, matcher: Matcher) -> list[Grid]:
    grids = matcher.whole_grids(file)
    for stored, grid in zip(file.maps, grids, strict=True):
        if grid.min() == UNDRAWN:
            place = file.place(stored, *np.argwhere(grid == UNDRAWN)[0])
            raise FileError(f"{place}: an empty or ? cell; fill it, or add a tile with the glyph ? or the editor id -1")
    return grids


def _with_art(matcher: Matcher, examples: dict[TileInfo, tuple[MapFile, int]]) -> TileSet:
    """Each tile with the editor's picture of the commonest value that reads as it."""
    tiles = list(matcher.tileset.tiles)
    for info, (file, value) in examples.items():
        index = matcher.tile(info)
        if index is not None and index != UNDRAWN and not tiles[index].look.art and (picture := file.picture(value)):
            look = replace(tiles[index].look, art=pack_art(picture))
            tiles[index] = replace(tiles[index], look=look)
    return with_art_colours(replace(matcher.tileset, tiles=tuple(tiles)))


def _nothing_found(paths: Sequence[PathLike], skipped: list[str]) -> FileError:
    known = ", ".join(suffix for suffix, kind in FORMATS.items() if kind.is_read)
    why = f": {skipped[0]}" if skipped else f"; give files that end in one of {known}"
    more = f" ({len(skipped) - 1} more were skipped)" if len(skipped) > 1 else ""
    return FileError(f"no maps were found in {', '.join(map(str, paths[:4]))}{why}{more}")
