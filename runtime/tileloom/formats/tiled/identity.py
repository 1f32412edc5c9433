"""Which of Tiled's tilesets are one and the same, and the label that each goes by in a tile set's `editor_tileset`.

A label is the tileset's name wherever the name tells it apart. Otherwise it is a description, such as
`tiles (grass/tiles.png, 16x16, 1a2b3c4d)`: the end of the image's path, the tile size, and a digest of the image.
Either the path or the digest finds the tileset again, so its project may move, and its image may be painted over.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from tileloom.maps.tileset import TileSet

DESCRIPTION = re.compile(r"(.*) \(([^()]*), (\d+x\d+|images), ([0-9a-f]{8}|unseen)\)", re.DOTALL)


class Identity(NamedTuple):
    name: str
    file: str  # the whole path of its image, if it has one
    cut: str  # the size of its tiles, or "images" for a collection
    digest: str  # of the image and how it is cut; empty if the image is missing
    meanings: frozenset[object] = frozenset()  # all that it says about its tiles

    @property
    def picture(self) -> object:
        return self.digest or (self.file, self.cut)


class HasTilesets:
    """A map whose tiles are in Tiled's tilesets."""

    identities: list[Identity]  # in the order of the map
    labels: list[str]  # for each of those


def label_together(files: Iterable[object], tileset: TileSet | None) -> None:
    """Make each tileset go by one label in all of these maps, and by the one that `tileset` has for it, if any."""
    maps = [file for file in files if isinstance(file, HasTilesets)]
    known = {tileset.editor_tileset, *(tile.editor.tileset for tile in tileset.tiles)} if tileset else set()
    for file, labels in zip(maps, _labels([file.identities for file in maps], known), strict=True):
        file.labels = labels


def name_in(label: str) -> str:
    described = DESCRIPTION.fullmatch(label)
    return described[1] if described else label


def _labels(maps: Sequence[Sequence[Identity]], known: Collection[str]) -> list[list[str]]:
    """A label for each tileset of each map. Those that a tile set already has, the `known` ones, come first."""
    groups = _same_tilesets(identity for identities in maps for identity in identities)
    labels = _new_labels(groups)
    recognised = {identity: label for identity in labels if (label := _described_by(identity, known))}
    group_of = {identity: number for number, group in enumerate(groups) for identity in group}
    result = []
    for identities in maps:
        found = [recognised.get(identity) for identity in identities]
        found = [label or name for label, name in zip(found, _known_names(identities, known), strict=True)]
        # A second entry for one tileset shares the label of the first.
        shared = {group_of[identity]: label for identity, label in zip(identities, found, strict=True) if label}
        result.append(
            [
                label or shared.get(group_of[identity]) or labels[identity]
                for identity, label in zip(identities, found, strict=True)
            ]
        )
    return result


def _same_tilesets(identities: Iterable[Identity]) -> list[list[Identity]]:
    """Tilesets are one if they cut the same picture alike, and have the same name or say the same of their tiles."""
    by_name: dict[object, list[Identity]] = defaultdict(list)
    for identity in dict.fromkeys(identities):
        by_name[identity.picture, identity.name].append(identity)
    groups: dict[object, list[Identity]] = defaultdict(list)
    for key, copies in by_name.items():
        fullest = max(copies, key=lambda identity: len(identity.meanings))
        has_picture = fullest.file or fullest.digest
        groups[(fullest.picture, fullest.meanings) if has_picture else key] += copies
    return list(groups.values())


def _new_labels(groups: list[list[Identity]]) -> dict[Identity, str]:
    bearers: dict[str, set[int]] = defaultdict(set)  # the groups that have each name
    owners: dict[tuple[str, str], set[object]] = defaultdict(set)  # the pictures that have each end of a path
    for number, group in enumerate(groups):
        for identity in group:
            bearers[identity.name].add(number)
            for end in _path_ends(identity):
                owners[end, identity.cut].add(identity.picture)
    labels: dict[Identity, str] = {}
    for group in groups:
        first = min(group, key=lambda identity: (identity.name, identity.file))
        label = first.name
        if len(bearers[first.name]) > 1 or any(identity.name != first.name for identity in group):
            ends = _path_ends(first)
            end = next((end for end in ends if len(owners[end, first.cut]) == 1), ends[0])
            label = f"{first.name} ({end}, {first.cut}, {first.digest or 'unseen'})"
        labels |= dict.fromkeys(group, label)
    return labels


def _path_ends(identity: Identity) -> list[str]:
    """From the shortest: `a.png`, `art/a.png` and so on. Round brackets are the description's own."""
    parts = identity.file.replace("(", "[").replace(")", "]").split("/")
    return ["/".join(parts[start:]) for start in reversed(range(len(parts)))]


def _described_by(identity: Identity, known: Collection[str]) -> str | None:
    """The known description that fits best. One with another name gives way to the tileset's own name."""
    ends, ranked = _path_ends(identity), []
    for described in filter(None, map(DESCRIPTION.fullmatch, known)):
        label, name, end, cut, digest = described[0], *described.groups()
        same_name, same_image = name == identity.name, digest == identity.digest
        same_path = bool(end) and end in ends and cut == identity.cut
        if (same_image or same_path) and (same_name or identity.name not in known):
            ranked.append((same_image, same_name, same_path, len(end), label))
    return max(ranked)[-1] if ranked else None


def _known_names(identities: Sequence[Identity], known: Collection[str]) -> list[str | None]:
    """A bare name says nothing more, so it means a map's first tileset of that name.

    Tile sets from before descriptions have the later ones by their place in the map, as in `tiles 2`.
    """
    seen: set[str] = set()
    names = []
    for place, identity in enumerate(identities, 1):
        name = f"{identity.name} {place}" if identity.name in seen else identity.name
        seen.add(name)
        names.append(name if name in known else None)
    return names
