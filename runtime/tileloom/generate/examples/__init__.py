"""Drawing by example, for a profile that holds whole maps.

Each try takes a few of those maps and narrows the tile set to theirs (selection.py). The proposer, which is the
network or plain counts, first chooses whole patches of them (layout.py), and then draws the cells between. Only
tiles that touch in some map may touch.
"""
