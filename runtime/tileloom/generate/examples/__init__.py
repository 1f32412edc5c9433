"""Drawing by example, for a profile that holds whole maps.

Each try takes a few of those maps and narrows the tile set to theirs (selection.py). Whole patches of them are placed
first, so that large things find room (patches.py), and the network or plain counts fill in the rest. Only
tiles that touch in some map may touch.
"""
