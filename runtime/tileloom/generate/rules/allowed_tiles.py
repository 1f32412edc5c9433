"""Which tiles each cell may take: `allow`, `ban`, `keep` and the outer wall."""

from tileloom.generate.canvas import Canvas
from tileloom.generate.rules import Rule
from tileloom.maps import UNDRAWN, Array
from tileloom.maps.bit_sets import to_bits
from tileloom.maps.connectivity import border
from tileloom.options import check_tiles_in, to_mask


class AllowedTiles(Rule):
    watches = False

    @staticmethod
    def applies(canvas: Canvas) -> bool:
        request, game = canvas.request, canvas.tileset.game
        return bool(request.allow or request.ban or request.keep or request.outer_wall or game.stairs_inside)

    def start(self, canvas: Canvas) -> None:
        request, tileset, drawn = canvas.request, canvas.tileset, canvas.kept == UNDRAWN
        ring = border(*drawn.shape)

        def require(name: str, where: Array, allowed: Array) -> None:
            tiles = to_bits(allowed)
            canvas.require([(cell, tiles) for cell in canvas.cells[where].tolist()], name)

        for verb, entries in ("allow", request.allow), ("ban", request.ban):
            for entry in entries:
                names, area = check_tiles_in(verb, entry)
                # With no area, the rule is about what gets drawn. With one, it is about those very cells.
                where = drawn if area is None else to_mask(f"the area of {verb}", area, *drawn.shape)
                chosen = tileset.select(names)
                require(f"{verb} {','.join(names)}", where, chosen if verb == "allow" else ~chosen)
        if request.keep:
            require(f"keep {','.join(request.keep)}", drawn, ~tileset.select(request.keep))
        if request.outer_wall:
            require("the outer wall", ring, tileset.having("wall", "entrance"))
        if tileset.game.stairs_inside:  # a default, so it leaves alone the cells that can only be stairs
            others = ~tileset.having("entrance")
            require("the palette's stairs_inside", ring & canvas.allowing(to_bits(others)), others)
