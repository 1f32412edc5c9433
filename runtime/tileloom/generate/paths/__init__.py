"""What the rule for paths is made of.

A movement becomes moves, each of which needs something of the cells that it touches (moves.py, traits.py). A board
says which cells meet those needs, and what it would cost to make them (board.py). The moves over a board are a graph
(graph.py), in which a journey (journeys.py) is either found (checking.py) or laid (laying.py).
"""
