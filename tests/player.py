"""A player who tries every move, cell by cell. It shares no code with the rule for paths.

A map is rows of signs: # solid, . open, H ladder, - rope, = one-way platform, ! hazard, and ^ v < > ledges.
"""

from collections import deque

SIGNS = {"wall": "#", "ladder": "H", "rope": "-", "platform": "=", "hazard": "!"}
SIGNS |= {"ledge-up": "^", "ledge-down": "v", "ledge-left": "<", "ledge-right": ">"}
LEDGES = {"^": (0, -1), "v": (0, 1), "<": (-1, 0), ">": (1, 0)}


def signs_of(result):
    signs = [SIGNS.get(tile.role, ".") for tile in result.tileset.tiles]
    return ["".join(signs[tile] for tile in row) for row in result.tiles.tolist()]


class Player:
    def __init__(self, rows):
        self.rows = rows

    def at(self, x, y):
        return self.rows[y][x] if 0 <= y < len(self.rows) and 0 <= x < len(self.rows[0]) else "!"

    def steps_from(self, start):
        """The fewest steps to each cell that can be reached."""
        steps, queue = {start: 0}, deque([start])
        while queue:
            cell = queue.popleft()
            for way in self.ways(*cell):
                for count, near in enumerate(way, 1):
                    if near not in steps or steps[cell] + count < steps[near]:
                        steps[near] = steps[cell] + count
                        queue.append(near)
        return steps

    def can_follow(self, route):
        """Whether the route is one move after another."""
        done = {0}
        for index in range(len(route)):
            for way in self.ways(*route[index]) if index in done else ():
                for count, near in enumerate(way, 1):
                    if index + count >= len(route) or tuple(route[index + count]) != near:
                        break
                    done.add(index + count)
        return len(route) - 1 in done

    def traps(self, start, goals):
        return [
            cell for cell in self.steps_from(start) if self.rests(*cell) and not self.steps_from(cell).keys() & goals
        ]


class Walker(Player):
    def __init__(self, rows, diagonal=False):
        self.rows, self.diagonal = rows, diagonal

    def rests(self, x, y):
        return True

    def ways(self, x, y):
        for step in (0, 1), (1, 0), (0, -1), (-1, 0):
            both = self.at(x, y), self.at(x + step[0], y + step[1])
            if all(sign not in "#!" and LEDGES.get(sign, step) == step for sign in both):
                yield [(x + step[0], y + step[1])]
        for dx, dy in ((1, 1), (1, -1), (-1, 1), (-1, -1)) if self.diagonal else ():
            corners_are_open = self.at(x + dx, y) not in "#!" and self.at(x, y + dy) not in "#!"
            if corners_are_open and self.at(x, y) == self.at(x + dx, y + dy) == ".":
                yield [(x + dx, y + dy)]


class Jumper(Player):
    """`arcs` go to the right, step by step. In a fall, it moves one cell aside for each `drift` cells down."""

    def __init__(self, rows, arcs=(), drift=0, height=1):
        self.rows, self.arcs, self.drift, self.height = rows, arcs, drift, height

    def stands(self, x, y):
        return self.at(x, y + 1) in "#H="

    def rests(self, x, y):
        return self.stands(x, y) or self.at(x, y) in "H-"

    def ways(self, x, y):
        tried = [[(0, 1)]]
        for side in -1, 1:
            tried += [[(side, 0)]] if self.rests(x, y) else []
            tried += [[(side * dx, dy) for dx, dy in arc] for arc in self.arcs] if self.stands(x, y) else []
            tried += [[(0, dy + 1) for dy in range(self.drift)] + [(side, self.drift)]] if self.drift else []
        tried += [[(0, -1)]] if self.at(x, y) == "H" else []
        for steps in tried:
            way = [(x, y)]
            for dx, dy in steps:
                is_blocked = any(self.at(x + dx, y + dy - up) in "#!" for up in range(self.height))
                if is_blocked or (y + dy > way[-1][1] and self.at(x + dx, y + dy) == "="):
                    break
                way.append((x + dx, y + dy))
            yield way[1:]
