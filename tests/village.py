"""A small game whose tiles must fit together: two-cell houses with roofs, bushes, and collision objects."""

import numpy as np

from layered_game import BUSH, GRASS, ROCK, ROOF, SAND, TREE, Game

WIDTH, HEIGHT = 20, 16


def village_game(folder):
    """Only `forest` has the tileset `tall`."""
    game = Game(folder)
    for seed, name in enumerate(["town", "port", "forest"]):
        random = np.random.default_rng(seed)
        ground = np.full((HEIGHT, WIDTH), GRASS)
        ground[7] = SAND
        things, above = np.zeros((2, HEIGHT, WIDTH), int)
        for y in (2, 5, 10, 13):
            for x in random.choice(np.arange(1, WIDTH - 1, 2), 5, replace=False):
                things[y, x] = random.choice([ROCK, BUSH, TREE if name == "forest" else BUSH])
        above[:-1][things[1:] == ROCK] = ROOF
        solid = np.argwhere(np.isin(things, [ROCK, TREE])).tolist()
        walls = "".join(
            f'<object id="{number}" type="collision" x="{8 * x}" y="{8 * y}" width="8" height="8"/>'
            for number, (y, x) in enumerate(solid, 2)
        )
        objects = f"""<objectgroup id="4" name="Collisions">{walls}</objectgroup>
            <objectgroup id="5" name="Events"><object id="1" name="sign" x="64" y="56" width="8" height="8"/>
            </objectgroup>"""
        tilesets = ["land", "tall"] if name == "forest" else ["land"]
        path = game.save(name, {"Ground": ground, "Things": things, "Above Player": above}, tilesets, extra=objects)
        path.write_text(path.read_text().replace("<map ", '<map nextlayerid="6" nextobjectid="100" '))
    return game
