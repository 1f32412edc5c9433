"""Plays a floor in every order of opening its doors. It imports nothing from Tileloom.

A set of cells is an integer, with a bit for each. The player picks up every key within reach, wins every fight, and
never walks across the arrival stair.
"""


def stranding_order(rows, start, goal, solid, key_of):
    """Doors, as (x, y), after which the player can neither reach `goal` nor open another; or None if there are none.

    `rows` holds the game's tiles, `solid` those that block the way, and `key_of` the key that each door uses up.
    """
    stride = len(rows[0]) + 1
    cells = {}
    for y, row in enumerate(rows):
        for x, tile in enumerate(row):
            cells[tile] = cells.get(tile, 0) | 1 << y * stride + x
    begin, end = (1 << y * stride + x for x, y in (start, goal))
    ground = sum(mask for tile, mask in cells.items() if tile not in solid and tile not in key_of)
    doors = {key: sum(cells.get(door, 0) for door in key_of if key_of[door] == key) for key in key_of.values()}
    worth_reaching = end | sum(doors.values()) | sum(cells.get(key, 0) for key in doors)

    def around(area):
        return area | area << 1 | area >> 1 | area << stride | area >> stride

    def spread(area):
        while (wider := area | around(area) & ground) != area:
            area = wider
        return area

    ground &= ~begin
    seen, pending = set(), [(spread(around(begin) & ground), ())]
    while pending:
        area, order = pending.pop()
        if area & end:
            continue
        moves = []
        for key, locked in doors.items():
            if (area & cells.get(key, 0)).bit_count() > (area & locked).bit_count():
                closed, idle = around(area) & locked & ~area, False
                while closed:
                    door = closed & -closed
                    closed ^= door
                    wider = spread(area | door)
                    # Doors that lead to nothing new only waste a key, so one of each colour stands for them all.
                    is_idle = not around(wider) & ~around(area) & worth_reaching
                    moves += [] if idle and is_idle else [(wider, door)]
                    idle |= is_idle
        if not moves:
            return list(order)
        for wider, door in moves:
            if wider not in seen:
                seen.add(wider)
                pending.append((wider, (*order, divmod(door.bit_length() - 1, stride)[::-1])))
    return None
