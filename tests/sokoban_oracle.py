"""A slow, plain Sokoban solver that shares nothing with the product's."""

from collections import deque

STEPS = (1, -1, 1j, -1j)  # a cell is x + yj


def fewest_pushes(text):
    """None if the level cannot be solved. Positions are tried in the order of their pushes; a step is free."""
    cells = {complex(x, y): glyph for y, row in enumerate(text.splitlines()) for x, glyph in enumerate(row)}
    ground = {cell for cell, glyph in cells.items() if glyph != "#"}
    goals = {cell for cell in ground if cells[cell] in ".*+"}
    [start] = [cell for cell in ground if cells[cell] in "@+"]
    corners = {cell for cell in ground - goals if any({cell + s, cell + s * 1j}.isdisjoint(ground) for s in STEPS)}
    queue, seen = deque([(0, start, frozenset(cell for cell in ground if cells[cell] in "$*"))]), set()
    while queue:
        pushes, player, boxes = queue.popleft()
        if boxes == goals:
            return pushes
        if (player, boxes) in seen:
            continue
        seen.add((player, boxes))
        for step in STEPS:
            ahead, beyond = player + step, player + 2 * step
            if ahead in ground and ahead not in boxes:
                queue.appendleft((pushes, ahead, boxes))
            elif ahead in boxes and beyond in ground and beyond not in boxes and beyond not in corners:
                queue.append((pushes + 1, ahead, boxes - {ahead} | {beyond}))
    return None
