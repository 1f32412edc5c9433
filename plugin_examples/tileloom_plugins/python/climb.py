"""An endless tower: walk from one staircase to the other, while the next floor is drawn in the background.

Run it with `python -m tileloom_plugins.python.climb`; it needs pygame-ce.
"""

import base64
import io
import sys
from concurrent.futures import ThreadPoolExecutor

import pygame

from tileloom_plugins.python.client import Client, ServerError, StdioClient

CELL, BAR = 48, 40  # pixels
HEALTH = 10
MOVES = {pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1), pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0)}
MONSTERS = ("low", "low", "medium", "medium", "high")  # by floor


class Climb:
    def __init__(self, client: Client) -> None:
        self.client, self.background = client, ThreadPoolExecutor(1)
        served = client.call("describe", model="tower")
        self.names = [tile["name"] for tile in served["description"]["tileset"]["tiles"]]
        strip = pygame.image.load(io.BytesIO(base64.b64decode(served["art"]["png"])))
        self.art = pygame.transform.scale(strip, (CELL * len(self.names), CELL))
        self.number, self.health = 0, HEALTH
        self.next_floor = self.background.submit(self.ask_for_floor, 0)
        self.go_up()

    def ask_for_floor(self, number: int) -> dict[tuple[int, int], str]:
        """The rules promise two staircases, ten steps or more apart, with a way between them."""
        result = self.client.call(
            "generate",
            model="tower",
            conditions={"monster": MONSTERS[min(number, len(MONSTERS) - 1)], "outer-wall": "yes"},
            counts={"entrance": 2},
            connected=True,
            entrance_distance=10,
        )
        rows = result["maps"][0]["tiles"]
        return {(x, y): self.names[tile] for y, row in enumerate(rows) for x, tile in enumerate(row)}

    def go_up(self) -> None:
        self.floor = self.next_floor.result()
        self.number += 1
        self.next_floor = self.background.submit(self.ask_for_floor, self.number)
        self.hero, self.stairs = (cell for cell, name in self.floor.items() if name == "entrance")
        self.floor[self.hero] = "floor"

    def move(self, across: int, down: int) -> None:
        cell = self.hero[0] + across, self.hero[1] + down
        name = self.floor.get(cell, "wall")
        if name == "wall" or self.health <= 0:
            return
        self.health += {"monster": -2, "resource": 1}.get(name, 0)
        self.hero, self.floor[cell] = cell, "floor"
        if cell == self.stairs:
            self.go_up()

    def draw(self, screen: pygame.Surface, font: pygame.font.Font) -> None:
        screen.fill("#12121c")
        for (x, y), name in self.floor.items():
            screen.blit(self.art, (x * CELL, BAR + y * CELL), (self.names.index(name) * CELL, 0, CELL, CELL))
        pygame.draw.circle(screen, "white", ((self.hero[0] + 0.5) * CELL, BAR + (self.hero[1] + 0.5) * CELL), CELL / 3)
        state = f"health {self.health}" if self.health > 0 else "the monsters won"
        screen.blit(font.render(f"Floor {self.number}: {state}", True, "white"), (12, 10))


def play(client: Client) -> Climb:
    """Until the window is closed."""
    pygame.init()
    game, font = Climb(client), pygame.font.Font(None, 28)
    right, bottom = max(game.floor)
    screen = pygame.display.set_mode(((right + 1) * CELL, BAR + (bottom + 1) * CELL))
    pygame.display.set_caption("Climb: the arrow keys walk")
    pygame.key.set_repeat(200, 90)
    with game.background:
        while True:
            game.draw(screen, font)
            pygame.display.flip()
            event = pygame.event.wait()
            if event.type == pygame.QUIT:
                return game
            if event.type == pygame.KEYDOWN and event.key in MOVES:
                game.move(*MOVES[event.key])


if __name__ == "__main__":
    try:
        with StdioClient() as server:
            play(server)
    except ServerError as error:
        sys.exit(f"error: {error}")
